// The native direct form of a FIR filter.
#pragma once

#include <cstddef>
#include <optional>

#include "fir/native_outputs.hpp"
#include "fir/native_response.hpp"
#include "stream/native_polyphase.hpp"

namespace clsignal::fir {

/// The loops take real taps, so a complex filter runs as two real filters.
/// If their outputs are a and b, the complex filter's output is a + i b.
template <class T>
class NativeDirect {
public:
    /// `taps` has the responses of `dimensions`, and is complex only if the samples are.
    /// With a `dot_decimation` above 0, each output is one dot product. Otherwise the lanes run along time.
    NativeDirect(const native::Loops<T>& loops, const Dimensions& dimensions, const stream::Taps& taps,
                 std::size_t dot_decimation);

    /// An estimate of the cycles for each frame of one channel, if the lanes run along time.
    static double cycles(const native::Loops<T>& loops, const Dimensions& dimensions);

    /// Computes the outputs among `frames` frames from `frame` on.
    void run(const NativeInputs<T>& inputs, std::size_t frame, std::size_t frames,
             const NativeOutputs<T>& outputs) const;

private:
    /// In these functions, `inputs` starts at the newest frame under the first result.
    void filter_branch(std::size_t branch, const NativeInputs<T>& inputs, std::size_t count, T* to) const;
    void filter_with_real_taps(std::size_t first_response, const NativeInputs<T>& inputs, std::size_t count,
                               T* to) const;

    const native::Loops<T>* loops_;
    Dimensions dimensions_;
    std::size_t partial_sum_;
    native::Array<T> reversed_;
    std::optional<stream::NativePolyphase<T>> dots_;
    native::Array<T> staged_;
    native::Array<T> imaginary_;
    native::Array<T> later_dots_;  ///< The dot products of any input but the first.
};

/// Returns twice as many responses. Each `inputs` responses give their real parts, and then their imaginary parts.
stream::Taps split_into_parts(const stream::Taps& taps, std::size_t inputs);

}  // namespace clsignal::fir
