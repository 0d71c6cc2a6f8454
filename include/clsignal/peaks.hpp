// Finds the local maxima of spectra and of maps, over a fixed or a cell-averaging (CFAR) threshold.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clsignal/any/buffer.hpp"
#include "clsignal/any/transform.hpp"
#include "clsignal/context.hpp"
#include "clsignal/owned.hpp"

namespace clsignal {

namespace peaks {
class Detector;
}

/// The arrays that Peaks searches, its thresholds, and the size of its list.
/// `guard`, `training` and `wrap` are each empty, or have one entry for each axis of `shape`.
struct PeaksOptions {
    /// The shape of one array, with one or two axes and up to 2^28 cells. Required.
    Shape shape{};
    /// The fixed threshold, which a peak must exceed. By default there is none.
    double threshold = -std::numeric_limits<double>::infinity();
    /// The cells on each side of a cell that its cell-averaging threshold leaves out.
    std::vector<std::size_t> guard{};
    /// The cells beyond the guard cells, on each side, that are averaged. Empty means no cell-averaging threshold.
    /// On each axis, `guard` and `training` add up to at most 512.
    std::vector<std::size_t> training{};
    /// A peak must exceed the mean of its training cells times this factor, from 1e-30 to 1e30.
    /// The factor is linear, so the input must not be in dB. `guard` and `factor` need `training`.
    double factor = 1;
    /// True for an axis whose ends join, such as Doppler.
    /// The axis must hold at least 3 cells, and at least 2 * (guard + training) + 1.
    std::vector<bool> wrap{};
    /// The most peaks that the list of one call holds, from 1 to 2^22.
    std::size_t max_peaks = 1024;
    /// The number of channels, from 1 to 65536. Each channel is an array of its own.
    /// The channels together hold up to 2^28 cells.
    std::size_t channels = 1;
    /// How the channels share a span: cell by cell, or array after array.
    Layout layout = Layout::interleaved;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
};

/// One local maximum.
struct Peak {
    std::size_t array = 0;   ///< The array within the call. Its channel is array % channels.
    std::size_t row = 0;     ///< The position along the first of two axes, or 0 if there is one axis.
    std::size_t column = 0;  ///< The position along the last axis.
    double value = 0;        ///< The cell's value, which is its power if the input is complex or integer.
    double threshold = 0;    ///< The higher of the fixed threshold and the cell-averaging threshold at this cell.

    bool operator==(const Peak&) const = default;
};

/// The peaks of one call.
struct PeakList {
    /// The first `max_peaks` peaks, in the order of array, row and column.
    std::vector<Peak> peaks{};
    /// The number of peaks in the input, including those for which the list had no room.
    std::size_t found = 0;

    /// Returns true if the input has more peaks than the list holds.
    [[nodiscard]] bool overflowed() const { return found > peaks.size(); }
};

/// Peaks with a sample type that is known only at run time. A call takes any whole number of arrays of every channel.
///
/// A peak exceeds its thresholds and its earlier neighbours, and is at least as high as its later neighbours.
/// A cell has two neighbours on one axis, and eight on two axes. Earlier means in the row above, or to the left.
/// Beyond an end that does not wrap, there are no neighbours and no training cells.
/// A cell is no peak if the cell, a neighbour or a training cell is NaN.
/// The operator is move-only, and serves one thread at a time.
class CLSIGNAL_API AnyPeaks {
public:
    /// Compiles the kernels. Real floating-point input is searched as it is, and any other input by its power.
    AnyPeaks(const Context& context, SampleType input, const PeaksOptions& options);

    /// Searches `input`, and returns result(). Blocks.
    const PeakList& process(AnyConstSpan input);

    /// Queues the search of a device buffer, to start once the events in `after` are complete. Does not block.
    Event enqueue(const AnyBuffer& input, const std::vector<Event>& after = {});

    /// Returns the peaks of the latest call. Waits for a queued call, and reads only its list from the device.
    /// The list belongs to the operator, and the next call replaces it.
    const PeakList& result();

    /// Returns the kernels that the operator runs.
    [[nodiscard]] std::vector<KernelChoice> choices() const;

    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const;

private:
    detail::Owned<call::Callable<peaks::Detector>> core_;
};

/// Finds the local maxima of arrays of one or two axes, such as spectra or range-Doppler maps, as a bounded list.
/// AnyPeaks defines a peak, and has the other methods.
template <Sample In>
class Peaks : private AnyPeaks {
public:
    /// Compiles the kernels. Input of float or double is searched as it is, and any other input by its power.
    Peaks(const Context& context, const PeaksOptions& options) : AnyPeaks(context, sample_type_of<In>, options) {}

    /// Searches `input`, and returns result(). Blocks.
    const PeakList& process(std::span<const In> input) { return AnyPeaks::process(input); }

    /// Queues the search of a device buffer, to start once the events in `after` are complete. Does not block.
    Event enqueue(const Buffer<In>& input, const std::vector<Event>& after = {}) {
        return AnyPeaks::enqueue(input, after);
    }

    using AnyPeaks::choices;
    using AnyPeaks::describe;
    using AnyPeaks::result;

    /// Returns this operator with a run-time type.
    [[nodiscard]] AnyPeaks& any() { return *this; }
};

}  // namespace clsignal
