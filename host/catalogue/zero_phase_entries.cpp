// The catalogue's entries for host/zero_phase/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"

namespace clsignal::catalogue {

std::vector<Entry> zero_phase_entries() { return {}; }

}  // namespace clsignal::catalogue
