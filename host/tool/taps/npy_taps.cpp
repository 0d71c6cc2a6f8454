// Taps, or rows of values, in a .npy file.
#include <algorithm>

#include "tool/failure.hpp"
#include "tool/input_file.hpp"
#include "tool/recordings/npy_header.hpp"
#include "tool/taps/taps.hpp"

namespace tool {
namespace {

std::vector<Taps> npy_rows(std::string_view bytes, const NpyHeader& header, std::uint64_t rows, std::uint64_t columns,
                           const std::string& name) {
    const std::span<const std::byte> data = std::as_bytes(std::span(bytes)).subspan(header.bytes);
    const std::uint64_t room = std::min(data.size() / header.encoding.bytes(), most_values);
    if (std::max(rows, columns) > most_values || rows * columns > room) {
        fail("{} ends before its values do, or they are more than {}", name, most_values);
    }
    std::vector<Taps> values(columns == 0 ? 1 : rows, Taps(columns));
    for (std::size_t i = 0; i < rows * columns; ++i) {
        const std::size_t index = header.fortran_order ? i % columns * rows + i / columns : i;
        values[i / columns][i % columns] = header.encoding.codes_at(&data[index * header.encoding.bytes()]);
    }
    return values;
}

}  // namespace

Taps parse_npy_taps(std::string_view bytes, const std::string& name) {
    const NpyHeader header = read_npy_header(reading_at(bytes), name);
    const std::vector<std::uint64_t> shape = header.squeezed();
    if (shape.size() > 1) {
        fail("{} has {} axes, but taps must have one. Second-order sections go with --sections or the step iir", name,
             shape.size());
    }
    return npy_rows(bytes, header, 1, shape.empty() ? 1 : shape[0], name).front();
}

std::vector<Taps> parse_npy_rows(std::string_view bytes, const std::string& name) {
    const NpyHeader header = read_npy_header(reading_at(bytes), name);
    if (header.shape.empty() || header.shape.size() > 2) {
        fail("{} has {} axes, but must hold rows and columns", name, header.shape.size());
    }
    return npy_rows(bytes, header, header.shape.size() == 2 ? header.shape[0] : 1, header.shape.back(), name);
}

}  // namespace tool
