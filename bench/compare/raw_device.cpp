#include "compare/raw_device.hpp"

#include <algorithm>
#include <memory>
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
    return {.run = [&raw, kernel, items, group,
                    kept_alive] { raw.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(items), group); },
            .wait = [&raw] { raw.queue.finish(); }};
}

// One direction of the bus: a queue of its own, a buffer on the device, and pinned memory that stays mapped.
class BusDirection {
public:
    BusDirection(const RawDevice& raw, std::size_t bytes)
        : queue_(raw.context, raw.device),
          device_(raw.allocate(bytes)),
          pinned_(raw.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes),
          host_(queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)),
          bytes_(bytes) {}
    BusDirection(const BusDirection&) = delete;
    BusDirection(BusDirection&&) = delete;
    BusDirection& operator=(const BusDirection&) = delete;
    BusDirection& operator=(BusDirection&&) = delete;
    ~BusDirection() {
        clEnqueueUnmapMemObject(queue_(), pinned_(), host_, 0, nullptr, nullptr);
        clFinish(queue_());
    }

    void start_upload() const {
        queue_.enqueueWriteBuffer(device_, CL_FALSE, 0, bytes_, host_);
        queue_.flush();
    }
    void start_download() const {
        queue_.enqueueReadBuffer(device_, CL_FALSE, 0, bytes_, host_);
        queue_.flush();
    }
    void finish() const { queue_.finish(); }

private:
    cl::CommandQueue queue_;
    cl::Buffer device_;
    cl::Buffer pinned_;
    void* host_;
    std::size_t bytes_;
};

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
    return {std::move(setting), enqueue,
            // NOLINTNEXTLINE(bugprone-exception-escape): moving a CLHPP handle is noexcept but may release one.
            [this, enqueue, output, host] {
                poison(host);
                queue.enqueueWriteBuffer(output, CL_TRUE, 0, host.size(), host.data());
                enqueue();
                queue.enqueueReadBuffer(output, CL_TRUE, 0, host.size(), host.data());
                return std::span<const std::byte>(host);
            },
            [this] { queue.finish(); }};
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

Rival bus_limit(const RawDevice& raw, std::size_t upload_bytes, std::size_t download_bytes) {
    return {"limit: the bus", {[&raw, upload_bytes, download_bytes] {
                const auto up = std::make_shared<BusDirection>(raw, upload_bytes);
                const auto down = std::make_shared<BusDirection>(raw, download_bytes);
                raw.queue.finish();
                return Entry{.run = [up, down] {
                    up->start_upload();
                    down->start_download();
                    up->finish();
                    down->finish();
                }};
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
