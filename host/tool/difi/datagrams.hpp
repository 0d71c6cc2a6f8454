// A source of UDP datagrams: a socket, or a capture of network packets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace tool::difi {

using Bytes = std::span<const std::byte>;

/// Reads a whole number in network byte order. `bytes` must hold the whole field.
template <class Unsigned>
Unsigned big_endian_at(Bytes bytes, std::size_t offset) {
    std::uint64_t value = 0;
    for (const std::byte byte : bytes.subspan(offset).first<sizeof(Unsigned)>()) {
        value = value << 8U | std::to_integer<std::uint64_t>(byte);
    }
    return static_cast<Unsigned>(value);
}

struct Datagram {
    Bytes payload{};
    std::uint16_t port = 0;  ///< The destination port.
};

class Datagrams {
public:
    enum class Medium { file, pipe, socket };
    enum class Status { ready, idle, ended };

    Datagrams() = default;
    Datagrams(const Datagrams&) = delete;
    Datagrams(Datagrams&&) = delete;
    Datagrams& operator=(const Datagrams&) = delete;
    Datagrams& operator=(Datagrams&&) = delete;
    virtual ~Datagrams() = default;

    /// Sets `datagram`, whose payload stays valid until the next call.
    /// A pipe or a socket returns `idle` if no datagram arrives within a few milliseconds.
    virtual Status next(Datagram& datagram) = 0;
    /// Reports the socket's drops, cut frames and incomplete fragments.
    virtual void report() const {}

    std::string name{};
    Medium medium = Medium::file;
};

}  // namespace tool::difi
