#include "fft/radices.hpp"

#include <fmt/format.h>

#include "math/integers.hpp"

namespace clsignal::fft {

std::vector<std::size_t> radices_for(std::size_t size, std::size_t largest) {
    std::size_t bits = math::floor_log2(size);
    std::vector<std::size_t> radices;
    for (std::size_t passes = math::ceil_div(bits, math::floor_log2(largest)); passes > 0; --passes) {
        const std::size_t taken = math::ceil_div(bits, passes);
        radices.push_back(std::size_t{1} << taken);
        bits -= taken;
    }
    return radices;
}

std::string pass_entry(std::initializer_list<std::size_t> numbers) {
    return fmt::format("PASS({}) ", fmt::join(numbers, ", "));
}

}  // namespace clsignal::fft
