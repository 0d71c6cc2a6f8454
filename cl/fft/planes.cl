// The maps between an array's elements and the complex points that an FFT kernel transforms.
//
// A plane is the transformed axis together with all the axes after it. Each array has PLANES planes.
// Real-FFT pre- and post-processing and Bluestein's chirps are part of the maps, so every FFT kernel supports them.
// Expects: PLANES, IN_PLANE and OUT_PLANE (the elements in a plane), REAL_IN and REAL_OUT (REAL_ values below),
// REAL_SIZE (the real FFT's length), CHIRP_IN and CHIRP_OUT (the points that each chirp table covers, or 0),
// CHIRP_RUN (the consecutive points that share one chirp entry).
#include "common/read_ahead.cl"
#include "fft/io.cl"

#if !defined(PLANES) || !defined(IN_PLANE) || !defined(OUT_PLANE) || !defined(REAL_IN) || !defined(CHIRP_IN)
#error "planes.cl needs the sizes of the planes and their maps"
#endif

#define REAL_NONE 0
#define REAL_PAIRS 1        // two real samples are one point of a transform of half the size
#define REAL_MIRROR 2       // only bins 0 to REAL_SIZE / 2 are stored, and the rest are their conjugates
#define REAL_PREPROCESS 3   // inverse real FFT: from those bins to the points that transform into sample pairs
#define REAL_POSTPROCESS 4  // forward real FFT: from the transform of the sample pairs to those bins

#define HALF (REAL_SIZE / 2)

#define PLANE_ARGS \
    IO_ARGS, global const scalar *real_twiddles, global const scalar *chirp_in, global const scalar *chirp_out

#define PLANES_FROM_ARGS \
    { IO_FROM_ARGS, real_twiddles, chirp_in, chirp_out }

typedef struct {
    Io io;
    global const scalar *real_twiddles, *chirp_in, *chirp_out;  // in the layout of table_run()
} Planes;

INLINE cplx load_in_plane(const Planes* planes, long plane, uint index, int count) {
    return load_elements(&planes->io, plane / PLANES, (uint)(plane % PLANES) * IN_PLANE + index, count);
}

INLINE void store_in_plane(const Planes* planes, long plane, uint index, int count, cplx values) {
    store_elements(&planes->io, plane / PLANES, (uint)(plane % PLANES) * OUT_PLANE + index, count, values);
}

// Returns the conjugates of elements mirror - k, for `count` values of k from `start` on.
// Only the last `present` values of k are loaded, and the other lanes are zero.
INLINE cplx load_mirrored(const Planes* planes, long plane, uint mirror, uint start, int count, int present) {
    return conjugate(reversed(load_in_plane(planes, plane, mirror - start - (count - 1), present), count));
}

// Returns -i exp(-2 pi i k / REAL_SIZE) (a - b), which is twice the odd samples' contribution to bin k.
INLINE cplx odd_part(const Planes* planes, uint k, cplx a, cplx b) {
    return mul(sub(a, b), table_run(planes->real_twiddles, HALF + 1, k));
}

// Returns point k of an inverse real FFT, from bin k and the conjugate of bin HALF - k.
INLINE cplx preprocessed(const Planes* planes, uint k, cplx bins, cplx mirrored) {
    return sub(add(bins, mirrored), odd_part(planes, k, bins, mirrored));
}

// Returns bin k of a forward real FFT, from point k and the conjugate of point HALF - k.
INLINE cplx postprocessed(const Planes* planes, uint k, cplx points, cplx mirrored) {
    return scaled(LITERAL(0.5), add(add(points, mirrored), odd_part(planes, k, points, mirrored)));
}

INLINE cplx load_preprocessed(const Planes* planes, long plane, uint k, int count) {
    Run bins = as_run(load_in_plane(planes, plane, k, count));
    Run mirrored = as_run(load_mirrored(planes, plane, HALF, k, count, count));
    if (k == 0) {
        bins.lane.im[0] = mirrored.lane.im[0] = 0;  // A real signal's DC and Nyquist bins are real.
    }
    return preprocessed(planes, k, bins.all, mirrored.all);
}

// The transform of the sample pairs has the period HALF, so point 0 also serves as point HALF.
INLINE cplx load_postprocessed(const Planes* planes, long plane, uint k, int count) {
    cplx points = load_in_plane(planes, plane, k, count_below(k, count, HALF));
    cplx mirrored = load_mirrored(planes, plane, HALF, k, count, k == 0 ? count - 1 : count);
    if (k == 0) {
        mirrored = add(mirrored, conjugate(load_in_plane(planes, plane, 0, 1)));
    }
    if (k + count > HALF) {
        points = add(points, reversed(load_in_plane(planes, plane, 0, 1), count));
    }
    return postprocessed(planes, k, points, mirrored);
}

