#include "compare/suites.hpp"

namespace compare {

std::vector<Suite> interleaved_suites() { return {}; }

}  // namespace compare
