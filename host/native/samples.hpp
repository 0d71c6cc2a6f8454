// Moves samples between the caller's memory, which may be strided and misaligned, and a native operator's arrays.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "common/sample_format.hpp"
#include "native/loops.hpp"
#include "runtime/facts.hpp"

namespace clsignal::native {

/// The widest instruction set that the machine and `facts` allow.
template <class T>
const Loops<T>& widest_loops(const runtime::DeviceFacts& facts) {
    return instruction_sets<T>(facts.native_vector_bytes).front();
}

/// The lanes of widest_loops() in the precision in which samples of `type` are computed.
std::size_t widest_lanes(const runtime::DeviceFacts& facts, SampleType type);

/// Makes an Operator<float> or an Operator<double>, to suit samples of `type`.
template <class Base, template <class> class Operator, class... Arguments>
std::unique_ptr<Base> make_in_precision(SampleType type, Arguments&&... arguments) {
    if (format_of(type).is_double()) {
        return std::make_unique<Operator<double>>(std::forward<Arguments>(arguments)...);
    }
    return std::make_unique<Operator<float>>(std::forward<Arguments>(arguments)...);
}

/// Copies `count` samples of `sample_bytes` each. The two steps are the bytes from one sample to the next.
void copy_samples(const void* from, std::size_t from_step, std::size_t count, std::size_t sample_bytes, void* to,
                  std::size_t to_step);

/// Reads input samples, and converts integers to floating point.
class SampleReader {
public:
    SampleReader(const runtime::DeviceFacts& facts, SampleType type, double zero_point);

    [[nodiscard]] const SampleFormat& format() const { return *format_; }

    /// Reads `count` samples that are `step` samples apart. If `from` is null, the samples are zeros.
    void read(const std::byte* from, std::size_t step, std::size_t count, void* to) const;

    /// Like read(), but gives real samples an imaginary part of zero.
    void read_complex(const std::byte* from, std::size_t step, std::size_t count, void* to) const;

    /// Returns `from` if the samples there are contiguous floating point with `parts` parts.
    /// Otherwise reads the samples into `buffer`, as complex samples if `parts` is 2, and returns `buffer`.
    const void* view(const std::byte* from, std::size_t step, std::size_t count, std::size_t parts, void* buffer) const;

private:
    SampleType type_;
    const SampleFormat* format_;
    const Loops<float>* loops_;
    float zero_point_;
};

}  // namespace clsignal::native
