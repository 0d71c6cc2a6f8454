// The catalogue's entries for host/iir/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"

namespace clsignal::catalogue {

std::vector<Entry> iir_entries() { return {}; }

}  // namespace clsignal::catalogue
