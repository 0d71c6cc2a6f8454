#include "runtime/program_cache.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "common/fail.hpp"
#include "runtime/binary_cache.hpp"
#include "runtime/engine.hpp"
#include "runtime/quirks.hpp"

namespace clsignal::runtime {
namespace {

cl::Program build(const cl::Context& context, const cl::Device& device, const Device& listed, const std::string& file,
                  const std::string& source) {
    for (int attempt = 1;; ++attempt) {
        cl_int status = CL_SUCCESS;
        cl::Program program(context, source, false, &status);
        check(status, listed.name, "take a program's source");
        status = program.build(std::vector{device}, std::string(build_options).c_str());
        if (status == CL_SUCCESS) {
            return program;
        }
        if (attempt == build_attempts) {
            fail(ErrorCode::build_failed, "{} could not build {}: {}\n{}{}", listed.name, file, status_text(status),
                 program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device), runtime_cache_fault(listed.platform).value_or(""));
        }
    }
}

// Returns a null program if the driver rejects the binary.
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

struct Compiled {
    cl::Program program;
    bool loaded = false;  ///< From a binary on disk.
};

Compiled load_or_build(const Engine& engine, const cl::Context& context, const cl::Device& device,
                       const std::string& file, const std::string& source) {
    const Device& listed = engine.facts().device;
    const std::optional<BinaryCache> disk = binary_cache_of(engine);
    const std::string key = fmt::format("{}\n{}\n{}\n{}\n{}\n{}", listed.platform, listed.name,
                                        engine.facts().vector_bytes, listed.driver, build_options, source);
    if (const std::optional<std::string> binary = disk ? disk->load(key) : std::nullopt) {
        if (cl::Program loaded = from_binary(context, device, *binary); loaded() != nullptr) {
            return {std::move(loaded), true};
        }
    }
    cl::Program built = build(context, device, listed, file, source);
    if (disk) {
        disk->store(key, binary_of(built));
    }
    return {std::move(built), false};
}

}  // namespace

std::shared_ptr<ProgramCache::Entry> ProgramCache::entry_for(const std::string& source, std::size_t capacity) {
    Entries evicted;  // Declared before the lock, so that the driver frees the programs after the lock is released.
    const std::scoped_lock lock(lookup_);
    const auto found = std::ranges::find_if(entries_, [&](const auto& entry) { return entry->source == source; });
    if (found == entries_.end()) {
        entries_.push_back(std::make_shared<Entry>(source));
    } else {
        entries_.splice(entries_.end(), entries_, found);
    }
    std::shared_ptr<Entry> wanted = entries_.back();
    for (auto next = entries_.begin(); next != entries_.end() && entries_.size() > capacity;) {
        const auto oldest = next++;
        // An entry that a thread is building stays, or a second thread would build the same program.
        if (oldest->use_count() == 1) {
            evicted.splice(evicted.end(), entries_, oldest);
        }
    }
    return wanted;
}

ProgramCache::Found ProgramCache::get(const Engine& engine, const cl::Context& context, const cl::Device& device,
                                      const Program& program) {
    const std::shared_ptr<Entry> entry = entry_for(assemble(program), engine.settings().cached_programs);
    std::unique_lock building(entry->building);
    if (!engine.settings().dump_dir.empty()) {
        dump(engine.settings().dump_dir, program.file, entry->source);
    }
    if (entry->built() != nullptr) {
        return {entry->built, false};
    }
    const auto start = std::chrono::steady_clock::now();
    const Compiled compiled = load_or_build(engine, context, device, program.file, entry->source);
    entry->built = compiled.program;
    building.unlock();

    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    engine.log(fmt::format("{} {} in {:.2f} s", compiled.loaded ? "loaded" : "built", program.file, took.count()));
    return {compiled.program, true};
}

}  // namespace clsignal::runtime
