#include <bit>

#include "nr/bits.hpp"
#include "nr/code.hpp"
#include "nr/plain_min_sum.hpp"

namespace clsignal::test {
namespace {

struct Batch {
    nr::LdpcCode code;
    std::size_t blocks;
    Packed messages;
    Packed codewords;
    Soft soft_bits;

    Batch(const Context& context, const nr::LdpcCode& of_code, std::size_t count, int size = 20)
        : code(of_code), blocks(count), codewords(count * ((code.codeword_bits() + 7) / 8)) {
        Random random = seeded(code.lifting_size);
        for (std::size_t block = 0; block < blocks; ++block) {
            std::ranges::copy(random_bits(code.message_bits(), random), std::back_inserter(messages));
        }
        nr::LdpcEncoder(context, code).encode(messages, codewords);
        for (std::size_t block = 0; block < blocks; ++block) {
            std::ranges::copy(softened(part(codewords, block), code.codeword_bits(), size),
                              std::back_inserter(soft_bits));
        }
    }

    [[nodiscard]] std::span<const std::uint8_t> part(const Packed& all, std::size_t block) const {
        return std::span(all).subspan(block * all.size() / blocks, all.size() / blocks);
    }

    // By the standard's definition, from its table.
    [[nodiscard]] std::size_t failed_checks(std::size_t block) const {
        using Entries = std::span<const nr::core::GraphEntry>;
        const std::size_t size = code.lifting_size;
        const std::array<std::size_t, 8> roots{2, 3, 5, 7, 9, 11, 13, 15};
        const auto* root = std::ranges::find_if(
            roots, [&](std::size_t first) { return size % first == 0 && std::has_single_bit(size / first); });
        Bits bits = unpacked(part(messages, block), 2 * size);
        std::ranges::copy(unpacked(part(codewords, block), code.codeword_bits()), std::back_inserter(bits));
        CHECK(std::ranges::equal(std::span(bits).first(code.message_bits()),
                                 unpacked(part(messages, block), code.message_bits())));
        Bits checks(46 * size);
        for (const auto& entry :
             code.base_graph == 1 ? Entries(nr::core::base_graph_1) : Entries(nr::core::base_graph_2)) {
            const std::size_t shift = entry.shifts.at(static_cast<std::size_t>(root - roots.begin()));
            for (std::size_t i = 0; i < size; ++i) {
                checks[entry.row * size + i] ^= bits[entry.column * size + (i + shift) % size];
            }
        }
        return static_cast<std::size_t>(std::ranges::count(checks, 1));
    }

    void add_noise(double deviation) {
        Random random = seeded(blocks);
        std::normal_distribution<double> normal(0, deviation);
        for (std::int8_t& value : soft_bits) {
            value = static_cast<std::int8_t>(std::lround(std::clamp(value + normal(random), -128.0, 127.0)));
        }
    }

    [[nodiscard]] std::pair<Packed, std::vector<std::uint32_t>> decoded(const Context& context,
                                                                        const nr::DecoderOptions& options = {}) const {
        Packed output(messages.size());
        std::vector<std::uint32_t> iterations;  // 0 where it did not converge
        for (const nr::BlockResult& result : nr::LdpcDecoder(context, code, options).decode(soft_bits, output)) {
            iterations.push_back(result.converged ? result.iterations : 0);
        }
        return {output, iterations};
    }

    // Erases most parity, differently in each block. Every third block also keeps one late parity bit.
    void puncture() {
        for (std::size_t block = 0; block < blocks; ++block) {
            const auto bits = std::span(soft_bits).subspan(block * code.codeword_bits(), code.codeword_bits());
            const std::size_t sent = code.message_bits() + (5 + block % 4) * code.lifting_size / 2;
            std::ranges::fill(bits.first(bits.size() - (block % 3 == 2 ? 1 : 0)).subspan(sent), 0);
        }
    }

    [[nodiscard]] std::pair<Packed, std::vector<std::uint32_t>> plainly_decoded(std::size_t max_iterations) const {
        Packed output;
        std::vector<std::uint32_t> iterations;
        for (std::size_t block = 0; block < blocks; ++block) {
            PlainMinSum decoder(code, std::span(soft_bits).subspan(block * code.codeword_bits(), code.codeword_bits()));
            iterations.push_back(decoder.decode(max_iterations));
            std::ranges::copy(decoder.message(), std::back_inserter(output));
        }
        return {output, iterations};
    }

