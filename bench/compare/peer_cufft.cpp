// The pipeline's two small kernels are compiled at run time, so the build needs no CUDA compiler.
#include <cuda_runtime_api.h>
#include <cufftXt.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "compare/cufft.hpp"

namespace compare {
namespace {

using Memory = std::shared_ptr<void>;

// Each of the three libraries calls success zero.
template <class Status>
void check(Status status, const char* action) {
    if (status != Status{}) {
        throw std::runtime_error(fmt::format("CUDA could not {}: status {}", action, static_cast<int>(status)));
    }
}

bool select_card(const clsignal::Device& device) {
    int count = 0;
    cudaGetDeviceCount(&count);
    for (int card = 0; card < count; ++card) {
        cudaDeviceProp properties{};
        if (cudaGetDeviceProperties(&properties, card) == cudaSuccess && device.name == properties.name) {
            return cudaSetDevice(card) == cudaSuccess;
        }
    }
    return false;
}

Memory allocate(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocate");
    return {memory, cudaFree};
}

void copy(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copy");
}

std::function<void(void*, void*, int)> plan(const TransformSpec& spec) {
    const std::shared_ptr<cufftHandle> handle(new cufftHandle{}, [](const cufftHandle* own) {
        cufftDestroy(*own);
        delete own;
    });
    check(cufftCreate(handle.get()), "make a plan");
    std::vector<long long> shape(spec.shape.begin(), spec.shape.end());
    long long* embedded = spec.input_distance > 0 ? shape.data() : nullptr;
    const cudaDataType bins = spec.double_precision ? CUDA_C_64F : CUDA_C_32F;
    const cudaDataType reals = spec.double_precision ? CUDA_R_64F : CUDA_R_32F;
    std::size_t work_bytes = 0;
    check(cufftXtMakePlanMany(*handle, static_cast<int>(shape.size()), shape.data(), embedded, 1,
                              static_cast<long long>(spec.distance()), spec.real ? reals : bins, embedded, 1,
                              static_cast<long long>(spec.bins()), bins, static_cast<long long>(spec.batch),
                              &work_bytes, bins),
          "make a plan");
    return [handle](void* from, void* to, int sign) { check(cufftXtExec(*handle, from, to, sign), "transform"); };
}

constexpr const char* pipeline_source = R"(
extern "C" __global__ void multiply(float2* bins, const float2* response, unsigned size, unsigned hop, size_t count) {
    const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < count) {
        const float2 a = bins[i], b = response[i & (size - 1)];
        bins[i] = make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
    }
}
extern "C" __global__ void discard(const float2* segments, float2* output, unsigned size, unsigned hop, size_t count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        output[i] = segments[size_t(i / hop) * size + i % hop];
    }
})";

