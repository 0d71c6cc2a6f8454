// The subcommands of `clsignal`. Each has a file of its name.
#pragma once

#include <string>

#include "clsignal/device.hpp"

namespace CLI {
class App;
}

namespace tool {

void add_devices_command(CLI::App& app);
void add_demo_command(CLI::App& app);
void add_info_command(CLI::App& app);
void add_run_command(CLI::App& app);
void add_fft_command(CLI::App& app);
void add_filter_command(CLI::App& app);
void add_resample_command(CLI::App& app);
void add_channelize_command(CLI::App& app);
void add_spectrum_command(CLI::App& app);
void add_nr_search_command(CLI::App& nr);
void add_nr_link_command(CLI::App& nr);
void add_selftest_command(CLI::App& app);

/// Describes a device in two lines, of which the second is indented.
std::string details_of(const clsignal::Device& device);

}  // namespace tool
