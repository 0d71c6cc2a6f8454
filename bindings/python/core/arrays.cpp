#include "arrays.hpp"

#include <algorithm>

#include "common/fail.hpp"

namespace clsignal::python {

AnyBuffer DeviceArray::as(SampleType type) const {
    if (memory.empty()) {
        return {context, type, 0};
    }
    const std::size_t bytes = sample_bytes(type);
    const NativeMemory native = interop::native(memory);
    if (native.offset_bytes % bytes != 0) {
        refuse("the array starts at byte {}, which is not a whole number of samples", native.offset_bytes);
    }
    return interop::view(context, type, native.memory, native.offset_bytes / bytes, memory.size() / bytes);
}

AnyConstSpan span_of(const Taps& taps) {
    const bool is_single = taps.dtype() == nb::dtype<float>() || taps.dtype() == nb::dtype<cf32>();
    const bool is_double = taps.dtype() == nb::dtype<double>() || taps.dtype() == nb::dtype<cf64>();
    if (!is_single && !is_double) {
        refuse("taps must be floating point, in single or double precision");
    }
    const SampleType real = is_single ? SampleType::f32 : SampleType::f64;
    return {taps.itemsize() == sample_bytes(real) ? real : complex_type_of(real), taps.data(), taps.size()};
}

std::vector<AnyConstSpan> spans_of(const std::vector<Taps>& filters) {
    std::vector<AnyConstSpan> spans;
    spans.reserve(filters.size());
    for (const Taps& taps : filters) {
        spans.push_back(span_of(taps));
    }
    return spans;
}

std::span<const Section> span_of(const Sections& sections) {
    return {reinterpret_cast<const Section*>(sections.data()), sections.shape(0)};
}

SampleType filtered_type(SampleType input, const std::vector<AnyConstSpan>& filters) {
    const auto is_complex = [](const AnyConstSpan& taps) { return taps.type == complex_type_of(taps.type); };
    return std::ranges::any_of(filters, is_complex) ? complex_type_of(input) : computed_type_of(input);
}

SampleType detected_type(SampleType input, Detect detect) {
    return detect == Detect::none ? complex_type_of(input) : real_type_of(input);
}

}  // namespace clsignal::python
