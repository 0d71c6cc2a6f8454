#include "fir/taps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/fail.hpp"
#include "math/roots.hpp"

namespace clsignal::fir {
namespace {

using Values = std::vector<std::complex<double>>;

template <class T>
Values widen(const detail::RawTaps& taps) {
    const auto* first = static_cast<const T*>(taps.values);
    return {first, first + taps.size};
}

Values widen(const detail::RawTaps& taps) {
    switch (taps.type) {
        case SampleType::f32:
            return widen<float>(taps);
        case SampleType::cf32:
            return widen<cf32>(taps);
        case SampleType::f64:
            return widen<double>(taps);
        default:
            return widen<cf64>(taps);
    }
}

void require_finite(const Values& taps, const std::string& name, bool double_precision) {
    const double largest = double_precision ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
    for (std::size_t i = 0; i < taps.size(); ++i) {
        for (const double part : {taps[i].real(), taps[i].imag()}) {
            if (std::isnan(part) || std::abs(part) > largest) {
                refuse("{}[{}] is {}, but taps must be finite in {} precision", name, i, part,
                       double_precision ? "double" : "single");
            }
        }
    }
}

Values spectrum_of(Values taps, std::size_t size) {
    for (std::complex<double>& tap : taps) {
        tap /= static_cast<double>(size);
    }
    taps.resize(size);
    math::transform(taps);
    return taps;
}

}  // namespace

Bank read_bank(const std::vector<detail::RawTaps>& filters, SampleType input) {
    require_within("the number of filters", filters.size(), 1, max_filters);
    Bank bank;
    for (const detail::RawTaps& taps : filters) {
        const std::string name = filters.size() == 1 ? "taps" : fmt::format("filters[{}]", bank.filters.size());
        if (taps.size == 0) {
            refuse("{} is empty, but a filter needs at least one tap", name);
        }
        if (taps.size > max_taps) {
            refuse("{} has {} values, but the limit is {}", name, taps.size, max_taps);
        }
        bank.filters.push_back(widen(taps));
        require_finite(bank.filters.back(), name, format_of(input).is_double());
        bank.longest = std::max(bank.longest, taps.size);
        bank.is_complex = bank.is_complex || format_of(taps.type).parts == 2;
    }
    return bank;
}

runtime::MemoryPtr upload_taps(runtime::Engine& engine, const Bank& bank, const Problem& problem,
                               const TapLayout& layout) {
    const bool both_parts = layout.fft_size > 0 || problem.complex_taps;
    const std::size_t bytes = bank.filters.size() * layout.order.size() * (both_parts ? 2 : 1) * problem.scalar_bytes();
    engine.require_allocatable(bytes, "the table of taps");

    dispatch::Table table(format_of(problem.input).is_double());
    Values run(layout.run);
    for (const Values& taps : bank.filters) {
        const Values values = layout.fft_size > 0 ? spectrum_of(taps, layout.fft_size) : taps;
        for (std::size_t start = 0; start < layout.order.size(); start += layout.run) {
            for (std::size_t i = 0; i < layout.run; ++i) {
                const std::uint32_t source = layout.order[start + i];
                run[i] = source == TapLayout::zero ? 0 : values[source];
            }
            if (both_parts) {
                table.add_split(run);
            } else {
                std::ranges::for_each(run, [&](std::complex<double> tap) { table.add(tap.real()); });
            }
        }
    }
    return table.upload(engine, "the table of taps");
}

}  // namespace clsignal::fir
