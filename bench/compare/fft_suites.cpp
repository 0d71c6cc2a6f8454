// The transform rows.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "common/measure.hpp"
#include "compare/cufft.hpp"
#include "compare/suites.hpp"
#include "compare/transforms.hpp"
#include "tool/formats.hpp"

namespace compare {
namespace {

using clsignal::cf32;
using clsignal::cf64;

template <class In>
class FftTask {
public:
    using Bin = tool::ComplexFor<In>;

    FftTask(const Arena& arena, const clsignal::Shape& shape)
        : arena_(arena),
          spec_{.shape = shape,
                .real = !tool::is_complex_sample<In>,
                .double_precision = sizeof(Bin) == sizeof(cf64),
                .threads = arena.threads,
                .planning_seconds = arena.planning_seconds} {
        spec_.batch = std::max<std::size_t>(1, arena.samples / spec_.points());
        input_ = bench::noise<In>(spec_.batch * spec_.points(), 2);
        output_.resize(spec_.batch * spec_.bins());
        find_expected_bins();
    }

    Contest contest(const std::string& group) {
        Contest contest = contest_among(group, {{"clsignal", {[this] { return on_device(); }}},
                                                {"clsignal, host spans", {[this] { return on_host(); }}},
                                                copy_limit(arena_.raw(), input_.size() * sizeof(In))});
        const std::span<const std::byte> input = std::as_bytes(std::span(input_));
        if (!arena_.context.device().shares_host_memory) {
            contest.rivals.push_back(bus_limit(arena_.raw(), input.size(), output_bytes().size()));
        }
        if (arena_.cuda != nullptr) {
            add_cufft_transform(contest, *arena_.cuda, spec_, input, output_bytes());
        }
        for (const DevicePeer& peer : device_peers()) {
            if (peer.takes_every_size || is_short_power_of_two()) {
                contest.rivals.push_back(on_raw_device(peer));
            }
        }
        return contest;
    }

    Contest host_contest() {
        return contest_among("", {{"clsignal", {[this] { return on_host(); }}}});
    }

    /// The library with a window and decibels. It is checked through a window of ones.
    Rival with_decibels() {
        return {"clsignal, window and dB", {[this] {
                    const clsignal::Context& context = arena_.context;
                    const auto fft = std::make_shared<clsignal::Fft<cf32, float>>(
                        context, clsignal::FftOptions{.shape = spec_.shape,
                                                      .batch = spec_.batch,
                                                      .window = std::vector<float>(spec_.points(), 1),
                                                      .detect = clsignal::Detect::power_db});
                    const auto levels = context.allocate<float>(input_.size());
                    const auto run = [fft, input = context.upload(input_), levels] {
                        fft->enqueue_forward(input, levels);
                    };
                    run();
                    const std::vector<float> result = context.download(levels);
                    for (const auto& [index, bin] : expected_) {
                        if (!(std::abs(result[index] - 10 * std::log10(std::norm(bin))) < 0.01)) {
                            throw std::runtime_error("a level is wrong");
                        }
                    }
                    return Entry{.run = run, .wait = [context] { context.finish(); }};
                }}};
    }

private:
    std::span<std::byte> output_bytes() { return std::as_writable_bytes(std::span(output_)); }

    [[nodiscard]] bool is_short_power_of_two() const {
        return spec_.shape.size() == 1 && !spec_.real && !spec_.double_precision &&
               std::has_single_bit(spec_.points()) && spec_.points() <= 4096;
    }

    Rival on_raw_device(const DevicePeer& peer) {
        Rival rival{peer.name};
        for (const DeviceSetting& setting : peer.settings) {
            rival.settings.emplace_back([this, setting] {
                const RawDevice& raw = arena_.raw();
                const cl::Buffer output = raw.allocate(output_bytes().size());
                const cl::Buffer input = raw.upload(std::as_bytes(std::span(input_)));
                return raw.entry(setting.name, setting.plan(raw, spec_, input, output), output, output_bytes());
            });
        }
        return rival;
    }

