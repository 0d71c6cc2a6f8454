#include "fir/taps.hpp"

#include <algorithm>

#include "common/fail.hpp"
#include "common/values.hpp"
#include "math/transform.hpp"

namespace clsignal::fir {
namespace {

Values spectra_of(const Values& taps, const TapLayout& layout) {
    const TapLayout::Pieces& pieces = layout.pieces;
    Values spectra;
    for (std::size_t piece = 0; piece < pieces.count; ++piece) {
        Values points(layout.fft_size);
        for (std::size_t i = 0, tap = piece * pieces.spacing; i < pieces.length && tap < taps.size();
             ++i, tap += pieces.stride) {
            points[i] = taps[tap] / static_cast<double>(points.size());
        }
        math::transform(points);
        spectra.insert(spectra.end(), points.begin(), points.end());
    }
    return spectra;
}

}  // namespace

Bank read_bank(const std::vector<detail::RawValues>& filters, SampleType input) {
    require_within("the number of filters", filters.size(), 1, max_filters);
    Bank bank;
    for (const detail::RawValues& taps : filters) {
        const std::string name = filters.size() == 1 ? "taps" : fmt::format("filters[{}]", bank.filters.size());
        if (taps.size == 0) {
            refuse("{} is empty, but a filter needs at least one tap", name);
        }
        if (taps.size > max_taps) {
            refuse("{} has {} values, but the limit is {}", name, taps.size, max_taps);
        }
        bank.filters.push_back(read_finite(taps, name, input));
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
        const Values values = layout.fft_size > 0 ? spectra_of(taps, layout) : taps;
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
