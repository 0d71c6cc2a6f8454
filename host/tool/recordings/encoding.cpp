#include "tool/recordings/encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "tool/text.hpp"

namespace tool {
namespace {

static_assert(std::endian::native == std::endian::little, "the library's own types are taken to be little-endian");

double full_scale(const Encoding& encoding) {
    return encoding.kind == 'f' ? 1 : std::ldexp(1, static_cast<int>(encoding.bits - encoding.spare_bits) - 1);
}

// An RTL-SDR's samples are centred between two codes.
double zero_point(const Encoding& encoding) {
    return encoding.kind == 'u'
               ? full_scale(encoding) - (encoding.complex && encoding.bits == 8 && !encoding.paired ? 0.5 : 0)
               : 0;
}

template <class Real>
void decode_parts(const Encoding& encoding, std::span<const std::byte> stored, std::byte* to) {
    const double zero = zero_point(encoding);
    const double scale = 1 / full_scale(encoding);
    for (std::size_t at = 0; at < stored.size(); at += encoding.bits / 8, to += sizeof(Real)) {
        const auto value = static_cast<Real>((encoding.code_at(&stored[at]) - zero) * scale);
        std::memcpy(to, &value, sizeof value);
    }
}

// The inverse of the library's conversion. NaN has no integer code, so it becomes zero and counts as clipped.
template <std::size_t Bytes, class Real>
std::size_t encode_parts(const Encoding& encoding, std::span<const Real> parts, std::byte* to) {
    const double scale = full_scale(encoding);
    const double zero = zero_point(encoding);
    const double lowest = encoding.kind == 'u' ? 0 : -scale;
    std::size_t clipped = 0;
    std::size_t last_clipped = parts.size();
    for (std::size_t i = 0; i < parts.size(); ++i, to += Bytes) {
        std::uint64_t word = 0;
        if (encoding.kind == 'f') {
            word = Bytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(parts[i]))
                              : std::bit_cast<std::uint64_t>(double{parts[i]});
        } else {
            const double code = std::rint((std::isnan(parts[i]) ? 0 : parts[i]) * scale + zero);
            const double kept = std::clamp(code, lowest, lowest + 2 * scale - 1);
            word = static_cast<std::uint64_t>(static_cast<std::int64_t>(kept));
            if (const std::size_t sample = encoding.complex ? i / 2 : i; kept != code || std::isnan(parts[i])) {
                clipped += std::exchange(last_clipped, sample) == sample ? 0U : 1U;
            }
        }
        std::memcpy(to, &word, Bytes);
        if (encoding.big_endian) {
            std::reverse(to, to + Bytes);
        }
    }
    return clipped;
}

}  // namespace

std::optional<Encoding> Encoding::named(std::string_view name) {
    if (const std::optional<Format> format = format_named(name)) {
        return of(*format);
    }
    const std::string lower = lower_case(name);
    std::string_view rest = lower;
    Encoding encoding{.complex = rest.starts_with('c'), .big_endian = rest.ends_with("_be")};
    rest.remove_prefix(encoding.complex || rest.starts_with('r') ? 1 : 0);
    rest.remove_suffix(encoding.big_endian || rest.ends_with("_le") ? 3 : 0);
    for (const std::string_view type :
         {"f32", "f64", "i8", "i16", "i24", "i32", "u8", "u16", "u32", "s8", "s16", "s24", "s32"}) {
        if (rest == type) {
            encoding.kind = type[0] == 's' ? 'i' : type[0];
            encoding.bits = std::stoul(std::string(type.substr(1)));
            encoding.big_endian = encoding.big_endian && encoding.bits > 8;
            return encoding;
        }
    }
    return std::nullopt;
}

Encoding Encoding::of(const Format& format) {
    const std::string_view name = name_of(format).substr(is_complex(format) ? 1 : 0);
    return {name[0], std::stoul(std::string(name.substr(1))), is_complex(format)};
}

std::string Encoding::name() const {
    return fmt::format("{}{}{}{}", complex ? "c" : "", kind, bits, big_endian ? "_be" : "");
}

std::string Encoding::sigmf_name() const {
    return fmt::format("{}{}{}{}", complex ? 'c' : 'r', kind, bits, bits == 8 ? "" : big_endian ? "_be" : "_le");
}

Format Encoding::format() const {
    const std::optional<Format> own = format_named(name());
    return own && !paired ? *own : format_named(Encoding{'f', std::max<std::size_t>(bits, 32), complex}.name()).value();
}

double Encoding::code_at(const std::byte* part) const {
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < bits / 8; ++i) {
        word = word << 8U | std::to_integer<std::uint64_t>(part[big_endian ? i : bits / 8 - 1 - i]);
    }
    if (kind == 'f') {
        return bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(word)) : std::bit_cast<double>(word);
    }
    return kind == 'u' ? static_cast<double>(word)
                       : static_cast<double>(static_cast<std::int64_t>(word << (64 - bits)) >> (64 - bits));
}

void Encoding::decode(std::span<const std::byte> stored, std::byte* to) const {
    (bits == 64 ? decode_parts<double> : decode_parts<float>)(*this, stored, to);
}

std::span<const std::byte> Encoding::encode(const Parts& parts, std::vector<std::byte>& buffer,
                                            std::size_t& clipped) const {
    const auto encode_all = [&]<class Real>(std::span<const Real> values) -> std::span<const std::byte> {
        if (kind == 'f' && bits == 8 * sizeof(Real) && !big_endian) {
            return std::as_bytes(values);
        }
        constexpr std::array by_bytes{encode_parts<1, Real>, encode_parts<2, Real>, encode_parts<3, Real>,
                                      encode_parts<4, Real>, encode_parts<8, Real>};
        buffer.resize(values.size() * bits / 8);
        clipped += by_bytes.at(std::min<std::size_t>(bits / 8, 5) - 1)(*this, values, buffer.data());
        return buffer;
    };
    return std::visit(encode_all, parts);
}

}  // namespace tool
