// Every answer here is exact, so a trial's error is the share of its values that are wrong.

#include <random>

#include "families.hpp"
#include "nr/grid.hpp"
#include "nr/modulation.hpp"
#include "nr/ofdm.hpp"
#include "nr/peaks.hpp"
#include "nr/sync_block.hpp"

namespace clsignal::nr::core {
namespace {

using Packed = std::vector<std::uint8_t>;

Packed seeded_bytes(std::size_t count) {
    std::seed_seq seed{count};
    std::mt19937 random(seed);
    Packed bytes(count);
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
    return bytes;
}

bool is_set(const Packed& bits, std::size_t n) { return (bits[n / 8] & 0x80U >> n % 8) != 0; }

void append_bits(Packed& packed, std::span<const std::uint8_t> bits) {
    for (std::size_t n = 0; n < bits.size(); ++n) {
        packed.resize(packed.size() + (n % 8 == 0 ? 1 : 0));
        packed.back() |= static_cast<std::uint8_t>(bits[n] << (7 - n % 8));
    }
}

template <class T>
runtime::MemoryPtr put(runtime::Engine& engine, const std::vector<T>& values) {
    return engine.allocate(values.size() * sizeof(T), "a trial's data", values.data());
}

template <class T>
std::vector<T> get(runtime::Engine& engine, const runtime::Memory& memory, std::size_t count) {
    std::vector<T> values(count);
    engine.wait(engine.read(memory, 0, values.data(), count * sizeof(T)));
    return values;
}

template <class T>
double share_wrong(const std::vector<T>& actual, const std::vector<T>& expected) {
    return std::inner_product(actual.begin(), actual.end(), expected.begin(), 0.0, std::plus(), std::not_equal_to()) /
           static_cast<double>(expected.size());
}

// Every 32nd is faintly wrong.
std::int8_t soft_bit(bool bit, std::size_t n) {
    return static_cast<std::int8_t>((n % 32 == 5 ? -2 : 12) * (bit ? -1 : 1));
}

struct KnownBlocks {
    Packed messages;
    Packed codewords;
    std::vector<std::int8_t> soft_bits;

    KnownBlocks(const LdpcCode& code, std::size_t blocks) {
        const std::size_t size = code.lifting_size;
        const Rows sums = parity_sums(code);
        const Packed random = seeded_bytes(blocks * code.message_bits());
        for (std::size_t block = 0; block < blocks; ++block) {
            Packed bits(code.message_bits());
            for (std::size_t n = 0; n < bits.size(); ++n) {
                bits[n] = random[block * bits.size() + n] & 1U;
            }
            append_bits(messages, bits);
            for (std::size_t n = 0; n < sums.size() * size; ++n) {
                bits.push_back(0);
                for (const Edge& edge : sums[n / size]) {
                    bits.back() ^= bits[edge.column * size + (n + edge.shift) % size];
                }
            }
            append_bits(codewords, std::span(bits).subspan(2 * size));
            for (std::size_t n = 2 * size; n < bits.size(); ++n) {
                soft_bits.push_back(soft_bit(bits[n] != 0, n));
            }
        }
    }
};

// Two code blocks, with filler and a start in mid-buffer. The decoder's parity checks and CRCs vouch for the encoder.
double transport_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    const TransportFormat format{3848, 0.2};
    const Transmission transmission{6, 1, 9006, 3};
    Transport encoder(engine, format, std::nullopt, constraints);
    Transport decoder(engine, format, DecoderOptions{}, constraints);
    const Packed payload = seeded_bytes(encoder.payload_bytes());
    const runtime::MemoryPtr coded = put(engine, Packed(transmission.coded_bits / 8 + 1));
    const runtime::MemoryPtr sent = put(engine, payload);
    encoder.encode({sent.get()}, {coded.get()}, encoder.validate(transmission));
    const Packed bits = get<std::uint8_t>(engine, *coded, transmission.coded_bits / 8 + 1);
    std::vector<std::int8_t> soft_bits(transmission.coded_bits);
    for (std::size_t n = 0; n < soft_bits.size(); ++n) {
        soft_bits[n] = is_set(bits, n) ? -30 : 30;
    }
    const runtime::MemoryPtr input = put(engine, soft_bits);
    const runtime::MemoryPtr received = put(engine, Packed(payload.size()));
    const runtime::MemoryPtr result = put(engine, std::vector<TransportResult>(1));
    decoder.decode({{input.get()}, 6}, {received.get()}, {result.get()}, decoder.validate(transmission),
                   decoder.validate(nullptr));
    return get<TransportResult>(engine, *result, 1)[0].crc_ok
               ? share_wrong(get<std::uint8_t>(engine, *received, payload.size()), payload)
               : 1;
}

// Of soft bits that lie in `planes` planes.
double share_unlike(const std::vector<std::int8_t>& soft_bits, const Packed& bits, std::size_t planes) {
    double wrong = 0;
    for (std::size_t n = 0; n < soft_bits.size(); ++n) {
        const std::int8_t value = soft_bits[n % planes * (soft_bits.size() / planes) + n / planes];
        wrong += (is_set(bits, n) ? -value : value) > 0 ? 0 : 1;
    }
    return wrong / static_cast<double>(soft_bits.size());
}

double modulation_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    constexpr std::size_t count = 100;
    Scrambling scrambling(engine, 12345, constraints);
    Qam qam(engine, 6, constraints);
    const Packed bits = seeded_bytes(count * 6 / 8);
    const runtime::MemoryPtr hard = put(engine, bits);
    const runtime::MemoryPtr symbols = put(engine, std::vector<cf32>(count));
    const runtime::MemoryPtr soft = put(engine, Packed(count * 6));
    scrambling.apply(false, {hard.get()}, {hard.get()}, bits.size());
    qam.map({hard.get()}, {symbols.get()}, count);
    qam.demap({symbols.get()}, {soft.get()}, count, 0.05);
    scrambling.apply(true, {soft.get()}, {soft.get()}, count * 6);
    return share_unlike(get<std::int8_t>(engine, *soft, count * 6), bits, 1);
}

