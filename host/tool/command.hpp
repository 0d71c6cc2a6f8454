// What the project's commands share: exit statuses, and how errors reach the user.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <string>

#include "clsignal/version.hpp"
#include "tool/failure.hpp"

namespace tool {

inline void add_device_option(CLI::App& command, std::string& selector) {
    command.add_option("--device", selector, "gpu, cpu, native, an index from `clsignal devices`, or part of a name");
}

/// Sets the command up with `define`, and runs its callbacks.
/// Returns the exit status: 0 for success, 1 for a failure, and 2 for wrong usage.
inline int run_command(const char* name, void (*define)(CLI::App&), int argc, char** argv) noexcept {
    const auto report = [name](const std::exception& error, int status) {
        static_cast<void>(std::fprintf(stderr, "%s: %s\n", name, error.what()));
        return status;
    };
    try {
        CLI::App app("", name);
        app.set_version_flag("--version", clsignal::version().text);
        define(app);
        try {
            app.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return app.exit(error) == 0 ? 0 : 2;
        }
        if (std::fflush(stdout) != 0) {
            fail_with_errno("cannot write to standard output");
        }
        return 0;
    } catch (const UsageError& error) {
        return report(error, 2);
    } catch (const std::exception& error) {
        return report(error, 1);
    }
}

}  // namespace tool
