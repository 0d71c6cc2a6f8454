// Whole transforms on a CPU, one at a time across all the lanes.
//
// Point n ROWS + m goes to bin k + HEAD j. With the lanes along m, one butterfly of radix HEAD makes the k; after a
// twiddle and a transpose the lanes run along k, and a transform down the ROWS rows makes the j. A HEAD above LANES
// takes two columns of rows, and one below it leaves lanes idle. Where a count is no multiple of LANES, the last
// vector overlaps the one before.
// Expects: HEAD, SCRATCH_ROWS, PASSES (in all), TOGETHER (short planes take each pass together, so that the core has
// independent work), UNTANGLE (1: the points are pairs of real samples, and the real transform is finished here),
// THEN_DECIBELS (1: the output is powers without gaps, to be turned into decibels), SUMMED (if above 1, each row of
// output is the sum of this many transforms' powers, and the scratch ends with a row of POWER_ROWS).
#include "common/shares.cl"
#include "fft/lanes_columns.cl"
#include "fft/planes.cl"

#if !defined(HEAD) || !defined(SCRATCH_ROWS) || !defined(PASSES) || !defined(TOGETHER) || !defined(UNTANGLE)
#error "lanes_whole.cl needs HEAD, SCRATCH_ROWS, PASSES, TOGETHER and UNTANGLE"
#endif

#define SIZE (HEAD * ROWS)
// Where frames overlap, only the rest of each is worth prefetching.
#define NEW_SAMPLES (PLANES == 1 && IN_DISTANCE < IN_PLANE ? IN_DISTANCE : IN_PLANE)
#define COLUMNS CEIL_DIV(HEAD, LANES)
#define PLANE_ROWS (COLUMNS * WORK_ROWS)
#define USED_LANES (HEAD < LANES ? HEAD : LANES)
#define FIRST_BIN(column) ((column) * (HEAD - USED_LANES))

INLINE void head_pass(const Planes* planes, long plane, global cplx* work, global const cplx* twiddles,
                      ReadAhead* ahead) {
    for (uint tile = 0; tile < CEIL_DIV(ROWS, LANES); ++tile) {
        const uint row = ROWS % LANES == 0 ? tile * LANES : min(tile * LANES, (uint)(ROWS - LANES));
        cplx points[HEAD];
        read_ahead(ahead, COLUMNS * LANES);
        unrolled_for (int n = 0; n < HEAD; ++n) {
            points[n] = load_points(planes, plane, n * ROWS + row, LANES);
        }
        butterfly(points, HEAD);
        unrolled_for (int k = 1; k < HEAD; ++k) {
            points[k] = mul(points[k], twiddles[(size_t)tile * (HEAD - 1) + k - 1]);
        }
        unrolled_for (int column = 0; column < COLUMNS; ++column) {
            cplx square[LANES];
            unrolled_for (int k = 0; k < LANES; ++k) {
                square[k] = k < USED_LANES ? points[FIRST_BIN(column) + k] : zero();
            }
            transpose_points(square);
            unrolled_for (int m = 0; m < LANES; ++m) {
                work[column * WORK_ROWS +
                     (PAD_EVERY % LANES == 0 && ROWS % LANES == 0 ? slot(row) + m : slot(row + m))] = square[m];
            }
        }
    }
}

// With UNTANGLE the points go to `line`, a table of runs. They are stored as whole vectors, so no lane may be idle.
INLINE void last_pass(const Planes* planes, long plane, global const cplx* work, global const uint* places,
                      global scalar* line, ReadAhead* ahead) {
    for (uint j = 0; j < LAST_STRIDE; ++j) {
        for (uint column = 0; column < COLUMNS; ++column) {
            cplx bins[LAST_RADIX];
            read_ahead(ahead, LAST_RADIX);
            last_butterfly(bins, work + column * WORK_ROWS, places, j);
            unrolled_for (int r = 0; r < LAST_RADIX; ++r) {
                const uint bin = (j + r * LAST_STRIDE) * HEAD + FIRST_BIN(column);
                if (UNTANGLE) {
                    store_vector(line + bin, bins[r].re);
                    store_vector(line + (SIZE + LANES) + bin, bins[r].im);
                } else {
                    store_points(planes, plane, bin, USED_LANES, bins[r]);
                }
            }
        }
    }
}