class PipelineKernels {
public:
    PipelineKernels() {
        int card = 0;
        cudaDeviceProp properties{};
        check(cudaGetDevice(&card), "name its card");
        check(cudaGetDeviceProperties(&properties, card), "describe its card");
        const std::string target = fmt::format("--gpu-architecture=sm_{}{}", properties.major, properties.minor);
        const char* option = target.c_str();
        nvrtcProgram program = nullptr;
        std::size_t bytes = 0;
        check(nvrtcCreateProgram(&program, pipeline_source, "pipeline.cu", 0, nullptr, nullptr), "take a source");
        check(nvrtcCompileProgram(program, 1, &option), "compile the pipeline");
        check(nvrtcGetCUBINSize(program, &bytes), "give its code");
        std::vector<char> code(bytes);
        check(nvrtcGetCUBIN(program, code.data()), "give its code");
        nvrtcDestroyProgram(&program);
        cudaLibrary_t library = nullptr;
        check(cudaLibraryLoadData(&library, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
              "load the pipeline");
        library_ = {library, cudaLibraryUnload};
    }

    [[nodiscard]] auto launcher(const char* name, const Segmenting& segments) const {
        cudaKernel_t kernel = nullptr;
        check(cudaLibraryGetKernel(&kernel, library_.get(), name), "find a kernel");
        return
            [kernel, loaded = library_, size = segments.size, hop = segments.hop](void* a, void* b, std::size_t count) {
                constexpr unsigned threads = 256;
                std::array sizes{static_cast<unsigned>(size), static_cast<unsigned>(hop)};
                std::array<void*, 5> arguments{static_cast<void*>(&a), static_cast<void*>(&b), sizes.data(), &sizes[1],
                                               &count};
                check(cudaLaunchKernel(kernel, static_cast<unsigned>((count + threads - 1) / threads), threads,
                                       arguments.data(), 0, nullptr),
                      "launch a kernel");
            };
    }

private:
    std::shared_ptr<std::remove_pointer_t<cudaLibrary_t>> library_;
};

// Work that is queued between two buffers on the card, with the host's memory at either end.
struct Job {
    std::string setting;
    std::span<const std::byte> input;
    std::span<std::byte> output;
    std::function<void(void* from, void* to)> enqueue;
};

// Both sides' transfers are from ordinary, pageable memory.
Entry entry_for(const Job& job, bool with_transfers) {
    const Memory from = allocate(job.input.size());
    const Memory to = allocate(job.output.size());
    const auto run = [=](bool transfers) {
        if (transfers) {
            copy(from.get(), job.input.data(), job.input.size());
        }
        job.enqueue(from.get(), to.get());
        if (transfers) {
            copy(job.output.data(), to.get(), job.output.size());
        }
        check(cudaDeviceSynchronize(), "finish");
    };
    return {job.setting, [=] { run(with_transfers); },
            [=] {
                check(cudaMemset(to.get(), 0xFF, job.output.size()), "fill");
                run(true);
                return std::span<const std::byte>(job.output);
            }};
}

void add_rivals(Contest& contest, const std::vector<std::function<Job()>>& jobs) {
    for (const bool with_transfers : {false, true}) {
        Rival& rival = contest.rivals.emplace_back(Rival{with_transfers ? "cuFFT, with transfers" : "cuFFT"});
        for (const auto& job : jobs) {
            rival.settings.emplace_back([=] { return entry_for(job(), with_transfers); });
        }
    }
}

Job overlap_save(FirTask& task, std::size_t size) {
    const Segmenting segments(task, size);
    const Memory bins = allocate(segments.count * size * sizeof(cf32));
    const Memory response = allocate(size * sizeof(cf32));
    copy(response.get(), segments.advanced_taps.data(), size * sizeof(cf32));
    plan({.shape = {size}})(response.get(), response.get(), CUFFT_FORWARD);
    const auto forward = plan({.shape = {size}, .batch = segments.count, .input_distance = segments.hop});
    const auto inverse = plan({.shape = {size}, .batch = segments.count});
    const PipelineKernels kernels;
    const auto multiply = kernels.launcher("multiply", segments);
    const auto discard = kernels.launcher("discard", segments);
    return {fmt::format("size {}", size),
            std::as_bytes(std::span(task.input() - segments.overlap, segments.count * segments.hop + segments.overlap)),
            task.output_bytes(), [=, all_bins = segments.count * size, samples = task.samples](void* from, void* to) {
                forward(from, bins.get(), CUFFT_FORWARD);
                multiply(bins.get(), response.get(), all_bins);
                inverse(bins.get(), bins.get(), CUFFT_INVERSE);
                discard(bins.get(), to, samples);
            }};
}

}  // namespace

void add_cufft_transform(Contest& contest, const TransformSpec& spec, std::span<const std::byte> input,
                         std::span<std::byte> output, const clsignal::Device& device) {
    if (select_card(device)) {
        add_rivals(contest, {[=] {
                       return Job{"", input, output, [transform = plan(spec)](void* from, void* to) {
                                      transform(from, to, CUFFT_FORWARD);
                                  }};
                   }});
    }
}

void add_cufft_overlap_save(Contest& contest, FirTask& task, const clsignal::Device& device) {
    std::vector<std::function<Job()>> jobs;
    for (const std::size_t size : segment_sizes(task, 6)) {
        jobs.emplace_back([&task, size] { return overlap_save(task, size); });
    }
    if (select_card(device)) {
        add_rivals(contest, jobs);
    }
}

}  // namespace compare
