#include "runtime/program_cache.hpp"

#include <chrono>

#include "common/fail.hpp"
#include "runtime/binary_cache.hpp"
#include "runtime/engine.hpp"
#include "runtime/quirks.hpp"

namespace clsignal::runtime {
namespace {

cl::Program build(const cl::Context& context, const cl::Device& device, const std::string& device_name,
                  const std::string& file, const std::string& source) {
    for (int attempt = 1;; ++attempt) {
        cl_int status = CL_SUCCESS;
        cl::Program program(context, source, false, &status);
        check(status, device_name, "take a program's source");
        status = program.build(std::vector{device}, std::string(build_options).c_str());
        if (status == CL_SUCCESS) {
            return program;
        }
        if (attempt == build_attempts) {
            fail(ErrorCode::build_failed, "{} could not build {}: {}\n{}", device_name, file, status_text(status),
                 program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
        }
    }
}

// Null if the driver does not take it.
cl::Program from_binary(const cl::Context& context, const cl::Device& device, const std::string& binary) {
    cl_int status = CL_SUCCESS;
    cl::Program program(context, {device}, {{binary.begin(), binary.end()}}, nullptr, &status);
    const bool built =
        status == CL_SUCCESS && program.build(std::vector{device}, std::string(build_options).c_str()) == CL_SUCCESS;
    return built ? program : cl::Program();
}

// An adopted context may have other devices, for which nothing was built.
std::string binary_of(const cl::Program& program) {
    for (const std::vector<unsigned char>& binary : program.getInfo<CL_PROGRAM_BINARIES>()) {
        if (!binary.empty()) {
            return {binary.begin(), binary.end()};
        }
    }
    return {};
}

std::optional<BinaryCache> binary_cache_of(const Engine& engine) {
    const Settings& settings = engine.settings();
    if (settings.cache_dir.empty() || !settings.binary_cache.value_or(gains_from_binaries(engine.facts().device))) {
        return std::nullopt;
    }
    return BinaryCache{settings.cache_dir / "programs"};
}

}  // namespace

cl::Program ProgramCache::get(const Engine& engine, const cl::Context& context, const cl::Device& device,
                              const Program& program) {
    const std::string source = assemble(program);
    std::unique_lock lookup(lookup_);
    Entry& entry = entries_[source];
    lookup.unlock();

    const std::scoped_lock building(entry.building);
    if (entry.built() != nullptr) {
        return entry.built;
    }
    if (!engine.settings().dump_dir.empty()) {
        dump(engine.settings().dump_dir, program.file, source);
    }
    const auto start = std::chrono::steady_clock::now();
    const Device& listed = engine.facts().device;
    const std::optional<BinaryCache> disk = binary_cache_of(engine);
    const std::string key = fmt::format("{}\n{}\n{}\n{}\n{}\n{}", listed.platform, listed.name,
                                        engine.facts().vector_bytes, listed.driver, build_options, source);
    if (const std::optional<std::string> binary = disk ? disk->load(key) : std::nullopt) {
        entry.built = from_binary(context, device, *binary);
    }
    const bool loaded = entry.built() != nullptr;
    if (!loaded) {
        entry.built = build(context, device, listed.name, program.file, source);
        if (disk) {
            disk->store(key, binary_of(entry.built));
        }
    }
    ++builds_;
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    engine.log(fmt::format("{} {} in {:.2f} s", loaded ? "loaded" : "built", program.file, took.count()));
    return entry.built;
}

}  // namespace clsignal::runtime
