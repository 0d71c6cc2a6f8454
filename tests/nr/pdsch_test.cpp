#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <numbers>
#include <set>

#include "clsignal/interop.hpp"
#include "nr/bits.hpp"
#include "nr/pdsch_config.hpp"
#include "nr/reference.hpp"
#include "runtime/access.hpp"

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
          received(payload.size()) {
        check_no_fallback(transmitter.choices());
        check_no_fallback(receiver.choices());
    }

    // Changes both ends, and keeps the payload if its size stays.
    void set_config(const nr::PdschConfig& config) {
        transmitter.set_config(config);
        receiver.set_config(config);
        if (8 * payload.size() != receiver.format().payload_bits) {
            payload = random_bits(receiver.format().payload_bits, random);
            received.resize(payload.size());
        }
    }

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

// A slot's grid at 15 kHz, computed bit by bit on the host.
std::vector<cf32> reference_grid(const Packed& payload, const nr::Carrier& carrier, const nr::PdschConfig& given,
                                 const nr::Slot& slot) {
    const nr::PdschConfig config = nr::core::completed(given, carrier);
    const std::size_t per_block = 12 * config.symbols - 6 * config.cdm_groups_without_data * config.dmrs_symbols.size();
    const std::size_t order = config.mcs.bits_per_symbol;
    const Bits codeword = nr::core::reference::coded_transport_block(
        unpacked(payload, config.payload_bits), nr::core::transport_format(config),
        {order, 1, config.resource_blocks * per_block * order, slot.redundancy_version});
    return nr::core::reference::pdsch_grid(codeword, carrier, config, slot.number % 10);
}

nr::PdschConfig seeded_config(const nr::Carrier& carrier, std::size_t blocks, Random& random) {
    nr::PdschConfig config{.first_block = between(random, 0, carrier.resource_blocks - blocks),
                           .resource_blocks = blocks,
                           .first_symbol = between(random, 0, 2),
                           .symbols = between(random, 10, 12),
                           .dmrs_symbols = {2, 5, 7, 9},
                           .cdm_groups_without_data = between(random, 1, 2),
                           .rnti = between(random, 0, 65535),
                           .scrambling_id = between(random, 0, 1007),
                           .n_scid = between(random, 0, 1),
                           .mcs = nr::mcs(between(random, 0, 26), nr::McsTable::qam256)};
    config.dmrs_symbols.resize(between(random, 1, 4));
    config.dmrs_reference_block = static_cast<std::ptrdiff_t>(config.first_block - between(random, 0, 60));
    return config;
}

// The context keeps only its latest program, so that the use of any other program counts as a build.
Context open_forgetful(KernelFamily family) {
    runtime::Settings settings = runtime::read_settings({.kernels = family});
    settings.cached_programs = 1;
    const auto devices = select(runtime::discover(), runtime::environment("CLSIGNAL_DEVICE"), "CLSIGNAL_DEVICE");
    return detail::Access::context(runtime::open_first({devices.front()}, settings));
}

TEST_CASE("pdsch: every slot may have another allocation and scheme, and no program is built") {
    const nr::Carrier carrier{15, 52, 1024};
    for (const KernelFamily family : families) {
        const Context context = open_forgetful(family);
        Hop hop(context, carrier, {.resource_blocks = 1});
        nr::OfdmDemodulator demodulator(context, carrier);
        const runtime::Engine& engine = *detail::Access::engine(context);
        const std::size_t programs = engine.programs_built();
        std::set<std::pair<std::size_t, std::size_t>> codes;
        std::set<std::size_t> orders;
        Random random = seeded(6);
        for (std::size_t round = 0; round < 64; ++round) {
            INFO("round ", round);
            // Narrow and wide allocations alternate, and reach many lifting sizes of both base graphs.
            const std::size_t step = round % 2 == 0 ? round : 64 - round;
            const nr::PdschConfig config = seeded_config(carrier, 1 + step * step / 80, random);
            const nr::Slot slot{round};
            hop.set_config(config);
            const std::vector<cf32> samples = hop.sent(slot, 50);
            std::vector<cf32> grid(14 * carrier.subcarriers());
            demodulator.demodulate(samples, grid);
            CHECK(relative_error(widen(grid), widen(reference_grid(hop.payload, carrier, config, slot))) < 0.05);
            CHECK((hop.receiver.receive(samples, hop.received, slot).crc_ok && hop.received == hop.payload));
            const nr::LdpcCode code = nr::segmentation(hop.receiver.format()).code;
            codes.emplace(code.base_graph, code.lifting_size);
            orders.insert(config.mcs.bits_per_symbol);
        }
        CHECK(codes.size() >= 24);
        CHECK((codes.begin()->first == 1 && codes.rbegin()->first == 2 && orders.size() == 4));
        CHECK(engine.programs_built() == programs);
    }
}