// Bins k and SIZE - k of the real transform come from the same two points.
INLINE void untangle(const Planes* planes, long plane, global scalar* line, ReadAhead* ahead) {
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

// The logarithms of a finished plane, while it is still in the cache. Inside the last pass they would push its
// points out of the registers.
INLINE void take_decibels(const Planes* planes, long plane) {
    global scalar* powers = planes->ends.output + plane * OUT_DISTANCE;
    uint bin = 0;
    for (; bin + LANES <= output_elements(); bin += LANES) {
        store_vector(powers + bin, decibels(load_vector(powers + bin)));
    }
    for (; bin < output_elements(); ++bin) {
        powers[bin] = decibels((real)(powers[bin])).s0;
    }
}

// Points the planes' output at where this one's powers go: the row of sums for the first in it, and else `powers`.
INLINE Planes redirected(Planes planes, long plane, global scalar* powers) {
    if (SUMMED > 1) {
        planes.ends.output =
            (plane % SUMMED == 0 ? planes.ends.output + plane / SUMMED * OUT_DISTANCE : powers) - plane * OUT_DISTANCE;
    }
    return planes;
}

INLINE void add_powers(global scalar* sums, global const scalar* powers) {
    for (uint bin = 0; bin < output_elements(); bin += LANES) {
        store_vector(sums + bin, load_vector(sums + bin) + load_vector(powers + bin));
    }
}

kernel void transform_whole(PLANE_ARGS, global const scalar2* pass_twiddles, global const uint* places,
                            global const cplx* head_twiddles, global cplx* scratch) {
    align_stack();
    const Planes planes = PLANES_FROM_ARGS;
    global cplx* work = scratch + get_global_id(0) * SCRATCH_ROWS;
    global scalar* line = (global scalar*)(work + TOGETHER * PLANE_ROWS);
    const size_t rows_in_all = (size_t)COLUMNS * ROWS * (PASSES + UNTANGLE);
    global scalar* powers = (global scalar*)(work + (SCRATCH_ROWS - POWER_ROWS));

    const long sums = CEIL_DIV(transforms * PLANES, SUMMED);
    const long end = min(share_start(sums, get_global_id(0) + 1) * SUMMED, transforms * PLANES);
    for (long first = share_start(sums, get_global_id(0)) * SUMMED; first < end; first += TOGETHER) {
        const long count = TOGETHER == 1 ? 1 : min((long)TOGETHER, end - first);
        ReadAhead ahead = {input_of(&planes, first + TOGETHER) + (IN_PLANE - NEW_SAMPLES) * IN_SAMPLE_BYTES,
                           output_of(&planes, first + TOGETHER), CEIL_DIV(NEW_SAMPLES * IN_SAMPLE_BYTES, rows_in_all),
                           SUMMED > 1 ? 0 : CEIL_DIV(OUT_PLANE * OUT_SAMPLE_BYTES, rows_in_all)};
        for (long i = 0; i < count; ++i) {
            head_pass(&planes, first + i, work + i * PLANE_ROWS, head_twiddles, &ahead);
        }
        for (long column = 0; column < count * COLUMNS; ++column) {
            split_column(work + column * WORK_ROWS, pass_twiddles, &ahead);
        }
        for (long i = 0; i < count; ++i) {
            const Planes target = redirected(planes, first + i, powers);
            last_pass(&target, first + i, work + i * PLANE_ROWS, places, line, &ahead);
            if (UNTANGLE) {
                untangle(&target, first + i, line, &ahead);
            }
            if (SUMMED > 1 && (first + i) % SUMMED != 0) {
                add_powers(planes.ends.output + (first + i) / SUMMED * OUT_DISTANCE, powers);
            }
        }
        for (long i = 0; THEN_DECIBELS && i < count; ++i) {
            take_decibels(&planes, first + i);
        }
    }
}
