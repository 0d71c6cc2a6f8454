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

// A call is twenty slots, each with its own payload and noise. Every slot must be received.
Workload prepare_pdsch(const Context& context, Settings& settings) {
    constexpr std::size_t slots = 20;
    const nr::Carrier carrier{settings.number("scs", 30), settings.number("blocks", 273)};
    const nr::PdschConfig config{.mcs = nr::mcs(settings.number("mcs", 27))};
    const double snr = std::pow(10, static_cast<double>(settings.number("snr", 22)) / 10);
    settings.require_all_used();

    nr::PdschTransmitter transmitter(context, carrier, config);
    const auto receiver = std::make_shared<nr::PdschReceiver>(context, carrier, config);
    const auto payload = std::make_shared<std::vector<std::uint8_t>>(receiver->format().payload_bits / 8);
    const auto spans = std::make_shared<std::vector<AlignedVector<cf32>>>();
    std::vector<Buffer<cf32>> buffers;
    const double noise_power = carrier.sample_rate_hz() / (1e3 * static_cast<double>(carrier.spacing_khz) * snr);
    std::mt19937_64 random(1);
    std::normal_distribution<float> noise(0, static_cast<float>(std::sqrt(noise_power / 2)));
    for (std::size_t slot = 0; slot < slots; ++slot) {
        AlignedVector<cf32>& samples = spans->emplace_back(carrier.samples_in(14, 14 * slot));
        std::ranges::generate(*payload, [&] { return static_cast<std::uint8_t>(random()); });
        transmitter.transmit(*payload, samples, {slot});
        for (cf32& sample : samples) {
            sample += cf32{noise(random), noise(random)};
        }
        buffers.push_back(context.upload(samples));
        if (!receiver->receive(samples, *payload, {slot}).crc_ok) {
            refuse("the PDSCH is not received at this snr; give a higher one, or a lower mcs");
        }
    }
    const auto on_device = [receiver, buffers, to = context.upload(*payload),
                            result = context.allocate<nr::PdschResult>(1)] {
        Event last;
        for (std::size_t slot = 0; slot < slots; ++slot) {
            last = receiver->enqueue(buffers[slot], to, result, {slot});
        }
        last.wait();
    };
    const auto on_host = [receiver, spans, payload] {
        for (std::size_t slot = 0; slot < slots; ++slot) {
            receiver->receive((*spans)[slot], *payload, {slot});
        }
    };
    return {receiver->choices(), receiver->describe(), carrier.samples_in(14 * slots), on_device, on_host};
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
        {"pdsch", "scs, blocks (resource blocks), mcs, snr (dB)", {"pdsch"}, prepare_pdsch, nr::core::receiver_tasks},
    };
}

}  // namespace clsignal::catalogue