// The queue waits for an event that is set only after the last call, so any call that blocked would never return.
TEST_CASE("pdsch: queued slots keep their own configurations, and nothing blocks" * tag::asan) {
    constexpr std::size_t slots = 8;
    const Context context = open_device();
    const nr::Carrier carrier{15, 10, 128};
    nr::PdschTransmitter transmitter(context, carrier, {.resource_blocks = 1});
    nr::PdschReceiver receiver(context, carrier, {.resource_blocks = 1}, {}, {.tracking = true});
    Random random = seeded(7);
    const Packed bits = random_bits(1 << 16, random);
    const auto sent = context.upload(bits);
    const auto received = context.allocate<std::uint8_t>(slots * bits.size());
    const auto samples = context.allocate<cf32>(carrier.samples_in(14));
    const auto on_device = context.allocate<nr::PdschResult>(slots);
    cl_context handle = nullptr;
    clGetCommandQueueInfo(interop::native(context), CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&handle),
                          nullptr);
    cl_event gate = clCreateUserEvent(handle, nullptr);
    std::vector<std::size_t> sizes;
    Event done = interop::event(context, gate);
    for (std::size_t slot = 0; slot < slots; ++slot) {
        const nr::PdschConfig config = seeded_config(carrier, 3 + slot, random);
        transmitter.set_config(config);
        receiver.set_config(config);
        const std::size_t bytes = sizes.emplace_back(receiver.format().payload_bits / 8);
        transmitter.enqueue(sent.view(slot, bytes), samples, {slot}, {done});
        done = receiver.enqueue(samples, received.view(slot * bits.size(), bytes), on_device.view(slot, 1), {slot});
    }
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    Packed payloads(received.size());
    std::vector<nr::PdschResult> results(slots);
    context.download(received, payloads);
    context.download(on_device, results);
    for (std::size_t slot = 0; slot < slots; ++slot) {
        CHECK(results[slot].crc_ok);
        CHECK(std::ranges::equal(std::span(payloads).subspan(slot * bits.size(), sizes[slot]),
                                 std::span(bits).subspan(slot, sizes[slot])));
    }
}

TEST_CASE("pdsch: the narrowest and the highest allocations stay within their buffers" * tag::simulated) {
    for (const KernelFamily family : families) {
        const Context context = open_device(family, [](runtime::DeviceFacts& facts) { facts.max_group_size = 64; });
        Hop hop(context, {15, 10, 128}, {});
        for (const std::size_t blocks : {1U, 3U}) {
            hop.set_config({.first_block = 10 - blocks,
                            .first_symbol = 10,
                            .dmrs_symbols = {10, 11, 12, 13},
                            .cdm_groups_without_data = 1,
                            .mcs = nr::mcs(7 * blocks)});
            CHECK((hop.receiver.receive(hop.sent({}, 30), hop.received).crc_ok && hop.received == hop.payload));
        }
    }
}

TEST_CASE("pdsch: a retransmission combines across another allocation and modulation" * tag::asan) {
    const Context context = open_device();
    Hop hop(context, {15, 52, 1024}, {.resource_blocks = 2});
    nr::SoftBuffer combined(context, hop.receiver.format());
    const nr::PdschConfig first{.resource_blocks = 40, .mcs = nr::mcs(16)};
    hop.set_config(first);
    const nr::TransportFormat format = hop.receiver.format();
    const Packed block = hop.payload;
    const std::vector<cf32> faint = hop.sent({0, 0}, 6);
    check_refused({"another transport format"}, [&] { hop.receiver.receive(faint, hop.received, {}, combined); });
    combined.clear_for(format);
    CHECK_FALSE(hop.receiver.receive(faint, hop.received, {0, 0}, combined).crc_ok);

    hop.set_config({.first_block = 45, .rnti = 7});
    CHECK(hop.receiver.receive(hop.sent({1}, 6), hop.received, {1}).crc_ok);

    // Alone, the retransmission has fewer bits than the payload.
    hop.set_config(
        {.first_block = 4, .resource_blocks = 48, .mcs = {2, format.code_rate}, .payload_bits = format.payload_bits});
    hop.payload = block;
    const std::vector<cf32> again = hop.sent({2, 2}, 6);
    CHECK_FALSE(hop.receiver.receive(again, hop.received, {2, 2}).crc_ok);
    CHECK((hop.receiver.receive(again, hop.received, {2, 2}, combined).crc_ok && hop.received == block));
}

