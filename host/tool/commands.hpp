// The subcommands of `clsignal`. Each has a file of its name.
#pragma once

namespace CLI {
class App;
}

namespace tool {

void add_devices_command(CLI::App& app);
void add_demo_command(CLI::App& app);
void add_fft_command(CLI::App& app);
void add_filter_command(CLI::App& app);

}  // namespace tool
