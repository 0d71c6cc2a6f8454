// The row hooks (fft/lanes_whole.cl) for Welch's method: they sum the powers of PLANES_PER_ROW frames in the cache.
// The first frame of a row is stored straight into the row. Each later frame is stored to scratch, and then added.
// The distance between rows must be whole vectors.
#include "fft/lanes_whole.cl"

INLINE global scalar* row_of(const Planes* planes, long plane) {
    return planes->io.output + plane / PLANES_PER_ROW * OUT_DISTANCE;
}

INLINE Planes output_for(Planes planes, long plane, global scalar* hook_scratch) {
    global scalar* powers = plane % PLANES_PER_ROW == 0 ? row_of(&planes, plane) : hook_scratch;
    // The store adds the plane's own offset again.
    planes.io.output = powers - plane * OUT_DISTANCE;
    return planes;
}

INLINE void after_store(const Planes* planes, long plane, global const scalar* hook_scratch) {
    if (plane % PLANES_PER_ROW != 0) {
        global scalar* sums = row_of(planes, plane);
        twice_unrolled_for (size_t bin = 0; bin < output_elements(); bin += LANES) {
            store_vector(sums + bin, load_vector(sums + bin) + load_vector(hook_scratch + bin));
        }
    }
}
