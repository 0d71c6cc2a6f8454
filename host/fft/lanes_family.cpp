#include "fft/lanes_family.hpp"

#include <algorithm>

#include "fft/lanes_head.hpp"
#include "fft/lanes_tiles.hpp"
#include "fft/rader.hpp"
#include "fft/radices.hpp"
#include "fft/strategies.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

// The shortest transform that is split among cores. A shorter one ends before a second core has woken up.
constexpr std::size_t shortest_shared = 1 << 16;
// The limit is higher for an FFT convolution, since splitting it takes four kernels in place of one.
constexpr std::size_t shortest_shared_convolution = 1 << 18;
// Cycles per row for the load and the store, and for one transpose with its twiddle.
constexpr double io_cycles = 5;
constexpr double transpose_cycles = 5;
// With longer lines, one job would not fit the first-level cache.
constexpr std::size_t longest_quick_line = 256;
// The largest transform that one core takes alone: usually, and in a batch that keeps every core busy.
constexpr std::size_t usual_whole_kib = 4096;
constexpr std::size_t longest_whole_kib = 16384;

// Whether lanes_one_tile.cl takes this size. Only vectors of 64 bytes come with enough registers.
bool is_one_tile(std::size_t size, std::size_t lanes, std::size_t scalar_bytes) {
    return lanes * scalar_bytes == 64 && (size == 4 * lanes || size == 8 * lanes);
}

// Whether each core has transforms of its own that exceed the usual limit, and are still fastest in one kernel.
bool is_long_batch(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t size = problem.shape.back();
    const std::size_t kib = size * 2 * problem.scalar_bytes() / 1024;
    return problem.kind == TransformKind::complex && problem.batch >= facts.device.compute_units &&
           kib > usual_whole_kib && kib <= longest_whole_kib && math::is_smooth(size, largest_prime_radix);
}

Recipe lanes_family_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                           const runtime::DeviceFacts& facts) {
    const LanesFamily family(problem, parameters, facts);
    const std::vector<TransformStep> steps = steps_for(problem, family);
    Recipe result = recipe_for(problem, steps, family, facts);
    if (steps.front().convolution == TransformStep::Convolution::response) {
        result.response_order = family.convolution_of(steps.front().length).bin_order();
    }
    const bool whole = result.launches.size() == 1 && result.launches.front().stage.kernel == "transform_whole";
    result.transforms_per_row = whole && problem.row_hooks ? problem.row_hooks->transforms_per_row : 1;
    return result;
}

}  // namespace

LanesFamily::LanesFamily(const Problem& problem, const dispatch::Parameters& parameters,
                         const runtime::DeviceFacts& facts)
    : problem_(problem),
      facts_(facts),
      lanes_(parameters.at("lanes")),
      whole_bytes_(parameters.at("whole_kib") << 10U),
      line_points_(parameters.at("line")),
      width_(parameters.at("width")),
      radix_(parameters.at("radix")),
      head_(parameters.at("head")) {}

std::vector<dispatch::Candidate> LanesFamily::candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (const std::size_t lanes : dispatch::lane_counts(facts, problem.scalar_bytes())) {
        const auto add_candidate = [&](std::size_t whole_kib, std::size_t line, std::size_t width, std::size_t radix,
                                       std::size_t head) {
            found.push_back({{{"lanes", lanes},
                              {"whole_kib", whole_kib},
                              {"line", line},
                              {"width", width},
                              {"radix", radix},
                              {"head", head}},
                             dispatch::cost_by_order(found.size())});
        };
        if (is_long_batch(problem, facts)) {
            add_candidate(longest_whole_kib, 2048, 4, 0, 0);
        }
        for (const std::size_t head : {0U, 8U, 16U, 4U, 10U, 5U, 12U, 6U}) {
            for (const std::size_t radix : {0U, 8U, 4U, 16U}) {
                add_candidate(usual_whole_kib, 2048, 4, radix, head);
            }
        }
        for (const std::size_t radix : {0U, 8U, 4U}) {
            for (const std::size_t whole_kib : {4096U, 8192U, 512U, 1U}) {
                for (const std::size_t line : {2048U, 256U, 16U}) {
                    for (const std::size_t width : {4U, 8U, 16U, 2U, 1U}) {
                        if (whole_kib != usual_whole_kib || line != 2048 || width != 4) {
                            add_candidate(whole_kib, line, width, radix, 0);
                        }
                    }
                }
            }
        }
    }
    return found;
}

bool LanesFamily::suits_one_core(std::size_t size, std::size_t planes, std::size_t shared_from) const {
    const bool cores_busy = planes * std::max<std::size_t>(1, problem_.batch) >= facts_.device.compute_units;
    return size * 2 * problem_.scalar_bytes() <= whole_bytes_ && (cores_busy || size < shared_from);
}

