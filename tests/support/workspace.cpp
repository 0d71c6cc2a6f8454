#include "support/workspace.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>

namespace clsignal::test {

Workspace::Workspace() {
    std::string name = (std::filesystem::temp_directory_path() / "clsignal-test-XXXXXX").string();
    REQUIRE(mkdtemp(name.data()) != nullptr);
    root_ = name;
    folder_ = root_ / "work";
    std::filesystem::create_directory(folder_);
}

Workspace::~Workspace() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
}

std::vector<std::string> Workspace::files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
        names.push_back(entry.path().filename().string());
    }
    std::ranges::sort(names);
    return names;
}

void Workspace::write_bytes(const std::string& name, std::span<const std::byte> bytes) const {
    std::ofstream file(path(name), std::ios::binary);
    file.write(static_cast<const char*>(static_cast<const void*>(bytes.data())), std::ssize(bytes));
    REQUIRE(file.good());
}

std::string Workspace::text(const std::string& name) const {
    std::ifstream file(path(name), std::ios::binary);
    REQUIRE_MESSAGE(file.good(), name);
    return {std::istreambuf_iterator<char>(file), {}};
}

Signal Workspace::samples(const std::string& name, SampleType type) const {
    const std::string bytes = text(name);
    return decode(type, std::as_bytes(std::span(bytes)));
}

Outcome Workspace::run(const std::string& script) const {
    const std::filesystem::path commands = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    write("../script", "PATH=\"" + commands.string() + ":$PATH\"\n" + script + "\n");
    const ScopedVariable folder("TEST_FOLDER", folder_.string());
    // NOLINTNEXTLINE(cert-env33-c): the shell is how users run the commands.
    const int status = std::system("cd \"$TEST_FOLDER\" && bash ../script </dev/null >../out 2>../err");
    return {WEXITSTATUS(status), text("../out"), text("../err")};
}

Outcome Workspace::succeed(const std::string& script) const {
    Outcome outcome = run("set -eo pipefail\n" + script);
    REQUIRE_MESSAGE(outcome.status == 0, script, "\n", outcome.err);
    return outcome;
}

void Workspace::check_fails(const std::string& script, int status, const std::string& cause) const {
    const Outcome outcome = run(script);
    INFO(script, "\n", outcome.err);
    CHECK(outcome.status == status);
    CHECK(contains(outcome.err, cause));
    CHECK(outcome.out.empty());
}

}  // namespace clsignal::test
