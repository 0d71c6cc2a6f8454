// Polyphase down-conversion and resampling on a CPU, by dot products.
//
// A tile of input is converted, mixed and deinterleaved into a buffer that fits the first-level cache.
// Each output is then a dot product with the lanes along the taps. LANES outputs share one horizontal reduction.
// `taps` has a row for each phase. A row is reversed, and has zeros in front.
// For complex taps, the rows of the imaginary parts follow all the rows of the real parts.
// Expects: DEPTH (the vectors of taps that share each load), UNROLLED_VECTORS (`tap_vectors` for a short filter, and
// otherwise 0).
#include "common/read_ahead.cl"
#include "common/shares.cl"
#include "multirate/lanes_outputs.cl"
#include "multirate/stream.cl"

#if !defined(DEPTH) || !defined(UNROLLED_VECTORS)
#error "lanes_dots.cl needs DEPTH and UNROLLED_VECTORS"
#endif

// With a DEPTH above 1, neighbouring outputs' windows are this many whole vectors apart.
#define HOP (DEPTH > 1 ? DECIMATION / LANES : 1)

typedef struct {
    global const real* values;
    uint vectors;  // in each row
    uint fold;     // the vectors in each partial sum, a multiple of DEPTH * HOP
} Taps;

// The buffer for a tile's input, with room for `frames` frames in whole vectors. Real samples have no `im`.
typedef struct {
    global scalar *re, *im;
    long frames;
} Staging;

// Converts and mixes whole vectors of frames that all lie in the call's input.
// `anchor` is the first frame's phasor times CODE_VALUE. With `plain`, the mixer omits the factor `anchor`.
INLINE void stage_vectors(global scalar* re, global scalar* im, const Branch* branch, long position, long count,
                          cplx anchor, bool plain) {
    global const in_part* from = input_at(branch->stream, branch->channel, position);
    const Oscillator nco = branch->oscillator;
    const scalar zero_point = branch->stream->zero_point;
    twice_unrolled_for (long i = 0; i < count; i += LANES) {
        cplx samples = codes_run(from + i * IN_PARTS, zero_point);
        if (MIXING) {
            samples =
                mul(samples, plain ? table_phasors(&nco, (size_t)i) : mul(table_phasors(&nco, (size_t)i), anchor));
        } else {
            samples = scaled(CODE_VALUE, samples);
        }
        store_vector(re + i, samples.re);
        if (BRANCH_PARTS == 2) {
            store_vector(im + i, samples.im);
        }
    }
}

// Converts and mixes any `count` frames from `position` on, with the oscillator's true phases.
static inline void stage(global scalar* re, global scalar* im, const Branch* branch, long position, long count) {
    for (long i = 0; i < count; ++i) {
        const long vectors = min(min(branch->stream->frames - position, count) - i, (long)PHASORS) / LANES;
        if (IN_STEP == 1 && position + i >= 0 && vectors > 0) {
            const cplx anchor = MIXING ? broadcast(CODE_VALUE * phasor_at(&branch->oscillator, position + i)) : zero();
            stage_vectors(re + i, im + i, branch, position + i, vectors * LANES, anchor, false);
            i += vectors * LANES - 1;
        } else {
            const scalar2 sample = branch_sample(branch, position + i);
            re[i] = sample.x;
            if (BRANCH_PARTS == 2) {
                im[i] = sample.y;
            }
        }
    }
}

// Stages a tile's input, and returns the factor that the tile's outputs still need.
// If the phasor table covers the tile, the first frame's phasor and the integer scale are left to that factor.
// That saves work, because there are fewer outputs than inputs.
INLINE scalar2 stage_tile(Staging staged, const Branch* branch, long position, long count) {
    if (MIXING && staged.frames <= PHASORS && IN_STEP == 1 && position >= 0 &&
        position + count <= branch->stream->frames) {
        stage_vectors(staged.re, staged.im, branch, position, count, zero(), true);
        return CODE_VALUE * phasor_at(&branch->oscillator, position);
    }
    stage(staged.re, staged.im, branch, position, count);
    return (scalar2)(1, 0);
}

// For each of LANES outputs: the offset of its input window, and the offset of its row of taps.
typedef struct {
    uint window[LANES], row[LANES];
} Strip;

// Adds the products of the DEPTH tap vectors v, v + HOP, v + 2 HOP and so on.
INLINE void add_products(real* sums, global const scalar* staged, const Strip* strip, global const real* taps,
                         size_t v) {
    unrolled_for (int s = 0; s < LANES + DEPTH - 1; ++s) {
        const real x = load_vector(staged + (DEPTH > 1 ? s * DECIMATION : strip->window[s % LANES]) + v * LANES);
        unrolled_for (int d = 0; d < DEPTH; ++d) {
            if (s - d >= 0 && s - d < LANES) {
                sums[s - d] = taps[strip->row[s - d] + v + d * HOP] * x + sums[s - d];
            }
        }
    }
}

