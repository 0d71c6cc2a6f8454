// The trials of NR's kernels. Each kernel's input and answer are computed on the host, by nr/reference.hpp.
// Every answer is exact to within rounding, so a trial's error is the share of its values that are wrong.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "common/values.hpp"
#include "dispatch/fixture.hpp"
#include "families/nr.hpp"
#include "fft/strategies.hpp"
#include "nr/grid.hpp"
#include "nr/modulation.hpp"
#include "nr/ofdm.hpp"
#include "nr/peaks.hpp"
#include "nr/polar.hpp"
#include "nr/reference.hpp"
#include "nr/ssb_modem.hpp"
#include "nr/tracker.hpp"

namespace clsignal::nr::core {
namespace {

using Packed = std::vector<std::uint8_t>;
using reference::Bits;

template <class T>
runtime::MemoryPtr put(runtime::Engine& engine, const std::vector<T>& values) {
    return uploaded(engine, values, "a trial's data");
}

template <class T>
std::vector<T> get(runtime::Engine& engine, const runtime::Memory& memory, std::size_t count) {
    std::vector<T> values(count);
    engine.wait(engine.read(memory, 0, values.data(), count * sizeof(T)));
    return values;
}

// Compares the values in `memory`, which are of type `Stored`, with `expected`.
template <class Stored, class Expected, class Agree = std::equal_to<>>
double share_wrong(runtime::Engine& engine, const runtime::Memory& memory, const std::vector<Expected>& expected,
                   const Agree& agree = {}) {
    const std::vector<Stored> actual = get<Stored>(engine, memory, expected.size());
    double wrong = 0;
    for (std::size_t n = 0; n < expected.size(); ++n) {
        wrong += agree(actual[n], expected[n]) ? 0 : 1;
    }
    return wrong / static_cast<double>(expected.size());
}

bool same_symbol(cf32 actual, cf32 expected) { return std::abs(actual - expected) < 1e-5; }

bool has_sign_of_bit(std::int8_t soft_bit, std::uint8_t bit) { return bit == 0 ? soft_bit > 0 : soft_bit < 0; }

// Every 32nd soft bit is faintly wrong, so that a decoder has something to correct.
std::vector<std::int8_t> with_faint_errors(const Bits& bits) {
    std::vector<std::int8_t> soft_bits(bits.size());
    for (std::size_t n = 0; n < bits.size(); ++n) {
        soft_bits[n] = static_cast<std::int8_t>((n % 32 == 5 ? -2 : 12) * (1 - 2 * bits[n]));
    }
    return soft_bits;
}

struct KnownBlocks {
    Packed messages;
    Packed codewords;
    std::vector<std::int8_t> soft_bits;

    KnownBlocks(const LdpcCode& code, std::size_t blocks) {
        for (unsigned block = 0; block < blocks; ++block) {
            const Bits message = reference::random_bits(code.message_bits(), block);
            const Bits codeword = reference::ldpc_codeword(code, message);
            std::ranges::copy(reference::packed(message), std::back_inserter(messages));
            std::ranges::copy(reference::packed(codeword), std::back_inserter(codewords));
            std::ranges::copy(with_faint_errors(codeword), std::back_inserter(soft_bits));
        }
    }
};

// Two code blocks of unequal length, with filler bits, and with a start in the middle of the circular buffer.
double transport_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    const TransportFormat format{3848, 0.2};
    const Transmission transmission{6, 1, 9006, 3};
    const Bits payload_bits = reference::random_bits(format.payload_bits, 1);
    const Bits coded_bits = reference::coded_transport_block(payload_bits, format, transmission);
    const Packed payload = reference::packed(payload_bits);
    const Packed coded = reference::packed(coded_bits);

    Transport encoder(engine, format, std::nullopt, constraints);
    const runtime::MemoryPtr sent = put(engine, payload);
    const runtime::MemoryPtr encoded = put(engine, Packed(coded.size()));
    encoder.encode({sent.get()}, {encoded.get()}, encoder.validate(transmission));

