#include "runtime/engine.hpp"

#include <optional>
#include <utility>

#include <mutex>

#include "common/fail.hpp"
#include "runtime/opencl.hpp"
#include "runtime/process.hpp"
#include "runtime/program_cache.hpp"
#include "runtime/queue.hpp"
#include "runtime/quirks.hpp"
#include "runtime/worker_stack.hpp"

namespace clsignal::runtime {

struct Kernel {
    cl::Kernel kernel;
    std::size_t group_size;
};

struct Engine::Handles {
    cl::Device device;
    cl::Context context;
    std::optional<Queue> queue;
    ProgramCache programs;
    std::mutex uploads_mutex;
    std::vector<std::pair<CompletionPtr, std::vector<std::byte>>> uploads;  // the bytes that queued writes still read
    std::atomic<std::size_t> buffers_made = 0;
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

// A driver can list a device on which nothing builds or runs.
void require_working(Engine& engine) {
    constexpr std::uint32_t question = 20;
    std::uint32_t answer = 0;
    const MemoryPtr memory = engine.allocate(sizeof answer, "a probe", &answer);
    const std::vector<Argument> arguments{memory.get(), question};
    engine.launch(*engine.kernel({.file = "common/probe.cl"}, "probe", 1), arguments, 1);
    engine.wait(engine.read(*memory, 0, &answer, sizeof answer));
    if (answer != question * question + 1) {
        fail(ErrorCode::device_failure, "{} gave a wrong result from a trivial kernel", engine.facts().device.name);
    }
}

}  // namespace

Engine::Engine(const FoundDevice& found, Settings settings)
    : facts_(found.facts), settings_(std::move(settings)), handles_(std::make_unique<Handles>()) {
    cl_int status = CL_SUCCESS;
    handles_->device = found.handle->device;
    cl::CommandQueue queue = found.handle->adopted_queue;
    const bool adopted = queue() != nullptr;
    if (adopted) {
        handles_->context = queue.getInfo<CL_QUEUE_CONTEXT>(&status);
    } else {
        handles_->context = cl::Context(handles_->device, nullptr, nullptr, nullptr, &status);
        check(status, "create a context");
        queue = cl::CommandQueue(handles_->context, handles_->device, 0, &status);
    }
    check(status, "create a queue");
    if (runs_groups_on_thread_stacks(facts_.device)) {
        facts_.worker_stack_bytes = measure_worker_stack(handles_->context, handles_->device);
    }
    handles_->queue.emplace(std::move(queue), facts_.device.name, adopted);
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
    cl::Buffer buffer(handles_->context, flags, bytes, const_cast<void*>(host), &status);
    if (status != CL_SUCCESS) {
        check(status, fmt::format("allocate {} bytes for {}", bytes, purpose));
    }
    ++handles_->buffers_made;
    return std::make_shared<Memory>(Memory{std::move(buffer)});
}

MemoryPtr Engine::allocate(std::size_t bytes, std::string_view purpose, const void* contents) {
    const cl_mem_flags placement = aborts_on_deferred_allocation(facts_.device) ? CL_MEM_ALLOC_HOST_PTR : 0;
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
    return queue().submit("queue an upload", {}, [&](auto& queue, auto* after, auto* done) {
        return queue.enqueueWriteBuffer(to.buffer, CL_FALSE, offset, bytes, from, after, done);
    });
}

void Engine::write(const Memory& to, std::vector<std::byte> bytes) {
    const std::scoped_lock lock(handles_->uploads_mutex);
    std::erase_if(handles_->uploads,
                  [this](const auto& upload) { return progress(upload.first) != Progress::pending; });
    auto& [done, kept] = handles_->uploads.emplace_back(nullptr, std::move(bytes));
    done = write(to, 0, kept.data(), kept.size());
}

CompletionPtr Engine::read(const Memory& from, std::size_t offset, void* to, std::size_t bytes) {
    return queue().submit("queue a download", {}, [&](auto& queue, auto* after, auto* done) {
        return queue.enqueueReadBuffer(from.buffer, CL_FALSE, offset, bytes, to, after, done);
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

KernelPtr Engine::kernel(const Program& program, const std::string& name, std::size_t group_size) {
    require_device("OpenCL C");
    require_stack_room(facts_, program, group_size);
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel(handles_->programs.get(*this, handles_->context, handles_->device, program), name.c_str(),
                      &status);
    check(status, "create a kernel");
    const std::size_t group_limit = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(handles_->device, &status);
    check(status, "report a kernel's limits");
    if (group_size > group_limit) {
        throw GroupTooLarge(fmt::format("{} needs groups of {}, but {} allows it {}", program.file, group_size,
                                        facts_.device.name, group_limit),
                            group_limit);
    }
    const cl_ulong local_bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(handles_->device, &status);
    check(status, "report a kernel's limits");
    if (local_bytes > facts_.device.local_memory_bytes) {
        fail(ErrorCode::unsupported, "{} needs {} bytes of local memory, but {} has {}", program.file, local_bytes,
             facts_.device.name, facts_.device.local_memory_bytes);
    }
    return std::make_shared<Kernel>(Kernel{std::move(kernel), group_size});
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

void Engine::wait(const CompletionPtr& completion) const {
    require_own_process();
    if (completion) {
        const cl_int waited = completion->event.wait();
        const cl_int outcome = completion->event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
        check(outcome < 0 ? outcome : waited, "complete its work");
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
    return *handles_->queue;
}

std::size_t Engine::programs_built() const { return has_device() ? handles_->programs.builds() : 0; }

std::size_t Engine::buffers_made() const { return has_device() ? handles_->buffers_made.load() : 0; }

std::shared_ptr<Engine> open_first(const std::vector<FoundDevice>& devices, const Settings& settings) {
    std::string failures;
    for (const FoundDevice& found : devices) {
        try {
            auto engine = std::make_shared<Engine>(found, settings);
            // The probe costs a build, so the last device is not probed: there is no other to fall back to.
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
