// The catalogue's entries for host/peaks/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"

namespace clsignal::catalogue {

std::vector<Entry> peaks_entries() { return {}; }

}  // namespace clsignal::catalogue
