#include "runtime/program_cache.hpp"

#include <chrono>

#include "common/fail.hpp"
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

}  // namespace

cl::Program ProgramCache::get(const Engine& engine, const cl::Context& context, const cl::Device& device,
                              const Program& program) {
    const std::string source = assemble(program);
    std::unique_lock lookup(lookup_);
    Entry& entry = entries_[source];
    lookup.unlock();

    const std::scoped_lock building(entry.building);
    if (entry.built() == nullptr) {
        if (!engine.settings().dump_dir.empty()) {
            dump(engine.settings().dump_dir, program.file, source);
        }
        const auto start = std::chrono::steady_clock::now();
        entry.built = build(context, device, engine.facts().device.name, program.file, source);
        ++builds_;
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
        engine.log(fmt::format("built {} in {:.2f} s", program.file, took.count()));
    }
    return entry.built;
}

}  // namespace clsignal::runtime
