#include "multirate/interpolator.hpp"

#include <algorithm>

#include "math/integers.hpp"

namespace clsignal::multirate {
namespace {

constexpr std::size_t staged_outputs = 1024;

}  // namespace

Interpolator::Interpolator(runtime::Engine& engine, const Interpolation& problem, const stream::FractionalClock& clock,
                           const dispatch::Constraints& constraints)
    : ClockedHistory(engine, problem.shape(), clock,
                     stream::History(problem.input, problem.channels).grown(engine, problem.kernel.taps - 1)),
      problem_(problem),
      reader_(engine.facts(), problem.input, 0) {
    const stream::Taps coefficients = problem.kernel.coefficients();
    const auto on_device = [&](const Recipe& recipe) {
        device_table_ = upload_taps(engine, coefficients, recipe.taps, computed_type(problem.input, 1));
        outputs_per_job_ = recipe.outputs_per_job;
        stage_.emplace(engine, recipe.stage, dispatch::Arguments{{"taps", device_table_}})
            .reserve(problem.usual_outputs() / outputs_per_job_ + 2);
    };
    const auto natively = [&](const dispatch::Candidate& /*candidate*/) { plan_natively(coefficients); };
    paths_ = choose_paths(engine, interpolation_strategies(), problem, constraints, on_device, natively);
}

void Interpolator::plan_natively(const stream::Taps& coefficients) {
    const InterpolationKernel& kernel = problem_.kernel;
    tiling_ = {stream::tile_frames_for(problem_.channels)};
    history_ = history_.with_host_rows(tiling_.frames);
    native_window_ =
        math::round_up(kernel.taps * problem_.parts(), native::widest_lanes(engine_.facts(), problem_.input));
    stream::TapLayout layout;
    for (std::size_t phase = 0; phase < InterpolationKernel::phases; ++phase) {
        for (std::size_t power = 0; power <= kernel.degree; ++power) {
            for (std::size_t scalar = native_window_; scalar-- > 0;) {
                layout.add(kernel.index_of(scalar / problem_.parts(), phase, power));
            }
        }
    }
    native_table_ = native::Array<std::byte>::from_bytes(
        table_of_taps(coefficients, layout, computed_type(problem_.input, 1)).bytes());
    staged_ = native::Array<std::byte>(staged_outputs * reader_.format().bytes());
}

runtime::CompletionPtr Interpolator::launch(const stream::KernelCall& call, runtime::WaitList after) {
    return stage_->launch(call.arguments({{"first_fraction", clock_.next_fraction()},
                                          {"step_frames", stream::whole_part(clock_.step())},
                                          {"step_fraction", stream::fraction_part(clock_.step())}}),
                          math::ceil_div(call.outputs, outputs_per_job_), after);
}

template <class T>
void Interpolator::interpolate_row(const stream::NativeTile& tile, std::size_t row) const {
    const native::RatioLoops<T>& loops = native::ratio_loops<T>(engine_.facts());
    const std::size_t sample_bytes = reader_.format().bytes();
    const stream::FixedPoint step = clock_.step();
    stream::FixedPoint position =
        stream::fixed_point_of(static_cast<std::uint64_t>(tile.first)) + clock_.next_fraction();
    for (std::size_t done = 0; done < tile.outputs; done += staged_outputs, position += staged_outputs * step) {
        const std::size_t count = std::min(staged_outputs, tile.outputs - done);
        const std::byte* window_end = tile.rows.end_of(row) + (stream::whole_part(position) + 1) * sample_bytes;
        std::byte* to = tile.output.address(sample_bytes, row * tile.output.pitch + done * output_step_);
        loops.interpolate({.coefficients = reinterpret_cast<const T*>(native_table_.data()),
                           .length = native_window_,
                           .parts = problem_.parts(),
                           .degree = problem_.kernel.degree,
                           .phase_bits = InterpolationKernel::phase_bits,
                           .fraction = stream::fraction_part(position),
                           .step_frames = stream::whole_part(step),
                           .step_fraction = stream::fraction_part(step),
                           .count = count},
                          reinterpret_cast<const T*>(window_end) - native_window_,
                          reinterpret_cast<T*>(output_step_ == 1 ? to : staged_.data()));
        if (output_step_ > 1) {
            native::copy_samples(staged_.data(), sample_bytes, count, sample_bytes, to, output_step_ * sample_bytes);
        }
    }
}

void Interpolator::run(const stream::NativeTile& tile) {
    for (std::size_t channel = 0; channel < problem_.channels; ++channel) {
        reader_.read(input_of(tile, channel, reader_.format()), input_step_, tile.frames, tile.rows.end_of(channel));
        if (reader_.format().is_double()) {
            interpolate_row<double>(tile, channel);
        } else {
            interpolate_row<float>(tile, channel);
        }
    }
}

}  // namespace clsignal::multirate
