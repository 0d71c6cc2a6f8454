// How samples are stored in a file, and their conversion from and to the types that the library takes.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tool/formats.hpp"

namespace tool {

/// The parts of computed samples.
using Parts = std::variant<std::span<const float>, std::span<const double>>;

template <class T>
Parts parts_of(std::span<const T> samples) {
    return std::span(reinterpret_cast<const RealFor<T>*>(samples.data()), samples.size_bytes() / sizeof(RealFor<T>));
}

struct Encoding {
    char kind = 'f';  ///< f, i or u
    std::size_t bits = 32;
    bool complex = false;
    bool big_endian = false;
    bool paired = false;  ///< Unsigned I and Q that are two real channels, and so keep the zero point of those.

    /// Such as cf32, s16, u8 or SigMF's ri16_be, in any letter case.
    static std::optional<Encoding> named(std::string_view name);
    static Encoding of(const Format& format);

    [[nodiscard]] Encoding as_pairs() const { return {kind, bits, true, big_endian, kind == 'u'}; }

    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::string sigmf_name() const;
    [[nodiscard]] std::size_t bytes() const { return bits / 8 * (complex ? 2 : 1); }

    /// The type in which the library is given these samples, and whether they are stored as just that.
    [[nodiscard]] Format format() const;
    [[nodiscard]] bool is_native() const { return *this == of(format()); }

    /// The number that one part stands for before any scaling.
    [[nodiscard]] double code_at(const std::byte* part) const;
    [[nodiscard]] std::complex<double> codes_at(const std::byte* sample) const {
        return {code_at(sample), complex ? code_at(sample + bits / 8) : 0};
    }
    /// From samples that are not native to samples of format().
    void decode(std::span<const std::byte> stored, std::byte* to) const;
    /// The parts as they are stored, in `buffer` unless they already are. Integers are rounded and saturate, and the
    /// samples that did are added to `clipped`.
    std::span<const std::byte> encode(const Parts& parts, std::vector<std::byte>& buffer, std::size_t& clipped) const;

    bool operator==(const Encoding&) const = default;
};

}  // namespace tool
