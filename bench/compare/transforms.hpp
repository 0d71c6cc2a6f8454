// The peers' transforms behind one interface. The list holds those that were found at build time.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compare/raw_device.hpp"

namespace compare {

/// Unscaled and out of place.
struct TransformSpec {
    std::vector<std::size_t> shape{};
    std::size_t batch = 1;
    bool inverse = false;
    bool real = false;  ///< Real input, forward only.
    bool double_precision = false;
    std::size_t input_distance = 0;  ///< Between one-dimensional complex transforms, if not their length.
    std::size_t threads = 1;
    std::optional<double> planning_seconds{};  ///< A limit for a peer that plans by measuring.

    [[nodiscard]] std::size_t points() const {
        std::size_t product = 1;
        for (const std::size_t length : shape) {
            product *= length;
        }
        return product;
    }
    [[nodiscard]] std::size_t bins() const {
        return real ? points() / shape.back() * (shape.back() / 2 + 1) : points();
    }
    [[nodiscard]] std::size_t distance() const { return input_distance > 0 ? input_distance : points(); }
    [[nodiscard]] std::size_t bin_bytes() const { return double_precision ? 16 : 8; }
};

/// Takes any 64-byte aligned arrays, leaves the input alone, and may be called from several threads.
using HostTransform = std::function<void(const void* input, void* output)>;

/// Queues a forward transform between the buffers that it was planned for.
using DeviceTransform = std::function<void()>;

struct HostPeer {
    std::string name;
    HostTransform (*plan)(const TransformSpec&);
    std::size_t most_axes = 2;
};

struct DeviceSetting {
    std::string name;
    DeviceTransform (*plan)(const RawDevice&, const TransformSpec&, const cl::Buffer& input, const cl::Buffer& output);
};

struct DevicePeer {
    std::string name;
    std::vector<DeviceSetting> settings;
    bool takes_every_size;  ///< If false, the peer races only on short complex powers of two.
};

HostTransform plan_fftw(const TransformSpec& spec);
/// A DCT of type 1 to 4, in single precision.
HostTransform plan_fftw_dct(const TransformSpec& spec, std::size_t type);
HostTransform plan_ipp(const TransformSpec& spec);
HostTransform plan_mkl(const TransformSpec& spec);
DeviceTransform plan_vkfft(const RawDevice& raw, const TransformSpec& spec, const cl::Buffer& input,
                           const cl::Buffer& output);
DeviceTransform plan_vkfft_with_tables(const RawDevice& raw, const TransformSpec& spec, const cl::Buffer& input,
                                       const cl::Buffer& output);
DeviceTransform plan_clfft(const RawDevice& raw, const TransformSpec& spec, const cl::Buffer& input,
                           const cl::Buffer& output);

inline std::vector<HostPeer> host_peers() {
    return {
#ifdef HAVE_IPP
        {"IPP", plan_ipp, 1},
#endif
#ifdef HAVE_MKL
        {"oneMKL", plan_mkl},
#endif
#ifdef HAVE_FFTW
        {"FFTW", plan_fftw},
#endif
    };
}

inline std::vector<DevicePeer> device_peers() {
    return {
#ifdef HAVE_VKFFT
        {"VkFFT", {{"default twiddles", plan_vkfft}, {"twiddle tables", plan_vkfft_with_tables}}, true},
#endif
#ifdef HAVE_CLFFT
        {"clFFT", {{"", plan_clfft}}, false},
#endif
    };
}

}  // namespace compare
