#include "compare/suites.hpp"

namespace compare {

std::vector<Suite> iir_suites() { return {}; }

}  // namespace compare
