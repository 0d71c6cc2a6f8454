// An OpenCL driver that presents PoCL's CPU as a discrete card, and logs the calls that it gets.
//
// CLSIGNAL_TEST_CARD is `nvidia` or `amd`, and selects the limits. Either card allows each kernel 256 work-items.
// Every object of PoCL points to one table of functions, so the driver replaces some entries of that table.
#include "card/driver.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string_view>

#include "runtime/info_answer.hpp"

namespace clsignal::test::card {
namespace {

struct Limits {
    std::string_view name;
    cl_ulong units;
    cl_ulong group_size;
    cl_ulong local_bytes;
};

constexpr std::size_t kernel_limit = 256;
constexpr Limits nvidia{"Mock card with NVIDIA's limits", 132, 1024, 48 << 10};
constexpr Limits amd{"Mock card with AMD's limits", 60, 256, 64 << 10};

const Limits& limits() {
    const char* wanted = std::getenv("CLSIGNAL_TEST_CARD");
    return wanted != nullptr && std::string_view(wanted) == "amd" ? amd : nvidia;
}

cl_icd_dispatch pocl{};

// Never destroyed, since an application's static objects may call the driver at exit.
struct Driver {
    State state{};
    std::map<const std::byte*, std::size_t> mapped{};  // The size of the mapping at each address.
};

Driver& driver() {
    static Driver& only = *new Driver;
    return only;
}

void log(Call call) {
    State& state = driver().state;
    if (state.is_logging) {
        const std::scoped_lock lock(state.mutex);
        state.calls.push_back(std::move(call));
    }
}

void log_transfer(Action action, cl_command_queue queue, const void* host) {
    const auto* address = static_cast<const std::byte*>(host);
    std::unique_lock lock(driver().state.mutex);
    const bool is_pinned = std::ranges::any_of(driver().mapped, [address](const auto& mapping) {
        return mapping.first <= address && address < mapping.first + mapping.second;
    });
    lock.unlock();
    log({.action = action, .queue = queue, .is_pinned = is_pinned});
}

std::string name_of(cl_kernel kernel) {
    std::array<char, 256> name{};
    pocl.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
    return name.data();
}

std::size_t limit_of(cl_kernel kernel) {
    const std::size_t heavy = driver().state.heavy_kernel_limit;
    return heavy > 0 && name_of(kernel) != "probe" ? heavy : kernel_limit;
}

cl_int platform_info(cl_platform_id platform, cl_platform_info name, std::size_t room, void* to, std::size_t* size) {
    return name == CL_PLATFORM_NAME ? InfoAnswer{room, to, size}.text("clsignal's test driver, on a CPU")
                                    : pocl.clGetPlatformInfo(platform, name, room, to, size);
}

cl_int device_ids(cl_platform_id platform, cl_device_type /*type*/, cl_uint room, cl_device_id* to, cl_uint* count) {
    return pocl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, to, count);
}

cl_int device_info(cl_device_id device, cl_device_info name, std::size_t room, void* to, std::size_t* size) {
    const InfoAnswer answer{room, to, size};
    switch (name) {
        case CL_DEVICE_NAME:
            return answer.text(limits().name);
        case CL_DEVICE_TYPE:
            return answer.number(CL_DEVICE_TYPE_GPU);
        case CL_DEVICE_MAX_COMPUTE_UNITS:
            return answer.number(limits().units);
        case CL_DEVICE_MAX_WORK_GROUP_SIZE:
            return answer.number(limits().group_size);
        case CL_DEVICE_LOCAL_MEM_SIZE:
            return answer.number(limits().local_bytes);
        case CL_DEVICE_LOCAL_MEM_TYPE:
            return answer.number(CL_LOCAL);
        case CL_DEVICE_HOST_UNIFIED_MEMORY:
            return answer.number(CL_FALSE);
        case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
            return answer.number(1);
        default:
            return pocl.clGetDeviceInfo(device, name, room, to, size);
    }
}

cl_int kernel_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, std::size_t room, void* to,
                   std::size_t* size) {
    return name == CL_KERNEL_WORK_GROUP_SIZE ? InfoAnswer{room, to, size}.number(limit_of(kernel))
                                             : pocl.clGetKernelWorkGroupInfo(kernel, device, name, room, to, size);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const std::size_t* origin, const std::size_t* all,
              const std::size_t* group, cl_uint count, const cl_event* after, cl_event* done) {
    const std::size_t items = group == nullptr ? 1 : group[0];
    if (items > limit_of(kernel)) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    log({Action::launch, queue, name_of(kernel), all[0] / items, items});
    std::vector<cl_event> events(after, after + count);
    if (void* gate = driver().state.gate.exchange(nullptr)) {
        events.push_back(static_cast<cl_event>(gate));
    }
    count = static_cast<cl_uint>(events.size());
    after = events.empty() ? nullptr : events.data();
    return driver().state.is_dry
               ? pocl.clEnqueueMarkerWithWaitList(queue, count, after, done)
               : pocl.clEnqueueNDRangeKernel(queue, kernel, axes, origin, all, group, count, after, done);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* host, cl_int* status) {
    log({(flags & CL_MEM_USE_HOST_PTR) != 0 ? Action::borrow : Action::allocate});
    return pocl.clCreateBuffer(context, flags, bytes, host, status);
}