    Transport decoder(engine, format, DecoderOptions{}, constraints);
    const runtime::MemoryPtr soft_bits = put(engine, with_faint_errors(coded_bits));
    const runtime::MemoryPtr decoded = put(engine, Packed(payload.size()));
    const runtime::MemoryPtr result = put(engine, std::vector<TransportResult>(1));
    const RateMatching rate = decoder.validate(transmission);
    HarqBuffer& harq = decoder.buffer_for(nullptr, rate);
    decoder.recover({soft_bits.get()}, rate, harq);
    decoder.decode(harq, {decoded.get()}, {result.get()});
    if (!get<TransportResult>(engine, *result, 1).front().crc_ok) {
        return 1;
    }
    return std::max(share_wrong<std::uint8_t>(engine, *encoded, coded),
                    share_wrong<std::uint8_t>(engine, *decoded, payload));
}

double scrambling_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    constexpr std::uint32_t c_init = 12345;
    const Bits bits = reference::random_bits(600, 2);
    const Bits scrambled = reference::scrambled(bits, c_init);
    std::vector<std::int8_t> soft_bits(bits.size());
    std::ranges::transform(scrambled, soft_bits.begin(),
                           [](std::uint8_t bit) { return static_cast<std::int8_t>(9 - 18 * bit); });

    Scrambling scrambling(engine, c_init, constraints);
    const runtime::MemoryPtr hard = put(engine, reference::packed(bits));
    const runtime::MemoryPtr soft = put(engine, soft_bits);
    scrambling.apply(false, {hard.get()}, {hard.get()}, bits.size() / 8);
    scrambling.apply(true, {soft.get()}, {soft.get()}, bits.size());
    return std::max(share_wrong<std::uint8_t>(engine, *hard, reference::packed(scrambled)),
                    share_wrong<std::int8_t>(engine, *soft, bits, has_sign_of_bit));
}

double qam_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    constexpr std::size_t count = 100;
    constexpr std::size_t bits_per_symbol = 6;
    constexpr double noise_variance = 0.05;
    const Bits bits = reference::random_bits(count * bits_per_symbol, 3);
    const Values noise = dispatch::Samples::noise(SampleType::cf32, count, 4).values();
    const std::vector<cf32> anywhere(noise.begin(), noise.end());

    Qam qam(engine, bits_per_symbol, constraints);
    const runtime::MemoryPtr hard = put(engine, reference::packed(bits));
    const runtime::MemoryPtr mapped = put(engine, std::vector<cf32>(count));
    const runtime::MemoryPtr received = put(engine, anywhere);
    const runtime::MemoryPtr soft = put(engine, Packed(bits.size()));
    qam.map({hard.get()}, {mapped.get()}, count);
    qam.demap({received.get()}, {soft.get()}, count, noise_variance);
    const auto is_rounded = [](std::int8_t actual, double exact) {
        return std::abs(actual - std::clamp(exact, -127.0, 127.0)) < 0.51;
    };
    return std::max(
        share_wrong<cf32>(engine, *mapped, reference::qam_symbols(bits, bits_per_symbol), same_symbol),
        share_wrong<std::int8_t>(engine, *soft, reference::qam_soft_bits(anywhere, bits_per_symbol, noise_variance),
                                 is_rounded));
}

double modulation_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    return std::max(scrambling_error(engine, constraints), qam_error(engine, constraints));
}

void write_elements(runtime::Engine& engine, const Grid& grid, const std::vector<cf32>& elements) {
    engine.wait(engine.write(*grid.elements(), 0, elements.data(), elements.size() * sizeof(cf32)));
}

