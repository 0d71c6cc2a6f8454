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

/// Floating-point samples as a flat list of their real and imaginary parts.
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
    /// Whether unsigned I and Q come from two real channels, and so keep a real channel's zero point.
    bool paired = false;
    /// The top bits of an integer that lie above full scale, as when 24 bits are stored in 32.
    std::size_t spare_bits = 0;

    /// Such as cf32, s16, u8 or SigMF's ri16_be, in any letter case.
    static std::optional<Encoding> named(std::string_view name);
    static Encoding of(const Format& format);

    [[nodiscard]] Encoding as_pairs() const { return {kind, bits, true, big_endian, kind == 'u'}; }

    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::string sigmf_name() const;
    [[nodiscard]] std::size_t bytes() const { return bits / 8 * (complex ? 2 : 1); }

    /// format() is the sample type that the library is given. is_native() says whether the file stores exactly that.
    [[nodiscard]] Format format() const;
    [[nodiscard]] bool is_native() const { return *this == of(format()); }

    /// The stored value of one real or imaginary part, before any scaling.
    [[nodiscard]] double code_at(const std::byte* part) const;
    [[nodiscard]] std::complex<double> codes_at(const std::byte* sample) const {
        return {code_at(sample), complex ? code_at(sample + bits / 8) : 0};
    }
    /// Converts samples that are not native to samples of format().
    void decode(std::span<const std::byte> stored, std::byte* to) const;
    /// Returns the parts in this encoding. `buffer` holds the result if a conversion is needed.
    /// Integers are rounded and saturate. The number of saturated samples is added to `clipped`.
    std::span<const std::byte> encode(const Parts& parts, std::vector<std::byte>& buffer, std::size_t& clipped) const;

    bool operator==(const Encoding&) const = default;
};

}  // namespace tool