// TBS_LBRM is 57,376 bits for 66 resource blocks of 64-QAM, and the transport block has four code blocks.
TEST_CASE("pdsch: rv 0 and rv 2 from a sender that limits its buffer combine only with N_ref") {
    const Context context = open_device();
    const nr::Carrier carrier{15, 52, 1024};
    const nr::PdschConfig unlimited{.resource_blocks = 51, .mcs = nr::mcs(24)};
    nr::PdschConfig config = unlimited;
    config.buffer_limit = 3 * 57'376 / (2 * 4);
    Hop hop(context, carrier, config);
    const std::array sent{hop.sent({0, 0}, 13), hop.sent({1, 2}, 13)};
    const auto decodes = [&](const nr::PdschConfig& assumed) {
        hop.receiver.set_config(assumed);
        nr::SoftBuffer combined(context, hop.receiver.format());
        CHECK_FALSE(hop.receiver.receive(sent[0], hop.received, {0, 0}, combined).crc_ok);
        return hop.receiver.receive(sent[1], hop.received, {1, 2}, combined).crc_ok && hop.received == hop.payload;
    };
    CHECK_FALSE(decodes(unlimited));
    config = unlimited;
    config.limited_buffer = {.resource_blocks = 51};
    CHECK(decodes(config));
    CHECK(hop.receiver.format().buffer_limit == 21'516);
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
    check_refused({"not cf32"}, [&] { hop.receiver.receive(std::vector<ci16>(1920), hop.received); });
    refuses("must be 0 if limited_buffer", {.buffer_limit = 9000, .limited_buffer = nr::LimitedBuffer{10}});
    const auto refuses_options = [&](const std::string& cause, const nr::ReceiverOptions& options) {
        check_refused({cause}, [&] { nr::PdschReceiver(context, {15, 10, 128}, {}, {}, options); });
    };
    refuses_options("input is ci8", {.input = SampleType::ci8});
    refuses_options("only a receiver with tracking", {.frequency_offset_hz = 100});
    refuses_options("frequency_offset_hz is nan", {.tracking = true, .frequency_offset_hz = NAN});
}

TEST_CASE("pdsch: a device without room for the largest code still takes small blocks" * tag::wide) {
    const Context context = open_device(KernelFamily::group, [](runtime::DeviceFacts& facts) {
        facts.max_group_size = 64;
        facts.device.local_memory_bytes = 16 << 10;
    });
    Hop hop(context, {15, 10, 128}, {});
    hop.set_config({.mcs = nr::mcs(5)});
    check_error(ErrorCode::unsupported, {"local memory"}, [&] { hop.receiver.set_config({.mcs = nr::mcs(28)}); });
    CHECK((hop.receiver.receive(hop.sent({}, 30), hop.received).crc_ok && hop.received == hop.payload));
}

TEST_CASE("pdsch: a refused configuration changes nothing" * tag::asan) {
    Hop hop(open_device(), {15, 10, 128}, {.mcs = nr::mcs(9)});
    check_refused({"first_block is 10"}, [&] { hop.receiver.set_config({.first_block = 10}); });
    check_refused({"payload_bits is 100"}, [&] { hop.receiver.set_config({.rnti = 5, .payload_bits = 100}); });
    check_refused({"coded_bits is 24"}, [&] {
        hop.transmitter.set_config({.resource_blocks = 1, .symbols = 2, .dmrs_symbols = {0}, .payload_bits = 76'296});
    });
    CHECK((hop.receiver.receive(hop.sent({}, 30), hop.received).crc_ok && hop.received == hop.payload));
}

}  // namespace
}  // namespace clsignal::test
