#include "compare/raw_device.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace compare {
namespace {

cl::Device find_device(const clsignal::Device& listed) {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        if (platform.getInfo<CL_PLATFORM_NAME>().find(listed.platform) != std::string::npos) {
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        }
        for (const cl::Device& device : devices) {
            if (device.getInfo<CL_DEVICE_NAME>().find(listed.name) != std::string::npos) {
                return device;
            }
        }
    }
    throw std::runtime_error("cannot open " + listed.name + " for the peers");
}

constexpr const char* copy_source = R"(
kernel void copy(global const float4* restrict from, global float4* restrict to) {
    to[get_global_id(0)] = from[get_global_id(0)];
})";

constexpr std::size_t chains = 12;
constexpr const char* arithmetic_source = R"(
kernel void multiply_add(global VECTOR* out, float factor, uint rounds) {
    VECTOR x[12];
    #pragma unroll
    for (int i = 0; i < 12; ++i) x[i] = out[i];
    for (uint round = 0; round < rounds; ++round) {
        #pragma unroll
        for (int i = 0; i < 12; ++i) x[i] = x[i] * factor + factor;
    }
    VECTOR sum = 0;
    #pragma unroll
    for (int i = 0; i < 12; ++i) sum += x[i];
    out[12 + get_global_id(0)] = sum;
})";

Entry limit_entry(const RawDevice& raw, const cl::Kernel& kernel, std::size_t items, const cl::NDRange& group,
                  const std::vector<cl::Buffer>& kept_alive) {
    // NOLINTNEXTLINE(bugprone-exception-escape): moving a CLHPP handle is noexcept but may release one.
    return {.run = [&raw, kernel, items, group, kept_alive] {
        raw.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(items), group);
        raw.queue.finish();
    }};
}

}  // namespace

RawDevice::RawDevice(const clsignal::Device& listed)
    : device(find_device(listed)), context(device), queue(context, device) {}

cl::Buffer RawDevice::allocate(std::size_t bytes) const {
    cl::Buffer buffer(context, CL_MEM_READ_WRITE, bytes);
    queue.enqueueFillBuffer(buffer, cl_uchar{0}, 0, bytes);
    return buffer;
}

cl::Buffer RawDevice::upload(std::span<const std::byte> bytes) const {
    cl::Buffer buffer(context, CL_MEM_READ_WRITE, bytes.size());
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    return buffer;
}

cl::Kernel RawDevice::kernel(const std::string& source, const char* name) const {
    const cl::Program program(context, source);
    program.build("-w");
    return {program, name};
}

Entry RawDevice::entry(std::string setting, const std::function<void()>& enqueue, const cl::Buffer& output,
                       std::span<std::byte> host) const {
    return {std::move(setting),
            [this, enqueue] {
                enqueue();
                queue.finish();
            },
            // NOLINTNEXTLINE(bugprone-exception-escape): moving a CLHPP handle is noexcept but may release one.
            [this, enqueue, output, host] {
                poison(host);
                queue.enqueueWriteBuffer(output, CL_TRUE, 0, host.size(), host.data());
                enqueue();
                queue.enqueueReadBuffer(output, CL_TRUE, 0, host.size(), host.data());
                return std::span<const std::byte>(host);
            }};
}

Rival copy_limit(const RawDevice& raw, std::size_t bytes) {
    return {"limit: a copy", {[&raw, bytes] {
                const std::size_t items = bytes / sizeof(cl_float4) / 1024 * 1024;
                const std::vector buffers{raw.allocate(bytes), raw.allocate(bytes)};
                cl::Kernel kernel = raw.kernel(copy_source, "copy");
                kernel.setArg(0, buffers[0]);
                kernel.setArg(1, buffers[1]);
                return limit_entry(raw, kernel, std::max<std::size_t>(items, 1), cl::NullRange, buffers);
            }}};
}

Rival arithmetic_limit(const RawDevice& raw, std::size_t multiply_adds) {
    return {"limit: multiply-adds", {[&raw, multiply_adds] {
                const bool cpu = raw.device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_CPU;
                const std::size_t lanes = cpu ? raw.device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>() : 1;
                const std::size_t items =
                    raw.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() * std::size_t{cpu ? 4U : 2048U};
                const std::string type = lanes > 1 ? "float" + std::to_string(lanes) : "float";
                const cl::Buffer out = raw.allocate((chains + items) * lanes * sizeof(float));
                cl::Kernel kernel = raw.kernel("#define VECTOR " + type + arithmetic_source, "multiply_add");
                kernel.setArg(0, out);
                kernel.setArg(1, 0.5F);
                kernel.setArg(2, static_cast<cl_uint>(multiply_adds / (items * lanes * chains)));
                return limit_entry(raw, kernel, items, cpu ? cl::NDRange(1) : cl::NullRange, {out});
            }}};
}

}  // namespace compare
