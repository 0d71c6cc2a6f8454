// The `clsignal` command.
#include <fcntl.h>
#include <unistd.h>

#include "tool/command.hpp"
#include "tool/commands.hpp"

namespace {

// If standard error were closed, the next file to be opened would take its number, and the notices would go into that
// file. /dev/null is opened in the wrong direction, so that a use of the descriptor still fails.
void occupy_closed_descriptors() {
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    const auto define = [](CLI::App& app) {
        app.description("Signal processing on any OpenCL device.");
        app.footer("Example: clsignal demo");
        app.require_subcommand(1);
        tool::add_devices_command(app);
        tool::add_demo_command(app);
        tool::add_selftest_command(app);
        tool::add_info_command(app);
        tool::add_run_command(app);
        tool::add_filter_command(app);
        tool::add_fft_command(app);
        tool::add_resample_command(app);
        tool::add_channelize_command(app);
        tool::add_spectrum_command(app);
        CLI::App& nr = *app.add_subcommand("nr", "Find 5G NR cells, or simulate a link");
        nr.footer("Example: clsignal nr link --snr 2:6:1")->require_subcommand(1);
        tool::add_nr_search_command(nr);
        tool::add_nr_link_command(nr);
    };
    occupy_closed_descriptors();
    return tool::run_command("clsignal", define, argc, argv);
}
