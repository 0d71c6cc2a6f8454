// The rows of the discrete cosine transforms, in single precision.
#include <cmath>
#include <memory>
#include <numbers>

#include "clsignal/cosine.hpp"
#include "common/measure.hpp"
#include "compare/suites.hpp"
#include "compare/threads.hpp"
#include "compare/transforms.hpp"

namespace compare {
namespace {

class CosineTask {
public:
    CosineTask(const Arena& arena, std::size_t size, std::size_t type)
        : arena_(arena),
          options_{.size = size, .type = type, .batch = std::max<std::size_t>(1, arena.samples / size)},
          input_(bench::noise<float>(options_.batch * size, 2)),
          output_(input_.size()) {
        const std::size_t count = std::clamp<std::size_t>((1U << 21U) / size, 8, 500);
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t index = (output_.size() - 1) * i / (count - 1);
            expected_.emplace_back(index, direct_sum(index));
        }
    }

    Contest contest() {
        Contest contest{.group = fmt::format("DCT of type {}", options_.type),
                        .label = fmt::format("DCT-{}, {} points of f32", options_.type, options_.size),
                        .samples = input_.size(),
                        .error = [this](std::span<const std::byte> result) { return error(result); },
                        .rivals = {{"clsignal", {[this] { return on_host(); }}}}};
#ifdef HAVE_FFTW
        contest.rivals.push_back({"FFTW", {[this] { return fftw_in_shares(1); }}});
        const std::size_t share = options_.batch / arena_.threads * options_.size;
        if (arena_.threads > 1 && options_.batch % arena_.threads == 0 && share * sizeof(float) % 64 == 0) {
            contest.rivals.back().settings.emplace_back([this] { return fftw_in_shares(arena_.threads); });
        }
#endif
        return contest;
    }

private:
    std::span<std::byte> output_bytes() { return std::as_writable_bytes(std::span(output_)); }

    [[nodiscard]] double direct_sum(std::size_t index) const {
        const std::size_t size = options_.size;
        const std::size_t type = options_.type;
        const double frequency = static_cast<double>(index % size) + (type >= 3 ? 0.5 : 0);
        const double step = std::numbers::pi * frequency / static_cast<double>(type == 1 ? size - 1 : size);
        double sum = 0;
        for (std::size_t n = 0; n < size; ++n) {
            const bool counts_once = (type % 2 == 1 && n == 0) || (type == 1 && n == size - 1);
            const double time = static_cast<double>(n) + (type % 2 == 0 ? 0.5 : 0);
            sum += (counts_once ? 1 : 2) * std::cos(step * time) * input_[index - index % size + n];
        }
        return sum;
    }

    [[nodiscard]] double error(std::span<const std::byte> result) const {
        const std::span coefficients(static_cast<const float*>(static_cast<const void*>(result.data())),
                                     output_.size());
        if (std::ranges::any_of(coefficients, [](float value) { return std::isnan(value); })) {
            return std::nan("");
        }
        double squared_error = 0;
        double energy = 0;
        for (const auto& [index, value] : expected_) {
            squared_error += std::pow(coefficients[index] - value, 2);
            energy += value * value;
        }
        return std::sqrt(squared_error / energy);
    }

    Entry on_host() {
        const auto dct = std::make_shared<clsignal::Dct<float>>(arena_.context, options_);
        return host_entry(
            bench::plan_of({dct->choices().front()}), [this, dct] { dct->forward(input_, output_); }, output_bytes());
    }

#ifdef HAVE_FFTW
    // With one share, FFTW divides the batch among the threads itself.
    Entry fftw_in_shares(std::size_t shares) {
        const TransformSpec spec{.shape = {options_.size},
                                 .batch = options_.batch / shares,
                                 .threads = arena_.threads / shares,
                                 .planning_seconds = arena_.planning_seconds};
        const auto run = [this, shares, transform = plan_fftw_dct(spec, options_.type)] {
            const std::size_t share = input_.size() / shares;
            on_threads(shares,
                       [&](std::size_t thread) { transform(&input_[thread * share], &output_[thread * share]); });
        };
        return host_entry(shares == 1 ? "one plan for all threads" : "a share of the batch to each thread", run,
                          output_bytes());
    }
#endif

    const Arena& arena_;
    clsignal::DctOptions options_;
    clsignal::AlignedVector<float> input_;
    clsignal::AlignedVector<float> output_;
    std::vector<std::pair<std::size_t, double>> expected_;
};

template <std::size_t Type>
void cosine_row(const Arena& arena, std::size_t size) {
    CosineTask task(arena, size, Type);
    arena.hold(task.contest());
}

}  // namespace

// Type 1 is an FFT of size - 1 points, so its natural sizes are one above those of the other types.
std::vector<Suite> cosine_suites() {
    const std::vector<std::size_t> sizes{64, 256, 1000, 1024, 4096};
    return {{"dct-2", sizes, cosine_row<2>},
            {"dct-3", sizes, cosine_row<3>},
            {"dct-4", sizes, cosine_row<4>},
            {"dct-1", {64, 65, 256, 257, 1000, 1001, 1024, 1025, 4096, 4097}, cosine_row<1>}};
}

}  // namespace compare
