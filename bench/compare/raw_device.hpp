// The library's device opened a second time, for the OpenCL peers and for the kernels that measure its limits.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <cstddef>
#include <span>
#include <string>

#include "clsignal/device.hpp"
#include "compare/contest.hpp"

namespace compare {

struct RawDevice {
    explicit RawDevice(const clsignal::Device& listed);

    [[nodiscard]] cl::Buffer allocate(std::size_t bytes) const;
    [[nodiscard]] cl::Buffer upload(std::span<const std::byte> bytes) const;
    [[nodiscard]] cl::Kernel kernel(const std::string& source, const char* name) const;

    /// An entry whose `enqueue` leaves its result in `output`, which is checked by way of `host`.
    [[nodiscard]] Entry entry(std::string setting, const std::function<void()>& enqueue, const cl::Buffer& output,
                              std::span<std::byte> host) const;

    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
};

/// A kernel that only copies `bytes` bytes.
Rival copy_limit(const RawDevice& raw, std::size_t bytes);

/// An upload and a download at the same time, between the device and pinned memory.
Rival bus_limit(const RawDevice& raw, std::size_t upload_bytes, std::size_t download_bytes);

/// A kernel that only does this many single-precision multiply-adds, in registers.
Rival arithmetic_limit(const RawDevice& raw, std::size_t multiply_adds);

}  // namespace compare