// The receiver's grid has passed through a flat channel.
// Its soft bits go to one circular buffer of the codeword's length, where they lie deinterleaved.
double grid_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    constexpr std::size_t slot = 3;
    const Carrier carrier = completed({.resource_blocks = 4});
    const PdschConfig config = completed(
        {.first_block = 1, .cdm_groups_without_data = 1, .rnti = 17, .scrambling_id = 5, .mcs = mcs(20)}, carrier);
    Grid sender(engine, carrier, true, constraints);
    Grid reader(engine, carrier, false, constraints);
    const Mapping mapping = reader.mapping_of(config);
    const GridArguments arguments = reader.arguments_of(mapping, slot);
    const std::size_t bits_per_symbol = config.mcs.bits_per_symbol;
    const std::size_t bits = mapping.elements * bits_per_symbol;
    const Bits codeword = reference::random_bits(bits, 5);
    const std::vector<cf32> grid = reference::pdsch_grid(codeword, carrier, config, slot);
    std::vector<cf32> faded = grid;
    for (cf32& element : faded) {
        element *= cf32(0.3F, -0.4F);
    }

    const runtime::MemoryPtr coded = put(engine, reference::packed(codeword));
    const runtime::MemoryPtr result = put(engine, std::vector<PdschResult>(1));
    HarqBuffer harq(engine, {.code = largest_code, .blocks = 1});
    write_elements(engine, sender, std::vector<cf32>(grid.size(), 1));
    write_elements(engine, reader, faded);
    sender.fill(mapping, sender.arguments_of(mapping, slot), coded.get());
    reader.read(mapping, arguments, {bits, bits, bits, bits, 0, bits_per_symbol, 1, 1, mapping.elements}, harq,
                {result.get()}, 0);

    Bits deinterleaved(bits);
    for (std::size_t n = 0; n < bits; ++n) {
        deinterleaved[n % bits_per_symbol * mapping.elements + n / bits_per_symbol] = codeword[n];
    }
    return std::max(share_wrong<cf32>(engine, *sender.elements(), grid, same_symbol),
                    share_wrong<std::int8_t>(engine, *harq.sums, deinterleaved, has_sign_of_bit));
}

// The samples are a tone a quarter of a subcarrier above subcarrier 5, which the prediction must find.
// The grid is that of a slot which is one sample late, and is 1% of a subcarrier higher than the prediction.
template <class Sample>
double tracking_error_for(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    constexpr double two_pi = 2 * std::numbers::pi;
    const Carrier carrier = completed({.resource_blocks = 8, .fft_size = 128});
    const PdschConfig config = completed({}, carrier);
    const Slot slot{.number = 1, .slip = 10};
    std::vector<Sample> tone;
    for (std::size_t n = 0; n < carrier.samples_in(slot_symbols); ++n) {
        const cf64 value = std::polar(2e4, two_pi * 5.25 * static_cast<double>(n) / 128);
        using Part = std::conditional_t<std::is_same_v<Sample, ci16>, std::int16_t, float>;
        tone.push_back({static_cast<Part>(value.real()), static_cast<Part>(value.imag())});
    }
    const runtime::MemoryPtr samples = put(engine, tone);
    const runtime::MemoryPtr phases = put(engine, std::vector<cf32>(subframe_symbols(carrier), cf32(0, 1)));
    const runtime::MemoryPtr result = put(engine, std::vector<PdschResult>(1));
    Tracker tracker(engine, carrier, {sample_type_of<Sample>, true}, phases.get(), constraints);
    const std::vector<float> corrections =
        get<float>(engine, *tracker.predict({samples.get()}, config, slot), Corrections::floats(128));
    // Sample 64 of a window has turned by an eighth of a cycle. The prefix of the slot's first symbol ends at
    // sample 11.
    const cf64 mixer(corrections[Corrections::mixer_re_at + 64], corrections[Corrections::mixer_im_at(128) + 64]);
    const cf64 phasor(corrections[2 * slot_symbols], corrections[2 * slot_symbols + 1]);
    const double advance = corrections[Corrections::advance_at];

    Grid grid(engine, carrier, false, constraints);
    const Mapping mapping = grid.mapping_of(config);
    std::vector<cf32> elements = reference::pdsch_grid(Bits(2 * mapping.elements), carrier, config, slot.number);
    for (std::size_t n = 0; n < elements.size(); ++n) {
        const std::size_t symbol = n / carrier.subcarriers();
        const auto subcarrier = static_cast<double>(n % carrier.subcarriers());
        const double cycles = (0.01 * 137 * static_cast<double>(symbol) - (advance + 1) * subcarrier) / 128;
        elements[n] *= cf32(std::polar(1.0, two_pi * cycles));
    }
    write_elements(engine, grid, elements);
    tracker.track(grid.arguments_of(mapping, slot.number), slot, {result.get()});
    const PdschResult found = get<PdschResult>(engine, *result, 1).front();
    const bool is_right = std::abs(mixer - std::polar(1.0, -two_pi / 8)) < 0.01 &&
                          std::abs(phasor - std::polar(1.0, two_pi * (0.25 - 0.25 * 11 / 128))) < 0.01 &&
                          advance == 2 && std::abs(found.frequency_offset_hz - 0.26 * 30e3) < 30 &&
                          std::abs(found.timing_offset - 1) < 0.1 && found.slip == 11;
    return is_right ? 0 : 1;
}

