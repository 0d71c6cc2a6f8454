// An OpenCL driver with three platforms: one fails, one has no devices, and one has a GPU that cannot be opened.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <array>
#include <bit>
#include <string_view>

#include "runtime/info_answer.hpp"

struct _cl_platform_id {
    const cl_icd_dispatch* dispatch;
    std::string_view name;
    cl_int status;
};

struct _cl_device_id {
    const cl_icd_dispatch* dispatch;
};

namespace {

const cl_icd_dispatch* dispatch_table();

std::array<_cl_platform_id, 3>& platforms() {
    static std::array<_cl_platform_id, 3> all{{{dispatch_table(), "Broken", CL_OUT_OF_RESOURCES},
                                               {dispatch_table(), "Empty", CL_DEVICE_NOT_FOUND},
                                               {dispatch_table(), "Faulty", CL_SUCCESS}}};
    return all;
}

cl_int platform_info(cl_platform_id platform, cl_platform_info name, std::size_t room, void* to, std::size_t* size) {
    const clsignal::test::InfoAnswer answer{room, to, size};
    if (name == CL_PLATFORM_VERSION) {
        return answer.text("OpenCL 1.2 ");
    }
    return answer.text(name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : platform->name);
}

cl_int device_ids(cl_platform_id platform, cl_device_type /*type*/, cl_uint /*room*/, cl_device_id* to,
                  cl_uint* count) {
    static _cl_device_id device{dispatch_table()};
    if (count != nullptr) {
        *count = platform->status == CL_SUCCESS ? 1 : 0;
    }
    if (to != nullptr && platform->status == CL_SUCCESS) {
        *to = &device;
    }
    return platform->status;
}

cl_int device_info(cl_device_id /*device*/, cl_device_info name, std::size_t room, void* to, std::size_t* size) {
    const clsignal::test::InfoAnswer answer{room, to, size};
    switch (name) {
        case CL_DEVICE_NAME:
            return answer.text("Dead GPU");
        case CL_DEVICE_OPENCL_C_VERSION:
            return answer.text("OpenCL C 1.2");
        case CL_DEVICE_EXTENSIONS:
        case CL_DRIVER_VERSION:
            return answer.text("1");
        case CL_DEVICE_TYPE:
            return answer.number(CL_DEVICE_TYPE_GPU);
        case CL_DEVICE_PLATFORM:
            return answer.number(std::bit_cast<cl_ulong>(&platforms().back()));
        default:
            return answer.number(1);
    }
}

cl_context create_context(const cl_context_properties* /*properties*/, cl_uint /*count*/,
                          const cl_device_id* /*devices*/,
                          void (* /*notify*/)(const char*, const void*, std::size_t, void*), void* /*data*/,
                          cl_int* status) {
    *status = CL_DEVICE_NOT_AVAILABLE;
    return nullptr;
}

cl_int platform_ids(cl_uint room, cl_platform_id* to, cl_uint* count) {
    for (cl_uint i = 0; to != nullptr && i < room && i < platforms().size(); ++i) {
        to[i] = &platforms().at(i);
    }
    if (count != nullptr) {
        *count = 3;
    }
    return CL_SUCCESS;
}

const cl_icd_dispatch* dispatch_table() {
    static cl_icd_dispatch table{};
    table.clGetPlatformInfo = platform_info;
    table.clGetDeviceIDs = device_ids;
    table.clGetDeviceInfo = device_info;
    table.clCreateContext = create_context;
    table.clRetainDevice = table.clReleaseDevice = [](cl_device_id /*device*/) { return CL_SUCCESS; };
    return &table;
}

}  // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* func_name) {
    if (std::string_view(func_name) == "clIcdGetPlatformIDsKHR") {
        return reinterpret_cast<void*>(&platform_ids);
    }
    return std::string_view(func_name) == "clGetPlatformInfo" ? reinterpret_cast<void*>(&platform_info) : nullptr;
}
