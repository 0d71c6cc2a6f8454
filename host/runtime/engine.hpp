// An open OpenCL device with its queues. A Context is a handle to an Engine.
// The engines on one device share an OpenCL context and its programs.
// Every method is thread-safe.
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
class HostLink;
class Queue;

using MemoryPtr = std::shared_ptr<Memory>;          ///< Null means an empty buffer.
using CompletionPtr = std::shared_ptr<Completion>;  ///< Null means that the work is already complete.
using KernelPtr = std::shared_ptr<Kernel>;
using WaitList = std::span<const CompletionPtr>;

using Argument = std::variant<const Memory*, std::int64_t, std::uint32_t, float, double>;

enum class Progress { pending, done, failed };

/// Rows in host memory, `pitch_bytes` apart, for a transfer to or from a buffer in which the rows are packed.
struct HostRows {
    std::byte* start;
    std::size_t count;
    std::size_t row_bytes;
    std::size_t pitch_bytes;
};

/// Thrown if a built kernel's work-group limit, which may be below the device's, is too small.
class GroupTooLarge : public Error {
public:
    GroupTooLarge(const std::string& message, std::size_t allowed)
        : Error(ErrorCode::unsupported, message), limit(allowed) {}

    std::size_t limit;
};

/// Commands run in the order in which they are queued.
/// They go to the context's queue, unless the calling thread is within a CallScope.
class Engine : public std::enable_shared_from_this<Engine> {
public:
    Engine(const FoundDevice& found, Settings settings);
    /// The engine of Context("native"), which has no OpenCL device. Every method that needs a device throws.
    explicit Engine(Settings settings);
    Engine(const Engine&) = delete;
    Engine(Engine&&) = delete;
    Engine& operator=(const Engine&) = delete;
    Engine& operator=(Engine&&) = delete;
    ~Engine();

    [[nodiscard]] bool has_device() const { return handles_ != nullptr; }
    [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
    [[nodiscard]] const Settings& settings() const { return settings_; }
    /// Never throws, whatever the application's callback does.
    void log(std::string_view text) const;

    /// Throws if one allocation cannot be this large. `purpose` names the memory in errors.
    void require_allocatable(std::size_t bytes, std::string_view purpose) const;
    /// Allocates device memory. If `contents` is not null, the memory is initialised from it.
    MemoryPtr allocate(std::size_t bytes, std::string_view purpose, const void* contents = nullptr);
    /// Allocates pinned host memory, for fast transfers. The host must map the memory to use it.
    MemoryPtr allocate_pinned(std::size_t bytes, std::string_view purpose);
    /// Wraps the caller's memory in a buffer object. The memory must outlive the commands that use the buffer.
    MemoryPtr borrow_input(const void* host, std::size_t bytes);
    MemoryPtr borrow_output(void* host, std::size_t bytes);

    /// Transfers are queued and do not block.
    /// Reading a borrowed buffer into its own host address makes the device's writes visible to the host.
    /// That read copies nothing if the device shares the host's memory.
    CompletionPtr write(const Memory& to, std::size_t offset, const void* from, std::size_t bytes);
    /// Queues an upload to the start of `to`. The engine keeps the bytes until they have been written.
    void write(const Memory& to, std::vector<std::byte> bytes);
    CompletionPtr read(const Memory& from, std::size_t offset, void* to, std::size_t bytes);
    /// Rectangular transfers.
    CompletionPtr write(const Memory& to, const HostRows& from);
    CompletionPtr read(const Memory& from, const HostRows& to);
    CompletionPtr copy(const Memory& from, std::size_t from_offset, const Memory& to, std::size_t to_offset,
                       std::size_t bytes);
    void clear(const Memory& memory, std::size_t bytes, std::uint8_t value = 0);

    /// A kernel object for one thread's use. The kernel stays valid after its program leaves the cache.
    /// Throws if the built kernel does not fit the device in groups of `group_size`.
    KernelPtr kernel(const Program& program, const std::string& name, std::size_t group_size);
    CompletionPtr launch(Kernel& kernel, std::span<const Argument> arguments, std::size_t groups, WaitList after = {});
    /// Queues a marker, which completes after the events in `after` and all the commands queued so far.
    CompletionPtr mark(WaitList after);
    /// The command that was queued last. Waiting for it waits for all the work so far, without a marker's cost.
    [[nodiscard]] CompletionPtr last_command() const;

    /// Starts the commands that the calling thread's CallScope has held back.
    void flush() const;
    void wait(const CompletionPtr& completion) const;
    /// Waits for commands that were queued in this order, and throws if any of them has failed.
    void wait_for_all(WaitList commands) const;
    /// Waits for the context's queue, so that a host call on another queue comes after the calls queued so far.
    void wait_for_device_calls();
    [[nodiscard]] Progress progress(const CompletionPtr& completion) const;
    void finish();
    /// Waits for the library's queued commands and ignores failures. For destructors and error paths.
    void drain() noexcept;

    [[nodiscard]] std::size_t programs_built() const;
    [[nodiscard]] std::size_t buffers_made() const;
    /// The command queue, for code that queues its own commands, such as clFFT.
    [[nodiscard]] Queue& queue() const;
    /// Makes another in-order queue on the device.
    [[nodiscard]] std::shared_ptr<Queue> make_queue() const;
    /// Returns a link that no other thread is using. The link goes back to the engine with its last pointer.
    [[nodiscard]] std::shared_ptr<HostLink> lend_link();

private:
    struct Handles;

    MemoryPtr make_memory(std::uint64_t flags, std::size_t bytes, const void* host, std::string_view purpose);
    [[nodiscard]] std::size_t group_limit_of(const Kernel& kernel) const;
    void require_device(std::string_view purpose) const;
    void check(std::int32_t status, std::string_view action) const;

    DeviceFacts facts_;
    Settings settings_;
    std::unique_ptr<Handles> handles_;  ///< Null if there is no device.
};

/// Opens the first of `devices` that works.
std::shared_ptr<Engine> open_first(const std::vector<FoundDevice>& devices, const Settings& settings);

}  // namespace clsignal::runtime
