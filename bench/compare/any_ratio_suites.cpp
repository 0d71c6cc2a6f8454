#include "compare/suites.hpp"

namespace compare {

std::vector<Suite> any_ratio_suites() { return {}; }

}  // namespace compare
