// Compiles each program once for one OpenCL context.
#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "runtime/opencl.hpp"
#include "runtime/source.hpp"

namespace clsignal::runtime {

class Engine;

class ProgramCache {
public:
    /// Threads that want the same program wait for one build; different programs build side by side.
    cl::Program get(const Engine& engine, const cl::Context& context, const cl::Device& device, const Program& program);
    [[nodiscard]] std::size_t builds() const { return builds_; }

private:
    struct Entry {
        std::mutex building;
        cl::Program built;
    };

    std::mutex lookup_;
    std::map<std::string, Entry> entries_;
    std::atomic<std::size_t> builds_ = 0;
};

}  // namespace clsignal::runtime
