// The programs built for one OpenCL context, in a least-recently-used cache of Settings::cached_programs entries.
// OpenCL keeps a program alive while it has kernels, so eviction does not affect an operator.
#pragma once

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
    struct Found {
        cl::Program program;
        bool is_new;  ///< False if the program was in the cache.
    };

    /// Threads that request the same program wait for one build. Different programs build concurrently.
    Found get(const Engine& engine, const cl::Context& context, const cl::Device& device, const Program& program);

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
};

}  // namespace clsignal::runtime
