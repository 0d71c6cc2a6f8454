// Arranges a filter's taps, or their spectra, in the order in which a kernel reads them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "dispatch/table.hpp"
#include "native/array.hpp"
#include "runtime/engine.hpp"
#include "stream/taps.hpp"

namespace clsignal::stream {

/// How the taps are arranged for a kernel. The table has one filter after another.
struct TapLayout {
    /// The subfilters whose spectra the table holds, such as partitions or polyphase components.
    /// Piece i has `length` taps, `stride` apart, from tap i * `spacing` on.
    struct Pieces {
        std::size_t count = 1;
        std::size_t spacing = 0;
        std::size_t stride = 1;
        std::size_t length = max_taps;
    };

    static constexpr std::uint32_t zero = std::numeric_limits<std::uint32_t>::max();

    /// If 0, the values are the taps. Otherwise they are the pieces' DFTs of this size, divided by the size.
    std::size_t fft_size = 0;
    /// Entry i of the table is the value with index order[i]. An index past the last value gives a zero.
    std::vector<std::uint32_t> order{};
    /// Complex values are stored in blocks: this many real parts, and then their imaginary parts.
    std::size_t split_length = 1;
    Pieces pieces{};

    /// Appends an entry. An index that has wrapped below zero gives a zero too.
    void add(std::size_t index) { order.push_back(static_cast<std::uint32_t>(std::min<std::size_t>(index, zero))); }

    /// The name of the kernel parameter that takes the table.
    [[nodiscard]] std::string_view parameter() const { return fft_size > 0 ? "responses" : "taps"; }
};

/// `tap_type` gives the precision, and says whether the kernel expects complex taps. Spectra are always complex.
dispatch::Table table_of_taps(const Taps& taps, const TapLayout& layout, SampleType tap_type);

/// The size of table_of_taps(), without making the table.
std::size_t table_bytes(const Taps& taps, const TapLayout& layout, SampleType tap_type);

/// table_of_taps() on the device.
runtime::MemoryPtr upload_taps(runtime::Engine& engine, const Taps& taps, const TapLayout& layout, SampleType tap_type);

/// table_of_taps() in host memory, for taps with this many parts.
template <class T>
native::Array<T> native_taps(const Taps& taps, const TapLayout& layout, std::size_t parts) {
    return native::Array<T>::from_bytes(table_of_taps(taps, layout, computed_type(sample_type_of<T>, parts)).bytes());
}

}  // namespace clsignal::stream
