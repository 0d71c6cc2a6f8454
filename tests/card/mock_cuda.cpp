// Stands in for both libcuda.so.1 and cuFFT, so that the comparison's calls into CUDA run without a card.
// Card memory is host memory, a transform is the direct sum, and the pipeline's two kernels are loops.
// The PTX is not run. It is written to the file that MOCK_CUDA_PTX names, for ptxas to check.
#include <algorithm>
#include <complex>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <numbers>
#include <string_view>
#include <vector>

namespace {

using Sample = std::complex<float>;

struct Plan {
    int size, in_distance, out_distance, batch;
    bool is_real;
};

std::vector<Plan> plans;

void multiply(Sample* bins, Sample* response, unsigned size, unsigned /*hop*/, unsigned i) {
    bins[i] *= response[i % size];
}

void discard(Sample* segments, Sample* output, unsigned size, unsigned hop, unsigned i) {
    output[i] = segments[i / hop * size + i % hop];
}

using Kernel = decltype(&multiply);

template <class T>
T argument(void** arguments, int index) {
    return *static_cast<T*>(arguments[index]);
}

template <class T>
int answer(T* to, T value) {
    *to = value;
    return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int cuInit(unsigned /*flags*/) { return 0; }
int cuDeviceGetCount(int* count) { return answer(count, 1); }
int cuDeviceGet(int* card, int index) { return answer(card, index); }
int cuDevicePrimaryCtxRetain(void** context, int /*card*/) { return answer<void*>(context, &plans); }
int cuCtxSetCurrent(void* context) { return context == &plans ? 0 : 1; }
int cuCtxSynchronize() { return 0; }
int cuMemAlloc_v2(void** memory, std::size_t bytes) { return answer(memory, std::malloc(bytes)); }
int cuModuleUnload(void* /*module*/) { return 0; }
int cufftGetVersion(int* version) { return answer(version, 12'304); }
int cufftDestroy(int /*plan*/) { return 0; }

int cuDeviceGetName(char* name, int room, int /*card*/) {
    std::strncpy(name, "Mock card with NVIDIA's limits", static_cast<std::size_t>(room));
    return 0;
}

int cuMemFree_v2(void* memory) {
    std::free(memory);
    return 0;
}

int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t bytes) {
    std::memcpy(to, from, bytes);
    return 0;
}

int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t bytes) { return cuMemcpyHtoD_v2(to, from, bytes); }

int cuMemsetD8_v2(void* to, unsigned char value, std::size_t bytes) {
    std::memset(to, value, bytes);
    return 0;
}

int cuModuleLoadData(void** module, const char* ptx) {
    if (const char* file = std::getenv("MOCK_CUDA_PTX")) {
        std::ofstream(file) << ptx;
    }
    return answer<void*>(module, &plans);
}

int cuModuleGetFunction(Kernel* kernel, void* /*module*/, const char* name) {
    return answer(kernel, std::string_view(name) == "multiply" ? multiply : discard);
}

int cuLaunchKernel(Kernel kernel, unsigned blocks, unsigned /*blocks_y*/, unsigned /*blocks_z*/, unsigned threads,
                   unsigned /*threads_y*/, unsigned /*threads_z*/, unsigned /*shared_bytes*/, void* /*stream*/,
                   void** arguments, void** /*extra*/) {
    for (unsigned i = 0; i < std::min(blocks * threads, argument<unsigned>(arguments, 4)); ++i) {
        kernel(argument<Sample*>(arguments, 0), argument<Sample*>(arguments, 1), argument<unsigned>(arguments, 2),
               argument<unsigned>(arguments, 3), i);
    }
    return 0;
}

// Takes one axis in single precision. Without `embedded`, cuFFT ignores the distances.
int cufftPlanMany(int* plan, int rank, const int* shape, const int* embedded, int /*in_stride*/, int in_distance,
                  const int* /*out_embedded*/, int /*out_stride*/, int out_distance, int type, int batch) {
    const bool is_real = type == 0x2a;
    if (rank != 1 || (type != 0x29 && !is_real)) {
        return 1;
    }
    const int bins = is_real ? *shape / 2 + 1 : *shape;
    plans.push_back({*shape, embedded == nullptr ? *shape : in_distance, embedded == nullptr ? bins : out_distance,
                     batch, is_real});
    return answer(plan, static_cast<int>(plans.size()) - 1);
}

int cufftXtExec(int handle, const void* from, Sample* to, int sign) {
    const Plan& plan = plans.at(static_cast<std::size_t>(handle));
    const auto size = static_cast<std::size_t>(plan.size);
    std::vector<std::complex<double>> roots(size);
    std::vector<std::complex<double>> samples(size);
    for (std::size_t k = 0; k < size; ++k) {
        roots[k] = std::polar(1.0, sign * 2 * std::numbers::pi * static_cast<double>(k) / plan.size);
    }
    for (std::ptrdiff_t transform = 0; transform < plan.batch; ++transform) {
        if (plan.is_real) {
            std::copy_n(static_cast<const float*>(from) + transform * plan.in_distance, size, samples.begin());
        } else {
            std::copy_n(static_cast<const Sample*>(from) + transform * plan.in_distance, size, samples.begin());
        }
        Sample* bins = to + transform * plan.out_distance;
        for (std::size_t k = 0; k < (plan.is_real ? size / 2 + 1 : size); ++k) {
            std::complex<double> sum;
            for (std::size_t n = 0; n < size; ++n) {
                sum += samples[n] * roots[n * k % size];
            }
            bins[k] = Sample(sum);
        }
    }
    return 0;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
