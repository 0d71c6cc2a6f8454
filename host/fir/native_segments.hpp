// Native overlap-save, for calls of any length.
#pragma once

#include <cstddef>
#include <vector>

#include "fft/native_line.hpp"
#include "fir/native_direct.hpp"
#include "fir/native_response.hpp"

namespace clsignal::fir {

/// A call ends with a segment that is not full, and a short call is nothing but such a segment.
/// So the filter has several FFT sizes, and each segment takes the cheapest size for the frames that remain.
/// A few remaining frames are cheapest in the direct form.
///
/// Complex segments are decimated in frequency: a spectrum is folded by a common factor of its size and the decimation,
/// so that a shorter inverse FFT gives only every such sample.
template <class T>
class NativeSegments {
public:
    /// `decimation` is that of the outputs that run() will be given.
    NativeSegments(fft::InstructionSets<T> sets, const Dimensions& dimensions, std::size_t largest_size,
                   std::size_t decimation);

    /// Takes the first taps of each response. Allocates nothing.
    void set_taps(const stream::Taps& taps);

    /// An estimate of the cycles for one segment of one channel.
    static double cycles(fft::InstructionSets<T> sets, std::size_t size, const Dimensions& dimensions,
                         std::size_t decimation);

    /// The frames that one segment of the largest size gives.
    [[nodiscard]] std::size_t longest_step() const { return sizes_.back().step; }

    /// Computes the outputs among the `frames` frames of a tile.
    /// Up to longest_step() frames after the tile are overwritten. `direct` has the same taps.
    void run(const NativeInputs<T>& inputs, std::size_t frames, const NativeOutputs<T>& outputs,
             const NativeDirect<T>& direct);

private:
    struct Size {
        std::size_t size;
        std::size_t step;  ///< The new frames in a segment.
        std::size_t folds;
        double cycles;
        fft::NativeLine<T> forward;
        fft::NativeLine<T> inverse;
        native::Array<T> responses;
    };

    /// Rounded up to whole vectors.
    [[nodiscard]] std::size_t bins_of(std::size_t size) const {
        return math::round_up(dimensions_.parts == 1 ? size / 2 + 1 : size, loops_->lanes);
    }
    /// The factor by which a spectrum is folded. The folded spectrum is a whole number of vectors.
    static std::size_t folds_for(const native::Loops<T>& loops, std::size_t size, const Dimensions& dimensions,
                                 std::size_t decimation);
    void add_size(fft::InstructionSets<T> sets, std::size_t size);
    /// Returns null if the direct form is the cheapest.
    [[nodiscard]] const Size* cheapest_for(std::size_t frames) const;
    void run_segment(const Size& size, const NativeInputs<T>& inputs, std::size_t frame, std::size_t frames,
                     std::size_t tile_frames, const NativeOutputs<T>& outputs) const;
    /// Returns the product of the inputs' spectra and a branch's responses, summed over the inputs and folded.
    T* filtered_spectrum(const Size& size, const T* responses, bool is_last_branch) const;

    const native::Loops<T>* loops_;
    Dimensions dimensions_;
    std::size_t decimation_;
    std::size_t overlap_;
    double direct_cycles_;  ///< For each frame.
    std::vector<Size> sizes_;
    native::Array<T> spectra_;  ///< One for each input.
    native::Array<T> filtered_;
    /// Caches cheapest_for() for the latest length of tile.
    std::size_t latest_frames_ = 0;
    const Size* latest_size_ = nullptr;
};

}  // namespace clsignal::fir
