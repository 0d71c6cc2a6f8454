// The catalogue's entries for host/nr/. NR's operators have operands of their own kinds, and so make their own data.
#include <algorithm>
#include <cmath>
#include <memory>
#include <random>

#include "catalogue/entries.hpp"
#include "clsignal/aligned.hpp"
#include "clsignal/nr.hpp"
#include "common/fail.hpp"
#include "families/nr.hpp"

namespace clsignal::catalogue {
namespace {

// Without early stop, the time does not depend on the soft bits' values. The samples counted are the messages' bits.
Workload prepare_ldpc(const Context& context, Settings& settings) {
    const nr::LdpcCode code{settings.number("graph", 1), settings.number("lifting", 384)};
    const nr::DecoderOptions options{.max_iterations = settings.number("iterations", 6), .early_stop = false};
    const std::size_t sent = settings.number("sent", code.codeword_bits());
    const std::size_t blocks = settings.number("blocks", (1 << 20) / code.message_bits());
    settings.require_all_used();

    const auto decoder = std::make_shared<nr::LdpcDecoder>(context, code, options);
    const auto soft_bits = std::make_shared<AlignedVector<std::int8_t>>(blocks * code.codeword_bits());
    const auto messages = std::make_shared<AlignedVector<std::uint8_t>>(blocks * ((code.message_bits() + 7) / 8));
    std::mt19937 random(2);
    for (std::size_t n = 0; n < soft_bits->size(); ++n) {
        (*soft_bits)[n] = static_cast<std::int8_t>(n % code.codeword_bits() < sent ? random() : 0);
    }
    const auto on_device = [decoder, from = context.upload(*soft_bits), to = context.upload(*messages),
                            results = context.allocate<nr::BlockResult>(blocks)] {
        decoder->enqueue(from, to, results).wait();
    };
    return {.choices = decoder->choices(),
            .description = decoder->describe(),
            .samples = blocks * code.message_bits(),
            .on_device = on_device,
            .on_host = [decoder, soft_bits, messages] { decoder->decode(*soft_bits, *messages); }};
}

// The decoder's time does not depend on the soft bits' values. The samples counted are the messages' bits.
Workload prepare_polar(const Context& context, Settings& settings) {
    const nr::PolarCode code{settings.number("message", 32), settings.number("coded", 864)};
    const std::size_t blocks = settings.number("blocks", 1024);
    settings.require_all_used();

    const auto decoder = std::make_shared<nr::PolarDecoder>(context, code);
    const auto soft_bits = std::make_shared<AlignedVector<std::int8_t>>(blocks * code.coded_bits);
    const auto messages = std::make_shared<AlignedVector<std::uint8_t>>(blocks * ((code.message_bits + 7) / 8));
    std::mt19937 random(3);
    std::ranges::generate(*soft_bits, [&] { return static_cast<std::int8_t>(random()); });
    const auto on_device = [decoder, from = context.upload(*soft_bits), to = context.upload(*messages),
                            results = context.allocate<nr::PolarResult>(blocks)] {
        decoder->enqueue(from, to, results).wait();
    };
    return {.choices = decoder->choices(),
            .description = decoder->describe(),
            .samples = blocks * code.message_bits,
            .on_device = on_device,
            .on_host = [decoder, soft_bits, messages] { decoder->decode(*soft_bits, *messages); }};
}

// Twenty slots, each with its own payload and noise.
struct PdschFrame {
    std::vector<nr::PdschConfig> configs;
    std::vector<AlignedVector<cf32>> slots;
    std::size_t most_payload_bytes = 0;
};

// With several `users`, they take turns. Each has its own RNTI, and one resource block less than the user before.
PdschFrame pdsch_frame(const Context& context, const nr::Carrier& carrier, const nr::Mcs& scheme, double snr,
                       std::size_t users) {
    constexpr std::size_t slots = 20;
    nr::PdschTransmitter transmitter(context, carrier, {.mcs = scheme});
    const double noise_power = carrier.sample_rate_hz() / (1e3 * static_cast<double>(carrier.spacing_khz) * snr);
    std::mt19937_64 random(1);
    std::normal_distribution<float> noise(0, static_cast<float>(std::sqrt(noise_power / 2)));
    PdschFrame frame;
    for (std::size_t slot = 0; slot < slots; ++slot) {
        frame.configs.push_back({.first_block = slot % users, .rnti = slot % users, .mcs = scheme});
        transmitter.set_config(frame.configs.back());
        std::vector<std::uint8_t> payload(transmitter.format().payload_bits / 8);
        std::ranges::generate(payload, [&] { return static_cast<std::uint8_t>(random()); });
        frame.most_payload_bytes = std::max(frame.most_payload_bytes, payload.size());
        AlignedVector<cf32>& samples = frame.slots.emplace_back(carrier.samples_in(14, 14 * slot));
        transmitter.transmit(payload, samples, {slot});
        for (cf32& sample : samples) {
            sample += cf32{noise(random), noise(random)};
        }
    }
    return frame;
}

// The samples' RMS is at most 58, so this gain leaves 15 dB of headroom.
std::vector<AlignedVector<ci16>> as_ci16(const std::vector<AlignedVector<cf32>>& slots) {
    const auto code = [](float part) { return static_cast<std::int16_t>(std::clamp(100 * part, -32767.F, 32767.F)); };
    std::vector<AlignedVector<ci16>> converted;
    for (const AlignedVector<cf32>& samples : slots) {
        std::ranges::transform(samples, converted.emplace_back(samples.size()).begin(), [&](cf32 sample) {
            return ci16{code(sample.real()), code(sample.imag())};
        });
    }
    return converted;
}

// A call is the whole frame. Every slot must be received. `configs` is empty if the allocation never changes.
template <class Sample>
Workload pdsch_workload(const Context& context, const std::shared_ptr<nr::PdschReceiver>& receiver,
                        std::vector<AlignedVector<Sample>> slots, const std::vector<nr::PdschConfig>& configs,
                        std::size_t payload_bytes) {
    const auto spans = std::make_shared<std::vector<AlignedVector<Sample>>>(std::move(slots));
    const auto payload = std::make_shared<std::vector<std::uint8_t>>(payload_bytes);
    const auto configure = [receiver, configs](std::size_t slot) {
        if (!configs.empty()) {
            receiver->set_config(configs[slot]);
        }
    };
    std::vector<Buffer<Sample>> buffers;
    std::size_t samples = 0;
    for (const AlignedVector<Sample>& slot : *spans) {
        buffers.push_back(context.upload(slot));
        samples += slot.size();
    }
    const auto on_device = [receiver, configure, buffers, to = context.upload(*payload),
                            result = context.allocate<nr::PdschResult>(1)] {
        Event last;
        for (std::size_t slot = 0; slot < buffers.size(); ++slot) {
            configure(slot);
            last = receiver->enqueue(buffers[slot], to, result, {slot});
        }
        last.wait();
    };
    const auto on_host = [receiver, configure, spans, payload] {
        for (std::size_t slot = 0; slot < spans->size(); ++slot) {
            configure(slot);
            if (!receiver->receive((*spans)[slot], *payload, {slot}).crc_ok) {
                refuse("the PDSCH is not received at this snr; give a higher one, or a lower mcs");
            }
        }
    };
    on_host();
    return {receiver->choices(), receiver->describe(), samples, on_device, on_host};
}

Workload prepare_pdsch(const Context& context, Settings& settings) {
    const nr::Carrier carrier{settings.number("scs", 30), settings.number("blocks", 273)};
    const nr::Mcs scheme = nr::mcs(settings.number("mcs", 27));
    const double snr = std::pow(10, static_cast<double>(settings.number("snr", 22)) / 10);
    const nr::ReceiverOptions options{.input = settings.sample_type(),
                                      .tracking = settings.choice("tracking", {"no", "yes"}) == 1};
    const std::size_t users = settings.number("users", 1);
    settings.require_all_used();
    require_within("users", users, 1, 20);

    const auto receiver = std::make_shared<nr::PdschReceiver>(context, carrier, nr::PdschConfig{.mcs = scheme},
                                                              nr::DecoderOptions{}, options);
    PdschFrame frame = pdsch_frame(context, carrier, scheme, snr, users);
    if (users == 1) {
        frame.configs.clear();
    }
    if (options.input == SampleType::ci16) {
        return pdsch_workload(context, receiver, as_ci16(frame.slots), frame.configs, frame.most_payload_bytes);
    }
    return pdsch_workload(context, receiver, std::move(frame.slots), frame.configs, frame.most_payload_bytes);
}

}  // namespace

std::vector<Entry> nr_entries() {
    return {
        {"ldpc",
         "graph, lifting, sent (bits of each codeword), iterations, blocks",
         {"ldpc", "ldpc:sent=9600"},
         prepare_ldpc,
         nr::core::ldpc_tasks},
        {"polar", "message (bits), coded (bits), blocks", {"polar"}, prepare_polar, nr::core::polar_tasks},
        {"pdsch",
         "scs, blocks (resource blocks), mcs, snr (dB), type (cf32 or ci16), tracking (yes or no), users (who take "
         "turns)",
         {"pdsch"},
         prepare_pdsch,
         nr::core::receiver_tasks},
    };
}

}  // namespace clsignal::catalogue
