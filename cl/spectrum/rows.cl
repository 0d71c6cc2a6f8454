// How the frames of a launch are divided into rows, each of which is summed before spectrum/average.cl takes it.
// A row has up to `frames_per_row` frames, and never spans two averages. host/spectrum/rows.hpp has the same map.
#include "common/prelude.cl"

// `summed` is the number of frames that the first average already has.
#define ROW_ARGS long rows, long frames, long frames_per_row, long summed, long averages
#define FIRST_FRAME_OF(row) min(frames, frames_before(row, frames_per_row, summed, averages))

INLINE long frames_before(long row, long frames_per_row, long summed, long averages) {
    const long later_rows = row - CEIL_DIV(averages - summed, frames_per_row);
    if (later_rows < 0) {
        return row * frames_per_row;
    }
    const long rows_per_average = CEIL_DIV(averages, frames_per_row);
    return averages - summed + later_rows / rows_per_average * averages +
           later_rows % rows_per_average * frames_per_row;
}