double grid_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    const Carrier carrier = completed({.resource_blocks = 4});
    const PdschConfig config = completed({.first_block = 1, .cdm_groups_without_data = 1, .mcs = mcs(20)}, carrier);
    Grid sender(engine, carrier, config, true, constraints);
    Grid reader(engine, carrier, config, false, constraints);
    const Packed bits = seeded_bytes(sender.coded_bits() / 8 + 1);
    const runtime::MemoryPtr coded = put(engine, bits);
    const runtime::MemoryPtr grid = put(engine, std::vector<cf32>(slot_symbols * carrier.subcarriers()));
    const runtime::MemoryPtr result = put(engine, std::vector<PdschResult>(1));
    sender.fill(coded.get(), grid.get(), 3);
    const SoftBits soft_bits = reader.read(grid.get(), {result.get()}, 3);
    return share_unlike(get<std::int8_t>(engine, *soft_bits.place.memory, reader.coded_bits()), bits, 6);
}

// A signal of ones has an energy of 256 in each symbol.
double peaks_error(runtime::Engine& engine, const dispatch::Constraints& constraints) {
    constexpr std::size_t length = 128 + sync_symbol;
    PeakFinder finder(engine, 128, 2, constraints);
    std::vector<cf32> matches(6 * length);
    matches[3 * length + 70 + sync_symbol - 1] = {0, 8};
    const Peak peak =
        finder.find(put(engine, std::vector<cf32>(length, 1)).get(), put(engine, matches).get(), length).at(4);
    return peak.start == 70 && peak.filter == 3 && std::abs(peak.share - 0.25) < 1e-6 ? 0 : 1;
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
        return dispatch::TimedCandidate{share_wrong(get<std::uint8_t>(engine, *output, expected.size()), expected), 0,
                                        time};
    };
}

// Each family has one candidate, so these are checked and never timed against another.
dispatch::Trial trial_for(runtime::Engine& engine, const SetProblem& problem) {
    constexpr std::array errors{transport_error, modulation_error, grid_error, peaks_error};
    return [&engine, error = errors.at(static_cast<std::size_t>(problem.set))](const dispatch::Candidate& candidate) {
        return dispatch::TimedCandidate{error(engine, only(candidate))};
    };
}

std::vector<dispatch::Task> sample_tasks() {
    std::vector<dispatch::Task> tasks = dispatch::tasks_for<LdpcProblem>(
        ldpc_strategies(), {{{1, 36}, std::nullopt, 3}, {{1, 36}, DecoderOptions{}, 3}});
    for (const KernelSet set : {KernelSet::transport, KernelSet::modulation, KernelSet::pdsch, KernelSet::peaks}) {
        tasks.push_back(set_task(set));
    }
    return tasks;
}

}  // namespace clsignal::nr::core
