// The header of NumPy's .npy files.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tool/recordings/encoding.hpp"

namespace tool {

struct NpyHeader {
    Encoding encoding{};
    std::vector<std::uint64_t> shape{};
    bool fortran_order = false;

    /// The shape without its axes of length one.
    [[nodiscard]] std::vector<std::uint64_t> squeezed() const;
};

/// `take` gives the file's next bytes, fewer at its end. Arrays of anything but numbers are refused, unread.
NpyHeader read_npy_header(const std::function<std::string(std::size_t)>& take, const std::string& name);

}  // namespace tool