void* map_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_map_flags flags, std::size_t offset,
                 std::size_t bytes, cl_uint count, const cl_event* after, cl_event* done, cl_int* status) {
    void* host = pocl.clEnqueueMapBuffer(queue, memory, blocks, flags, offset, bytes, count, after, done, status);
    const std::scoped_lock lock(driver().state.mutex);
    driver().mapped[static_cast<std::byte*>(host)] = bytes;
    return host;
}

cl_int unmap(cl_command_queue queue, cl_mem memory, void* host, cl_uint count, const cl_event* after, cl_event* done) {
    const std::scoped_lock lock(driver().state.mutex);
    driver().mapped.erase(static_cast<std::byte*>(host));
    return pocl.clEnqueueUnmapMemObject(queue, memory, host, count, after, done);
}

// The rectangular transfers are logged as pageable, since the library uses them only on the user's own memory.
void replace_entries(cl_icd_dispatch& table) {
    pocl = table;
    table.clGetPlatformInfo = platform_info;
    table.clGetDeviceIDs = device_ids;
    table.clGetDeviceInfo = device_info;
    table.clGetKernelWorkGroupInfo = kernel_info;
    table.clEnqueueNDRangeKernel = launch;
    table.clCreateBuffer = create_buffer;
    table.clEnqueueMapBuffer = map_buffer;
    table.clEnqueueUnmapMemObject = unmap;
    table.clEnqueueWriteBuffer = [](auto queue, auto memory, auto blocks, auto at, auto bytes, auto host,
                                    auto... rest) {
        log_transfer(Action::upload, queue, host);
        return pocl.clEnqueueWriteBuffer(queue, memory, blocks, at, bytes, host, rest...);
    };
    table.clEnqueueReadBuffer = [](auto queue, auto memory, auto blocks, auto at, auto bytes, auto host, auto... rest) {
        log_transfer(Action::download, queue, host);
        return pocl.clEnqueueReadBuffer(queue, memory, blocks, at, bytes, host, rest...);
    };
    table.clEnqueueWriteBufferRect = [](auto queue, auto... rest) {
        log({Action::upload, queue});
        return pocl.clEnqueueWriteBufferRect(queue, rest...);
    };
    table.clEnqueueReadBufferRect = [](auto queue, auto... rest) {
        log({Action::download, queue});
        return pocl.clEnqueueReadBufferRect(queue, rest...);
    };
    table.clFlush = [](auto queue) {
        log({Action::flush, queue});
        return pocl.clFlush(queue);
    };
    table.clWaitForEvents = [](auto... arguments) {
        log({Action::wait});
        return pocl.clWaitForEvents(arguments...);
    };
    table.clBuildProgram = [](auto... arguments) {
        log({Action::build});
        return pocl.clBuildProgram(arguments...);
    };
}

using FindFunction = void* (*)(const char*);
using ListPlatforms = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);

// Returns null if PoCL is not installed.
cl_platform_id open_pocl() {
    void* library = dlopen("libpocl.so.2", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        return nullptr;
    }
    const auto find = reinterpret_cast<FindFunction>(dlsym(library, "clGetExtensionFunctionAddress"));
    cl_platform_id platform = nullptr;
    reinterpret_cast<ListPlatforms>(find("clIcdGetPlatformIDsKHR"))(1, &platform, nullptr);
    replace_entries(**reinterpret_cast<cl_icd_dispatch**>(platform));
    return platform;
}

cl_int platform_ids(cl_uint room, cl_platform_id* to, cl_uint* count) {
    static cl_platform_id platform = open_pocl();
    if (count != nullptr) {
        *count = platform == nullptr ? 0 : 1;
    }
    if (to != nullptr && room > 0) {
        *to = platform;
    }
    return platform == nullptr ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

}  // namespace

extern "C" State* clsignal_card_state() { return &driver().state; }

extern "C" void* clGetExtensionFunctionAddress(const char* func_name) {
    if (std::string_view(func_name) == "clIcdGetPlatformIDsKHR") {
        return reinterpret_cast<void*>(&platform_ids);
    }
    return std::string_view(func_name) == "clGetPlatformInfo" ? reinterpret_cast<void*>(&platform_info) : nullptr;
}

}  // namespace clsignal::test::card
