#include "stream/taps.hpp"

#include <algorithm>
#include <cmath>

#include "common/fail.hpp"

namespace clsignal::stream {
namespace {

Taps read_filters(std::span<const AnyConstSpan> filters, SampleType input, std::size_t most_taps) {
    Taps result;
    for (const AnyConstSpan& taps : filters) {
        const std::string name = filters.size() == 1 ? "taps" : fmt::format("filters[{}]", result.filters.size());
        if (taps.size == 0) {
            refuse("{} is empty, but a filter needs at least one tap", name);
        }
        if (taps.size > most_taps) {
            refuse("{} has {} values, but the limit is {}", name, taps.size, most_taps);
        }
        result.filters.push_back(read_finite(taps, name, input));
        result.longest = std::max(result.longest, taps.size);
        result.is_complex = result.is_complex || format_of(taps.type).parts == 2;
    }
    return result;
}

}  // namespace

// Taps are summed in mirrored pairs, so that symmetric taps give exactly the centre.
double Taps::group_delay() const {
    double largest = 0;
    for (const Values& taps : filters) {
        for (const std::complex<double>& tap : taps) {
            largest = std::max({largest, std::abs(tap.real()), std::abs(tap.imag())});
        }
    }
    const double middle = static_cast<double>(longest - 1) / 2;
    if (largest == 0) {
        return middle;
    }
    double moment = 0;
    double energy = 0;
    for (const Values& taps : filters) {
        const auto power = [&](std::size_t k) { return k < taps.size() ? std::norm(taps[k] / largest) : 0; };
        for (std::size_t k = 0; k < longest; ++k) {
            moment += (static_cast<double>(k) - middle) * (power(k) - power(longest - 1 - k)) / 2;
            energy += power(k);
        }
    }
    return middle + moment / energy;
}

Taps read_taps(std::span<const AnyConstSpan> filters, SampleType input, std::size_t most_taps) {
    require_within("the number of filters", filters.size(), 1, max_filters);
    return read_filters(filters, input, most_taps);
}

Taps read_matrix(std::span<const AnyConstSpan> filters, SampleType input) {
    require_within("the number of filters", filters.size(), 1, max_matrix_filters);
    const std::size_t longest = std::ranges::max(filters, {}, &AnyConstSpan::size).size;
    if (filters.size() > 1 && longest > max_matrix_taps / filters.size()) {
        refuse("the matrix has {} filters of up to {} taps, but the limit is {} taps in all", filters.size(), longest,
               max_matrix_taps);
    }
    return read_filters(filters, input, max_taps);
}

}  // namespace clsignal::stream