double tracking_error(runtime::Engine& engine, SampleType input, const dispatch::Constraints& constraints) {
    return input == SampleType::ci16 ? tracking_error_for<ci16>(engine, constraints)
                                     : tracking_error_for<cf32>(engine, constraints);
}

// An interval of six filters has 384 outputs. With the peak, their mean power is 2.
double peaks_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    constexpr std::size_t length = 128 + sync_symbol;
    PeakFinder finder(engine, 128, 2, constraints);
    std::vector<cf32> matches(6 * length, 1);
    matches[3 * length + 70 + sync_symbol - 1] = {3, std::sqrt(376.F)};
    const runtime::MemoryPtr on_device = put(engine, matches);
    std::vector<Peak> peaks;
    engine.wait(finder.find(on_device.get(), 128, length, peaks));
    const Peak peak = peaks.at(4);
    return peak.start == 70 && peak.filter == 3 && std::abs(peak.ratio - 192.5) < 0.1 ? 0 : 1;
}

// A shortened code of the control channel. Only the last block has the wrong RNTI.
double polar_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    constexpr std::size_t blocks = 2;
    constexpr std::uint32_t rnti = 0xC0DE;
    const PolarCode code{39, 108, PolarChannel::pdcch};
    PolarEncoding encoder(engine, code, constraints);
    Packed messages;
    Packed codewords;
    std::vector<std::int8_t> soft_bits;
    for (unsigned block = 0; block < blocks; ++block) {
        const Bits message = reference::random_bits(code.message_bits, block);
        const auto codeword = [&](std::uint32_t mask) { return encoder.construction().encode(message, mask); };
        std::ranges::copy(reference::packed(message), std::back_inserter(messages));
        std::ranges::copy(reference::packed(codeword(rnti)), std::back_inserter(codewords));
        std::ranges::copy(with_faint_errors(codeword(rnti + block)), std::back_inserter(soft_bits));
    }
    const runtime::MemoryPtr sent = put(engine, messages);
    const runtime::MemoryPtr encoded = put(engine, Packed(codewords.size()));
    encoder.encode({sent.get()}, {encoded.get()}, blocks, rnti);

    PolarDecoding decoder(engine, code, {}, constraints);
    const runtime::MemoryPtr received = put(engine, soft_bits);
    const runtime::MemoryPtr decoded = put(engine, Packed(messages.size()));
    const runtime::MemoryPtr results = put(engine, Packed{0, 1});
    decoder.decode({received.get()}, {decoded.get()}, {results.get()}, blocks, rnti);
    return std::max({share_wrong<std::uint8_t>(engine, *encoded, codewords),
                     share_wrong<std::uint8_t>(engine, *decoded, messages),
                     share_wrong<std::uint8_t>(engine, *results, Packed{1, 0})});
}

}  // namespace

