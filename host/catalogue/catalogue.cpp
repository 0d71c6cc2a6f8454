#include "catalogue/catalogue.hpp"

#include <algorithm>
#include <iterator>

#include "catalogue/entries.hpp"

namespace clsignal::catalogue {

std::vector<Entry> entries() {
    std::vector<Entry> all;
    for (const auto family_entries :
         {fir_entries, iir_entries, zero_phase_entries, fft_entries, derived_entries, multirate_entries,
          spectrum_entries, peaks_entries, pipeline_entries, nr_entries}) {
        std::ranges::move(family_entries(), std::back_inserter(all));
    }
    return all;
}

std::vector<dispatch::Task> self_test_tasks() {
    std::vector<dispatch::Task> all;
    for (const Entry& entry : entries()) {
        std::ranges::move(entry.self_test_tasks(), std::back_inserter(all));
    }
    return all;
}

}  // namespace clsignal::catalogue