std::optional<LanesFamily::Head> LanesFamily::best_head(std::size_t size, std::size_t least_radix) const {
    std::optional<Head> best;
    for (std::size_t radix = least_radix; radix <= std::min(largest_radix, 2 * lanes_); ++radix) {
        const std::size_t rows = size / radix;
        if (size % radix == 0 && rows >= lanes_) {
            const std::size_t columns = math::ceil_div(radix, lanes_);
            const auto head_rows = static_cast<double>(math::ceil_div(rows, lanes_) * radix);
            const double per_row =
                io_cycles + transpose_cycles + column_cycles(quickest_column(rows, radix_, facts_), facts_);
            const double cycles =
                head_rows * pass_cycles(radix, facts_) + static_cast<double>(columns * rows) * per_row;
            if (radix == head_) {
                return Head{radix, 0};
            }
            if (!best || cycles < best->cycles) {
                best = Head{radix, cycles};
            }
        }
    }
    return best;
}

std::vector<std::size_t> LanesFamily::split(std::size_t size, std::size_t stride, std::size_t planes) const {
    if (stride == 1 && suits_one_core(size, planes, shortest_shared) && best_head(size, 2)) {
        return {size};
    }
    const std::size_t longest =
        stride == 1 && size > longest_quick_line ? std::min(line_points_, size - 1) : line_points_;
    return split_evenly(size, [longest](std::size_t length) { return length <= longest; });
}

LanesConvolution LanesFamily::convolution_of(std::size_t size) const {
    return {quickest_passes(LanesConvolution::tiles(size, lanes_), radix_, facts_), lanes_, problem_.scalar_bytes()};
}

double LanesFamily::convolution_cost(std::size_t size, std::size_t planes) const {
    if (size % (lanes_ * lanes_) != 0 || size < LanesConvolution::smallest_size(lanes_) ||
        !suits_one_core(size, planes, shortest_shared_convolution)) {
        return 0;
    }
    return convolution_of(size).cycles(facts_);
}

bool LanesFamily::postprocesses_real(std::size_t pairs, std::size_t planes) const {
    return math::is_smooth(pairs, largest_prime_radix) && suits_one_core(pairs, planes, shortest_shared) &&
           best_head(pairs, lanes_);
}

void LanesFamily::complete(const TransformStep& step, dispatch::Stage& stage) const {
    if (step.convolution != TransformStep::Convolution::none) {
        complete_convolution(step, stage);
        return;
    }
    const bool postprocessing = step.real_out == RealMap::postprocess;
    if (step.takes_rows() && !postprocessing && is_one_tile(step.length, lanes_, problem_.scalar_bytes())) {
        complete_tile(step, stage);
        return;
    }
    const std::optional<Head> head =
        step.takes_rows() ? best_head(step.length, postprocessing ? lanes_ : 2) : std::nullopt;
    const auto lines_are_quicker = [&] {
        const bool lanes_busy = problem_.batch == 0 || problem_.batch * step.planes >= lanes_;
        const double per_row =
            2 * (io_cycles + transpose_cycles) + column_cycles(quickest_column(step.length, radix_, facts_), facts_);
        return lanes_busy && step.length <= longest_quick_line &&
               per_row * static_cast<double>(step.length) < head->cycles * static_cast<double>(lanes_);
    };
    if (head && (postprocessing || !lines_are_quicker())) {
        complete_whole(step, head->radix, stage);
    } else {
        complete_lines(step, stage);
    }
}

void LanesFamily::set_scratch(dispatch::Stage& stage, std::size_t rows) const {
    rows = math::round_up(rows, 4);
    stage.program.define("SCRATCH_ROWS", rows);
    stage.scratch_bytes_per_group = rows * row_bytes();
    stage.geometry = dispatch::lanes_geometry(facts_, stage.scratch_bytes_per_group);
}

void LanesFamily::complete_whole(const TransformStep& step, std::size_t head, dispatch::Stage& stage) const {
    constexpr std::size_t points_together = 256;
    const std::size_t together = std::clamp<std::size_t>(
        points_together / step.length, 1, problem_.batch == 0 ? points_together : problem_.batch * step.planes);
    const bool then_decibels =
        step.is_last && problem_.detect == Detect::power_db && problem_.to.is_gapless(1) && !problem_.is_filter();
    if (then_decibels) {
        stage.program.define("DETECT", static_cast<std::size_t>(Detect::power));
    }
    const bool postprocessing = step.real_out == RealMap::postprocess;
    const std::size_t rows = step.length / head;
    const LanesPasses passes(quickest_column(rows, radix_, facts_), lanes_, problem_.scalar_bytes());
    passes.add_column_to(stage);
    add_head(stage, head, passes, lanes_, problem_.scalar_bytes());
    stage.program.file = "fft/lanes_whole.cl";
    stage.kernel = "transform_whole";
    stage.program.define("PASSES", passes.radices().size() + 1)
        .define("TOGETHER", together)
        .flag("THEN_DECIBELS", then_decibels)
        .flag("POSTPROCESS", postprocessing);
    const std::size_t line_rows = postprocessing ? math::ceil_div(step.length, lanes_) + 1 : 0;
    const bool has_hooks = step.is_first && step.is_last && problem_.row_hooks;
    const std::size_t planes_per_row = has_hooks ? problem_.row_hooks->transforms_per_row : 1;
    // The hooks' scratch holds one row of real output.
    const std::size_t hook_rows = has_hooks ? math::ceil_div(problem_.to.distance, 2 * lanes_) : 0;
    stage.program.flag("ROW_HOOKS", has_hooks).define("PLANES_PER_ROW", planes_per_row).define("HOOK_ROWS", hook_rows);
    if (has_hooks) {
        stage.program.hook_files.push_back(problem_.row_hooks->file);
    }
    set_scratch(stage, together * math::ceil_div(head, lanes_) * passes.work_rows() + line_rows + hook_rows);
    stage.geometry.pieces_per_job = step.planes;
    stage.loop_steps = planes_per_row * stage.scratch_bytes_per_group;
}