INLINE real dot_products(global const scalar* staged, const Strip* strip, Taps taps) {
    real total = -LITERAL(0.0);
    for (size_t begin = 0; begin < taps.vectors; begin += taps.fold) {
        real sums[LANES];
        unrolled_for (int s = 0; s < LANES; ++s) {
            sums[s] = 0;
        }
        // A call of min() would hide the constant length of an unrolled product from the compiler.
        const size_t end = begin + taps.fold < taps.vectors ? begin + taps.fold : taps.vectors;
        for (size_t round = begin; round < end; round += DEPTH * HOP) {
            for (size_t v = round; v < round + HOP; ++v) {
                add_products(sums, staged, strip, taps.values, v);
            }
        }
        total += sums_across(sums);
    }
    return total;
}

// Returns LANES outputs for real taps, or for one part of complex taps.
INLINE cplx filter_strip(Staging staged, long offset, const Strip* strip, Taps taps) {
    const real re = dot_products(staged.re + offset, strip, taps);
    return make_cplx(re, BRANCH_PARTS == 2 ? dot_products(staged.im + offset, strip, taps) : splat(0));
}

INLINE void filter_tile(const Branch* branch, long start, long tile, Staging staged, Taps taps) {
    const long window = (long)taps.vectors * LANES;
    const long count = CEIL_DIV(min(tile, branch->stream->outputs - start), LANES) * LANES;
    const long newest = input_position_of(branch->stream, start).frame;
    const long frames = input_position_of(branch->stream, start + count - 1).frame - newest + window;
    const scalar2 factor = stage_tile(staged, branch, newest - (window - 1), CEIL_DIV(frames, LANES) * LANES);
    for (long done = 0; done < count; done += LANES) {
        const InputPosition source = input_position_of(branch->stream, start + done);
        Strip strip;
        unrolled_for (int s = 0; s < LANES; ++s) {
            strip.window[s] = (source.phase + s * DECIMATION) / UP;
            strip.row[s] = (source.phase + s * DECIMATION) % UP * taps.vectors;
        }
        if (IN_STEP == 1 && DECIMATION / UP <= 64) {
            prefetch_run(input_at(branch->stream, branch->channel, source.frame + tile * DECIMATION / UP),
                         LANES * DECIMATION / UP * IN_PARTS * sizeof(in_part));
        }
        const long offset = source.frame - newest;
        cplx sums = filter_strip(staged, offset, &strip, taps);
        if (TAP_PARTS == 2) {
            const Taps imaginary = {taps.values + (size_t)UP * taps.vectors, taps.vectors, taps.fold};
            sums = sub(sums, times_minus_i(filter_strip(staged, offset, &strip, imaginary)));
        }
        store_outputs(branch->stream, branch->channel, branch->filter, start + done,
                      MIXING ? mul(sums, broadcast(factor)) : sums);
    }
}

// Writes one branch's row of the next call's history. A row is no longer than a window, and so fits `staged`.
INLINE void save_branch_history(const Branch* branch, Staging staged) {
    const long kept = branch->stream->next_held;
    global scalar* row = branch->stream->next_history + branch->row * kept * BRANCH_PARTS;
    stage(staged.re, staged.im, branch, branch->stream->consumed - kept, kept);
    for (long i = 0; i < kept; ++i) {
        put_sample(row + i * BRANCH_PARTS, BRANCH_PARTS, (scalar2)(staged.re[i], BRANCH_PARTS == 2 ? staged.im[i] : 0));
    }
}

// A job is `tile` outputs, and stages at most `span` frames. Both are whole vectors.
kernel void dots(STREAM_ARGS, OSCILLATOR_ARGS, global const real* restrict taps, uint tap_vectors, uint fold_vectors,
                 long tile, long span, global scalar* scratch) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    const Taps filter = {taps, UNROLLED_VECTORS > 0 ? UNROLLED_VECTORS : tap_vectors,
                         UNROLLED_VECTORS > 0 ? UNROLLED_VECTORS : fold_vectors};
    global scalar* own_scratch = scratch + get_global_id(0) * span * BRANCH_PARTS;
    const Staging staged = {own_scratch, own_scratch + span, span};
    FOR_EACH_JOB (job, CEIL_DIV(outputs, tile) * BRANCHES) {
        Branch branch;
        init_branch(&branch, &stream, (uint)(job % BRANCHES), tunings, phasors, elapsed);
        filter_tile(&branch, job / BRANCHES * tile, tile, staged, filter);
    }
    FOR_EACH_JOB (number, BRANCHES) {
        Branch branch;
        init_branch(&branch, &stream, (uint)number, tunings, phasors, elapsed);
        save_branch_history(&branch, staged);
    }
}
