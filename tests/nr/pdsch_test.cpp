#include <numbers>

#include "nr/bits.hpp"

namespace clsignal::test {
namespace {

struct Hop {
    nr::Carrier carrier;
    nr::PdschTransmitter transmitter;
    nr::PdschReceiver receiver;
    Random random = seeded(1);
    Packed payload;
    Packed received;

    Hop(const Context& context, const nr::Carrier& on, const nr::PdschConfig& config)
        : carrier(on),
          transmitter(context, carrier, config),
          receiver(context, carrier, config),
          payload(random_bits(receiver.format().payload_bits, random)),
          received(payload.size()) {}

    std::vector<cf32> sent(const nr::Slot& slot, double snr_db) {
        std::vector<cf32> samples(carrier.samples_in(14, 14 * slot.number));
        transmitter.transmit(payload, samples, slot);
        add_noise(samples, static_cast<double>(carrier.fft_size) / std::pow(10, snr_db / 10), random);
        return samples;
    }
};

TEST_CASE("pdsch: seeded allocations are received at any level, and their SNR is measured") {
    for (const KernelFamily family : families) {
        const Context context = open_device(family, [](runtime::DeviceFacts& facts) { facts.max_group_size = 64; });
        Random random = seeded(5);
        for (std::size_t round = 0; round < 24; ++round) {
            nr::PdschConfig config{.first_block = between(random, 0, 4),
                                   .resource_blocks = between(random, 1, 6),
                                   .first_symbol = between(random, 0, 2),
                                   .dmrs_symbols = {2, 5, 8, 11},
                                   .dmrs_reference_block = -static_cast<std::ptrdiff_t>(between(random, 0, 9)),
                                   .cdm_groups_without_data = between(random, 1, 2),
                                   .rnti = between(random, 0, 65535),
                                   .scrambling_id = between(random, 0, 1007),
                                   .mcs = nr::mcs(round, nr::McsTable::qam256)};
            config.dmrs_symbols.resize(between(random, 1, 4));
            Hop hop(context, {15, 10, 128, 806e6}, config);
            const nr::Slot slot{between(random, 0, 25)};
            std::vector<cf32> samples = hop.sent(slot, 35);
            const cf32 gain = std::polar(round % 2 == 0 ? 1e-6F : 3e4F, static_cast<float>(round));
            std::ranges::transform(samples, samples.begin(), [&](cf32 sample) { return sample * gain; });
            const nr::PdschResult result = hop.receiver.receive(samples, hop.received, slot);
            INFO("round ", round);
            CHECK((result.crc_ok && hop.received == hop.payload));
            CHECK(std::abs(result.snr_db - 35) < (config.resource_blocks * config.dmrs_symbols.size() > 8 ? 2.5 : 9));
        }
    }
}

TEST_CASE("pdsch: 64-QAM survives echoes across the prefix and a Doppler shift") {
    Hop hop(open_device(), {15, 52, 1024, 1842.5e6}, {.mcs = nr::mcs(20)});
    const std::vector<cf32> clean = hop.sent({3}, 100);
    std::vector<cf32> samples(clean.size());
    for (const auto& [delay, gain] : {std::pair<std::size_t, cf32>{4, {0.8F, 0}}, {21, {0, 0.5F}}, {66, {-0.33F, 0}}}) {
        for (std::size_t n = delay; n < samples.size(); ++n) {
            const double phase = 2 * std::numbers::pi * 150 * static_cast<double>(n) / hop.carrier.sample_rate_hz();
            samples[n] += clean[n - delay] * gain * cf32(std::polar(1.0, phase));
        }
    }
    add_noise(samples, 1024 / 100.0, hop.random);
    const nr::PdschResult result = hop.receiver.receive(samples, hop.received, {3});
    CHECK((result.crc_ok && hop.received == hop.payload));
    CHECK(std::abs(result.snr_db - 20) < 1);
}

TEST_CASE("pdsch: retransmissions combine, and nothing passes for a slot that is not there" * tag::asan) {
    const Context context = open_device();
    Hop hop(context, {15, 52, 1024}, {.mcs = nr::mcs(16)});
    nr::SoftBuffer combined(context, hop.receiver.format());
    CHECK_FALSE(hop.receiver.receive(hop.sent({0, 0}, 6), hop.received, {0, 0}, combined).crc_ok);
    CHECK(hop.receiver.receive(hop.sent({1, 2}, 6), hop.received, {1, 2}, combined).crc_ok);
    CHECK(hop.received == hop.payload);
    CHECK_FALSE(hop.receiver.receive(hop.sent({4}, 30), hop.received, {5}).crc_ok);
    CHECK_FALSE(hop.receiver.receive(hop.sent({}, -40), hop.received).crc_ok);
    for (const float value : {0.F, 1.F, NAN, INFINITY}) {
        CHECK_FALSE(hop.receiver.receive(std::vector<cf32>(15360, value), hop.received).crc_ok);
    }
    CHECK(hop.receiver.receive(hop.sent({}, 30), hop.received).crc_ok);
}

TEST_CASE("pdsch: a wrong allocation or length is refused by name" * tag::asan) {
    const Context context = open_device();
    const auto refuses = [&](const std::string& cause, const nr::PdschConfig& config) {
        check_refused({cause}, [&] { nr::PdschReceiver(context, {15, 10, 128}, config); });
    };
    refuses("resource_blocks is 8", {.first_block = 3, .resource_blocks = 8});
    refuses("symbols is 13", {.first_symbol = 2, .symbols = 13});
    refuses("dmrs_symbols is {2, 7, 11}", {.symbols = 9});
    refuses("no room for data", {.symbols = 1, .dmrs_symbols = {0}});
    refuses("bits_per_symbol is 1", {.mcs = {1, 0.5}});
    refuses("rnti is 65536", {.rnti = 65536});
    Hop hop(context, {15, 10, 128}, {});
    check_refused({"samples", "1919", "1920"}, [&] { hop.receiver.receive(std::vector<cf32>(1919), hop.received); });
}

}  // namespace
}  // namespace clsignal::test