INLINE cplx load_through_real_map(const Planes* planes, long plane, uint index, int count) {
    switch (REAL_IN) {
        case REAL_PAIRS:
            return deinterleave(load_in_plane(planes, plane, 2 * index, 2 * count < LANES ? 2 * count : LANES).re,
                                load_in_plane(planes, plane, 2 * index + LANES, 2 * count - LANES).re);
        case REAL_MIRROR: {
            const int stored = count_below(index, count, HALF + 1);
            return add(load_in_plane(planes, plane, index, stored),
                       load_mirrored(planes, plane, REAL_SIZE, index, count, count - stored));
        }
        case REAL_PREPROCESS:
            return load_preprocessed(planes, plane, index, count);
        case REAL_POSTPROCESS:
            return load_postprocessed(planes, plane, index, count);
        default:
            return load_in_plane(planes, plane, index, count);
    }
}

INLINE void store_through_real_map(const Planes* planes, long plane, uint index, int count, cplx points) {
    if (REAL_OUT == REAL_PAIRS) {
        store_in_plane(planes, plane, 2 * index, 2 * count < LANES ? 2 * count : LANES,
                       make_cplx(interleave_first(points), (real)(0)));
        store_in_plane(planes, plane, 2 * index + LANES, 2 * count - LANES,
                       make_cplx(interleave_second(points), (real)(0)));
    } else {
        store_in_plane(planes, plane, index, REAL_OUT == REAL_MIRROR ? count_below(index, count, HALF + 1) : count,
                       points);
    }
}

// Returns the chirp for LANES points from `index` on. Each entry serves CHIRP_RUN consecutive points.
INLINE cplx chirp_run(global const scalar* chirp, uint points, uint index) {
    if (CHIRP_RUN == 1) {
        return table_run(chirp, points, index);
    }
    Run run;
    for (int lane = 0; lane < LANES; ++lane) {
        global const scalar* entry = chirp + (index + lane) / CHIRP_RUN;
        set_lane(&run, lane, (scalar2)(entry[0], entry[points / CHIRP_RUN + LANES]));
    }
    return run.all;
}

// Loads `count` points of a plane from `index` on. Points beyond the chirp are Bluestein's zero padding.
INLINE cplx load_points(const Planes* planes, long plane, uint index, int count) {
    if (CHIRP_IN == 0) {
        return load_through_real_map(planes, plane, index, count);
    }
    count = count_below(index, count, CHIRP_IN);
    if (count == 0) {
        return zero();
    }
    return mul(load_through_real_map(planes, plane, index, count), chirp_run(planes->chirp_in, CHIRP_IN, index));
}

// Stores `count` points of a plane from `index` on.
// Without CONVOLUTION, Bluestein's inverse FFT ran as a forward FFT of conjugates, so the points are conjugated here.
// With CONVOLUTION, the kernel has run a true inverse FFT.
INLINE void store_points(const Planes* planes, long plane, uint index, int count, cplx points) {
    if (CHIRP_OUT > 0) {
        count = count_below(index, count, CHIRP_OUT);
        if (count == 0) {
            return;
        }
        points = mul(CONVOLUTION ? points : conjugate(points), chirp_run(planes->chirp_out, CHIRP_OUT, index));
    }
    store_through_real_map(planes, plane, index, count, points);
}

// Returns the address at which a plane starts. The address is approximate for some layouts, which suits prefetching.
INLINE global const char* input_of(const Planes* planes, long plane) {
    const long offset = plane / PLANES * IN_DISTANCE + locate_input((uint)(plane % PLANES) * IN_PLANE).offset;
    return (global const char*)(planes->io.input + offset * IN_PARTS);
}

INLINE global const char* output_of(const Planes* planes, long plane) {
    const long offset = plane / PLANES * OUT_DISTANCE + plane % PLANES * OUT_PLANE;
    return (global const char*)(planes->io.output + offset * OUT_PARTS);
}

// The samples that a plane takes in memory. The map hooks may make more or fewer elements of them.
#define IN_SAMPLES (MAPPED_INPUT ? IN_DISTANCE : IN_PLANE)
#define OUT_SAMPLES (MAPPED_OUTPUT ? OUT_DISTANCE : OUT_PLANE)
#define IN_SAMPLE_BYTES (IN_PARTS * sizeof(in_part))
#define OUT_SAMPLE_BYTES (OUT_PARTS * sizeof(scalar))
#define IN_POINT_BYTES ((REAL_IN == REAL_PAIRS ? 2 : 1) * IN_SAMPLE_BYTES)
#define OUT_POINT_BYTES ((REAL_OUT == REAL_PAIRS ? 2 : 1) * OUT_SAMPLE_BYTES)

// Prefetches the next plane's input and this plane's output, over so many rows of work.
INLINE void read_beside_plane(ReadAhead* ahead, const Planes* planes, long plane, size_t rows) {
    *ahead = (ReadAhead){input_of(planes, plane + 1), output_of(planes, plane),
                         CEIL_DIV(IN_SAMPLES * IN_SAMPLE_BYTES, rows), CEIL_DIV(OUT_SAMPLES * OUT_SAMPLE_BYTES, rows)};
}