void LanesFamily::complete_tile(const TransformStep& step, dispatch::Stage& stage) const {
    // A core that takes less work than this many points would finish before another core has woken up.
    constexpr std::size_t points_per_core = 4096;
    const std::size_t rows = step.length / lanes_;
    add_tiles(stage, LanesPasses({rows}, lanes_, problem_.scalar_bytes()), lanes_, problem_.scalar_bytes());
    stage.program.file = "fft/lanes_one_tile.cl";
    stage.kernel = "transform_tiles";
    stage.geometry = dispatch::job_geometry(facts_, lanes_, step.planes, points_per_core / step.length);
    // Each option that goes through the lanes one by one takes a step for each point.
    stage.loop_steps = 12 * points_per_core;
}

void LanesFamily::complete_lines(const TransformStep& step, dispatch::Stage& stage) const {
    const LanesPasses passes(quickest_column(step.length, radix_, facts_), lanes_, problem_.scalar_bytes());
    passes.add_column_to(stage);
    add_roots(stage, step.length * step.rest);
    dispatch::Table& lane_twiddles = stage.add_table("lane_twiddles");
    const math::Roots roots(step.length * step.rest);
    for (std::size_t k = 0; step.stride == 1 && step.rest > 1 && k < step.length; ++k) {
        add_lane_twiddles(lane_twiddles, roots, lanes_, 0, k);
    }
    // Jobs are narrower if there would be too few for the cores, or if their scratch would be as large as the data.
    const std::size_t side_by_side = step.stride > 1 ? step.stride : step.rest;
    const std::size_t vectors =
        std::max<std::size_t>(1, problem_.batch) * step.planes * step.rest * step.stride / lanes_;
    const std::size_t width = std::clamp<std::size_t>(vectors / (8 * facts_.device.compute_units), 1,
                                                      std::min(width_, math::ceil_div(side_by_side, lanes_)));
    stage.program.file = "fft/lanes_lines.cl";
    stage.kernel = "transform_lines";
    stage.program.define("WIDTH", width).define("PASSES", passes.radices().size());
    set_scratch(stage, (width + 1) * (passes.work_rows() | 1U));
    const std::size_t jobs_per_plane =
        step.rest * step.stride / side_by_side * math::ceil_div(side_by_side, width * lanes_);
    stage.geometry.pieces_per_job = step.planes * jobs_per_plane;
    stage.geometry.pieces_per_group = step.takes_rows() ? lanes_ : 4;
}

void LanesFamily::complete_convolution(const TransformStep& step, dispatch::Stage& stage) const {
    const LanesConvolution plan = convolution_of(step.length);
    plan.add_to(stage);
    const std::vector<std::uint32_t> order = plan.bin_order();
    std::vector<std::complex<double>> spectrum;
    std::vector<std::size_t> indices;
    const bool rader = step.convolution == TransformStep::Convolution::rader;
    if (rader) {
        indices = primitive_powers(step.length + 1);
        spectrum = rader_spectrum(indices);
    } else if (step.convolution == TransformStep::Convolution::bluestein) {
        spectrum = step.chirp.spectrum();
    } else if (step.convolution == TransformStep::Convolution::user_spectrum) {
        indices.assign(order.begin(), order.end());
    }
    dispatch::Table& ordered = stage.add_table(rader ? "root_spectrum" : "chirp_spectrum");
    std::vector<std::complex<double>> vector(lanes_);
    for (std::size_t start = 0; start < spectrum.size(); start += lanes_) {
        std::ranges::transform(std::span(order).subspan(start, lanes_), vector.begin(),
                               [&](std::uint32_t bin) { return spectrum[bin]; });
        ordered.add_split(vector);
    }
    stage.add_table(rader ? "powers" : "bins").add_indices(indices);
    stage.kernel = rader ? "rader" : "convolve_planes";
    stage.program.file = "fft/lanes_" + stage.kernel + ".cl";
    set_scratch(stage, plan.work_rows());
    stage.geometry.pieces_per_job = step.planes;
}

Strategy lanes_strategy() {
    return {"fft/lanes", "fft", KernelFamily::lanes, LanesFamily::candidates, lanes_family_recipe};
}

}  // namespace clsignal::fft
