// Failures of the runtime, injected at every call in turn. The functions at the end stand between the library and the
// ICD loader, and count the handles that are held.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <atomic>
#include <optional>

#include "runtime/access.hpp"
#include "support/testing.hpp"

namespace {

enum class Call { none, allocation, build, enqueue };

struct Faults {
    std::atomic<Call> kind = Call::none;
    std::atomic<int> until_first = 0;  // Every call of the kind fails from then on.
    std::atomic<bool> struck = false;
    std::atomic<long> handles = 0;
};

Faults faults;

bool strikes(Call kind) {
    const bool now = faults.kind == kind && faults.until_first-- <= 0;
    faults.struck = faults.struck || now;
    return now;
}

template <class Function>
Function* real(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

template <class Handle>
Handle counted(Handle handle) {
    faults.handles += handle == nullptr ? 0 : 1;
    return handle;
}

}  // namespace

namespace clsignal::test {
namespace {

// Plans and runs a filter and a transform of two steps, and checks them.
void work(const Context& context) {
    Fir<float> fir(context, {1, -1});
    std::vector<float> output(3);
    fir.process(std::vector<float>{1, 2, 4}, output);
    CHECK(output == std::vector<float>{1, 1, 2});
    fir.set_taps({1, 1});
    const Buffer<float> sums = context.allocate<float>(1);
    fir.enqueue(context.upload(std::vector<float>{8}), sums);
    const std::vector<float> sum = context.download(sums);
    CHECK(sum == std::vector<float>{12});
    std::vector<cf32> bins(4);
    Fft<cf32>(context, {.shape = {2, 2}}).forward(std::vector<cf32>{1, 2, 3, 4}, bins);
    CHECK(bins == std::vector<cf32>{10, -2, -4, 0});
}

TEST_CASE("faults: a failed allocation, build or enqueue leaves no leak and a context that works" * tag::wide *
          tag::asan) {
    const long before = faults.handles;
    for (const Call kind : {Call::allocation, Call::build, Call::enqueue}) {
        const auto open = [] {
            return open_device(KernelFamily::lanes,
                               [](runtime::DeviceFacts& facts) { facts.device.shares_host_memory = false; });
        };
        // A second context keeps the programs, unless the builds are to fail.
        const std::optional<Context> keeper = kind == Call::build ? std::nullopt : std::optional(open());
        int call = 0;
        long programs = 0;
        for (faults.struck = true; faults.struck.exchange(false); ++call) {
            INFO("call ", call, " of kind ", static_cast<int>(kind));
            const Context context = open();
            faults.until_first = call;
            faults.kind = kind;
            try {
                work(context);
                CHECK_FALSE(faults.struck);
            } catch (const Error& error) {
                constexpr std::array codes{ErrorCode::out_of_memory, ErrorCode::build_failed,
                                           ErrorCode::device_failure};
                CHECK_MESSAGE(error.code() == codes.at(static_cast<std::size_t>(kind) - 1), error.what());
                CHECK(contains(error.what(), context.device().name));
            }
            faults.kind = Call::none;
            work(context);
            programs = (keeper ? programs : 0) + static_cast<long>(detail::Access::engine(context)->programs_built());
            // A context keeps its programs, the latest event of each of two queues, and two blocks of pinned memory.
            CHECK(faults.handles - before == programs + 4);
        }
        CHECK(call > 2);
    }
    CHECK(faults.handles.load() == before);
}

}  // namespace
}  // namespace clsignal::test

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
#define REAL(name) real<decltype(name)>(#name)

#define COUNT_REFERENCES(Kind, Handle)        \
    cl_int clRetain##Kind(Handle handle) {    \
        ++faults.handles;                     \
        return REAL(clRetain##Kind)(handle);  \
    }                                         \
    cl_int clRelease##Kind(Handle handle) {   \
        --faults.handles;                     \
        return REAL(clRelease##Kind)(handle); \
    }

COUNT_REFERENCES(MemObject, cl_mem)
COUNT_REFERENCES(Program, cl_program)
COUNT_REFERENCES(Kernel, cl_kernel)
COUNT_REFERENCES(Event, cl_event)

#define LISTED(...) __VA_ARGS__
#define ENQUEUE(name, parameters, arguments)                                                                 \
    cl_int name(LISTED parameters, cl_uint count, const cl_event* after, cl_event* done) {                   \
        const cl_int status =                                                                                \
            strikes(Call::enqueue) ? CL_OUT_OF_RESOURCES : REAL(name)(LISTED arguments, count, after, done); \
        faults.handles += status == CL_SUCCESS && done != nullptr ? 1 : 0;                                   \
        return status;                                                                                       \
    }

ENQUEUE(clEnqueueNDRangeKernel,
        (cl_command_queue q, cl_kernel kernel, cl_uint axes, const size_t* from, const size_t* all,
         const size_t* group),
        (q, kernel, axes, from, all, group))
ENQUEUE(clEnqueueReadBuffer, (cl_command_queue q, cl_mem memory, cl_bool block, size_t at, size_t size, void* to),
        (q, memory, block, at, size, to))
ENQUEUE(clEnqueueWriteBuffer,
        (cl_command_queue q, cl_mem memory, cl_bool block, size_t at, size_t size, const void* from),
        (q, memory, block, at, size, from))
ENQUEUE(clEnqueueFillBuffer,
        (cl_command_queue q, cl_mem memory, const void* value, size_t width, size_t at, size_t size),
        (q, memory, value, width, at, size))

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
    if (strikes(Call::allocation)) {
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return nullptr;
    }
    return counted(REAL(clCreateBuffer)(context, flags, size, host, status));
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                                     cl_int* status) {
    return counted(REAL(clCreateProgramWithSource)(context, count, texts, lengths, status));
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
    return counted(REAL(clCreateKernel)(program, name, status));
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* data) {
    return strikes(Call::build) ? CL_BUILD_PROGRAM_FAILURE
                                : REAL(clBuildProgram)(program, count, devices, options, notify, data);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