    void check_decodes(const Context& context) const {
        const auto [output, iterations] = decoded(context);
        CHECK(output == messages);
        CHECK(std::ranges::min(iterations) > 0);
    }
};

// With a core for each code block, the blocks are interleaved as little as possible, and most columns are padded.
void with_many_cores(runtime::DeviceFacts& facts) { facts.device.compute_units = 1 << 16; }

TEST_CASE("ldpc: every code satisfies its parity checks, and corrects errors") {
    REQUIRE(nr::lifting_sizes().size() == 51);
    for (const KernelFamily family : families) {
        // One size of group, since PoCL compiles each anew.
        const Context context = open_device(family, [](runtime::DeviceFacts& facts) { facts.max_group_size = 64; });
        for (const std::size_t graph : {1U, 2U}) {
            for (const std::size_t size : nr::lifting_sizes()) {
                INFO("base graph ", graph, ", lifting size ", size);
                Batch batch(context, {graph, size}, size < 32 ? 37 : 3);
                CHECK(batch.failed_checks(0) + batch.failed_checks(batch.blocks - 1) == 0);
                batch.add_noise(size < 16 ? 9 : 14);
                batch.check_decodes(context);
            }
        }
    }
}

TEST_CASE("ldpc: at a high rate, interleaved and padded columns give the results of plain min-sum") {
    const std::array contexts{open_device(KernelFamily::lanes), open_device(KernelFamily::lanes, with_many_cores)};
    std::vector<std::uint32_t> iterations;
    for (const std::size_t graph : {1U, 2U}) {
        for (const std::size_t size : nr::lifting_sizes()) {
            INFO("base graph ", graph, ", lifting size ", size);
            Batch batch(contexts[1], {graph, size}, size < 32 ? 19 : 3, 36);
            batch.add_noise(graph == 1 ? 14.5 : 17);
            batch.puncture();
            const auto expected = batch.plainly_decoded(4);
            for (const Context& context : contexts) {
                CHECK(batch.decoded(context, {.max_iterations = 4}) == expected);
            }
            std::ranges::copy(expected.second, std::back_inserter(iterations));
        }
    }
    // Blocks fail, and converge at different times.
    for (const std::uint32_t iteration : {0U, 2U, 3U, 4U}) {
        CHECK(std::ranges::count(iterations, iteration) > 5);
    }
}

TEST_CASE("ldpc: small punctured codes give the results of plain min-sum in both families" * tag::simulated) {
    for (const KernelFamily family : families) {
        const Context context = open_device(family, [](runtime::DeviceFacts& facts) {
            with_many_cores(facts);
            facts.max_group_size = 64;
        });
        for (const std::size_t size : {7U, 18U}) {
            Batch batch(context, {2, size}, 3, 36);
            batch.add_noise(16);
            batch.puncture();
            CHECK(batch.decoded(context, {.max_iterations = 3}) == batch.plainly_decoded(3));
        }
    }
}

TEST_CASE("ldpc: every layout gives the same bits and iterations, for failed blocks too" * tag::wide) {
    const std::array contexts{
        open_device(KernelFamily::lanes), open_device(KernelFamily::group),
        open_device(KernelFamily::lanes, [](runtime::DeviceFacts& facts) { facts.vector_bytes = 64; }),
        open_device(KernelFamily::lanes, [](runtime::DeviceFacts& facts) { facts.compiler_extensions = false; }),
        open_device(KernelFamily::lanes, [](runtime::DeviceFacts& facts) {
            with_many_cores(facts);
            facts.compiler_extensions = false;
        })};
    for (const nr::LdpcCode code : {nr::LdpcCode{1, 384}, {1, 30}, {2, 52}}) {
        Batch batch(contexts[0], code, 33, 8);
        batch.add_noise(code.base_graph == 1 ? 9.5 : 11.8);
        const auto expected = batch.decoded(contexts[0]);
        CHECK(std::ranges::max(expected.second) > 0);
        CHECK((code.lifting_size == 384 || std::ranges::min(expected.second) == 0));
        for (const Context& context : std::span(contexts).subspan(1)) {
            CHECK(batch.decoded(context) == expected);
        }
    }
}

TEST_CASE("ldpc: input at full scale decodes, with wrong bits at full scale too") {
    const Context context = open_device();
    for (const std::size_t graph : {1U, 2U}) {
        Batch batch(context, {graph, 384}, 4, 127);
        Random random = seeded(graph);
        for (std::int8_t& value : batch.soft_bits) {
            value = static_cast<std::int8_t>((value < 0) != (between(random, 0, 99) < 5) ? -128 : 127);
        }
        batch.check_decodes(context);
        CHECK(batch.decoded(context, {.max_iterations = 100, .early_stop = false}) ==
              std::pair(batch.messages, std::vector<std::uint32_t>(4, 100)));
    }
}

TEST_CASE("ldpc: the faintest input and the highest rate decode") {
    const Context context = open_device();
    Batch(context, {1, 384}, 2, 1).check_decodes(context);
    Batch batch(context, {1, 384}, 2);
    for (std::size_t n = 0; n < batch.soft_bits.size(); ++n) {
        batch.soft_bits[n] = n % batch.code.codeword_bits() < 9000 ? batch.soft_bits[n] : std::int8_t{0};
    }
    batch.check_decodes(context);
}

TEST_CASE("ldpc: silence does not converge, and does not hold up its neighbours") {
    for (const KernelFamily family : families) {
        const Context context = open_device(family);
        Batch batch(context, {2, 8}, 3);
        std::fill_n(batch.soft_bits.begin() + 400, 400, 0);
        const std::vector<std::uint32_t> iterations = batch.decoded(context).second;
        CHECK(iterations[1] == 0);
        CHECK((iterations[0] > 0 && iterations[0] < 4 && iterations[2] > 0 && iterations[2] < 4));
    }
}

TEST_CASE("ldpc: a wrong code or length is refused by name" * tag::asan) {
    const Context context = open_device();
    check_refused({"lifting_size is 17", "384"}, [&] { nr::LdpcEncoder(context, {1, 17}); });
    check_refused({"base_graph is 3"}, [&] { nr::LdpcDecoder(context, {3, 16}); });
    check_refused({"max_iterations is 0"}, [&] { nr::LdpcDecoder(context, {}, {.max_iterations = 0}); });
    Packed room(44);
    check_refused({"messages", "43", "44"}, [&] { nr::LdpcEncoder(context, {1, 16}).encode(Packed(43), room); });
    check_refused({"codewords", "132"}, [&] { nr::LdpcEncoder(context, {1, 16}).encode(Packed(44), room); });
    check_refused({"soft_bits", "1056"}, [&] { nr::LdpcDecoder(context, {1, 16}).decode(Soft(1057), room); });
    CHECK(nr::LdpcDecoder(context, {1, 16}).decode({}, {}).empty());
}

}  // namespace
}  // namespace clsignal::test
