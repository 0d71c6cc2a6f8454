#include "compare/suites.hpp"

namespace compare {

std::vector<Suite> cosine_suites() { return {}; }

}  // namespace compare
