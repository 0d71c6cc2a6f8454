#include "stream/tap_table.hpp"

#include "dispatch/table.hpp"
#include "math/transform.hpp"

namespace clsignal::stream {
namespace {

Values spectra_of(const Values& taps, const TapLayout& layout) {
    const TapLayout::Pieces& pieces = layout.pieces;
    Values spectra;
    for (std::size_t piece = 0; piece < pieces.count; ++piece) {
        Values points(layout.fft_size);
        for (std::size_t i = 0, tap = piece * pieces.spacing; i < pieces.length && tap < taps.size();
             ++i, tap += pieces.stride) {
            points[i] = taps[tap] / static_cast<double>(points.size());
        }
        math::transform(points);
        spectra.insert(spectra.end(), points.begin(), points.end());
    }
    return spectra;
}

void add_in_order(dispatch::Table& table, const Values& values, const TapLayout& layout, bool is_complex) {
    Values block(layout.split_length);
    for (std::size_t start = 0; start < layout.order.size(); start += layout.split_length) {
        for (std::size_t i = 0; i < layout.split_length; ++i) {
            const std::uint32_t index = layout.order[start + i];
            block[i] = index < values.size() ? values[index] : 0;
        }
        if (is_complex) {
            table.add_split(block);
        } else {
            std::ranges::for_each(block, [&](std::complex<double> tap) { table.add(tap.real()); });
        }
    }
}

}  // namespace

dispatch::Table table_of_taps(const Taps& taps, const TapLayout& layout, SampleType tap_type) {
    const SampleFormat& format = format_of(tap_type);
    dispatch::Table table(format.is_double());
    for (const Values& filter : taps.filters) {
        if (layout.fft_size > 0) {
            add_in_order(table, spectra_of(filter, layout), layout, true);
        } else {
            add_in_order(table, filter, layout, format.parts == 2);
        }
    }
    return table;
}

std::size_t table_bytes(const Taps& taps, const TapLayout& layout, SampleType tap_type) {
    const SampleFormat& format = format_of(layout.fft_size > 0 ? computed_type(tap_type, 2) : tap_type);
    return taps.filters.size() * layout.order.size() * format.bytes();
}

runtime::MemoryPtr upload_taps(runtime::Engine& engine, const Taps& taps, const TapLayout& layout,
                               SampleType tap_type) {
    engine.require_allocatable(table_bytes(taps, layout, tap_type), "the table of taps");
    return table_of_taps(taps, layout, tap_type).upload(engine, "the table of taps");
}

}  // namespace clsignal::stream
