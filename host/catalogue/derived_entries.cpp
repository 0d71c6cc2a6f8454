// The catalogue's entries for host/derived/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"

namespace clsignal::catalogue {

std::vector<Entry> derived_entries() { return {}; }

}  // namespace clsignal::catalogue
