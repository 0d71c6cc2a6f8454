#include "common/values.hpp"

#include <cmath>
#include <limits>

#include "common/fail.hpp"

namespace clsignal {
namespace {

template <class T>
Values widen(const detail::RawValues& raw) {
    const auto* first = static_cast<const T*>(raw.values);
    return {first, first + raw.size};
}

Values widen(const detail::RawValues& raw) {
    switch (raw.type) {
        case SampleType::f32:
            return widen<float>(raw);
        case SampleType::cf32:
            return widen<cf32>(raw);
        case SampleType::f64:
            return widen<double>(raw);
        default:
            return widen<cf64>(raw);
    }
}

}  // namespace

Values read_finite(const detail::RawValues& values, std::string_view name, SampleType type) {
    const bool double_precision = format_of(type).is_double();
    const double largest = double_precision ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
    Values wide = widen(values);
    for (std::size_t i = 0; i < wide.size(); ++i) {
        for (const double part : {wide[i].real(), wide[i].imag()}) {
            if (std::isnan(part) || std::abs(part) > largest) {
                refuse("{}[{}] is {}, but must be finite in {} precision", name, i, part,
                       double_precision ? "double" : "single");
            }
        }
    }
    return wide;
}

double checked_zero_point(const std::optional<double>& zero_point, SampleType input) {
    if (!zero_point) {
        return 127.5;
    }
    if (!format_of(input).is_unsigned) {
        refuse("zero_point is set, but {} samples have none", format_of(input).name);
    }
    if (!(*zero_point >= 0 && *zero_point <= 255)) {
        refuse("zero_point is {}, but must be from 0 to 255", *zero_point);
    }
    return *zero_point;
}

}  // namespace clsignal
