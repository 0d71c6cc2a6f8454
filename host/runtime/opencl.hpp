// OpenCL-CLHPP, set up for OpenCL 1.2. Only the runtime's own source files include this.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
// CLHPP gets a private namespace.
// Otherwise static linking would merge its inline functions with an application's differently configured ones.
#define cl clsignal_private_cl
#include <CL/opencl.hpp>
#undef cl

#include <string>
#include <string_view>

namespace clsignal::runtime {

namespace cl = clsignal_private_cl;

struct Memory {
    cl::Buffer buffer;
    cl_mem parent = nullptr;  ///< The parent of an application's sub-buffer. The sub-buffer keeps its parent alive.
    std::size_t origin_bytes = 0;
    bool read_only = false;
};

struct Completion {
    cl::Event event;
};

struct DeviceHandle {
    cl::Device device;
    cl::CommandQueue adopted_queue{};
};

/// Such as "CL_OUT_OF_RESOURCES (-5)".
std::string status_text(cl_int status);

/// Throws unless `status` is a success. `action` completes "could not ...".
void check(cl_int status, std::string_view device, std::string_view action);

}  // namespace clsignal::runtime
