// The native direct form of a FIR filter.
#pragma once

#include <cstddef>
#include <optional>

#include "fir/native_outputs.hpp"
#include "stream/native_polyphase.hpp"

namespace clsignal::fir {

/// The loops take real taps, so a complex filter runs as two real filters.
/// If their outputs are a and b, the complex filter's output is a + i b.
template <class T>
class NativeDirect {
public:
    /// `taps` has one filter for each branch, and is complex only if the samples are.
    /// With a `dot_decimation` above 0, each output is one dot product. Otherwise the lanes run along time.
    NativeDirect(const native::Loops<T>& loops, const stream::Taps& taps, std::size_t parts,
                 std::size_t dot_decimation);

    /// An estimate of the cycles for each frame of one channel, if the lanes run along time.
    /// `scalars_per_tap` counts the multiplications for one tap, over all the branches.
    static double cycles(const native::Loops<T>& loops, std::size_t taps, std::size_t scalars_per_tap);

    /// Computes the outputs among `frames` frames from `frame` on. `samples` is frame 0 of the tile.
    void run(const T* samples, std::size_t frame, std::size_t frames, const NativeOutputs<T>& outputs) const;

private:
    void filter_branch(std::size_t branch, const T* samples, std::size_t count, T* to) const;
    void filter_with_real_taps(std::size_t filter, const T* samples, std::size_t count, T* to) const;

    const native::Loops<T>* loops_;
    std::size_t parts_;
    std::size_t length_;
    std::size_t branches_;
    bool is_complex_;
    std::size_t partial_sum_;
    native::Array<T> reversed_;
    std::optional<stream::NativePolyphase<T>> dots_;
    native::Array<T> staged_;
    native::Array<T> imaginary_;
};

/// Returns twice as many filters, with the real parts and then the imaginary parts of each filter's taps.
stream::Taps split_into_parts(const stream::Taps& taps);

}  // namespace clsignal::fir
