// Converts a finished plane of powers to decibels, while the plane is still in the cache.
// Inside the last pass, the logarithms would push the points out of the registers.
#include "fft/planes.cl"

INLINE void convert_to_decibels(const Planes* planes, long plane) {
    global scalar* powers = planes->io.output + plane * OUT_DISTANCE;
    uint bin = 0;
    for (; bin + LANES <= output_elements(); bin += LANES) {
        store_vector(powers + bin, decibels(load_vector(powers + bin)));
    }
    for (; bin < output_elements(); ++bin) {
        powers[bin] = decibels((real)(powers[bin])).s0;
    }
}