    // The peers on the host follow the `first` rivals.
    Contest contest_among(const std::string& group, const std::vector<Rival>& first) {
        Contest contest{.group = group,
                        .label = fmt::format("{} points of {}", fmt::join(spec_.shape, " x "),
                                             tool::name_of(std::type_identity<In>{})),
                        .samples = input_.size(),
                        .error = [this](std::span<const std::byte> result) { return error(result); },
                        .tolerance = spec_.double_precision ? 1e-12 : 1e-5,
                        .rivals = first};
        for (const HostPeer& peer : host_peers()) {
            if (spec_.shape.size() > peer.most_axes) {
                continue;
            }
            contest.rivals.push_back({peer.name, {[this, peer] { return threaded_by_peer(peer); }}});
            if (spec_.threads > 1 && spec_.batch % spec_.threads == 0) {
                contest.rivals.back().settings.emplace_back([this, peer] { return threaded_by_us(peer); });
            }
        }
        return contest;
    }

    // Scattered bins by the direct sum in double precision. There are one or two axes.
    void find_expected_bins() {
        const std::size_t columns = spec_.shape.back();
        const std::size_t rows = spec_.points() / columns;
        const auto circle = [](std::size_t size) {
            std::vector<cf64> turns(size);
            for (std::size_t k = 0; k < size; ++k) {
                turns[k] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(size));
            }
            return turns;
        };
        const std::vector<cf64> along = circle(columns);
        const std::vector<cf64> down = circle(rows);
        const std::size_t stored = spec_.bins() / rows;
        const std::size_t count = std::clamp<std::size_t>((1U << 25U) / spec_.points(), 8, 500);
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t index = (output_.size() - 1) * i / (count - 1);
            const In* sample = &input_[index / spec_.bins() * spec_.points()];
            const std::size_t bin = index % spec_.bins();
            cf64 sum;
            for (std::size_t row = 0; row < rows; ++row) {
                cf64 row_sum;
                for (std::size_t column = 0; column < columns; ++column) {
                    row_sum += cf64(*sample++) * along[column * (bin % stored) % columns];
                }
                sum += row_sum * down[row * (bin / stored) % rows];
            }
            expected_.emplace_back(index, sum);
        }
    }

    [[nodiscard]] double error(std::span<const std::byte> result) const {
        const auto* bins = static_cast<const Bin*>(static_cast<const void*>(result.data()));
        double difference = 0;
        double energy = 0;
        for (const auto& [index, bin] : expected_) {
            difference += std::norm(cf64(bins[index]) - bin);
            energy += std::norm(bin);
        }
        const bool whole =
            std::none_of(bins, bins + output_.size(), [](Bin bin) { return std::isnan(std::norm(bin)); });
        return whole ? std::sqrt(difference / energy) : std::nan("");
    }

    auto make_fft() const {
        const clsignal::FftOptions options{.shape = spec_.shape, .batch = spec_.batch};
        if constexpr (tool::is_complex_sample<In>) {
            return std::make_shared<clsignal::Fft<In>>(arena_.context, options);
        } else {
            return std::make_shared<clsignal::RealFft<In>>(arena_.context, options);
        }
    }

    Entry on_device() {
        const auto fft = make_fft();
        const auto output = arena_.context.template allocate<Bin>(output_.size());
        const auto run = [fft, input = arena_.context.upload(input_), output] { fft->enqueue_forward(input, output); };
        return buffer_entry(bench::plan_of(fft->choices()), run, arena_.context, output, std::span(output_));
    }

    Entry on_host() {
        const auto fft = make_fft();
        return host_entry(
            bench::plan_of(fft->choices()), [this, fft] { fft->forward(input_, output_); }, output_bytes());
    }

