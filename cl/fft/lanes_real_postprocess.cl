// Real-FFT post-processing: from the transform of SIZE pairs of real samples to the bins 0 to SIZE.
#include "fft/lanes_last_pass.cl"

// Bins k and SIZE - k of the real transform come from the same two points.
INLINE void postprocess_real(const Planes* planes, long plane, global scalar* line, ReadAhead* ahead) {
    line[SIZE] = line[0];
    line[2 * SIZE + LANES] = line[SIZE + LANES];
    for (uint k = 0; k <= SIZE / 2; k += LANES) {
        const uint mirror = SIZE - k - (LANES - 1);
        read_ahead(ahead, 2);
        const cplx points = table_run(line, SIZE, k);
        const cplx mirrored = conjugate(reversed(table_run(line, SIZE, mirror), LANES));
        const cplx even = scaled(LITERAL(0.5), add(points, mirrored)), odd = odd_part(planes, k, points, mirrored);
        store_in_plane(planes, plane, k, LANES, add_scaled(even, LITERAL(0.5), odd));
        store_in_plane(planes, plane, mirror, LANES, conjugate(reversed(add_scaled(even, -LITERAL(0.5), odd), LANES)));
    }
}
