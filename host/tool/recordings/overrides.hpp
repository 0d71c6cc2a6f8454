// Warns when an option overrides a value that the input states.
#pragma once

#include <string>

#include "tool/text.hpp"

namespace tool {

inline void notify_of_given_rate(const std::string& name, double stated_hz, double given_hz) {
    notify("{} says that its rate is {} Hz; taking --rate's {} Hz", name, stated_hz, given_hz);
}

inline void notify_of_given_centre(const std::string& name, double stated_hz, double given_hz) {
    notify("{} says that its centre is {} Hz; taking --center-frequency's {} Hz", name, stated_hz, given_hz);
}

}  // namespace tool
