// The trial of OFDM's transforms with their hooks, against the sums of TS 38.211, 5.3.1 and 5.4.
#include <algorithm>
#include <memory>

#include "dispatch/fixture.hpp"
#include "math/roots.hpp"
#include "nr/ofdm.hpp"

namespace clsignal::nr::core {
namespace {

// The trial's carrier lies this many subcarrier spacings above zero.
constexpr std::size_t carrier_bin = 37;
// A corrected demodulator removes an offset of this many subcarriers, and starts its windows this many samples early.
constexpr std::size_t offset_bins = 3;
constexpr std::size_t trial_advance = 5;

class OfdmDefinition {
public:
    OfdmDefinition(const Carrier& carrier, std::size_t symbols, const dispatch::Samples& input)
        : carrier_(carrier), input_(input), roots_(carrier.fft_size) {
        for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
            ends_.push_back(carrier.samples_in(symbol + 1));
        }
    }

    [[nodiscard]] cf64 sample(std::size_t n) const {
        const auto symbol = static_cast<std::size_t>(std::ranges::upper_bound(ends_, n) - ends_.begin());
        cf64 sum;
        for (std::size_t subcarrier = 0; subcarrier < carrier_.subcarriers(); ++subcarrier) {
            sum += input_[symbol * carrier_.subcarriers() + subcarrier] * waveform(symbol, subcarrier, n);
        }
        return sum;
    }

    [[nodiscard]] cf64 corrected_element(std::size_t element) const {
        const std::size_t symbol = element / carrier_.subcarriers();
        const std::size_t start = ends_[symbol] - carrier_.fft_size;
        cf64 sum;
        for (std::size_t n = start; n < ends_[symbol]; ++n) {
            sum += input_[n - trial_advance] * roots_(offset_bins * (n - start)) *
                   std::conj(waveform(symbol, element % carrier_.subcarriers(), n));
        }
        return sum / static_cast<double>(carrier_.fft_size);
    }

    // The Corrections that give corrected_element().
    [[nodiscard]] std::vector<float> corrections() const {
        const std::size_t size = carrier_.fft_size;
        std::vector<float> table(Corrections::floats(size));
        for (std::size_t symbol = 0; symbol < subframe_symbols(carrier_); ++symbol) {
            const cf32 phasor(std::conj(roots_(carrier_bin * (carrier_.samples_in(symbol + 1) - size))));
            table[2 * symbol] = phasor.real();
            table[2 * symbol + 1] = phasor.imag();
        }
        table[Corrections::advance_at] = trial_advance;
        for (std::size_t n = 0; n < size; ++n) {
            const cf32 phasor(roots_(offset_bins * n));
            table[Corrections::mixer_re_at + n] = phasor.real();
            table[Corrections::mixer_im_at(size) + n] = phasor.imag();
        }
        return table;
    }

    [[nodiscard]] cf64 grid_element(std::size_t element) const {
        const std::size_t symbol = element / carrier_.subcarriers();
        cf64 sum;
        for (std::size_t n = ends_[symbol] - carrier_.fft_size; n < ends_[symbol]; ++n) {
            sum += input_[n] * std::conj(waveform(symbol, element % carrier_.subcarriers(), n));
        }
        return sum / static_cast<double>(carrier_.fft_size);
    }

private:
    // One subcarrier of one symbol at sample n, with the symbol's phase compensation.
    [[nodiscard]] cf64 waveform(std::size_t symbol, std::size_t subcarrier, std::size_t n) const {
        const std::size_t size = carrier_.fft_size;
        const std::size_t bin = size + subcarrier - carrier_.subcarriers() / 2;
        // Whole periods are added, so that the samples of the prefix have a positive time.
        const std::size_t time = n + 2 * size - ends_[symbol];
        const std::size_t prefix_end_in_subframe = ends_[symbol % subframe_symbols(carrier_)] - size;
        return std::conj(roots_(bin * time)) * roots_(carrier_bin * prefix_end_in_subframe);
    }

    Carrier carrier_;
    const dispatch::Samples& input_;
    math::Roots roots_;
    std::vector<std::size_t> ends_;  // of each symbol, in samples
};

}  // namespace

dispatch::Trial ofdm_trial(runtime::Engine& engine, const fft::Problem& problem) {
    const std::map<std::string, std::size_t>& defines = problem.io_hooks.value().defines;
    const bool modulating = defines.at("MODULATING") != 0;
    const OfdmInput reads{problem.input, defines.at("CORRECTED") != 0};
    Carrier carrier{.spacing_khz = defines.at("SUBFRAME_SYMBOLS") / slot_symbols * 15,
                    .resource_blocks = (modulating ? problem.from : problem.to).axes.front().kept / 12,
                    .fft_size = problem.shape.front()};
    carrier.center_hz = 1e3 * static_cast<double>(carrier_bin * carrier.spacing_khz);
    const std::size_t symbols = std::clamp<std::size_t>(dispatch::Fixture::most_samples(engine) / carrier.samples_in(1),
                                                        1, problem.usual_batch());
    const std::size_t grid_size = symbols * carrier.subcarriers();
    const std::size_t samples = carrier.samples_in(symbols);

    const auto input = dispatch::Samples::noise(problem.input, modulating ? grid_size : samples, 2);
    const OfdmDefinition definition(carrier, symbols, input);
    const auto answer_at = [&](std::size_t index) {
        if (modulating) {
            return definition.sample(index);
        }
        return reads.corrected ? definition.corrected_element(index) : definition.grid_element(index);
    };
    const std::vector<float> table = reads.corrected ? definition.corrections() : std::vector<float>();
    const runtime::MemoryPtr corrections =
        engine.allocate(table.size() * sizeof(float), "a trial's data", table.data());
    const auto fixture = std::make_shared<dispatch::Fixture>(
        engine, input,
        dispatch::Answer{SampleType::cf32, modulating ? samples : grid_size, answer_at, 16 * carrier.fft_size});

    return [=, &engine](const dispatch::Candidate& candidate) {
        const auto ofdm = std::make_shared<Ofdm>(engine, carrier, modulating, problem.batch, only(candidate), reads);
        const auto call = [=] {
            return ofdm->submit({fixture->input()}, {fixture->output()}, symbols, 0, corrections.get());
        };
        return fixture->enter(call, call);
    };
}

}  // namespace clsignal::nr::core
