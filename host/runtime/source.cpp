#include "runtime/source.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "common/fail.hpp"
#include "runtime/user_source.hpp"

namespace clsignal::runtime {
namespace {

void append_file(std::string& source, std::string_view path, std::set<std::string_view>& included) {
    if (!included.insert(path).second) {
        return;
    }
    const auto files = embedded_files();
    const auto file = std::ranges::find(files, path, &EmbeddedFile::path);
    if (file == files.end()) {
        fail(ErrorCode::build_failed, "the library holds no kernel file '{}'", path);
    }
    constexpr std::string_view directive = "#include \"";
    source += fmt::format("#line 1 \"{}\"\n", path);
    std::string_view rest = file->text;
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        if (line.starts_with(directive)) {
            append_file(source, line.substr(directive.size(), line.rfind('"') - directive.size()), included);
            source += fmt::format("#line {} \"{}\"\n", number + 1, path);
        } else {
            source.append(line).push_back('\n');
        }
    }
}

}  // namespace

Program& Program::define(const std::string& name, std::string_view value) {
    defines[name] = value;
    return *this;
}

Program& Program::define(const std::string& name, std::size_t value) { return define(name, std::to_string(value)); }

Program& Program::flag(const std::string& name, bool on) { return define(name, on ? "1" : "0"); }

std::string assemble(const Program& program) {
    std::string source;
    for (const auto& [name, value] : program.defines) {
        source += fmt::format("#define {} {}\n", name, value);
    }
    std::set<std::string_view> included;
    append_file(source, program.file, included);
    for (const std::string& file : program.hook_files) {
        append_file(source, file, included);
    }
    return program.user_source.empty() ? source : join_without_clashes(program.user_source, source);
}

void dump(const std::string& folder, std::string_view file, const std::string& source) {
    const std::filesystem::path path =
        std::filesystem::path(folder) /
        fmt::format("{}-{:016x}.cl", std::filesystem::path(file).stem().string(), std::hash<std::string>{}(source));
    std::error_code reported_below;
    std::filesystem::create_directories(folder, reported_below);
    std::ofstream out(path);
    if (!(out << source << std::flush)) {
        refuse("CLSIGNAL_DUMP_DIR is '{}', but {} cannot be written", folder, path.string());
    }
}

}  // namespace clsignal::runtime
