// The header of NumPy's .npy files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tool/input_file.hpp"
#include "tool/recordings/encoding.hpp"

namespace tool {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
    Encoding encoding{};
    std::vector<std::uint64_t> shape{};
    bool fortran_order = false;
    std::size_t bytes = 0;  ///< The length of the header, which the values follow.

    /// The shape without its axes of length one.
    [[nodiscard]] std::vector<std::uint64_t> squeezed() const;
};

/// Arrays of anything but numbers are refused, unread.
NpyHeader read_npy_header(const ReadAt& read_at, const std::string& name);

}  // namespace tool