    Entry threaded_by_peer(const HostPeer& peer) {
        return host_entry(
            spec_.threads == 1 ? "one thread" : "one plan for all threads",
            [this, transform = peer.plan(spec_)] { transform(input_.data(), output_.data()); }, output_bytes());
    }

    Entry threaded_by_us(const HostPeer& peer) {
        TransformSpec share = spec_;
        share.batch /= spec_.threads;
        share.threads = 1;
        if (share.batch * spec_.points() * sizeof(In) % 64 != 0 || share.batch * spec_.bins() * sizeof(Bin) % 64 != 0) {
            throw std::runtime_error("the shares are not aligned");
        }
        const auto run = [this, share, transform = peer.plan(share)] {
#pragma omp parallel for num_threads(spec_.threads)
            for (std::size_t thread = 0; thread < spec_.threads; ++thread) {
                transform(&input_[thread * share.batch * share.points()],
                          &output_[thread * share.batch * share.bins()]);
            }
        };
        return host_entry("a share of the batch to each thread", run, output_bytes());
    }

    const Arena& arena_;
    TransformSpec spec_;
    clsignal::AlignedVector<In> input_;
    clsignal::AlignedVector<Bin> output_;
    std::vector<std::pair<std::size_t, cf64>> expected_;
};

template <class In>
void plain_row(const Arena& arena, const clsignal::Shape& shape, const std::string& group) {
    FftTask<In> task(arena, shape);
    arena.hold(task.contest(group));
}

template <class In>
void host_row(const Arena& arena, std::size_t points) {
    FftTask<In> task(arena, {points});
    arena.hold(task.host_contest());
}

void short_row(const Arena& arena, std::size_t size) {
    FftTask<cf32> task(arena, {size});
    Contest contest = task.contest("short powers of two");
    contest.rivals.push_back(task.with_decibels());
    arena.hold(contest);
}

}  // namespace

void host_fft_row(const Arena& arena, clsignal::SampleType input, std::size_t points) {
    switch (input) {
        case clsignal::SampleType::f32:
            return host_row<float>(arena, points);
        case clsignal::SampleType::f64:
            return host_row<double>(arena, points);
        case clsignal::SampleType::cf64:
            return host_row<cf64>(arena, points);
        default:
            return host_row<cf32>(arena, points);
    }
}

std::vector<Suite> fft_suites() {
    constexpr auto others = "real, f64 and 2-D";
    return {{"fft-short", {64, 128, 256, 512, 1024, 2048, 4096}, short_row},
            {"fft-long",
             {1 << 13, 1 << 14, 1 << 15, 1 << 16, 1 << 17, 1 << 18, 1 << 19, 1 << 20, 1 << 21, 1 << 22},
             [](const Arena& arena, std::size_t size) { plain_row<cf32>(arena, {size}, "long powers of two"); }},
            {"fft-smooth",
             {100, 243, 360, 625, 1000, 1001, 1536, 2187, 3000, 6561, 10'000, 15'625, 20'000},
             [](const Arena& arena, std::size_t size) { plain_row<cf32>(arena, {size}, "other smooth sizes"); }},
            {"fft-prime",
             {101, 257, 509, 1009, 2003, 4099, 7681, 10'007, 19'997},
             [](const Arena& arena, std::size_t size) { plain_row<cf32>(arena, {size}, "primes"); }},
            {"fft-real",
             {128, 1024, 8192, 1 << 16, 1 << 20},
             [](const Arena& arena, std::size_t size) { plain_row<float>(arena, {size}, others); }},
            {"fft-double",
             {128, 1024, 8192, 1 << 16, 1 << 20},
             [](const Arena& arena, std::size_t size) { plain_row<cf64>(arena, {size}, others); }},
            {"fft-2d", {64, 256, 1024, 2048}, [](const Arena& arena, std::size_t size) {
                 plain_row<cf32>(arena, {size, size}, others);
             }}};
}

}  // namespace compare
