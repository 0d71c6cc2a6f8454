#include "tool/recordings/udp_socket.hpp"

#ifdef __linux__
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "tool/failure.hpp"
#include "tool/signals.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr int wanted_buffer_bytes = 64 << 20;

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

}  // namespace

UdpSocket::UdpSocket(const std::string& address) : name_("udp://" + address), address_(resolve(address)) {}

UdpSocket::~UdpSocket() {
    if (is_listening()) {
        close(descriptor_);
    }
}

void UdpSocket::listen() {
    const int on = 1;
    descriptor_ = socket(address_->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    setsockopt(descriptor_, SOL_SOCKET, SO_RCVBUF, &wanted_buffer_bytes, sizeof wanted_buffer_bytes);
    setsockopt(descriptor_, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on);
    socklen_t size = address_->ai_addrlen;
    if (bind(descriptor_, address_->ai_addr, size) != 0 || getsockname(descriptor_, address_->ai_addr, &size) != 0) {
        fail_with_errno("cannot listen on {}", name_);
    }
    stop_input_on_signal();
    std::array<char, NI_MAXSERV> port{};
    getnameinfo(address_->ai_addr, size, nullptr, 0, port.data(), port.size(), NI_NUMERICSERV | NI_DGRAM);
    port_ = static_cast<std::uint16_t>(std::stoul(port.data()));
    notify("listening on {}:{}; Ctrl-C ends the recording", name_.substr(0, name_.rfind(':')), port_);
    report_receive_buffer();
}

// Linux silently limits the request to net.core.rmem_max, and then doubles the result for its own bookkeeping.
void UdpSocket::report_receive_buffer() const {
    int doubled_bytes = 0;
    socklen_t size = sizeof doubled_bytes;
    getsockopt(descriptor_, SOL_SOCKET, SO_RCVBUF, &doubled_bytes, &size);
    const std::string remedy =
        fmt::format("; to raise it, run: sudo sysctl -w net.core.rmem_max={}", wanted_buffer_bytes);
    notify("the receive buffer is {} bytes ({} with the kernel's bookkeeping){}", doubled_bytes / 2, doubled_bytes,
           doubled_bytes / 2 < wanted_buffer_bytes ? remedy : ", all that was asked of net.core.rmem_max");
}

std::size_t UdpSocket::receive(std::span<mmsghdr> messages) {
    const bool ending = stop_requested();
    const int count =
        recvmmsg(descriptor_, messages.data(), static_cast<unsigned>(messages.size()), MSG_DONTWAIT, nullptr);
    if (count < 0 && errno != EAGAIN && errno != EINTR) {
        fail_with_errno("cannot read {}", name_);
    }
    has_ended_ = has_ended_ || (ending && (count < 0 || stop_is_due()));
    if (pollfd readable{descriptor_, POLLIN, 0}; count < 0 && !has_ended_) {
        poll(&readable, 1, 10);
    }
    return has_ended_ || count < 0 ? 0 : static_cast<std::size_t>(count);
}

std::uint32_t UdpSocket::dropped() const {
    std::array<std::uint32_t, SK_MEMINFO_VARS> memory{};
    socklen_t size = sizeof memory;
    getsockopt(descriptor_, SOL_SOCKET, SO_MEMINFO, memory.data(), &size);
    return memory[SK_MEMINFO_DROPS];
}

}  // namespace tool
#endif
