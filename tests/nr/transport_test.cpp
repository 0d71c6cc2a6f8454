#include "nr/bits.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("transport: the CRCs have their check values" * tag::asan) {
    const Packed digits{'1', '2', '3', '4', '5', '6', '7', '8', '9'};
    for (const KernelFamily family : families) {
        const Context context = open_device(family);
        CHECK(crc_by_encoder(context, "24A", unpacked(digits, 72)) == 0xCDE703);
        CHECK(crc_by_encoder(context, "24B", unpacked(digits, 72)) == 0x23EF52);
        CHECK(crc_by_encoder(context, "16", unpacked(digits, 72)) == 0x31C3);
    }
}

TEST_CASE("transport: sizes and schemes are the standard's") {
    CHECK(nr::transport_block_size({1, 12}, nr::mcs(0)) == 24);
    CHECK(nr::transport_block_size({7, 108}, nr::mcs(6)) == 672);
    CHECK(nr::transport_block_size({273, 168, 4}, nr::mcs(27, nr::McsTable::qam256)) == 1'277'992);
    CHECK(nr::mcs(17).bits_per_symbol == 6);
    CHECK(nr::mcs(17).code_rate * 1024 == 438);
    CHECK(nr::mcs(20, nr::McsTable::qam256).code_rate * 1024 == 682.5);
    Random random = seeded(1);
    for (int round = 0; round < 2000; ++round) {
        const nr::Mcs scheme = nr::mcs(between(random, 0, 28));
        const std::size_t size = nr::transport_block_size({between(random, 1, 275), between(random, 6, 168)}, scheme);
        const nr::Segmentation cut = nr::segmentation({size, scheme.code_rate});
        CHECK(cut.blocks * cut.block_bits == size + (size > 3824 ? 24 : 16) + (cut.blocks > 1 ? 24 * cut.blocks : 0));
    }
}

