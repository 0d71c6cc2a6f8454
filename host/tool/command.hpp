// What the project's commands share: exit statuses, and how errors reach the user.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "clsignal/version.hpp"
#include "tool/failure.hpp"
#include "tool/text.hpp"

namespace tool {

inline void add_device_option(CLI::App& command, std::string& selector) {
    command.add_option("--device", selector, "gpu, cpu, native, an index from `clsignal devices`, or part of a name");
}

/// Refuses a word that stands where a subcommand must, and names the nearest subcommand.
inline void refuse_unknown_command(const CLI::App& app, const std::vector<std::string>& words) {
    const CLI::App* parent = &app;
    for (const std::string& word : words) {
        const auto commands =
            parent->get_subcommands([](const CLI::App* command) { return !command->get_name().empty(); });
        if (commands.empty() || word.starts_with('-')) {
            return;
        }
        std::vector<std::string_view> names;
        names.reserve(commands.size());
        for (const CLI::App* command : commands) {
            names.emplace_back(command->get_name());
        }
        if (std::ranges::find(names, word) == names.end()) {
            wrong_usage("there is no command '{}'; the nearest is '{}', and --help lists all", shown(word),
                        nearest_name(word, names));
        }
        parent = parent->get_subcommand(word);
    }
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
            refuse_unknown_command(app, {argv + 1, argv + argc});
            return app.exit(error) == 0 ? 0 : 2;
        }
        if (std::fflush(stdout) != 0) {
            fail_with_errno("cannot write to standard output");
        }
        if (!deferred_failure().empty()) {
            fail("{}", deferred_failure());
        }
        return 0;
    } catch (const UsageError& error) {
        return report(error, 2);
    } catch (const std::exception& error) {
        return report(error, 1);
    }
}

}  // namespace tool
