// Builds DIFI packets, frames and captures for the tests, bit by bit and with none of the code under test.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clsignal::test::packets {

using List = std::vector<std::string>;

inline std::string big(std::uint64_t value, std::size_t bytes) {
    std::string text;
    while (bytes-- > 0) {
        text += static_cast<char>(value >> (8 * bytes));
    }
    return text;
}

inline std::string little(std::uint64_t value, std::size_t bytes) {
    const std::string text = big(value, bytes);
    return {text.rbegin(), text.rend()};
}

/// A code that depends on its place in the stream, and covers the whole range of the depth.
inline std::uint64_t code_at(std::uint64_t index, unsigned bits) {
    return (index + 1) * 0x9E3779B97F4A7C15 >> (64 - bits);
}

struct Sender {
    static constexpr std::uint64_t second = 1'000'000'000'000;

    unsigned bits = 12;
    std::uint64_t samples = 40;  ///< In a packet.
    std::uint64_t rate_hz = 1'000'000;
    std::uint32_t id = 0;
    std::uint64_t start_s = 1'700'000'000;  ///< 2023-11-14T22:13:20Z
    std::uint64_t time_kinds = 0xE;         ///< TSI and TSF: POSIX seconds and picoseconds.

    [[nodiscard]] std::string packed(std::uint64_t first, std::uint64_t count) const {
        std::string bytes((2 * count * bits + 7) / 8, '\0');
        for (std::size_t bit = 0; bit < 2 * count * bits; ++bit) {
            if ((code_at(2 * first + bit / bits, bits) >> (bits - 1 - bit % bits) & 1U) != 0) {
                bytes[bit / 8] = static_cast<char>(bytes[bit / 8] | 0x80 >> bit % 8);
            }
        }
        return bytes;
    }

    /// The same samples as left-aligned ci8 or ci16.
    [[nodiscard]] std::string unpacked(std::uint64_t first, std::uint64_t count) const {
        const std::size_t bytes = bits <= 8 ? 1 : 2;
        std::string result;
        for (std::uint64_t index = 2 * first; index < 2 * (first + count); ++index) {
            result += little(code_at(index, bits) << (8 * bytes - bits), bytes);
        }
        return result;
    }

    /// The samples of a run of packets, where a negative number stands for a packet of zeros.
    [[nodiscard]] std::string samples_of(const std::vector<int>& numbers) const {
        std::string result;
        for (const int number : numbers) {
            result += number < 0 ? std::string(samples * (bits <= 8 ? 2 : 4), '\0')
                                 : unpacked(static_cast<std::uint64_t>(number) * samples, samples);
        }
        return result;
    }

