// Constant data for a kernel, in the kernel's precision.
#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/engine.hpp"

namespace clsignal::dispatch {

class Table {
public:
    explicit Table(bool double_precision) : double_precision_(double_precision) {}

    void add(double value);
    void add(std::complex<double> value);
    /// Appends all the real parts and then all the imaginary parts, which is the layout of a `cplx` of vectors.
    void add_split(std::span<const std::complex<double>> values);

    /// Appends the real parts of `size` entries and then their imaginary parts, each followed by `lanes` zeros.
    /// A kernel can then load a vector of consecutive entries from any index (cl/common/runs.cl).
    void add_runs(std::size_t size, std::size_t lanes, const std::function<std::complex<double>(std::size_t)>& entry);
    void add_indices(std::span<const std::size_t> indices);

    /// The table's size, counted in complex numbers.
    [[nodiscard]] std::size_t complex_size() const { return bytes_.size() / (double_precision_ ? 16 : 8); }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
    [[nodiscard]] runtime::MemoryPtr upload(runtime::Engine& engine, std::string_view purpose) const;

private:
    bool double_precision_;
    std::vector<std::byte> bytes_;
};

}  // namespace clsignal::dispatch
