// OpenCL-CLHPP, set up for OpenCL 1.2. Only the runtime's own source files include this.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <string>
#include <string_view>

namespace clsignal::runtime {

struct Memory {
    cl::Buffer buffer;
};

struct Completion {
    cl::Event event;
};

struct Queue {
    cl::Context context;
    cl::CommandQueue queue;
};

struct DeviceHandle {
    cl::Device device;
};

/// Such as "CL_OUT_OF_RESOURCES (-5)".
std::string status_text(cl_int status);

/// Throws unless `status` is a success. `action` completes "could not ...".
void check(cl_int status, std::string_view device, std::string_view action);

}  // namespace clsignal::runtime
