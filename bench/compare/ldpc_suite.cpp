// The rows for the LDPC decoder. Their samples are the bits of the messages.
#include <cmath>

#include "common/measure.hpp"
#include "compare/plain_ldpc.hpp"
#include "compare/suites.hpp"
#include "tool/link/channel.hpp"

namespace compare {
namespace {

// BPSK at 7 dB, which spoils about one bit in a thousand.
clsignal::AlignedVector<std::int8_t> noisy(std::span<const std::uint8_t> codewords, std::size_t sent) {
    tool::RadioChannel channel(1);
    clsignal::AlignedVector<std::int8_t> soft_bits(8 * codewords.size());
    for (std::size_t n = 0; n < soft_bits.size(); ++n) {
        const float value = ((codewords[n / 8] & 0x80U >> n % 8) != 0 ? -1.F : 1.F) + 0.316F * channel.gaussian();
        soft_bits[n] = static_cast<std::int8_t>(n % PlainLdpc::codeword_bits < sent ? std::lrint(20 * value) : 0);
    }
    return soft_bits;
}

// The size is how many columns of the codeword are sent.
void ldpc_row(const Arena& arena, std::size_t columns) {
    namespace nr = clsignal::nr;
    constexpr std::size_t iterations = 6;
    if (columns < 25 || columns > 66) {
        throw std::runtime_error("the LDPC rows take from 25 to 66 columns");
    }
    const std::size_t blocks = arena.samples / PlainLdpc::message_bits + 1;
    const auto messages = bench::noise<std::uint8_t>(blocks * PlainLdpc::message_bits / 8, 1);
    std::vector<std::uint8_t> codewords(blocks * PlainLdpc::codeword_bits / 8);
    nr::LdpcEncoder(arena.context, {}).encode(messages, codewords);
    const auto soft_bits = noisy(codewords, columns * PlainLdpc::lifting);
    clsignal::AlignedVector<std::uint8_t> decoded(messages.size());
    const std::span<std::byte> output = std::as_writable_bytes(std::span(decoded));

    nr::LdpcDecoder decoder(arena.context, {}, {.max_iterations = iterations, .early_stop = false});
    const auto on_device = [&] {
        const auto to = arena.context.upload(decoded);
        const auto run = [&decoder, from = arena.context.upload(soft_bits), to,
                          results = arena.context.allocate<nr::BlockResult>(blocks)] {
            decoder.enqueue(from, to, results);
        };
        return buffer_entry(bench::plan_of(decoder.choices()), run, arena.context, to, std::span(decoded));
    };
    const auto on_host = [&] {
        return host_entry(
            "", [&] { decoder.decode(soft_bits, decoded); }, output);
    };
    const PlainLdpc plain{columns - 20, iterations, arena.threads};
    const auto in_cpp = [&] {
        return host_entry(
            "", [&] { plain.decode(soft_bits, decoded); }, output);
    };
    arena.hold({.group = "LDPC decoder",
                .label = fmt::format("BG1, Z = 384, rate {:.2f}, {} iterations", 22 / static_cast<double>(columns),
                                     iterations),
                .samples = blocks * PlainLdpc::message_bits,
                .error =
                    [&](std::span<const std::byte> result) {
                        return std::ranges::equal(result, std::as_bytes(std::span(messages))) ? 0.0 : 1.0;
                    },
                .rivals = {{"clsignal", {on_device}}, {"clsignal, host spans", {on_host}}, {"plain C++", {in_cpp}}}});
}

}  // namespace

Suite ldpc_suite() { return {"ldpc", {66, 25}, ldpc_row}; }

}  // namespace compare
