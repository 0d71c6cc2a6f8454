#include "runtime/engine.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "common/fail.hpp"
#include "runtime/call_scope.hpp"
#include "runtime/host_link.hpp"
#include "runtime/opencl.hpp"
#include "runtime/process.hpp"
#include "runtime/queue.hpp"
#include "runtime/quirks.hpp"
#include "runtime/shared_device.hpp"
#include "runtime/worker_stack.hpp"

namespace clsignal::runtime {

struct Kernel {
    cl::Kernel kernel;
    std::size_t group_size;
};

struct Engine::Handles {
    std::shared_ptr<SharedDevice> shared;
    std::shared_ptr<Queue> queue;
    std::mutex links_mutex;
    std::vector<std::unique_ptr<HostLink>> idle_links;
    std::size_t links_made = 0;
    std::mutex uploads_mutex;
    std::vector<std::pair<CompletionPtr, std::vector<std::byte>>> uploads;  // the bytes that queued writes still read
    std::atomic<std::size_t> buffers_made = 0;
    std::atomic<std::size_t> programs_built = 0;
};

namespace {

struct SetArgument {
    cl::Kernel& kernel;
    cl_uint index;

    cl_int operator()(const Memory* memory) const {
        return memory == nullptr ? kernel.setArg(index, sizeof(cl_mem), nullptr) : kernel.setArg(index, memory->buffer);
    }
    template <class Number>
    cl_int operator()(Number value) const {
        return kernel.setArg(index, value);
    }
};

void require_stack_room(const DeviceFacts& facts, const Program& program, std::size_t group_size) {
    const std::size_t limit = largest_group_on_stack(facts, program);
    if (group_size > limit) {
        throw GroupTooLarge(
            fmt::format(
                "{} needs groups of {}, but the {} KiB stack of a thread of {} holds {}; `ulimit -s` sets that size",
                program.file, group_size, facts.worker_stack_bytes >> 10U, facts.device.name, limit),
            limit);
    }
}

KernelPtr probe_kernel(Engine& engine) { return engine.kernel({.file = "common/probe.cl"}, "probe", 1); }

// The origin and the extent of a rectangular transfer.
using Corner = std::array<std::size_t, 3>;

// A driver can list a device on which nothing builds or runs.
void require_working(Engine& engine) {
    constexpr std::uint32_t question = 20;
    std::uint32_t answer = 0;
    const MemoryPtr memory = engine.allocate(sizeof answer, "a probe", &answer);
    const std::vector<Argument> arguments{memory.get(), question};
    engine.launch(*probe_kernel(engine), arguments, 1);
    engine.wait(engine.read(*memory, 0, &answer, sizeof answer));
    if (answer != question * question + 1) {
        fail(ErrorCode::device_failure, "{} gave a wrong result from a trivial kernel", engine.facts().device.name);
    }
}

}  // namespace

Engine::Engine(const FoundDevice& found, Settings settings)
    : facts_(found.facts), settings_(std::move(settings)), handles_(std::make_unique<Handles>()) {
    handles_->shared = share_device(found);
    const cl::CommandQueue& adopted = found.handle->adopted_queue;
    handles_->queue = adopted() == nullptr ? make_queue() : std::make_shared<Queue>(adopted, facts_.device.name, true);
    if (runs_groups_on_thread_stacks(facts_.device)) {
        facts_.worker_stack_bytes = measure_worker_stack(handles_->shared->context, handles_->shared->device);
    }
    // A GPU's driver may allow every kernel fewer work-items than the device's own limit.
    // No kernel is allowed more than the trivial one, so plans start from that kernel's limit.
    if (facts_.is_gpu()) {
        facts_.max_group_size = std::min(facts_.max_group_size, group_limit_of(*probe_kernel(*this)));
    }
}

Engine::Engine(Settings settings) : facts_(native_facts()), settings_(std::move(settings)) {
    settings_.kernels = KernelFamily::native;
}

// Waits for queued work, since a runtime's threads can crash if the process exits while they are running.
Engine::~Engine() {
    if (in_forked_child()) {
        [[maybe_unused]] const Handles* left_to_the_parent = handles_.release();
    } else {
        drain();
    }
}

void Engine::require_device(std::string_view purpose) const {
    if (!has_device()) {
        fail(ErrorCode::unsupported, "{} needs an OpenCL device, but the native context has none", purpose);
    }
    require_own_process();
}

void Engine::check(std::int32_t status, std::string_view action) const {
    runtime::check(status, facts_.device.name, action);
}

void Engine::log(std::string_view text) const {
    try {
        if (settings_.log) {
            settings_.log(text);
        }
    } catch (...) {  // NOLINT(bugprone-empty-catch): the caller may be halfway through changing an operator
    }
}

void Engine::require_allocatable(std::size_t bytes, std::string_view purpose) const {
    if (bytes > facts_.device.max_allocation_bytes) {
        fail(ErrorCode::out_of_memory, "{} needs {} bytes, but {} allows {} in one allocation", purpose, bytes,
             facts_.device.name, facts_.device.max_allocation_bytes);
    }
}

MemoryPtr Engine::make_memory(std::uint64_t flags, std::size_t bytes, const void* host, std::string_view purpose) {
    if (bytes == 0) {
        return nullptr;
    }
    require_device(purpose);
    require_allocatable(bytes, purpose);
    cl_int status = CL_SUCCESS;
    // OpenCL takes a mutable pointer even for memory that it only reads.
    cl::Buffer buffer(handles_->shared->context, flags, bytes, const_cast<void*>(host), &status);
    if (status != CL_SUCCESS) {
        check(status, fmt::format("allocate {} bytes for {}", bytes, purpose));
    }
    ++handles_->buffers_made;
    return std::make_shared<Memory>(Memory{std::move(buffer)});
}

MemoryPtr Engine::allocate(std::size_t bytes, std::string_view purpose, const void* contents) {
    const cl_mem_flags placement = needs_host_allocation(facts_.device) ? CL_MEM_ALLOC_HOST_PTR : 0;
    const cl_mem_flags filling = contents == nullptr ? 0 : CL_MEM_COPY_HOST_PTR;
    return make_memory(CL_MEM_READ_WRITE | placement | filling, bytes, contents, purpose);
}

MemoryPtr Engine::allocate_pinned(std::size_t bytes, std::string_view purpose) {
    return make_memory(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, purpose);
}

MemoryPtr Engine::borrow_input(const void* host, std::size_t bytes) {
    return make_memory(CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, bytes, host, "the input");
}

MemoryPtr Engine::borrow_output(void* host, std::size_t bytes) {
    return make_memory(CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, host, "the output");
}

CompletionPtr Engine::write(const Memory& to, std::size_t offset, const void* from, std::size_t bytes) {
    return queue().write(to, offset, from, bytes);
}

void Engine::write(const Memory& to, std::vector<std::byte> bytes) {
    const std::scoped_lock lock(handles_->uploads_mutex);
    std::erase_if(handles_->uploads,
                  [this](const auto& upload) { return progress(upload.first) != Progress::pending; });
    auto& [done, kept] = handles_->uploads.emplace_back(nullptr, std::move(bytes));
    done = write(to, 0, kept.data(), kept.size());
}

CompletionPtr Engine::read(const Memory& from, std::size_t offset, void* to, std::size_t bytes) {
    return queue().read(from, offset, to, bytes);
}

CompletionPtr Engine::write(const Memory& to, const HostRows& from) {
    if (from.count == 1) {
        return write(to, 0, from.start, from.row_bytes);
    }
    return queue().submit("queue an upload", {}, [&](auto& queue, auto* after, auto* done) {
        return queue.enqueueWriteBufferRect(to.buffer, CL_FALSE, Corner{}, Corner{},
                                            Corner{from.row_bytes, from.count, 1}, from.row_bytes, 0, from.pitch_bytes,
                                            0, from.start, after, done);
    });
}

CompletionPtr Engine::read(const Memory& from, const HostRows& to) {
    if (to.count == 1) {
        return read(from, 0, to.start, to.row_bytes);
    }
    return queue().submit("queue a download", {}, [&](auto& queue, auto* after, auto* done) {
        return queue.enqueueReadBufferRect(from.buffer, CL_FALSE, Corner{}, Corner{}, Corner{to.row_bytes, to.count, 1},
                                           to.row_bytes, 0, to.pitch_bytes, 0, to.start, after, done);
    });
}

CompletionPtr Engine::copy(const Memory& from, std::size_t from_offset, const Memory& to, std::size_t to_offset,
                           std::size_t bytes) {
    return queue().submit("queue a copy", {}, [&](auto& queue, auto* after, auto* done) {
        return queue.enqueueCopyBuffer(from.buffer, to.buffer, from_offset, to_offset, bytes, after, done);
    });
}

void Engine::clear(const Memory& memory, std::size_t bytes, std::uint8_t value) {
    queue().submit("clear a buffer", {}, [&](auto& queue, auto* after, auto* done) {
        return queue.enqueueFillBuffer(memory.buffer, value, 0, bytes, after, done);
    });
}

std::size_t Engine::group_limit_of(const Kernel& kernel) const {
    cl_int status = CL_SUCCESS;
    const std::size_t limit =
        kernel.kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(handles_->shared->device, &status);
    check(status, "report a kernel's limits");
    return limit;
}

KernelPtr Engine::kernel(const Program& program, const std::string& name, std::size_t group_size) {
    require_device("OpenCL C");
    require_stack_room(facts_, program, group_size);
    SharedDevice& shared = *handles_->shared;
    const ProgramCache::Found found = shared.programs.get(*this, shared.context, shared.device, program);
    handles_->programs_built += found.is_new ? 1 : 0;
    cl_int status = CL_SUCCESS;
    auto made = std::make_shared<Kernel>(Kernel{cl::Kernel(found.program, name.c_str(), &status), group_size});
    check(status, "create a kernel");
    const std::size_t group_limit = group_limit_of(*made);
    if (group_size > group_limit) {
        throw GroupTooLarge(fmt::format("{} needs groups of {}, but {} allows it {}", program.file, group_size,
                                        facts_.device.name, group_limit),
                            group_limit);
    }
    const cl_ulong local_bytes = made->kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(shared.device, &status);
    check(status, "report a kernel's limits");
    if (local_bytes > facts_.device.local_memory_bytes) {
        fail(ErrorCode::unsupported, "{} needs {} bytes of local memory, but {} has {}", program.file, local_bytes,
             facts_.device.name, facts_.device.local_memory_bytes);
    }
    return made;
}

CompletionPtr Engine::launch(Kernel& kernel, std::span<const Argument> arguments, std::size_t groups, WaitList after) {
    require_own_process();
    for (cl_uint i = 0; i < arguments.size(); ++i) {
        check(std::visit(SetArgument{kernel.kernel, i}, arguments[i]), "set a kernel's argument");
    }
    return queue().submit("queue a kernel", after, [&kernel, groups](auto& queue, auto* events, auto* done) {
        return queue.enqueueNDRangeKernel(kernel.kernel, cl::NullRange, cl::NDRange(groups * kernel.group_size),
                                          cl::NDRange(kernel.group_size), events, done);
    });
}

CompletionPtr Engine::mark(WaitList after) {
    return queue().submit("queue a marker", after, [](auto& queue, auto* events, auto* done) {
        return queue.enqueueMarkerWithWaitList(events, done);
    });
}

CompletionPtr Engine::last_command() const { return queue().last_command(); }

void Engine::flush() const {
    if (Queue* scoped = CallScope::queue_of(*this)) {
        scoped->flush();
    }
}

void Engine::wait(const CompletionPtr& completion) const {
    require_own_process();
    if (completion) {
        flush();
        const cl_int waited = completion->event.wait();
        const cl_int outcome = completion->event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
        if (outcome < 0 || waited != CL_SUCCESS) {
            handles_->shared->has_failed = true;
        }
        check(outcome < 0 ? outcome : waited, "complete its work");
    }
}

// The last command finishes last, so waiting for it first puts the thread to sleep only once.
void Engine::wait_for_all(WaitList commands) const {
    for (std::size_t i = commands.size(); i-- > 0;) {
        wait(commands[i]);
    }
}

// In an adopted context the kernels of a host call join the application's queue, so only pinned copies need the wait.
void Engine::wait_for_device_calls() {
    require_device("this call");
    if (!handles_->queue->is_adopted() || !facts_.device.shares_host_memory) {
        handles_->queue->wait_for_earlier_commands();
    }
}

Progress Engine::progress(const CompletionPtr& completion) const {
    require_own_process();
    if (!completion) {
        return Progress::done;
    }
    cl_int status = CL_SUCCESS;
    const cl_int outcome = completion->event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(&status);
    check(status, "report its progress");
    if (outcome < 0) {
        return Progress::failed;
    }
    return outcome == CL_COMPLETE ? Progress::done : Progress::pending;
}

void Engine::finish() {
    if (has_device()) {
        check(queue().handle().finish(), "complete its work");
        drain();
    }
}

void Engine::drain() noexcept {
    if (has_device() && !in_forked_child()) {
        handles_->queue->drain();
    }
}

Queue& Engine::queue() const {
    require_device("a command queue");
    Queue* scoped = CallScope::queue_of(*this);
    return scoped != nullptr ? *scoped : *handles_->queue;
}

std::shared_ptr<Queue> Engine::make_queue() const {
    require_device("a command queue");
    cl_int status = CL_SUCCESS;
    cl::CommandQueue queue(handles_->shared->context, handles_->shared->device, 0, &status);
    check(status, "create a queue");
    return std::make_shared<Queue>(std::move(queue), facts_.device.name, false);
}

// The list has room for every link that was made, so giving a link back cannot fail.
std::shared_ptr<HostLink> Engine::lend_link() {
    require_device("this call");
    Handles& handles = *handles_;
    std::unique_lock lock(handles.links_mutex);
    if (handles.idle_links.empty()) {
        handles.idle_links.reserve(++handles.links_made);
        handles.idle_links.push_back(
            std::make_unique<HostLink>(*this, handles.queue->is_adopted() ? handles.queue : make_queue()));
    }
    HostLink* link = handles.idle_links.back().release();
    handles.idle_links.pop_back();
    lock.unlock();
    return {link, [&handles](HostLink* returned) {
                const std::scoped_lock relock(handles.links_mutex);
                handles.idle_links.emplace_back(returned);
            }};
}

std::size_t Engine::programs_built() const { return has_device() ? handles_->programs_built.load() : 0; }

std::size_t Engine::buffers_made() const { return has_device() ? handles_->buffers_made.load() : 0; }

std::shared_ptr<Engine> open_first(const std::vector<FoundDevice>& devices, const Settings& settings) {
    std::string failures;
    for (const FoundDevice& found : devices) {
        try {
            auto engine = std::make_shared<Engine>(found, settings);
            // The check costs a build, so the last device is not checked: there is no other to fall back to.
            if (&found != &devices.back()) {
                require_working(*engine);
            }
            engine->log(fmt::format("using {} ({}){}", found.facts.device.name, found.facts.device.platform, failures));
            return engine;
        } catch (const Error& error) {
            if (error.code() == ErrorCode::invalid_argument) {
                throw;
            }
            failures += fmt::format("\n  skipped: {}", error.what());
        }
    }
    fail(ErrorCode::no_device, "no OpenCL device works:{}\n{}", failures, native_advice);
}

}  // namespace clsignal::runtime