    [[nodiscard]] std::string timestamp(double sample) const {
        const std::uint64_t unit = time_kinds % 4 == 2 ? second : rate_hz;
        const auto ticks =
            static_cast<std::int64_t>(sample * (static_cast<double>(unit) / static_cast<double>(rate_hz)));
        const std::uint64_t since_day_before = 86'400 * unit + static_cast<std::uint64_t>(ticks);
        const std::uint64_t fraction = time_kinds % 4 == 3 ? since_day_before : since_day_before % unit;
        return big(start_s - 86'400 + since_day_before / unit, 4) + big(fraction, 8);
    }

    [[nodiscard]] std::string data_at(std::uint64_t count, double time, std::uint64_t first,
                                      std::uint64_t length) const {
        std::string payload = packed(first, length);
        payload.resize((payload.size() + 3) / 4 * 4, '\0');
        const std::uint64_t pad_bits = 8 * payload.size() - 2 * length * bits;
        return big(0x1800 | time_kinds << 4U | count % 16, 2) + big(7 + payload.size() / 4, 2) + big(id, 4) +
               big(pad_bits << 27U | 0x6A621E, 4) + big(0, 4) + timestamp(time) + payload;
    }

    /// A data packet whose timestamp is off by `error` samples.
    [[nodiscard]] std::string data(int number, double error = 0) const {
        const auto index = static_cast<std::uint64_t>(number);
        return data_at(index, static_cast<double>(index * samples) + error, index * samples, samples);
    }

    [[nodiscard]] std::string context(std::uint64_t centre_hz = 100'000'000, double sample = 0,
                                      unsigned count = 0) const {
        return big(0x4900 | time_kinds << 4U | count % 16, 2) + big(27, 2) + big(id, 4) + big(0x6A621E, 4) + big(1, 4) +
               timestamp(sample) + big(0xFBB98000, 4) + std::string(20, '\0') + big(centre_hz << 20U, 8) +
               std::string(16, '\0') + big(rate_hz << 20U, 8) + std::string(16, '\0') +
               big(0xA0000000 | (bits - 1) * 0x41, 4) + big(0, 4);
    }

    /// A context packet, and then these data packets.
    [[nodiscard]] List stream(const std::vector<int>& numbers) const {
        List list{context()};
        for (const int number : numbers) {
            list.push_back(data(number));
        }
        return list;
    }
};

inline std::vector<int> from_to(int first, int end) {
    std::vector<int> numbers;
    for (int number = first; number < end; ++number) {
        numbers.push_back(number);
    }
    return numbers;
}

template <class T>
std::vector<T> joined(std::initializer_list<std::vector<T>> parts) {
    std::vector<T> all;
    for (const std::vector<T>& part : parts) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

inline std::string udp(const std::string& payload, std::uint16_t port = 4991) {
    return big(50'000, 2) + big(port, 2) + big(8 + payload.size(), 2) + big(0, 2) + payload;
}

/// `fragment` is the field of flags and offset.
inline std::string ipv4(const std::string& contents, std::uint64_t id = 0, std::uint64_t fragment = 0) {
    return big(0x4500, 2) + big(20 + contents.size(), 2) + big(id, 2) + big(fragment, 2) + big(0x4011, 2) + big(0, 2) +
           big(0x7F000001, 4) + big(0x7F000001, 4) + contents;
}

inline std::string ipv6(const std::string& contents, std::uint64_t next_header = 17) {
    const std::string loopback = big(0, 8) + big(1, 8);
    return big(0x60000000, 4) + big(contents.size(), 2) + big(next_header, 1) + big(64, 1) + loopback + loopback +
           contents;
}

inline std::string ethernet(const std::string& ip) { return std::string(12, '\2') + big(0x0800, 2) + ip; }

inline List frames_of(const List& datagrams, std::uint16_t port = 4991) {
    List frames;
    for (const std::string& datagram : datagrams) {
        frames.push_back(ethernet(ipv4(udp(datagram, port))));
    }
    return frames;
}

inline std::string pcap(const List& frames, std::uint64_t link = 1, std::size_t snap_length = 65'535,
                        std::string (*number)(std::uint64_t, std::size_t) = little) {
    std::string file =
        number(0xA1B2C3D4, 4) + number(2, 2) + number(4, 2) + number(0, 8) + number(snap_length, 4) + number(link, 4);
    for (const std::string& frame : frames) {
        const std::string kept = frame.substr(0, snap_length);
        file += number(0, 8) + number(kept.size(), 4) + number(frame.size(), 4) + kept;
    }
    return file;
}

/// A block of statistics follows every third frame.
inline std::string pcapng(const List& frames) {
    const auto block = [](std::uint64_t type, std::string body) {
        body.resize((body.size() + 3) / 4 * 4, '\0');
        return little(type, 4) + little(12 + body.size(), 4) + body + little(12 + body.size(), 4);
    };
    std::string file = block(0x0A0D0D0A, little(0x1A2B3C4D, 4) + little(1, 4) + little(UINT64_MAX, 8)) +
                       block(1, little(1, 4) + little(65'535, 4));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        file += block(6, std::string(12, '\0') + little(frames[i].size(), 4) + little(frames[i].size(), 4) + frames[i]);
        file += i % 3 == 2 ? block(5, std::string(12, '\0')) : "";
    }
    return file;
}

}  // namespace clsignal::test::packets
