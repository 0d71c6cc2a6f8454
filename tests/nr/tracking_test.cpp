// The PDSCH receiver's tracking, on signals from a radio whose one oscillator is off.
#include <deque>
#include <numbers>

#include "nr/bits.hpp"

namespace clsignal::test {
namespace {

// A radio whose oscillator drives both its mixer and its sample clock.
struct Radio {
    nr::Carrier carrier;
    double error_ppm = 0;  // positive if the oscillator is fast
    double snr_db = 30;
    cf32 dc_offset{};

    [[nodiscard]] double frequency_offset_hz() const { return -carrier.center_hz * error_ppm * 1e-6; }
    // The samples by which a slot starts after its nominal position.
    [[nodiscard]] double lateness(std::size_t slot) const {
        return static_cast<double>(carrier.samples_in(14 * slot)) * error_ppm * 1e-6;
    }

    // Samples the signal by windowed-sinc interpolation. The delay is held for 64 samples, in which it hardly changes.
    [[nodiscard]] std::vector<cf32> received(const std::vector<cf32>& sent) const {
        constexpr double pi = std::numbers::pi;
        constexpr std::size_t run = 64;
        constexpr std::size_t taps = 32;
        constexpr std::size_t margin = 1024;
        const double ratio = 1 / (1 + error_ppm * 1e-6);
        const double turn = 2 * pi * frequency_offset_hz() * ratio / carrier.sample_rate_hz();
        const cf64 step = std::polar(1.0, turn);
        std::vector<cf32> padded(sent.size() + 3 * margin);
        std::ranges::copy(sent, padded.begin() + margin);
        std::vector<cf32> samples(sent.size() / run * run + margin);
        for (std::size_t first = 0; first < samples.size(); first += run) {
            const double time = static_cast<double>(first) * ratio + margin;
            const std::size_t oldest = static_cast<std::size_t>(time) + 1 - taps / 2;
            std::array<cf32, run> sums{};
            for (std::size_t at = oldest; at < oldest + taps; ++at) {
                const double x = pi * (time - static_cast<double>(at));
                const double hann = 0.5 + 0.5 * std::cos(2 * x / taps);
                const auto weight = static_cast<float>(x == 0 ? 1 : hann * std::sin(x) / x);
                std::ranges::transform(sums, std::span(padded).subspan(at, run), sums.begin(),
                                       [weight](cf32 sum, cf32 sample) { return sum + weight * sample; });
            }
            cf64 phasor = std::polar(1.0, turn * static_cast<double>(first));
            for (std::size_t n = 0; n < run; ++n, phasor *= step) {
                samples[first + n] = sums.at(n) * cf32(phasor) + dc_offset;
            }
        }
        Random random = seeded(7);
        add_noise(samples, static_cast<double>(carrier.fft_size) / std::pow(10, snr_db / 10), random);
        return samples;
    }
};

// Consecutive slots. A slot without a configuration is silent.
struct Downlink {
    std::vector<std::optional<nr::PdschConfig>> configs;
    std::vector<Packed> payloads;
    std::vector<cf32> samples;

