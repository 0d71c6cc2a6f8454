#include "dispatch/table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace clsignal::dispatch {
namespace {

template <class T>
void append(std::vector<std::byte>& bytes, T value) {
    const auto raw = std::bit_cast<std::array<std::byte, sizeof(T)>>(value);
    bytes.resize(bytes.size() + raw.size());
    std::ranges::copy(raw, bytes.end() - raw.size());
}

}  // namespace

void Table::add(double value) {
    if (double_precision_) {
        append(bytes_, value);
    } else {
        append(bytes_, static_cast<float>(value));
    }
}

void Table::add(std::complex<double> value) {
    add(value.real());
    add(value.imag());
}

void Table::add_split(std::span<const std::complex<double>> values) {
    for (const std::complex<double>& value : values) {
        add(value.real());
    }
    for (const std::complex<double>& value : values) {
        add(value.imag());
    }
}

void Table::add_runs(std::size_t size, std::size_t lanes,
                     const std::function<std::complex<double>(std::size_t)>& entry) {
    Table imaginary(double_precision_);
    for (std::size_t i = 0; i < size + lanes; ++i) {
        const std::complex<double> value = i < size ? entry(i) : 0;
        add(value.real());
        imaginary.add(value.imag());
    }
    bytes_.insert(bytes_.end(), imaginary.bytes_.begin(), imaginary.bytes_.end());
}

void Table::add_indices(std::span<const std::size_t> indices) {
    for (const std::size_t index : indices) {
        append(bytes_, static_cast<std::uint32_t>(index));
    }
}

runtime::MemoryPtr Table::upload(runtime::Engine& engine, std::string_view purpose) const {
    return engine.allocate(bytes_.size(), purpose, bytes_.data());
}

}  // namespace clsignal::dispatch
