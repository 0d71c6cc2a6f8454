// A temporary folder in which to run the commands as a user would.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "support/testing.hpp"

namespace clsignal::test {

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

class Workspace {
public:
    Workspace();
    Workspace(const Workspace&) = delete;
    Workspace(Workspace&&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    Workspace& operator=(Workspace&&) = delete;
    ~Workspace();

    [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }
    [[nodiscard]] std::vector<std::string> files() const;

    template <class Range>
    void write(const std::string& name, const Range& contents) const {
        write_bytes(name, std::as_bytes(std::span(contents)));
    }
    [[nodiscard]] std::string text(const std::string& name) const;
    [[nodiscard]] Signal samples(const std::string& name, SampleType type) const;

    /// Runs a bash script here, with the built commands first on its path.
    [[nodiscard]] Outcome run(const std::string& script) const;
    /// The same, for a script that must succeed.
    Outcome succeed(const std::string& script) const;
    /// Checks that it ends with `status` and says `cause` on standard error.
    void check_fails(const std::string& script, int status, const std::string& cause) const;

private:
    void write_bytes(const std::string& name, std::span<const std::byte> bytes) const;

    std::filesystem::path root_;
    std::filesystem::path folder_;
};

}  // namespace clsignal::test
