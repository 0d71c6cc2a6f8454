// The host's side of cl/fft/lanes_passes.cl and lanes_columns.cl: passes down a column of vectors.
#pragma once

#include <cstddef>
#include <vector>

#include "dispatch/stage.hpp"

namespace clsignal::fft {

/// An estimate of one pass's cycles for each row.
double pass_cycles(std::size_t radix, const runtime::DeviceFacts& facts);

/// The radices with the lowest estimated time whose product is `rows`.
/// quickest_column() also allows for a last pass without twiddles.
/// The `favourite` radix is preferred wherever it divides the length. 0 means no preference.
std::vector<std::size_t> quickest_passes(std::size_t rows, std::size_t favourite, const runtime::DeviceFacts& facts);
std::vector<std::size_t> quickest_column(std::size_t rows, std::size_t favourite, const runtime::DeviceFacts& facts);
double column_cycles(const std::vector<std::size_t>& radices, const runtime::DeviceFacts& facts);

class LanesPasses {
public:
    /// The last radix has no twiddles, and is not in the pass lists.
    LanesPasses(std::vector<std::size_t> radices, std::size_t lanes, std::size_t scalar_bytes);
    /// The passes of cl/fft/lanes_convolution.cl with one FFT in each lane. `rows` is a power of two from 16 up.
    static LanesPasses for_convolution(std::size_t rows, std::size_t radix, std::size_t lanes,
                                       std::size_t scalar_bytes);

    [[nodiscard]] const std::vector<std::size_t>& radices() const { return radices_; }
    [[nodiscard]] std::size_t rows() const { return rows_; }
    /// WORK_ROWS: the rows of scratch that one column takes.
    [[nodiscard]] std::size_t work_rows() const { return slot(rows_); }
    /// The index of the bin that the decimation-in-frequency passes leave in `row`.
    [[nodiscard]] std::size_t frequency_of(std::size_t row) const;

    /// Adds the defines and the table of twiddles. The lists leave out the passes before `first_listed`.
    void add_to(dispatch::Stage& stage, std::size_t first_listed) const;
    /// add_to() for lanes_columns.cl, which also needs the table `places`.
    void add_column_to(dispatch::Stage& stage) const;
    /// add_to() for the passes that for_convolution() gives.
    void add_convolution_to(dispatch::Stage& stage) const;
    /// An estimate of the cycles of such a convolution: the load, both transforms, the product and the store.
    [[nodiscard]] double convolution_cycles(const runtime::DeviceFacts& facts) const;

private:
    [[nodiscard]] std::size_t slot(std::size_t row) const { return row + row / pad_every_; }

    std::vector<std::size_t> radices_;
    std::size_t row_bytes_;

    std::size_t rows_ = 1;
    std::size_t pad_every_ = 0;
};

}  // namespace clsignal::fft
