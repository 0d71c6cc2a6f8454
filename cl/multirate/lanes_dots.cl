// Polyphase down-conversion and resampling on a CPU, by dot products.
//
// A tile of input is converted, mixed and deinterleaved into a buffer that fits the first-level cache.
// Each output is then a dot product with the lanes along the taps. LANES outputs share one horizontal reduction.
// `taps` has a row for each phase. A row is reversed, and has zeros in front.
// Expects: TAP_VECTORS, DEPTH (the vectors of taps that share each load), FOLD_VECTORS (the vectors in each partial
// sum), TILE (the outputs in a job, in whole vectors), SPAN (the frames that a tile stages, in whole vectors).
#include "common/read_ahead.cl"
#include "common/runs.cl"
#include "common/shares.cl"
#include "multirate/stream.cl"

#if !defined(TAP_VECTORS) || !defined(DEPTH) || !defined(FOLD_VECTORS) || !defined(TILE) || !defined(SPAN)
#error "lanes_dots.cl needs TAP_VECTORS, DEPTH, FOLD_VECTORS, TILE and SPAN"
#endif

#define WINDOW (TAP_VECTORS * LANES)
// With a DEPTH above 1, neighbouring outputs' windows are this many whole vectors apart.
#define HOP (DEPTH > 1 ? DECIMATION / LANES : 1)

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
        if (OUT_PARTS == 2) {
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
            if (OUT_PARTS == 2) {
                im[i] = sample.y;
            }
        }
    }
}

// Stages a tile's input, and returns the factor that the tile's outputs still need.
// If the phasor table covers the tile, the first frame's phasor and the integer scale are left to that factor.
// That saves work, because there are fewer outputs than inputs.
INLINE scalar2 stage_tile(global scalar* staged, const Branch* branch, long position, long count) {
    if (MIXING && SPAN <= PHASORS && IN_STEP == 1 && position >= 0 && position + count <= branch->stream->frames) {
        stage_vectors(staged, staged + SPAN, branch, position, count, zero(), true);
        return CODE_VALUE * phasor_at(&branch->oscillator, position);
    }
    stage(staged, staged + SPAN, branch, position, count);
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

INLINE real dot_products(global const scalar* staged, const Strip* strip, global const real* taps) {
    real total = -LITERAL(0.0);
    for (size_t begin = 0; begin < TAP_VECTORS; begin += FOLD_VECTORS) {
        real sums[LANES];
        unrolled_for (int s = 0; s < LANES; ++s) {
            sums[s] = 0;
        }
        const size_t end = begin + FOLD_VECTORS < TAP_VECTORS ? begin + FOLD_VECTORS : TAP_VECTORS;
        for (size_t round = begin; round < end; round += DEPTH * HOP) {
            for (size_t v = round; v < round + HOP; ++v) {
                add_products(sums, staged, strip, taps, v);
            }
        }
        total += sums_across(sums);
    }
    return total;
}

INLINE void store_outputs(const Branch* branch, long index, cplx outputs) {
    global scalar* to = output_at(branch->stream, branch->channel, branch->filter, index);
    if (OUT_STEP == 1 && index + LANES <= branch->stream->outputs) {
        store_run(to, OUT_PARTS, outputs);
        return;
    }
    const Run run = as_run(outputs);
    for (int lane = 0; lane < LANES && index + lane < branch->stream->outputs; ++lane) {
        put_sample(to + lane * OUT_STEP * OUT_PARTS, OUT_PARTS, get_lane(&run, lane));
    }
}

INLINE void filter_tile(const Branch* branch, long start, global scalar* staged, global const real* taps) {
    const long count = CEIL_DIV(min((long)TILE, branch->stream->outputs - start), LANES) * LANES;
    const long newest = input_position_of(branch->stream, start).frame;
    const long frames = input_position_of(branch->stream, start + count - 1).frame - newest + WINDOW;
    const scalar2 factor = stage_tile(staged, branch, newest - (WINDOW - 1), CEIL_DIV(frames, LANES) * LANES);
    for (long done = 0; done < count; done += LANES) {
        const InputPosition source = input_position_of(branch->stream, start + done);
        Strip strip;
        unrolled_for (int s = 0; s < LANES; ++s) {
            strip.window[s] = (source.phase + s * DECIMATION) / UP;
            strip.row[s] = (source.phase + s * DECIMATION) % UP * TAP_VECTORS;
        }
        if (IN_STEP == 1 && DECIMATION / UP <= 64) {
            prefetch_run(input_at(branch->stream, branch->channel, source.frame + (long)TILE * DECIMATION / UP),
                         LANES * DECIMATION / UP * IN_PARTS * sizeof(in_part));
        }
        global const scalar* windows = staged + (source.frame - newest);
        const real re = dot_products(windows, &strip, taps);
        const cplx sums = make_cplx(re, OUT_PARTS == 2 ? dot_products(windows + SPAN, &strip, taps) : re);
        store_outputs(branch, start + done, MIXING ? mul(sums, broadcast(factor)) : sums);
    }
}

// Writes one branch's row of the next call's history. A row is no longer than a window, and so fits `staged`.
INLINE void save_branch_history(const Branch* branch, global scalar* staged) {
    const long kept = branch->stream->next_held;
    global scalar* row = branch->stream->next_history + branch->row * kept * OUT_PARTS;
    stage(staged, staged + SPAN, branch, branch->stream->consumed - kept, kept);
    for (long i = 0; i < kept; ++i) {
        put_sample(row + i * OUT_PARTS, OUT_PARTS, (scalar2)(staged[i], OUT_PARTS == 2 ? staged[SPAN + i] : 0));
    }
}

kernel void dots(STREAM_ARGS, OSCILLATOR_ARGS, global const real* restrict taps, global scalar* scratch) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    global scalar* staged = scratch + get_global_id(0) * SPAN * OUT_PARTS;
    FOR_EACH_JOB (job, CEIL_DIV(outputs, TILE) * BRANCHES) {
        Branch branch;
        init_branch(&branch, &stream, (uint)(job % BRANCHES), tunings, phasors, elapsed);
        filter_tile(&branch, job / BRANCHES * TILE, staged, taps);
    }
    FOR_EACH_JOB (number, BRANCHES) {
        Branch branch;
        init_branch(&branch, &stream, (uint)number, tunings, phasors, elapsed);
        save_branch_history(&branch, staged);
    }
}
