// Reads samples from UDP datagrams.
// A batch is received directly into the caller's buffer, assuming that each datagram is as long as the last one.
// From the first datagram that breaks that assumption, the rest of the batch goes through a queue.
#include "tool/failure.hpp"
#include "tool/recordings/containers.hpp"

#ifdef __linux__
#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <deque>

#include "tool/recordings/sequence.hpp"
#include "tool/recordings/udp_socket.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

class UdpSource final : public Source {
public:
    UdpSource(const std::string& address, const Description& samples, bool sequenced)
        : socket_(address), header_bytes_(sequenced ? sizeof(std::uint64_t) : 0), spill_(batch * longest_datagram) {
        name = socket_.name();
        description = samples;
        const Encoding& encoding = samples.encoding;
        // In cu8, zero lies between two codes, so silence alternates between them.
        const float below = encoding.name() == "cu8" ? -1e-6F : 0;
        const std::array<float, 4> zeros{0, below, below, 0};
        std::size_t clipped = 0;
        std::vector<std::byte> buffer;
        const auto encoded = encoding.encode(zeros, buffer, clipped);
        silence_.assign(encoded.begin(), encoded.end());
    }

    std::size_t read(std::span<std::byte> buffer) override {
        if (!socket_.is_listening()) {
            socket_.listen();
        }
        std::size_t filled = 0;
        auto deadline = std::chrono::steady_clock::now() + longest_wait_for_more;
        while (filled < buffer.size() && (filled == 0 || std::chrono::steady_clock::now() < deadline)) {
            const std::size_t count =
                queue_.empty() ? receive(buffer.subspan(filled)) : take_queued(buffer.subspan(filled));
            // A block ends early if the next datagram would not fit whole.
            if ((count == 0 && queue_.empty() && socket_.has_ended()) ||
                (filled + count > 0 && buffer.size() - filled - count < spacing_)) {
                return filled + count;
            }
            deadline = filled == 0 ? std::chrono::steady_clock::now() + longest_wait_for_more : deadline;
            filled += count;
        }
        return filled;
    }

    void report() const override {
        notify("{} datagrams received, {} dropped by the socket, {} not whole samples{}", received_, socket_.dropped(),
               ragged_,
               header_bytes_ == 0
                   ? ""
                   : fmt::format(", {} lost and filled with zeros, {} late or repeated, {} restarts of the count",
                                 sequence_.lost, sequence_.dropped, sequence_.restarts));
    }

private:
    static constexpr std::size_t batch = UdpSocket::batch;
    static constexpr std::size_t longest_datagram = UdpSocket::longest_datagram;

    struct Queued {
        std::uint64_t silence_bytes;
        std::span<const std::byte> payload;
    };

    // Returns the bytes that were received in place.
    std::size_t receive(std::span<std::byte> buffer) {
        const std::size_t spacing = spacing_ <= buffer.size() ? spacing_ : 0;
        const std::size_t wanted = spacing == 0 ? 1 : std::min(batch, buffer.size() / spacing);
        std::array<std::uint64_t, batch> numbers{};
        std::array<std::array<iovec, 3>, batch> pieces{};
        std::array<mmsghdr, batch> messages{};
        for (std::size_t i = 0; i < wanted; ++i) {
            pieces[i] = {{{&numbers[i], header_bytes_},
                          {buffer.data() + i * spacing, spacing},
                          {spill_of(i) + spacing, longest_datagram - spacing}}};
            messages[i].msg_hdr.msg_iov = pieces[i].data();
            messages[i].msg_hdr.msg_iovlen = pieces[i].size();
        }
        const std::size_t count = socket_.receive(std::span(messages).first(wanted));
        std::size_t placed = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t length = messages[i].msg_len;
            const std::size_t payload = length - std::min(length, header_bytes_);
            const std::size_t whole = payload - payload % description.frame_bytes();
            ++received_;
            ragged_ += length < header_bytes_ || whole != payload ? 1 : 0;
            const std::optional<std::uint64_t> silence = header_bytes_ == 0 ? 0
                                                         : length < header_bytes_
                                                             ? std::nullopt
                                                             : sequence_.silence_before(numbers[i], whole);
            if (silence == 0 && whole <= spacing && placed == i * spacing && queue_.empty()) {
                placed += whole;
            } else if (silence) {
                std::memcpy(spill_of(i), buffer.data() + i * spacing, std::min(whole, spacing));
                queue_.push_back({*silence, {spill_of(i), whole}});
            }
            spacing_ = whole > 0 ? whole : spacing_;
        }
        return placed;
    }

    std::size_t take_queued(std::span<std::byte> buffer) {
        Queued& first = queue_.front();
        const std::size_t zeros = std::min<std::uint64_t>(first.silence_bytes, buffer.size());
        for (std::size_t i = 0; i < zeros; ++i) {
            buffer[i] = silence_[i % silence_.size()];
        }
        const std::size_t copied = std::min(first.payload.size(), buffer.size() - zeros);
        std::ranges::copy(first.payload.first(copied), buffer.subspan(zeros).begin());
        first = {first.silence_bytes - zeros, first.payload.subspan(copied)};
        if (first.silence_bytes == 0 && first.payload.empty()) {
            queue_.pop_front();
        }
        return zeros + copied;
    }

    std::byte* spill_of(std::size_t message) { return &spill_[message * longest_datagram]; }

    UdpSocket socket_;
    std::size_t header_bytes_;
    std::vector<std::byte> spill_;
    std::vector<std::byte> silence_;
    std::deque<Queued> queue_;
    std::size_t spacing_ = 0;
    Sequence sequence_;
    std::uint64_t received_ = 0;
    std::uint64_t ragged_ = 0;
};

}  // namespace

std::unique_ptr<Source> read_udp(const std::string& address, const Description& samples, bool sequenced) {
    return std::make_unique<UdpSource>(address, samples, sequenced);
}

}  // namespace tool
#else
std::unique_ptr<tool::Source> tool::read_udp(const std::string& /*address*/, const Description& /*samples*/,
                                             bool /*sequenced*/) {
    fail("reading from UDP needs Linux");
}
#endif
