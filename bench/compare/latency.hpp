// The `latency` command: the time of each call of a long stereo filter, as an audio callback would see it.
#pragma once

// It must precede the namespace, whose name would hide a function that it calls.
#include <fmt/format.h>

#include "tool/command.hpp"

namespace compare {

void add_latency_command(CLI::App& app);

}  // namespace compare