    Downlink(const Context& context, const nr::Carrier& carrier, std::vector<std::optional<nr::PdschConfig>> schedule)
        : configs(std::move(schedule)), payloads(configs.size()), samples(carrier.samples_in(14 * configs.size())) {
        nr::PdschTransmitter transmitter(context, carrier, {});
        Random random = seeded(8);
        for (std::size_t slot = 0; slot < configs.size(); ++slot) {
            if (const std::optional<nr::PdschConfig>& config = configs[slot]) {
                transmitter.set_config(*config);
                payloads[slot] = random_bits(transmitter.format().payload_bits, random);
                transmitter.transmit(payloads[slot], std::span(samples).subspan(carrier.samples_in(14 * slot)), {slot});
            }
        }
    }
};

template <class Sample>
std::span<const Sample> slot_in(const std::vector<Sample>& stream, const nr::Carrier& carrier, std::size_t slot,
                                std::int64_t slip = 0) {
    return std::span(stream).subspan(carrier.samples_in(14 * slot) + static_cast<std::size_t>(slip),
                                     carrier.samples_in(14, 14 * slot));
}

std::vector<ci16> quantised(const std::vector<cf32>& samples, float gain) {
    std::vector<ci16> codes(samples.size());
    std::ranges::transform(samples, codes.begin(), [gain](cf32 sample) {
        return ci16{static_cast<std::int16_t>(std::lrint(gain * sample.real())),
                    static_cast<std::int16_t>(std::lrint(gain * sample.imag()))};
    });
    return codes;
}

// All slots are queued at their nominal positions before any result is read. The receiver is given no first estimate.
void check_a_hundred_slots(double error_ppm) {
    constexpr std::size_t slots = 100;
    const Context context = open_device();
    const Radio radio{{30, 273, 4096, 3.5e9}, error_ppm, 23};
    const nr::Carrier& carrier = radio.carrier;
    const nr::PdschConfig config{.rnti = 0x4601, .scrambling_id = 321, .mcs = nr::mcs(27)};
    const Downlink downlink(context, carrier, {slots, config});
    const std::vector<ci16> stream = quantised(radio.received(downlink.samples), 50);

    nr::PdschReceiver receiver(context, carrier, config, {}, {.input = SampleType::ci16, .tracking = true});
    const std::size_t bytes = receiver.format().payload_bits / 8;
    const Buffer<ci16> samples = context.upload(stream);
    const auto payloads = context.allocate<std::uint8_t>(slots * bytes);
    const auto on_device = context.allocate<nr::PdschResult>(slots);
    for (std::size_t slot = 0; slot < slots; ++slot) {
        receiver.enqueue(samples.view(carrier.samples_in(14 * slot), carrier.samples_in(14)),
                         payloads.view(slot * bytes, bytes), on_device.view(slot, 1), {slot});
    }
    std::vector<nr::PdschResult> results(slots);
    Packed received(slots * bytes);
    check_no_fallback(receiver.choices());
    context.download(on_device, results);
    context.download(payloads, received);
    for (std::size_t slot = 0; slot < slots; ++slot) {
        INFO("slot ", slot);
        CHECK(results[slot].crc_ok);
        CHECK(std::ranges::equal(std::span(received).subspan(slot * bytes, bytes), downlink.payloads[slot]));
        CHECK(std::abs(results[slot].snr_db - radio.snr_db) < 0.5);
        CHECK(std::abs(results[slot].frequency_offset_hz - radio.frequency_offset_hz()) < 10);
        CHECK(std::abs(results[slot].timing_offset - radio.lateness(slot)) < 1);
    }
    CHECK(results.back().slip == (error_ppm > 0 ? 12 : -12));
}

TEST_CASE("tracking: without it, ci16 slots decode in any order, but not with a clock that is off") {
    const Context context = open_device();
    const nr::Carrier carrier{15, 10, 128, 2e9};
    const nr::PdschConfig config{.mcs = nr::mcs(20)};
    const Downlink downlink(context, carrier, {3, config});
    const std::vector<ci16> exact = quantised(Radio{carrier, 0}.received(downlink.samples), 500);
    const std::vector<ci16> off = quantised(Radio{carrier, 2}.received(downlink.samples), 500);
    nr::PdschReceiver receiver(context, carrier, config, {}, {.input = SampleType::ci16});
    nr::SoftBuffer combined(context, receiver.format());
    Packed payload(downlink.payloads[0].size());
    for (const std::size_t slot : {2U, 0U, 1U}) {
        CHECK_FALSE(receiver.receive(slot_in(off, carrier, slot), payload, {slot}).crc_ok);
        combined.clear();
        const nr::PdschResult result = receiver.receive(slot_in(exact, carrier, slot), payload, {slot}, combined);
        CHECK((result.crc_ok && payload == downlink.payloads[slot]));
        CHECK((result.frequency_offset_hz == 0 && result.timing_offset == 0 && result.slip == 0));
    }
}

TEST_CASE("tracking: a hundred slots of 100 MHz decode with a clock that is 2 ppm slow") { check_a_hundred_slots(-2); }

TEST_CASE("tracking: a hundred slots of 100 MHz decode with a clock that is 2 ppm fast" * tag::wide) {
    check_a_hundred_slots(2);
}

// The slots' numbers start again in each frame. Results are used three slots late, as in a queue.
void check_a_long_run(const Context& context, const Radio& radio, std::size_t slots) {
    const nr::Carrier& carrier = radio.carrier;
    Random random = seeded(9);
    std::vector<std::optional<nr::PdschConfig>> schedule(slots);
    for (std::size_t slot = 0; slot < slots; ++slot) {
        if (slot % 50 >= 2 && slot % 50 < 40) {
            nr::PdschConfig& config = schedule[slot].emplace();
            config.first_block = between(random, 0, carrier.resource_blocks - 4);
            config.first_symbol = between(random, 0, 2);
            config.dmrs_symbols.resize(between(random, 1, 3));
            config.mcs = nr::mcs(between(random, 0, 20));
        }
    }
    const Downlink downlink(context, carrier, schedule);
    const std::vector<cf32> stream = radio.received(downlink.samples);

    nr::PdschReceiver receiver(context, carrier, {}, {}, {.tracking = true});
    check_no_fallback(receiver.choices());
    std::deque<std::int64_t> slips(3);
    Packed payload(8192);
    nr::PdschResult result;
    for (std::size_t slot = 0; slot < slots; ++slot) {
        INFO("slot ", slot);
        receiver.set_config(schedule[slot].value_or(nr::PdschConfig{}));
        const nr::Slot timing{.number = slot % (10 * carrier.spacing_khz / 15), .slip = slips.front()};
        result = receiver.receive(slot_in(stream, carrier, slot, timing.slip), payload, timing);
        slips.pop_front();
        slips.push_back(result.slip);
        const Packed& sent = downlink.payloads[slot];
        CHECK(result.crc_ok == schedule[slot].has_value());
        CHECK(std::ranges::equal(std::span(payload).first(sent.size()), sent));
        CHECK(std::abs(static_cast<double>(result.slip) - radio.lateness(slot)) < 4);
    }
    CHECK(std::abs(radio.lateness(slots)) > static_cast<double>(carrier.fft_size) * 9 / 128);
    CHECK(std::abs(result.frequency_offset_hz - radio.frequency_offset_hz()) < 100);
}

TEST_CASE("tracking: slips follow a drift beyond the prefix, through new allocations and silence") {
    check_a_long_run(open_device(), {{15, 10, 128, 300e6}, -20, 30, {0.5F, 0}}, 300);
}

TEST_CASE("tracking: slips follow a drift at the wider spacings, in both families" * tag::wide) {
    for (const KernelFamily family : families) {
        check_a_long_run(open_device(family), {{30, 24, 384, 700e6}, 20}, 300);
        check_a_long_run(open_device(family), {{60, 11, 256, 1.2e9}, -20}, 300);
    }
}

TEST_CASE("tracking: narrower vectors and plain OpenCL follow a drift too" * tag::wide) {
    const Context context = open_device(KernelFamily::lanes, [](runtime::DeviceFacts& facts) {
        facts.vector_bytes = 32;
        facts.compiler_extensions = false;
    });
    check_a_long_run(context, {{15, 10, 128, 300e6}, 20}, 300);
}

// The echoes span most of the prefix, so the FFT window has little room on either side.
TEST_CASE("tracking: the loops hold through echoes, at an SNR of 2 dB" * tag::wide) {
    constexpr std::size_t slots = 200;
    const Context context = open_device();
    const Radio radio{{15, 52, 1024, 600e6}, 10, 2};
    const nr::PdschConfig config{.first_block = 30, .resource_blocks = 12, .mcs = nr::mcs(2)};
    const Downlink downlink(context, radio.carrier, {slots, config});
    std::vector<cf32> echoed(downlink.samples.size());
    for (const auto& [delay, gain] : {std::pair<std::size_t, cf32>{0, {0.8F, 0}}, {17, {0, 0.5F}}, {60, {-0.33F, 0}}}) {
        for (std::size_t n = delay; n < echoed.size(); ++n) {
            echoed[n] += gain * downlink.samples[n - delay];
        }
    }
    const std::vector<cf32> stream = radio.received(echoed);
    // Twelve resource blocks at this SNR are too faint in the prefixes, so the first estimate is a cell search's.
    nr::PdschReceiver receiver(context, radio.carrier, config, {},
                               {.tracking = true, .frequency_offset_hz = radio.frequency_offset_hz() + 300});
    Packed payload(downlink.payloads[0].size());
    nr::PdschResult result;
    for (std::size_t slot = 0; slot < slots; ++slot) {
        INFO("slot ", slot);
        result = receiver.receive(slot_in(stream, radio.carrier, slot, result.slip), payload, {slot, 0, result.slip});
        CHECK((result.crc_ok && payload == downlink.payloads[slot]));
    }
    const double mean_delay = 0.25 * 17 + 0.11 * 60;
    CHECK(std::abs(static_cast<double>(result.slip) - radio.lateness(slots) - mean_delay) < 6);
    CHECK(std::abs(result.frequency_offset_hz - radio.frequency_offset_hz()) < 50);
}

// Only the prefixes measure the frequency here, and a narrow signal's echo correlates with the signal itself.
TEST_CASE("tracking: an echo does not bias the frequency of a narrow allocation with one DM-RS symbol" * tag::wide) {
    constexpr std::size_t slots = 60;
    const Context context = open_device();
    const Radio radio{{15, 52, 1024, 600e6}, 0};
    const nr::PdschConfig config{.resource_blocks = 6, .dmrs_symbols = {2}, .mcs = nr::mcs(20)};
    const Downlink downlink(context, radio.carrier, {slots, config});
    std::vector<cf32> echoed = downlink.samples;
    for (std::size_t n = 50; n < echoed.size(); ++n) {
        echoed[n] += cf32(0, 0.7F) * downlink.samples[n - 50];
    }
    const std::vector<cf32> stream = radio.received(echoed);
    nr::PdschReceiver receiver(context, radio.carrier, config, {}, {.tracking = true});
    Packed payload(downlink.payloads[0].size());
    nr::PdschResult result;
    for (std::size_t slot = 0; slot < slots; ++slot) {
        INFO("slot ", slot);
        result = receiver.receive(slot_in(stream, radio.carrier, slot, result.slip), payload, {slot, 0, result.slip});
        CHECK((slot < 10 || result.crc_ok));
    }
    CHECK(std::abs(result.frequency_offset_hz) < 25);
}

TEST_CASE("tracking: one slot of each frame follows a drift, though its number never changes") {
    constexpr std::size_t frames = 30;
    const Context context = open_device();
    const Radio radio{{15, 10, 128, 300e6}, 20};
    std::vector<std::optional<nr::PdschConfig>> schedule(10 * frames);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        schedule[10 * frame] = {.resource_blocks = 4};
    }
    const std::vector<cf32> stream = radio.received(Downlink(context, radio.carrier, schedule).samples);
    nr::PdschReceiver receiver(context, radio.carrier, {.resource_blocks = 4}, {}, {.tracking = true});
    Packed payload(1024);
    std::int64_t slip = 0;
    for (std::size_t slot = 0; slot < schedule.size(); slot += 10) {
        slip = receiver.receive(slot_in(stream, radio.carrier, slot, slip), payload, {0, 0, slip}).slip;
        CHECK(std::abs(static_cast<double>(slip) - radio.lateness(slot)) < 2);
    }
}

TEST_CASE("tracking: a first estimate reaches far offsets, and the loops outlast bad input and a jump" * tag::asan) {
    const Context context = open_device();
    const nr::Carrier carrier{15, 10, 128, 2e9};
    const nr::PdschConfig config{.mcs = nr::mcs(12)};
    const Downlink downlink(context, carrier, {4, config});
    Packed payload(downlink.payloads[0].size());
    nr::PdschReceiver receiver(context, carrier, config, {}, {.tracking = true, .frequency_offset_hz = -20e3});
    const auto receive = [&](double error_ppm, std::size_t slot) {
        const Radio radio{carrier, error_ppm};
        const nr::PdschResult result =
            receiver.receive(slot_in(radio.received(downlink.samples), carrier, slot), payload, {slot});
        return result.crc_ok && payload == downlink.payloads[slot] &&
               std::abs(result.frequency_offset_hz - radio.frequency_offset_hz()) < 30;
    };
    CHECK(receive(12, 0));
    for (const float value : {0.F, 1.F, NAN, INFINITY}) {
        const nr::PdschResult result = receiver.receive(std::vector<cf32>(1920, value), payload, {1});
        CHECK((!result.crc_ok && result.slip == 0 && std::abs(result.frequency_offset_hz + 24e3) < 30));
    }
    CHECK(receive(12, 2));
    CHECK(receive(14.5, 3));
    // 7 ppm are within reach of the first estimate, but a whole subcarrier from the tracked offset.
    CHECK_FALSE(receive(7, 0));
    receiver.reset();
    CHECK(receive(7, 1));
}

}  // namespace
}  // namespace clsignal::test
