#include "tool/samples.hpp"

#include <cmath>
#include <cstring>
#include <limits>

namespace tool {
namespace {

template <class T>
auto part_of(T sample) {
    if constexpr (requires { sample.re; }) {
        return sample.re;
    } else if constexpr (is_complex_sample<T>) {
        return sample.real();
    } else {
        return sample;
    }
}

// The reverse of the library's conversion. NaN has no code, so it becomes silence and counts as clipped.
template <class Part>
Part encode(double value, bool& clipped) {
    if constexpr (std::is_floating_point_v<Part>) {
        return static_cast<Part>(value);
    } else {
        constexpr double full_scale = 1U << (8 * sizeof(Part) - 1);
        constexpr double zero_point = std::is_unsigned_v<Part> ? full_scale - 0.5 : 0;
        const double code = std::nearbyint((std::isnan(value) ? 0 : value) * full_scale + zero_point);
        const double kept =
            std::clamp<double>(code, std::numeric_limits<Part>::min(), std::numeric_limits<Part>::max());
        clipped = clipped || kept != code || std::isnan(value);
        return static_cast<Part>(kept);
    }
}

}  // namespace

template <class Real>
void SampleWriter::write_parts(std::span<const Real> parts) {
    const auto write_as = [&]<class T>(std::type_identity<T>) {
        using Part = decltype(part_of(T{}));
        if constexpr (std::is_same_v<Part, Real>) {
            file_.write(std::as_bytes(parts));
        } else {
            converted_.resize(parts.size() * sizeof(Part));
            for (std::size_t i = 0; i < parts.size();) {
                bool clipped = false;
                for (const std::size_t end = i + (is_complex_sample<T> ? 2 : 1); i < end; ++i) {
                    const Part code = encode<Part>(parts[i], clipped);
                    std::memcpy(&converted_[i * sizeof code], &code, sizeof code);
                }
                clipped_ += clipped ? 1 : 0;
            }
            file_.write(converted_);
        }
    };
    std::visit(write_as, format_);
}

template void SampleWriter::write_parts(std::span<const float> parts);
template void SampleWriter::write_parts(std::span<const double> parts);

void SampleWriter::commit() {
    file_.commit();
    if (clipped_ > 0) {
        fmt::print(stderr, "clsignal: {} samples were clipped to fit {}\n", clipped_, name_of(format_));
    }
}

}  // namespace tool
