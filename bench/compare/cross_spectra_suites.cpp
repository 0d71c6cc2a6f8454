#include "compare/suites.hpp"

namespace compare {

std::vector<Suite> cross_spectra_suites() { return {}; }

}  // namespace compare
