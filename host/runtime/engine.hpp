// An open device: what a Context is a handle to. Every call is safe from any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "clsignal/error.hpp"
#include "runtime/discovery.hpp"
#include "runtime/facts.hpp"
#include "runtime/settings.hpp"
#include "runtime/source.hpp"

namespace clsignal::runtime {

struct Memory;
struct Completion;
struct Kernel;
class Queue;

using MemoryPtr = std::shared_ptr<Memory>;          ///< Null stands for no bytes.
using CompletionPtr = std::shared_ptr<Completion>;  ///< Null stands for work that is done.
using KernelPtr = std::shared_ptr<Kernel>;
using WaitList = std::span<const CompletionPtr>;

using Argument = std::variant<const Memory*, std::int64_t, std::uint32_t, float, double>;

enum class Progress { pending, done, failed };

/// A built kernel may allow smaller groups than its device does.
class GroupTooLarge : public Error {
public:
    GroupTooLarge(const std::string& message, std::size_t allowed)
        : Error(ErrorCode::unsupported, message), limit(allowed) {}

    std::size_t limit;
};

/// Commands run in the order in which they are queued.
class Engine : public std::enable_shared_from_this<Engine> {
public:
    Engine(const FoundDevice& found, Settings settings);
    Engine(const Engine&) = delete;
    Engine(Engine&&) = delete;
    Engine& operator=(const Engine&) = delete;
    Engine& operator=(Engine&&) = delete;
    ~Engine();

    [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
    [[nodiscard]] const Settings& settings() const { return settings_; }
    /// Never throws, whatever the application's callback does.
    void log(std::string_view text) const;

    /// Throws if one allocation cannot be this large. `purpose` names the memory in errors.
    void require_allocatable(std::size_t bytes, std::string_view purpose) const;
    /// With `contents`, it starts as a copy of those.
    MemoryPtr allocate(std::size_t bytes, std::string_view purpose, const void* contents = nullptr);
    /// Host memory that the device can reach quickly, once it is mapped.
    MemoryPtr allocate_pinned(std::size_t bytes, std::string_view purpose);
    /// The caller's own memory. It must outlive the commands that use it.
    MemoryPtr borrow_input(const void* host, std::size_t bytes);
    MemoryPtr borrow_output(void* host, std::size_t bytes);

    /// Transfers are queued and do not block. Reading borrowed memory to its own address makes the device's
    /// writes visible, and copies nothing where memory is shared.
    CompletionPtr write(const Memory& to, std::size_t offset, const void* from, std::size_t bytes);
    CompletionPtr read(const Memory& from, std::size_t offset, void* to, std::size_t bytes);
    CompletionPtr copy(const Memory& from, std::size_t from_offset, const Memory& to, std::size_t to_offset,
                       std::size_t bytes);
    void clear(const Memory& memory, std::size_t bytes, std::uint8_t value = 0);

    /// A kernel object for one thread's use. The kernel stays valid after its program leaves the cache.
    /// Throws if the built kernel does not fit the device in groups of `group_size`.
    KernelPtr kernel(const Program& program, const std::string& name, std::size_t group_size);
    CompletionPtr launch(Kernel& kernel, std::span<const Argument> arguments, std::size_t groups, WaitList after = {});
    /// Completes once `after` and everything queued so far has.
    CompletionPtr mark(WaitList after);

    void wait(const CompletionPtr& completion) const;
    [[nodiscard]] Progress progress(const CompletionPtr& completion) const;
    void finish();
    /// finish() for use while an error is on its way to the caller.
    void drain() noexcept;

    [[nodiscard]] std::size_t programs_built() const;
    [[nodiscard]] std::size_t buffers_made() const;
    /// For another library that is to queue its own work.
    [[nodiscard]] Queue& queue() const;

private:
    struct Handles;

    MemoryPtr make_memory(std::uint64_t flags, std::size_t bytes, const void* host, std::string_view purpose);
    void check(std::int32_t status, std::string_view action) const;

    DeviceFacts facts_;
    Settings settings_;
    std::unique_ptr<Handles> handles_;
};

/// Opens the first of `devices` that works.
std::shared_ptr<Engine> open_first(const std::vector<FoundDevice>& devices, const Settings& settings);

}  // namespace clsignal::runtime
