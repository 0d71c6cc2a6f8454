// Native partitioned convolution, for the taps of a long filter from some tap on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fft/native_line.hpp"
#include "fir/native_response.hpp"
#include "stream/kernel_call.hpp"
#include "stream/taps.hpp"

namespace clsignal::fir {

/// The stream is divided into blocks, and the taps into partitions of the same length.
/// Partition 0 is left to another filter, so a block's output needs only the input of earlier blocks.
///
/// When block j begins, its output is the inverse FFT of the sum over p >= 1 of H[p] X[j - p].
/// H[p] is the spectrum of partition p, and X[i] is the spectrum of blocks i - 1 and i.
/// In a matrix, the sum also runs over the inputs.
/// The terms with p >= 2 are known a block earlier, and are summed a few at a time, in step with the input.
/// Only the call in which a block begins also runs FFTs.
template <class T>
class NativePartitions {
public:
    /// Applies the taps from `block` up to `dimensions.taps`.
    NativePartitions(fft::InstructionSets<T> sets, const Dimensions& dimensions, std::size_t channels,
                     std::size_t block);

    /// Takes the responses. Keeps the spectra of the input, and allocates nothing.
    void set_taps(const stream::Taps& taps);

    /// An estimate of the cycles for each frame of one channel.
    static double cycles(fft::InstructionSets<T> sets, const Dimensions& dimensions, std::size_t block);

    /// Adds to the result at every frame of the tile. Each branch has a row of `sums`, and the rows are `pitch` apart.
    void add(const stream::NativeTile& tile, std::size_t channel, T* sums, std::size_t pitch);

    /// The next tile does not follow the tile before, and so recomputes the spectra from the history.
    void reset();

private:
    struct Channel {
        std::size_t first_response;
        /// For each input, the frequency-domain delay line: a ring, in which older spectra follow `newest`.
        native::Array<T> spectra;
        native::Array<T> sums;     ///< For each branch, the next block's sum so far.
        native::Array<T> outputs;  ///< For each branch, the present block's output.
        std::size_t newest = 0;
        std::size_t known = 0;   ///< The spectra in the ring.
        std::size_t summed = 0;  ///< The spectra, from the newest on, whose terms are in `sums`.
        bool is_current = false;
    };

    void catch_up(const stream::NativeTile& tile, std::size_t channel, std::ptrdiff_t block_start);
    /// `block_end` counts frames from the start of the tile.
    void push_spectrum(const stream::NativeTile& tile, std::size_t channel, std::ptrdiff_t block_end);
    void sum_ahead(Channel& state, std::size_t spectra) const;
    void begin_block(const stream::NativeTile& tile, std::size_t channel, std::ptrdiff_t block_start);
    /// Turns the complete sums into the present block's output, and starts the next block's sums.
    void finish_sums(Channel& state) const;
    /// Adds the products of `count` spectra from ring position `slot` on with the partitions from `partition` on.
    void add_terms(Channel& state, std::size_t slot, std::size_t partition, std::size_t count) const;

    const native::Loops<T>* loops_;
    std::size_t parts_;
    std::size_t branches_;
    std::size_t inputs_;
    std::size_t block_;
    std::size_t count_;  ///< The partitions, without partition 0.
    std::size_t bins_;   ///< Rounded up to whole vectors.
    fft::NativeLine<T> forward_;
    fft::NativeLine<T> inverse_;
    native::Array<T> responses_;
    native::Array<T> window_;
    std::vector<Channel> channels_;
};

}  // namespace clsignal::fir