// 1,277,992 bits are the largest transport block of Release 15, and 27,656 bits are the largest of 32 resource blocks.
TEST_CASE("transport: N_ref follows the cell's largest transport block and the number of code blocks") {
    const nr::LimitedBuffer widest{273, nr::McsTable::qam256, 4};
    CHECK(nr::buffer_limit({1'277'992, 0.9}, widest) == 3 * 1'277'992 / (2 * 152));
    CHECK(nr::buffer_limit({1'277'992, 0.9, 5}, {275, nr::McsTable::qam256, 4}) == 12'611);
    CHECK(nr::buffer_limit({24, 0.1}, widest) == 3 * 1'277'992 / 2);
    CHECK(nr::buffer_limit({24, 0.1}, {1}) == 3 * 27'656 / 2);
    CHECK(nr::buffer_limit({24, 0.1}, {32}) == 3 * 27'656 / 2);
    CHECK(nr::buffer_limit({24, 0.1}, {33}) == 3 * 57'376 / 2);
    check_refused({"resource_blocks is 0"}, [] { nr::buffer_limit({24, 0.1}, {}); });
    check_refused({"layers is 5"}, [] { nr::buffer_limit({24, 0.1}, {51, nr::McsTable::qam64, 5}); });
}

TEST_CASE("transport: seeded blocks come back, at odd offsets on the device") {
    for (const KernelFamily family : families) {
        const Context context = open_device(family, [](runtime::DeviceFacts& facts) { facts.max_group_size = 64; });
        Random random = seeded(2);
        for (int round = 0; round < 30; ++round) {
            const nr::Mcs scheme = nr::mcs(between(random, 0, 26), nr::McsTable::qam256);
            const nr::Allocation allocation{between(random, 1, 40), between(random, 60, 156), between(random, 1, 4)};
            const nr::TransportFormat format{nr::transport_block_size(allocation, scheme), scheme.code_rate};
            const nr::Transmission transmission{scheme.bits_per_symbol, allocation.layers,
                                                allocation.resource_blocks * allocation.elements_per_block *
                                                    allocation.layers * scheme.bits_per_symbol};
            INFO(format.payload_bits, " bits in ", transmission.coded_bits);
            const Packed payload = random_bits(format.payload_bits, random);
            nr::TransportEncoder encoder(context, format);
            Soft soft_bits = softened(encoded(encoder, payload, transmission), transmission.coded_bits);
            soft_bits.insert(soft_bits.begin(), 3, 99);
            Packed received(payload.size() + 2, 0xAB);
            const auto output = context.upload(received);
            const auto results = context.upload(std::vector<nr::TransportResult>(2));
            nr::TransportDecoder(context, format)
                .enqueue(context.upload(soft_bits).view(3, transmission.coded_bits), output.view(1, payload.size()),
                         results.view(1, 1), transmission);
            context.download(output, received);
            std::vector<nr::TransportResult> verdicts(2);
            context.download(results, verdicts);
            CHECK((!verdicts[0].crc_ok && verdicts[1].crc_ok));
            CHECK((received.front() == 0xAB && received.back() == 0xAB));
            CHECK(std::ranges::equal(std::span(received).subspan(1, payload.size()), payload));
        }
    }
}

TEST_CASE("transport: the largest block comes back, and a lost code block is counted" * tag::asan) {
    const Context context = open_device();
    const nr::TransportFormat format{1'277'992, 0.9};
    const nr::Transmission transmission{8, 4, 1'459'200};
    Random random = seeded(6);
    const Packed payload = random_bits(format.payload_bits, random);
    nr::TransportEncoder encoder(context, format);
    nr::TransportDecoder decoder(context, format);
    Soft soft_bits = softened(encoded(encoder, payload, transmission), transmission.coded_bits);
    Packed received(payload.size());
    CHECK((decoder.decode(soft_bits, received, transmission).crc_ok && received == payload));
    std::fill_n(soft_bits.begin() + 960'000, 9600, 0);
    const nr::TransportResult result = decoder.decode(soft_bits, received, transmission);
    CHECK((!result.crc_ok && result.failed_blocks == 1));
}

TEST_CASE("transport: transmissions that fail alone succeed together" * tag::asan) {
    for (const KernelFamily family : families) {
        const Context context = open_device(family);
        const nr::TransportFormat format{16'824, 0.8, 20'000};
        Random random = seeded(3);
        const Packed payload = random_bits(format.payload_bits, random);
        Packed received(payload.size());
        nr::TransportEncoder encoder(context, format);
        nr::TransportDecoder decoder(context, format);
        nr::SoftBuffer combined(context, format);
        const auto send = [&](const nr::Transmission& transmission) {
            const Soft soft_bits = softened(encoded(encoder, payload, transmission), transmission.coded_bits);
            CHECK(decoder.decode(soft_bits, received, transmission).failed_blocks == 2);
            return decoder.decode(soft_bits, received, transmission, combined).crc_ok;
        };
        CHECK_FALSE(send({4, 1, 16'000, 0}));
        CHECK(send({6, 2, 12'012, 2}));
        CHECK(received == payload);
        combined.clear();
        CHECK_FALSE(send({2, 1, 12'000, 1}));
    }
}

TEST_CASE("transport: input without information is no success" * tag::asan) {
    const Context context = open_device();
    for (const nr::TransportFormat format : {nr::TransportFormat{24, 0.1}, {672, 0.4}, {16'824, 0.8}}) {
        const nr::Transmission transmission{2, 1, 4 * format.payload_bits + 100};
        nr::TransportDecoder decoder(context, format);
        Packed received(format.payload_bits / 8);
        Soft soft_bits(transmission.coded_bits);
        CHECK_FALSE(decoder.decode(soft_bits, received, transmission).crc_ok);
        // Fewer bits than the payload has, all of which agree with a block of zeros.
        std::fill_n(soft_bits.begin(), format.payload_bits / 2, 100);
        CHECK_FALSE(decoder.decode(soft_bits, received, transmission).crc_ok);
        Random random = seeded(4);
        CHECK_FALSE(
            decoder.decode(softened(random_bits(soft_bits.size(), random), soft_bits.size()), received, transmission)
                .crc_ok);
        std::ranges::fill(soft_bits, 20);
        CHECK(decoder.decode(soft_bits, received, transmission).crc_ok);
    }
}

TEST_CASE("transport: a wrong format, transmission or length is refused by name" * tag::asan) {
    const Context context = open_device();
    check_refused({"payload_bits is 100"}, [&] { nr::TransportEncoder(context, {100, 0.5}); });
    check_refused({"code_rate"}, [&] { nr::TransportEncoder(context, {96, 1.5}); });
    check_refused({"buffer_limit is 10"}, [&] { nr::TransportEncoder(context, {96, 0.5, 10}); });
    check_refused({"MCS index is 28"}, [] { nr::mcs(28, nr::McsTable::qam256); });
    check_refused({"resource_blocks is 276"}, [] { nr::transport_block_size({276, 100}, {}); });
    nr::TransportDecoder decoder(context, {96, 0.5});
    Packed payload(12);
    check_refused({"bits_per_symbol is 3"}, [&] { decoder.decode(Soft(300), payload, {3, 1, 300}); });
    check_refused({"redundancy_version is 4"}, [&] { decoder.decode(Soft(300), payload, {2, 1, 300, 4}); });
    check_refused({"coded_bits is 300"}, [&] { decoder.decode(Soft(300), payload, {8, 1, 300}); });
    check_refused({"soft_bits", "299", "300"}, [&] { decoder.decode(Soft(299), payload, {2, 1, 300}); });
    nr::SoftBuffer other(context, {104, 0.5});
    check_refused({"another transport format"}, [&] { decoder.decode(Soft(300), payload, {2, 1, 300}, other); });
}

}  // namespace
}  // namespace clsignal::test
