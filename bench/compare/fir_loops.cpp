// Overlap-save as a careful user would write it round another library's transform.
#include <fmt/core.h>

#include <algorithm>
#include <complex>

#include "compare/fir_task.hpp"
#include "compare/threads.hpp"

namespace compare {
namespace {

using Samples = clsignal::AlignedVector<cf32>;

void multiply(cf32* __restrict bins, const cf32* __restrict response, std::size_t size) {
#pragma omp simd
    for (std::size_t i = 0; i < size; ++i) {
        bins[i] *= response[i];
    }
}

struct HostLoop {
    FirTask& task;
    Segmenting segments;
    HostTransform forward;
    HostTransform inverse;
    Samples response;
    std::vector<Samples> scratch;

    HostLoop(FirTask& job, const HostPeer& peer, std::size_t size)
        : task(job),
          segments(job, size),
          forward(peer.plan({.shape = {size}})),
          inverse(peer.plan({.shape = {size}, .inverse = true})),
          response(size),
          scratch(2 * job.threads, Samples(size)) {
        forward(segments.advanced_taps.data(), response.data());
    }

    // Without `copying`, the inverse writes straight to the output and the next segment overwrites its bad end.
    void run(bool copying) {
        on_threads(task.threads, [&](std::size_t thread) {
            cf32* bins = scratch[2 * thread].data();
            cf32* filtered = scratch[2 * thread + 1].data();
            const std::size_t end = segments.count * (thread + 1) / task.threads;
            for (std::size_t i = segments.count * thread / task.threads; i < end; ++i) {
                cf32* to = task.output.data() + i * segments.hop;
                forward(task.input() + i * segments.hop - segments.overlap, bins);
                multiply(bins, response.data(), segments.size);
                if (copying || i + 1 == end) {
                    inverse(bins, filtered);
                    std::copy_n(filtered, segments.hop, to);
                } else {
                    inverse(bins, to);
                }
            }
        });
    }
};

// The inverse is a forward transform between two swaps of the parts.
constexpr const char* device_source = R"(
kernel void multiply(global float2* restrict bins, global const float2* restrict response) {
    const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    const float2 a = bins[i], b = response[get_global_id(0)];
    bins[i] = (float2)(a.x * b.y + a.y * b.x, a.x * b.x - a.y * b.y);
}
kernel void discard(global const float2* restrict segments, global float2* restrict output, uint size) {
    output[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        segments[get_global_id(1) * size + get_global_id(0)].yx;
})";

Entry device_loop(FirTask& task, const RawDevice& raw, const DeviceSetting& peer, std::size_t size) {
    const Segmenting segments(task, size);
    const std::size_t all_bytes = segments.count * size * sizeof(cf32);
    const cl::Buffer input = raw.upload(
        std::as_bytes(std::span(task.input() - segments.overlap, segments.count * segments.hop + segments.overlap)));
    const cl::Buffer bins = raw.allocate(all_bytes);
    const cl::Buffer filtered = raw.allocate(all_bytes);
    const cl::Buffer output = raw.allocate(segments.count * segments.hop * sizeof(cf32));
    const cl::Buffer response = raw.allocate(size * sizeof(cf32));
    const DeviceTransform forward =
        peer.plan(raw, {.shape = {size}, .batch = segments.count, .input_distance = segments.hop}, input, bins);
    const DeviceTransform inverse = peer.plan(raw, {.shape = {size}, .batch = segments.count}, bins, filtered);

    raw.queue.enqueueWriteBuffer(bins, CL_TRUE, 0, size * sizeof(cf32), segments.advanced_taps.data());
    inverse();
    raw.queue.enqueueCopyBuffer(filtered, response, 0, 0, size * sizeof(cf32));

    cl::Kernel multiplier = raw.kernel(device_source, "multiply");
    multiplier.setArg(0, bins);
    multiplier.setArg(1, response);
    cl::Kernel discarder = raw.kernel(device_source, "discard");
    discarder.setArg(0, filtered);
    discarder.setArg(1, output);
    discarder.setArg(2, static_cast<cl_uint>(size));
    const auto enqueue = [=, &raw, kept_alive = std::pair(response, output), hop = segments.hop,
                          count = segments.count] {
        forward();
        raw.queue.enqueueNDRangeKernel(multiplier, cl::NullRange, cl::NDRange(size, count));
        inverse();
        raw.queue.enqueueNDRangeKernel(discarder, cl::NullRange, cl::NDRange(hop, count));
    };
    return raw.entry(fmt::format("size {}{}{}", size, peer.name.empty() ? "" : ", ", peer.name), enqueue, output,
                     task.output_bytes());
}

}  // namespace

Rival host_overlap_save(FirTask& task, const HostPeer& peer, std::size_t size_count) {
    Rival rival{peer.name};
    for (const std::size_t size : segment_sizes(task, size_count)) {
        for (const bool copying : {true, false}) {
            rival.settings.emplace_back([&task, peer, size, copying] {
                const auto loop = std::make_shared<HostLoop>(task, peer, size);
                return task.host_entry(fmt::format("size {}, {}", size, copying ? "copied out" : "written in place"),
                                       [loop, copying] { loop->run(copying); });
            });
        }
    }
    return rival;
}

Rival device_overlap_save(FirTask& task, const RawDevice& raw, const DevicePeer& peer) {
    Rival rival{unfused(peer.name)};
    for (const std::size_t size : segment_sizes(task, 4)) {
        for (const DeviceSetting& setting : peer.settings) {
            rival.settings.emplace_back([&task, &raw, setting, size] { return device_loop(task, raw, setting, size); });
        }
    }
    return rival;
}

}  // namespace compare
