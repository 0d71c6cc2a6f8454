// By the extension cl_khr_icd, every OpenCL object starts with a pointer to its runtime's table of functions.
// Only the list of platforms therefore needs a loader. Every other call goes through the table of its first argument.
#include "opencl_loader.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>

#include <algorithm>
#include <mutex>
#include <tuple>

namespace clsignal::python {
namespace {

std::mutex runtimes_mutex;
std::vector<std::string> added_runtimes;

using ListPlatforms = decltype(&clGetPlatformIDs);

// Runtimes start threads, so a library is never closed.
template <class Function>
Function function_in(const char* library, const char* name) {
    void* const handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    return handle == nullptr ? nullptr : reinterpret_cast<Function>(dlsym(handle, name));
}

ListPlatforms lister_of_runtime(const std::string& library) {
    using FindFunction = void* (*)(const char*);
    const auto find = function_in<FindFunction>(library.c_str(), "clGetExtensionFunctionAddress");
    return find == nullptr ? nullptr : reinterpret_cast<ListPlatforms>(find("clIcdGetPlatformIDsKHR"));
}

void add_platforms(ListPlatforms list, std::vector<cl_platform_id>& platforms) {
    cl_uint count = 0;
    if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS) {
        return;
    }
    std::vector<cl_platform_id> listed(count);
    if (list(count, listed.data(), nullptr) != CL_SUCCESS) {
        return;
    }
    for (cl_platform_id platform : listed) {
        if (std::ranges::find(platforms, platform) == platforms.end()) {
            platforms.push_back(platform);
        }
    }
}

std::vector<cl_platform_id> find_platforms() {
    const std::vector<std::string> libraries = (std::scoped_lock(runtimes_mutex), added_runtimes);
    std::vector<cl_platform_id> platforms;
    add_platforms(function_in<ListPlatforms>("libOpenCL.so.1", "clGetPlatformIDs"), platforms);
    for (const std::string& library : libraries) {
        add_platforms(lister_of_runtime(library), platforms);
    }
    return platforms;
}

const cl_icd_dispatch& table_of(const void* object) { return **static_cast<const cl_icd_dispatch* const*>(object); }

}  // namespace

void add_runtimes(const std::vector<std::string>& libraries) {
    const std::scoped_lock lock(runtimes_mutex);
    added_runtimes = libraries;
}

}  // namespace clsignal::python

using clsignal::python::table_of;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    static const std::vector<cl_platform_id> found = clsignal::python::find_platforms();
    if (platforms != nullptr) {
        std::copy_n(found.begin(), std::min<std::size_t>(room, found.size()), platforms);
    }
    if (count != nullptr) {
        *count = static_cast<cl_uint>(found.size());
    }
    return found.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                           void (*notify)(const char*, const void*, std::size_t, void*), void* data, cl_int* status) {
    return table_of(devices[0]).clCreateContext(properties, count, devices, notify, data, status);
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    return count == 0 ? CL_INVALID_VALUE : table_of(events[0]).clWaitForEvents(count, events);
}

// FORWARD(name, n) defines the OpenCL function `name`, which has n parameters, with the types of its declaration.
template <std::size_t Index, class Result, class... Parameters>
std::tuple_element_t<Index, std::tuple<Parameters...>> parameter_of(Result (*function)(Parameters...));
template <class Result, class... Parameters>
Result result_of(Result (*function)(Parameters...));

#define PARAMETER(name, index) decltype(parameter_of<index>(name)) p##index
#define ARGUMENT(name, index) p##index
#define LIST_1(item, name) item(name, 0)
#define LIST_2(item, name) LIST_1(item, name), item(name, 1)
#define LIST_3(item, name) LIST_2(item, name), item(name, 2)
#define LIST_4(item, name) LIST_3(item, name), item(name, 3)
#define LIST_5(item, name) LIST_4(item, name), item(name, 4)
#define LIST_6(item, name) LIST_5(item, name), item(name, 5)
#define LIST_7(item, name) LIST_6(item, name), item(name, 6)
#define LIST_8(item, name) LIST_7(item, name), item(name, 7)
#define LIST_9(item, name) LIST_8(item, name), item(name, 8)
#define LIST_10(item, name) LIST_9(item, name), item(name, 9)
#define LIST_14(item, name) LIST_10(item, name), item(name, 10), item(name, 11), item(name, 12), item(name, 13)
#define FORWARD(name, n) \
    decltype(result_of(name)) name(LIST_##n(PARAMETER, name)) { return table_of(p0).name(LIST_##n(ARGUMENT, name)); }

// The linker reports a function that the library calls and that this list lacks.
FORWARD(clBuildProgram, 6)
FORWARD(clCreateBuffer, 5)
FORWARD(clCreateCommandQueue, 4)
FORWARD(clCreateKernel, 3)
FORWARD(clCreateProgramWithBinary, 7)
FORWARD(clCreateProgramWithSource, 5)
FORWARD(clEnqueueCopyBuffer, 9)
FORWARD(clEnqueueFillBuffer, 9)
FORWARD(clEnqueueMapBuffer, 10)
FORWARD(clEnqueueMarkerWithWaitList, 4)
FORWARD(clEnqueueNDRangeKernel, 9)
FORWARD(clEnqueueNativeKernel, 10)
FORWARD(clEnqueueReadBuffer, 9)
FORWARD(clEnqueueReadBufferRect, 14)
FORWARD(clEnqueueUnmapMemObject, 6)
FORWARD(clEnqueueWriteBuffer, 9)
FORWARD(clEnqueueWriteBufferRect, 14)
FORWARD(clFinish, 1)
FORWARD(clFlush, 1)
FORWARD(clGetCommandQueueInfo, 5)
FORWARD(clGetDeviceIDs, 5)
FORWARD(clGetDeviceInfo, 5)
FORWARD(clGetEventInfo, 5)
FORWARD(clGetKernelWorkGroupInfo, 6)
FORWARD(clGetMemObjectInfo, 5)
FORWARD(clGetPlatformInfo, 5)
FORWARD(clGetProgramBuildInfo, 6)
FORWARD(clGetProgramInfo, 5)
FORWARD(clReleaseCommandQueue, 1)
FORWARD(clReleaseContext, 1)
FORWARD(clReleaseDevice, 1)
FORWARD(clReleaseEvent, 1)
FORWARD(clReleaseKernel, 1)
FORWARD(clReleaseMemObject, 1)
FORWARD(clReleaseProgram, 1)
FORWARD(clRetainCommandQueue, 1)
FORWARD(clRetainContext, 1)
FORWARD(clRetainDevice, 1)
FORWARD(clRetainEvent, 1)
FORWARD(clRetainKernel, 1)
FORWARD(clRetainMemObject, 1)
FORWARD(clRetainProgram, 1)
FORWARD(clSetKernelArg, 4)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
