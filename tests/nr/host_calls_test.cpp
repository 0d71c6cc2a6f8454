// NR's host calls take the path of every other operator's: in pieces, and staged where memory is not shared.
#include "support/testing.hpp"

namespace clsignal::test {
namespace {

// Compares calls that fit one allocation with the same calls in pieces of at most 64 KiB.
template <class Call>
void check_in_pieces(const Call& call) {
    const auto whole = call(open_device(KernelFamily::lanes));
    for (const bool shared : {true, false}) {
        CAPTURE(shared);
        const Context small = open_device(KernelFamily::lanes, [=](runtime::DeviceFacts& facts) {
            facts.device.shares_host_memory = shared;
            facts.device.max_allocation_bytes = 1 << 16;
        });
        CHECK((call(small) == whole));
    }
}

template <class Byte>
std::vector<Byte> random_bytes(std::size_t count) {
    Random random = seeded(count);
    std::vector<Byte> bytes(count);
    std::ranges::generate(bytes, [&] { return static_cast<Byte>(between(random, 0, 100)); });
    return bytes;
}

TEST_CASE("nr: a long scrambling goes on through its sequence from piece to piece" * tag::asan) {
    constexpr std::size_t bytes = 150'001;
    check_in_pieces([](const Context& context) {
        nr::Scrambler scrambler(context, 777);
        std::vector<std::uint8_t> bits(bytes);
        std::vector<std::int8_t> soft_bits = random_bytes<std::int8_t>(bytes);
        scrambler.scramble(bits, bits);
        CHECK((bits == nr::gold_sequence(777, 8 * bytes)));
        scrambler.descramble(soft_bits, soft_bits);
        scrambler.scramble(bits, bits);
        CHECK((bits == std::vector<std::uint8_t>(bytes)));
        return soft_bits;
    });
}

TEST_CASE("nr: long calls of the mapper and of OFDM are split" * tag::wide * tag::asan) {
    check_in_pieces([](const Context& context) {
        const nr::Carrier carrier{.spacing_khz = 15, .resource_blocks = 6, .center_hz = 1.85e9};
        constexpr std::size_t symbols = 201;
        std::vector<cf32> grid(symbols * carrier.subcarriers());
        std::vector<cf32> samples(carrier.samples_in(symbols, 3));
        std::vector<std::int8_t> soft_bits(6 * (grid.size() - 1));
        nr::Mapper mapper(context, 6);
        mapper.map(random_bytes<std::uint8_t>((soft_bits.size() + 7) / 8), std::span(grid).subspan(1));
        nr::OfdmModulator(context, carrier).modulate(grid, samples, 3);
        nr::OfdmDemodulator(context, carrier).demodulate(samples, grid, 3);
        mapper.demap(std::span(grid).subspan(1), soft_bits, 0.1);
        return std::pair(samples, soft_bits);
    });
}

TEST_CASE("nr: long calls of the LDPC code are split" * tag::wide * tag::asan) {
    check_in_pieces([](const Context& context) {
        const nr::LdpcCode code{2, 32};
        std::vector<std::uint8_t> messages = random_bytes<std::uint8_t>(400 * code.message_bits() / 8);
        std::vector<std::uint8_t> codewords(400 * code.codeword_bits() / 8);
        nr::LdpcEncoder(context, code).encode(messages, codewords);
        std::vector<std::int8_t> soft_bits(8 * codewords.size());
        for (std::size_t n = 0; n < soft_bits.size(); ++n) {
            soft_bits[n] = (codewords[n / 8] & 0x80U >> n % 8) != 0 ? -20 : 20;
        }
        std::vector<std::uint8_t> decoded(messages.size());
        const std::vector<nr::BlockResult> results = nr::LdpcDecoder(context, code).decode(soft_bits, decoded);
        CHECK((decoded == messages));
        CHECK(std::ranges::all_of(results, &nr::BlockResult::converged));
        return codewords;
    });
}

}  // namespace
}  // namespace clsignal::test
