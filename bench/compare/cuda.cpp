#include "compare/cuda.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>
#include <vector>

namespace compare {
namespace {

// CUDA starts threads, so a library is never closed. Returns the first of the files that loads.
void* open_library(const std::vector<std::string>& files) {
    std::string first_fault;
    for (const std::string& file : files) {
        if (void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
            return library;
        }
        first_fault = first_fault.empty() ? dlerror() : first_fault;
    }
    throw std::runtime_error(first_fault);
}

// Every function of both libraries returns a status, which is 0 for success.
// The arguments must have the types of the function's parameters.
template <class... Arguments>
int status_of(void* library, const char* name, Arguments... arguments) {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
    return function == nullptr ? -1 : function(arguments...);
}

template <class... Arguments>
void call_cuda(void* library, const char* name, Arguments... arguments) {
    if (const int status = status_of(library, name, arguments...); status != 0) {
        throw std::runtime_error(fmt::format("{} failed with status {}", name, status));
    }
}

// The values of cufftType.
int transform_type(const TransformSpec& spec) {
    constexpr int complex_to_complex = 0x29;
    constexpr int real_to_complex = 0x2a;
    constexpr int double_precision = 0x40;
    return (spec.real ? real_to_complex : complex_to_complex) + (spec.double_precision ? double_precision : 0);
}

}  // namespace

Cuda::Cuda(const std::string& card_name, const std::string& cufft_file) : driver_(open_library({"libcuda.so.1"})) {
    select_card(card_name);
    const std::vector<std::string> known{"libcufft.so.12", "libcufft.so.11", "libcufft.so.10", "libcufft.so"};
    cufft_ = open_library(cufft_file.empty() ? known : std::vector{cufft_file});
}

// cuFFT works in the card's primary context.
void Cuda::select_card(const std::string& card_name) const {
    int count = 0;
    call_cuda(driver_, "cuInit", 0U);
    call_cuda(driver_, "cuDeviceGetCount", &count);
    std::string others;
    for (int index = 0; index < count; ++index) {
        int card = 0;
        std::array<char, 256> name{};
        call_cuda(driver_, "cuDeviceGet", &card, index);
        call_cuda(driver_, "cuDeviceGetName", name.data(), static_cast<int>(name.size()), card);
        if (card_name == name.data()) {
            void* context = nullptr;
            call_cuda(driver_, "cuDevicePrimaryCtxRetain", &context, card);
            call_cuda(driver_, "cuCtxSetCurrent", context);
            return;
        }
        others += fmt::format("; CUDA has '{}'", name.data());
    }
    throw std::runtime_error(fmt::format("the OpenCL device is none of CUDA's cards{}", others));
}

std::string Cuda::version() const {
    int code = 0;
    call_cuda(cufft_, "cufftGetVersion", &code);
    return fmt::format("cuFFT {}.{}.{}", code / 1000, code / 100 % 10, code % 100);
}

Cuda::Memory Cuda::allocate(std::size_t bytes) const {
    Address address = 0;
    call_cuda(driver_, "cuMemAlloc_v2", &address, bytes);
    return {new Address(address), [driver = driver_](const Address* own) {
                status_of(driver, "cuMemFree_v2", *own);
                delete own;
            }};
}

void Cuda::upload(Address to, std::span<const std::byte> from) const {
    call_cuda(driver_, "cuMemcpyHtoD_v2", to, from.data(), from.size());
}

void Cuda::download(std::span<std::byte> to, Address from) const {
    call_cuda(driver_, "cuMemcpyDtoH_v2", to.data(), from, to.size());
}

void Cuda::fill(Address to, std::size_t bytes, std::uint8_t value) const {
    call_cuda(driver_, "cuMemsetD8_v2", to, value, bytes);
}

void Cuda::finish() const { call_cuda(driver_, "cuCtxSynchronize"); }

Cuda::Transform Cuda::plan(const TransformSpec& spec) const {
    std::vector<int> shape(spec.shape.begin(), spec.shape.end());
    int* embedded = spec.input_distance > 0 ? shape.data() : nullptr;
    int made = 0;
    call_cuda(cufft_, "cufftPlanMany", &made, static_cast<int>(shape.size()), shape.data(), embedded, 1,
              static_cast<int>(spec.distance()), embedded, 1, static_cast<int>(spec.bins()), transform_type(spec),
              static_cast<int>(spec.batch));
    const std::shared_ptr<const int> handle(new int(made), [cufft = cufft_](const int* own) {
        status_of(cufft, "cufftDestroy", *own);
        delete own;
    });
    return [cufft = cufft_, handle](Address from, Address to, Direction direction) {
        call_cuda(cufft, "cufftXtExec", *handle, from, to, static_cast<int>(direction));
    };
}

Cuda::Kernel Cuda::kernel(const char* ptx, const char* name) const {
    void* loaded = nullptr;
    call_cuda(driver_, "cuModuleLoadData", &loaded, ptx);
    const std::shared_ptr<void> module(loaded,
                                       [driver = driver_](void* own) { status_of(driver, "cuModuleUnload", own); });
    void* function = nullptr;
    call_cuda(driver_, "cuModuleGetFunction", &function, loaded, name);
    return [driver = driver_, module, function](Address first, Address second, std::array<std::uint32_t, 3> numbers) {
        constexpr unsigned threads = 256;
        std::array<void*, 5> arguments{&first, &second, numbers.data(), &numbers[1], &numbers[2]};
        const unsigned blocks = (numbers[2] + threads - 1) / threads;
        call_cuda(driver, "cuLaunchKernel", function, blocks, 1U, 1U, threads, 1U, 1U, 0U, nullptr, arguments.data(),
                  nullptr);
    };
}

}  // namespace compare
