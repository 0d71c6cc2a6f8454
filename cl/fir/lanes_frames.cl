// Moves LANES frames between the caller's memory and rows of scratch, with a row for each part of each signal.
// In the rows, the lanes run along time.
//
// The frames are a matrix of LANES by `width` scalars, which is transposed in registers. `width` must be a constant.
#include "common/runs.cl"
#include "common/samples.cl"

// A narrow matrix whose width is a power of two fills whole vectors. Any other matrix is taken in squares.
INLINE bool is_packed(int width) { return width <= LANES && (width & (width - 1)) == 0; }

// Returns the first column of a square. The last square of a wide matrix overlaps the square before.
INLINE int first_column(int column, int width) {
    return column + LANES <= width ? column : (width > LANES ? width - LANES : 0);
}

// Each round moves the lowest bit of a scalar's index to the top.
INLINE void unpack(real* vectors, int width) {
    unrolled_for (int bit = 1; bit < width; bit *= 2) {
        cplx pairs[LANES / 2];
        unrolled_for (int i = 0; i < width / 2; ++i) {
            pairs[i] = deinterleave(vectors[2 * i], vectors[2 * i + 1]);
        }
        unrolled_for (int i = 0; i < width / 2; ++i) {
            vectors[i] = pairs[i].re;
            vectors[i + width / 2] = pairs[i].im;
        }
    }
}

INLINE void pack(real* vectors, int width) {
    unrolled_for (int bit = 1; bit < width; bit *= 2) {
        cplx pairs[LANES / 2];
        unrolled_for (int i = 0; i < width / 2; ++i) {
            pairs[i] = make_cplx(vectors[i], vectors[i + width / 2]);
        }
        unrolled_for (int i = 0; i < width / 2; ++i) {
            vectors[2 * i] = interleave_first(pairs[i]);
            vectors[2 * i + 1] = interleave_second(pairs[i]);
        }
    }
}

// Fills one vector in each of `width` rows, which are `pitch` vectors apart. May read LANES scalars past the frames.
INLINE void load_frames(global real* rows, size_t pitch, global const in_part* from, int width, scalar zero_point) {
    for (int column = 0; column < width; column += LANES) {
        const int first = first_column(column, width);
        real square[LANES];
        if (is_packed(width)) {
            unrolled_for (int i = 0; i < width; ++i) {
                square[i] = convert_parts(from + i * LANES, zero_point);
            }
            unpack(square, width);
        } else {
            unrolled_for (int l = 0; l < LANES; ++l) {
                square[l] = convert_parts(from + l * width + first, zero_point);
            }
            transpose(square);
        }
        unrolled_for (int i = 0; i < LANES; ++i) {
            if (i < width) {
                rows[(first + i) * pitch] = square[i];
            }
        }
    }
}

// Stores the first `count` lanes of a vector.
INLINE void store_lanes(global scalar* to, real vector, int count) {
    const Run run = as_run(make_cplx(vector, vector));
    unrolled_for (int lane = 0; lane < LANES; ++lane) {
        if (lane < count) {
            to[lane] = run.lane.re[lane];
        }
    }
}

// The inverse of load_frames(). A narrow frame's spare lanes are overwritten by the next frames.
INLINE void store_frames(global scalar* to, global const real* rows, size_t pitch, int width) {
    for (int column = 0; column < width; column += LANES) {
        const int first = first_column(column, width);
        real square[LANES];
        unrolled_for (int i = 0; i < LANES; ++i) {
            square[i] = i < width ? rows[(first + i) * pitch] : (real)(0);
        }
        if (is_packed(width)) {
            pack(square, width);
            unrolled_for (int i = 0; i < width; ++i) {
                store_vector(to + i * LANES, square[i]);
            }
        } else {
            transpose(square);
            unrolled_for (int l = 0; l < LANES; ++l) {
                if ((LANES - l) * width >= LANES) {
                    store_vector(to + l * width + first, square[l]);
                } else {
                    store_lanes(to + l * width, square[l], width);
                }
            }
        }
    }
}
