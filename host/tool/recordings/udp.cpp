// Reads samples from UDP datagrams.
// A batch is received directly into the caller's buffer, assuming that each datagram is as long as the last one.
// From the first datagram that breaks that assumption, the rest of the batch goes through a queue.
// recvmmsg() and the count of dropped datagrams are Linux's own.
#include "tool/failure.hpp"
#include "tool/recordings/containers.hpp"

#ifdef __linux__
#include <linux/sock_diag.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <deque>

#include "tool/recordings/sequence.hpp"
#include "tool/signals.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::size_t batch = 64;
constexpr std::size_t longest_datagram = 1 << 16;

using Address = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

Address resolve(const std::string& text) {
    const std::size_t colon = text.rfind(':');
    std::string host(trimmed(std::string_view(text).substr(0, colon), "[]"));
    const std::string port = colon == std::string::npos ? "" : text.substr(colon + 1);
    addrinfo hints{};
    hints.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV;
    hints.ai_socktype = SOCK_DGRAM;
    addrinfo* found = nullptr;
    const bool is_port =
        !port.empty() && port.size() <= 5 && std::ranges::all_of(port, is_digit) && std::stoul(port) <= 65535;
    if (!is_port || getaddrinfo(host == "localhost" ? "127.0.0.1" : host.c_str(), port.c_str(), &hints, &found) != 0) {
        wrong_usage("udp://{} must be a numeric address of this machine and a port, such as udp://127.0.0.1:5000",
                    text);
    }
    Address address(found, freeaddrinfo);
    if (found->ai_family == AF_INET
            ? IN_MULTICAST(ntohl(reinterpret_cast<const sockaddr_in*>(found->ai_addr)->sin_addr.s_addr))
            : IN6_IS_ADDR_MULTICAST(&reinterpret_cast<const sockaddr_in6*>(found->ai_addr)->sin6_addr)) {
        wrong_usage("udp://{} is a multicast group, and only this machine's own addresses are taken", text);
    }
    return address;
}

class UdpSource final : public Source {
public:
    UdpSource(const std::string& address, const Description& samples, bool sequenced)
        : address_(resolve(address)),
          header_bytes_(sequenced ? sizeof(std::uint64_t) : 0),
          spill_(batch * longest_datagram) {
        name = "udp://" + address;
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
    UdpSource(const UdpSource&) = delete;
    UdpSource(UdpSource&&) = delete;
    UdpSource& operator=(const UdpSource&) = delete;
    UdpSource& operator=(UdpSource&&) = delete;
    ~UdpSource() override {
        if (socket_ >= 0) {
            close(socket_);
        }
    }

    std::size_t read(std::span<std::byte> buffer) override {
        if (socket_ < 0) {
            listen();
        }
        std::size_t filled = 0;
        auto deadline = std::chrono::steady_clock::now() + longest_wait_for_more;
        while (filled < buffer.size() && (filled == 0 || std::chrono::steady_clock::now() < deadline)) {
            const std::size_t count =
                queue_.empty() ? receive(buffer.subspan(filled)) : take_queued(buffer.subspan(filled));
            // A block ends early if the next datagram would not fit whole.
            if ((count == 0 && queue_.empty() && ended_) ||
                (filled + count > 0 && buffer.size() - filled - count < spacing_)) {
                return filled + count;
            }
            deadline = filled == 0 ? std::chrono::steady_clock::now() + longest_wait_for_more : deadline;
            filled += count;
        }
        return filled;
    }

    void report() const override {
        std::array<std::uint32_t, SK_MEMINFO_VARS> memory{};
        socklen_t size = sizeof memory;
        getsockopt(socket_, SOL_SOCKET, SO_MEMINFO, memory.data(), &size);
        notify("{} datagrams received, {} dropped by the socket, {} not whole samples{}", received_,
               memory[SK_MEMINFO_DROPS], ragged_,
               header_bytes_ == 0
                   ? ""
                   : fmt::format(", {} lost and filled with zeros, {} late or repeated, {} restarts of the count",
                                 sequence_.lost, sequence_.dropped, sequence_.restarts));
    }

private:
    struct Queued {
        std::uint64_t silence_bytes;
        std::span<const std::byte> payload;
    };

    void listen() {
        const int wanted_bytes = 64 << 20;
        const int on = 1;
        socket_ = socket(address_->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
        setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &wanted_bytes, sizeof wanted_bytes);
        setsockopt(socket_, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on);
        socklen_t size = address_->ai_addrlen;
        if (bind(socket_, address_->ai_addr, size) != 0 || getsockname(socket_, address_->ai_addr, &size) != 0) {
            fail_with_errno("cannot listen on {}", name);
        }
        stop_input_on_signal();
        std::array<char, NI_MAXSERV> port{};
        getnameinfo(address_->ai_addr, size, nullptr, 0, port.data(), port.size(), NI_NUMERICSERV | NI_DGRAM);
        notify("listening on {}:{}; Ctrl-C ends the recording", name.substr(0, name.rfind(':')), port.data());
    }

    // Returns the bytes that were received in place. After Ctrl-C, reads what has already arrived, for a bounded time.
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
        const bool ending = stop_requested();
        const int count = recvmmsg(socket_, messages.data(), static_cast<unsigned>(wanted), MSG_DONTWAIT, nullptr);
        if (count < 0 && errno != EAGAIN && errno != EINTR) {
            fail_with_errno("cannot read {}", name);
        }
        ended_ = ended_ || (ending && (count < 0 || stop_is_due()));
        if (pollfd readable{socket_, POLLIN, 0}; count < 0 && !ended_) {
            poll(&readable, 1, 10);
        }
        std::size_t placed = 0;
        for (std::size_t i = 0; !ended_ && static_cast<int>(i) < count; ++i) {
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

    Address address_;
    std::size_t header_bytes_;
    int socket_ = -1;
    std::vector<std::byte> spill_;
    std::vector<std::byte> silence_;
    std::deque<Queued> queue_;
    std::size_t spacing_ = 0;
    Sequence sequence_;
    std::uint64_t received_ = 0;
    std::uint64_t ragged_ = 0;
    bool ended_ = false;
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
