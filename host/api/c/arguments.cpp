#include "api/c/arguments.hpp"

#include <iterator>

namespace clsignal::c {

AnyConstSpan taps_from(const void* taps, clsignal_type type, std::size_t count) {
    require_address("taps", taps, count);
    require_within("tap_count", count, 0, most_coefficients);
    return {type_from(type), taps, count};
}

std::vector<AnyConstSpan> filters_from(const void* taps, clsignal_type type, std::size_t count, std::size_t filters) {
    constexpr std::size_t most_filters = 1 << 20;
    require_within("filters", filters, 1, most_filters);
    const AnyConstSpan first = taps_from(taps, type, count);
    const std::size_t row_bytes = count * sample_bytes(first.type);
    std::vector<AnyConstSpan> rows;
    rows.reserve(filters);
    for (std::size_t row = 0; row < filters; ++row) {
        rows.emplace_back(first.type, static_cast<const std::byte*>(taps) + row * row_bytes, count);
    }
    return rows;
}

std::vector<Section> sections_from(const double* sections, std::size_t count) {
    constexpr std::size_t most_sections = 1 << 16;
    require_address("sections", sections, count);
    require_within("the number of sections", count, 0, most_sections);
    std::vector<Section> rows(count);
    for (Section& row : rows) {
        std::copy_n(sections, row.size(), row.begin());
        sections += row.size();
    }
    return rows;
}

Shape shape_from(std::string_view name, const clsignal_shape& shape) {
    require_within(fmt::format("{}.axes", name), shape.axes, 0, std::size(shape.lengths));
    return {shape.lengths, shape.lengths + shape.axes};
}

std::string text_from(std::string_view name, const char* text) { return &required(text, name); }

UserData data_from(const clsignal_buffer* data) { return data == nullptr ? UserData() : UserData(data->value); }

}  // namespace clsignal::c
