#include "common/values.hpp"

#include <cmath>
#include <cstring>
#include <limits>

#include "common/fail.hpp"

namespace clsignal {
namespace {

// The caller's memory may be misaligned.
template <class T>
Values widen(AnyConstSpan values) {
    Values wide(values.size);
    for (std::size_t i = 0; i < values.size; ++i) {
        T value{};
        std::memcpy(&value, static_cast<const std::byte*>(values.data) + i * sizeof(T), sizeof(T));
        wide[i] = value;
    }
    return wide;
}

Values widen(AnyConstSpan values, std::string_view name) {
    require_address(name, values.data, values.size);
    switch (values.type) {
        case SampleType::f32:
            return widen<float>(values);
        case SampleType::cf32:
            return widen<cf32>(values);
        case SampleType::f64:
            return widen<double>(values);
        case SampleType::cf64:
            return widen<cf64>(values);
        default:
            refuse("{} has {} values, but must have floating-point ones", name, format_of(values.type).name);
    }
}

}  // namespace

void require_type(std::string_view name, SampleType type, SampleType expected) {
    if (type != expected) {
        refuse("{} has {} samples, but must have {} samples", name, format_of(type).name, format_of(expected).name);
    }
}

void require_same_precision(SampleType input, SampleType output) {
    if (output != computed_type(input, format_of(output).parts)) {
        refuse("the output type is {}, but {} input is computed as {} or {}", format_of(output).name,
               format_of(input).name, format_of(computed_type(input, 1)).name, format_of(computed_type(input, 2)).name);
    }
}

Values read_finite(AnyConstSpan values, std::string_view name, SampleType type) {
    const bool double_precision = format_of(type).is_double();
    const double largest = double_precision ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
    Values wide = widen(values, name);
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
