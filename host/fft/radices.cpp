#include "fft/radices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

struct Choice {
    std::size_t radix = 1;
    double cost = 0;
};

double least_cost(std::size_t size, const std::function<double(std::size_t)>& cost,
                  std::map<std::size_t, Choice>& known) {
    if (!known.contains(size)) {
        Choice best{size, std::numeric_limits<double>::infinity()};
        for (std::size_t radix = largest_radix; radix >= 2; --radix) {
            if (size % radix == 0) {
                const double total = cost(radix) + least_cost(size / radix, cost, known);
                best = total < best.cost ? Choice{radix, total} : best;
            }
        }
        known[size] = best;
    }
    return known[size].cost;
}

}  // namespace

std::vector<std::size_t> cheapest_radices(std::size_t size, const std::function<double(std::size_t)>& cost) {
    std::map<std::size_t, Choice> known{{1, {}}};
    least_cost(size, cost, known);
    std::vector<std::size_t> radices;
    for (; size > 1; size /= radices.back()) {
        radices.push_back(known[size].radix);
    }
    std::ranges::sort(radices, std::greater());
    return radices;
}

std::vector<std::size_t> radices_for(std::size_t size, std::size_t largest) {
    return cheapest_radices(size, [largest](std::size_t radix) {
        return (radix <= largest ? 1e3 : 1e6) * static_cast<double>(radix <= largest ? 1 : radix) +
               static_cast<double>(radix);
    });
}

std::vector<std::size_t> split_evenly(std::size_t size, const std::function<bool(std::size_t)>& fits) {
    const std::vector<std::size_t> primes = math::prime_factors(size);
    for (std::size_t count = 1;; ++count) {
        std::vector<std::size_t> lengths(count, 1);
        for (auto prime = primes.rbegin(); prime != primes.rend(); ++prime) {
            *std::ranges::min_element(lengths) *= *prime;
        }
        if (count >= primes.size() || std::ranges::all_of(lengths, fits)) {
            return lengths;
        }
    }
}

// Long transforms need enough factors of two to fill vectors in every step.
std::size_t quick_size_from(std::size_t least) {
    const std::size_t multiple = std::clamp<std::size_t>(std::bit_floor(least / 8), 1, least < 1 << 14 ? 16 : 256);
    return multiple * math::smooth_numbers_from(math::ceil_div(least, multiple)).front();
}

std::string pass_entry(std::initializer_list<std::size_t> numbers) {
    return fmt::format("PASS({}) ", fmt::join(numbers, ", "));
}

std::size_t radix_bits(std::span<const std::size_t> radices) {
    std::size_t bits = 0;
    for (const std::size_t radix : radices) {
        bits |= std::size_t{1} << radix;
    }
    return bits;
}

void add_roots(dispatch::Stage& stage, std::size_t order) {
    const std::size_t fine_bits = math::floor_log2(order) / 2;
    const math::Roots roots(order);
    dispatch::Table& table = stage.add_table("roots");
    for (std::size_t k = 0; k < std::size_t{1} << fine_bits; ++k) {
        table.add(std::complex<double>(roots.precise(k) - 1.0L));
    }
    for (std::size_t k = 0; k < order; k += std::size_t{1} << fine_bits) {
        table.add(roots(k));
    }
    stage.program.define("FINE_BITS", fine_bits);
}

}  // namespace clsignal::fft