dispatch::Trial trial_for(runtime::Engine& engine, const LdpcProblem& problem) {
    const std::size_t blocks = std::min<std::size_t>(problem.usual_blocks(), 4096);
    const auto known = std::make_shared<KnownBlocks>(problem.code, blocks);
    const runtime::MemoryPtr input = problem.decoding ? put(engine, known->soft_bits) : put(engine, known->messages);
    const runtime::MemoryPtr results = put(engine, std::vector<BlockResult>(blocks));
    return [=, &engine](const dispatch::Candidate& candidate) {
        const Packed& expected = problem.decoding ? known->messages : known->codewords;
        const runtime::MemoryPtr output = put(engine, Packed(expected.size()));
        const auto ldpc = std::make_shared<Ldpc>(
            engine,
            LdpcProblem{problem.code, problem.decoding ? std::optional(DecoderOptions{}) : std::nullopt, blocks},
            only(candidate));
        const auto time = [=, &engine] {
            const dispatch::Stopwatch stopwatch;
            engine.wait(problem.decoding ? ldpc->decode({input.get()}, {output.get()}, {results.get()}, blocks,
                                                        problem.code.message_bits())
                                         : ldpc->encode({input.get()}, {output.get()}, blocks));
            return stopwatch.seconds();
        };
        time();
        return dispatch::TimedCandidate{share_wrong<std::uint8_t>(engine, *output, expected), 0, time};
    };
}

// Each family has one candidate, so these kernels are checked but never timed.
dispatch::Trial trial_for(runtime::Engine& engine, const SetProblem& problem) {
    if (problem.set == KernelSet::tracking) {
        return [&engine, input = problem.input](const dispatch::Candidate& candidate) {
            return dispatch::TimedCandidate{tracking_error(engine, input, only(candidate))};
        };
    }
    constexpr std::array errors{transport_error, modulation_error, grid_error, peaks_error, polar_error};
    return [&engine, error = errors.at(static_cast<std::size_t>(problem.set))](const dispatch::Candidate& candidate) {
        return dispatch::TimedCandidate{error(engine, only(candidate))};
    };
}

std::vector<dispatch::Task> ldpc_tasks() {
    return dispatch::tasks_for<LdpcProblem>(ldpc_strategies(),
                                            {{{1, 36}, std::nullopt, 3}, {{1, 36}, DecoderOptions{}, 3}});
}

std::vector<dispatch::Task> polar_tasks() { return {set_task(KernelSet::polar)}; }

std::vector<dispatch::Task> receiver_tasks() {
    std::vector<dispatch::Task> tasks;
    for (const KernelSet set : {KernelSet::transport, KernelSet::modulation, KernelSet::pdsch, KernelSet::peaks}) {
        tasks.push_back(set_task(set));
    }
    tasks.push_back(set_task(KernelSet::tracking));
    tasks.push_back(set_task({KernelSet::tracking, SampleType::ci16}));
    // Eight symbols hold two long prefixes.
    const Carrier carrier{.spacing_khz = 15, .resource_blocks = 4, .fft_size = 128};
    for (const bool modulating : {true, false}) {
        dispatch::Task& task = tasks.emplace_back(task_for(fft::strategies(), ofdm_problem(carrier, modulating, 8)));
        task.description += modulating ? ", as an OFDM modulator" : ", as an OFDM demodulator";
    }
    tasks.push_back(task_for(fft::strategies(), ofdm_problem(carrier, false, 8, {SampleType::ci16, true})));
    tasks.back().description += ", as an OFDM demodulator that corrects time and frequency";
    return tasks;
}

}  // namespace clsignal::nr::core
