// The programs built for one OpenCL context, in a least-recently-used cache of Settings::cached_programs entries.
// OpenCL keeps a program alive while it has kernels, so eviction does not affect an operator.
#pragma once

#include <atomic>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "runtime/opencl.hpp"
#include "runtime/source.hpp"

namespace clsignal::runtime {

class Engine;

class ProgramCache {
public:
    /// Threads that request the same program wait for one build. Different programs build concurrently.
    cl::Program get(const Engine& engine, const cl::Context& context, const cl::Device& device, const Program& program);
    [[nodiscard]] std::size_t builds() const { return builds_; }

private:
    struct Entry {
        explicit Entry(std::string text) : source(std::move(text)) {}

        const std::string source;
        std::mutex building;
        cl::Program built;  ///< Null until a build succeeds.
    };
    using Entries = std::list<std::shared_ptr<Entry>>;

    /// Finds or adds the entry, marks it as the most recently used, and evicts the entries beyond `capacity`.
    std::shared_ptr<Entry> entry_for(const std::string& source, std::size_t capacity);

    std::mutex lookup_;
    Entries entries_;  ///< The least recently used first.
    std::atomic<std::size_t> builds_ = 0;
};

}  // namespace clsignal::runtime
