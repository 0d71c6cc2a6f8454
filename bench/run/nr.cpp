// The `ldpc` and `pdsch` problems.
#include <cmath>
#include <memory>

#include "common/measure.hpp"
#include "run/problem.hpp"
#include "tool/failure.hpp"
#include "tool/link/channel.hpp"

namespace bench {
namespace {

namespace nr = clsignal::nr;

// Without early stop the time does not depend on the values. It counts the bits of the messages.
Workload ldpc(const clsignal::Context& context, Problem& problem) {
    const nr::LdpcCode code{problem.number("graph", 1), problem.number("lifting", 384)};
    const auto decoder = std::make_shared<nr::LdpcDecoder>(
        context, code, nr::DecoderOptions{.max_iterations = problem.number("iterations", 6), .early_stop = false});
    const std::size_t sent = problem.number("sent", code.codeword_bits());
    const std::size_t blocks = problem.number("blocks", (1 << 20) / code.message_bits());
    problem.require_all_used();
    const auto soft_bits =
        std::make_shared<clsignal::AlignedVector<std::int8_t>>(noise<std::int8_t>(blocks * code.codeword_bits(), 2));
    for (std::size_t n = 0; n < soft_bits->size(); ++n) {
        (*soft_bits)[n] = n % code.codeword_bits() < sent ? (*soft_bits)[n] : std::int8_t{0};
    }
    const auto messages =
        std::make_shared<clsignal::AlignedVector<std::uint8_t>>(blocks * ((code.message_bits() + 7) / 8));
    return {decoder->describe(), blocks * code.message_bits(),
            [decoder, from = context.upload(*soft_bits), to = context.upload(*messages),
             results = context.allocate<nr::BlockResult>(blocks)] { decoder->enqueue(from, to, results).wait(); },
            [decoder, soft_bits, messages] { decoder->decode(*soft_bits, *messages); }};
}

// Twenty slots, each with its own payload and noise, which must all be received.
Workload pdsch(const clsignal::Context& context, Problem& problem) {
    constexpr std::size_t slots = 20;
    const nr::Carrier carrier{problem.number("scs", 30), problem.number("blocks", 273)};
    const nr::PdschConfig config{.mcs = nr::mcs(problem.number("mcs", 27))};
    const double snr = std::pow(10, static_cast<double>(problem.number("snr", 22)) / 10);
    problem.require_all_used();
    nr::PdschTransmitter transmitter(context, carrier, config);
    const auto receiver = std::make_shared<nr::PdschReceiver>(context, carrier, config);
    const auto payload = std::make_shared<std::vector<std::uint8_t>>(receiver->format().payload_bits / 8);
    const auto on_host = std::make_shared<std::vector<clsignal::AlignedVector<clsignal::cf32>>>();
    std::vector<clsignal::Buffer<clsignal::cf32>> on_device;
    tool::RadioChannel channel(1);
    for (std::size_t slot = 0; slot < slots; ++slot) {
        auto& samples = on_host->emplace_back(carrier.samples_in(14, 14 * slot));
        channel.draw_bytes(*payload);
        transmitter.transmit(*payload, samples, {slot});
        channel.add_noise(samples, carrier.sample_rate_hz() / (1e3 * static_cast<double>(carrier.spacing_khz) * snr));
        on_device.push_back(context.upload(samples));
        if (!receiver->receive(samples, *payload, {slot}).crc_ok) {
            tool::fail("the PDSCH is not received at this snr; give a higher one, or a lower mcs");
        }
    }
    return {receiver->describe(), carrier.samples_in(14 * slots),
            [receiver, on_device, to = context.upload(*payload), result = context.allocate<nr::PdschResult>(1)] {
                clsignal::Event last;
                for (std::size_t slot = 0; slot < slots; ++slot) {
                    last = receiver->enqueue(on_device[slot], to, result, {slot});
                }
                last.wait();
            },
            [receiver, on_host, payload] {
                for (std::size_t slot = 0; slot < slots; ++slot) {
                    receiver->receive((*on_host)[slot], *payload, {slot});
                }
            }};
}

}  // namespace

std::vector<Operator> nr_operators() {
    return {
        {"ldpc", "graph, lifting, sent (bits of each codeword), iterations, blocks", {"ldpc", "ldpc:sent=9600"}, ldpc},
        {"pdsch", "scs, blocks (resource blocks), mcs, snr (dB)", {"pdsch"}, pdsch}};
}

}  // namespace bench
