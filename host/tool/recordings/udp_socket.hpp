// The socket behind udp:// input. recvmmsg() and the count of dropped datagrams are Linux's own.
#pragma once

#ifdef __linux__
#include <netdb.h>
#include <sys/socket.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace tool {

class UdpSocket {
public:
    /// The most datagrams to ask for in one call.
    static constexpr std::size_t batch = 64;
    static constexpr std::size_t longest_datagram = 1 << 16;

    /// Only checks the address, which is ADDRESS:PORT.
    explicit UdpSocket(const std::string& address);
    UdpSocket(const UdpSocket&) = delete;
    UdpSocket(UdpSocket&&) = delete;
    UdpSocket& operator=(const UdpSocket&) = delete;
    UdpSocket& operator=(UdpSocket&&) = delete;
    ~UdpSocket();

    /// Binds the address, and reports the port and the receive buffer. From then on, Ctrl-C ends the input.
    void listen();
    [[nodiscard]] bool is_listening() const { return descriptor_ >= 0; }

    /// Returns how many messages were filled. If none was, waits briefly for a datagram before it returns.
    /// After Ctrl-C, reads what has already arrived, for a bounded time.
    std::size_t receive(std::span<mmsghdr> messages);
    [[nodiscard]] bool has_ended() const { return has_ended_; }

    /// The datagrams for which the receive buffer had no room.
    [[nodiscard]] std::uint32_t dropped() const;
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::uint16_t port() const { return port_; }

private:
    void report_receive_buffer() const;

    std::string name_;
    std::unique_ptr<addrinfo, void (*)(addrinfo*)> address_;
    int descriptor_ = -1;
    std::uint16_t port_ = 0;
    bool has_ended_ = false;
};

}  // namespace tool
#endif
