// Down-conversion and resampling on a CPU. A tile of input is converted, mixed and split into its parts in the
// first-level cache. Each output is then a dot product with lanes along the taps, and LANES outputs are summed across
// their lanes together.
// Expects: TAP_VECTORS, DEPTH (vectors of taps that share each load), FOLD_VECTORS (per partial sum), TILE (outputs
// per job, whole vectors), SPAN (the frames that a tile stages, whole vectors). `taps` has a reversed row for each
// phase, padded with zeros in front.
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

// Frames that lie in the input, in whole vectors. They are mixed from the phase `anchor`, or if `plain` from zero.
INLINE void stage_vectors(global scalar* re, global scalar* im, const Branch* branch, long position, long count,
                          cplx anchor, bool plain) {
    global const in_part* from = input_at(branch->stream, branch->channel, position);
    const Oscillator tuning = branch->oscillator;
    const scalar zero_point = branch->stream->zero_point;
    for (long i = 0; i < count; i += LANES) {
        cplx samples = codes_run(from + i * IN_PARTS, zero_point);
        if (MIXING) {
            samples = mul(samples,
                          plain ? table_phasors(&tuning, (size_t)i) : mul(table_phasors(&tuning, (size_t)i), anchor));
        } else {
            samples = scaled(CODE_VALUE, samples);
        }
        store_vector(re + i, samples.re);
        if (OUT_PARTS == 2) {
            store_vector(im + i, samples.im);
        }
    }
}

// Any frames, mixed with their true phases.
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

// Returns the factor that the tile's outputs still need. Where the oscillator's table covers the tile, the phase at
// its start and the codes' scale wait until then, when there are far fewer samples.
INLINE scalar2 stage_tile(global scalar* staged, const Branch* branch, long position, long count) {
    if (MIXING && SPAN <= PHASORS && IN_STEP == 1 && position >= 0 && position + count <= branch->stream->frames) {
        stage_vectors(staged, staged + SPAN, branch, position, count, zero(), true);
        return CODE_VALUE * phasor_at(&branch->oscillator, position);
    }
    stage(staged, staged + SPAN, branch, position, count);
    return (scalar2)(1, 0);
}

// Where LANES outputs find their windows, and their taps.
typedef struct {
    uint window[LANES], row[LANES];
} Strip;

// Adds vector v of the taps, and those HOP, 2 HOP and so on after it.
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
    const long newest = place_of(branch->stream, start).frame;
    const long frames = place_of(branch->stream, start + count - 1).frame - newest + WINDOW;
    const scalar2 factor = stage_tile(staged, branch, newest - (WINDOW - 1), CEIL_DIV(frames, LANES) * LANES);
    for (long done = 0; done < count; done += LANES) {
        const Place place = place_of(branch->stream, start + done);
        Strip strip;
        unrolled_for (int s = 0; s < LANES; ++s) {
            strip.window[s] = (place.phase + s * DECIMATION) / UP;
            strip.row[s] = (place.phase + s * DECIMATION) % UP * TAP_VECTORS;
        }
        if (IN_STEP == 1 && DECIMATION / UP <= 64) {
            prefetch_run(input_at(branch->stream, branch->channel, place.frame + (long)TILE * DECIMATION / UP),
                         LANES * DECIMATION / UP * IN_PARTS * sizeof(in_part));
        }
        global const scalar* windows = staged + (place.frame - newest);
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
        open_branch(&branch, &stream, (uint)(job % BRANCHES), tunings, phasors, elapsed);
        filter_tile(&branch, job / BRANCHES * TILE, staged, taps);
    }
    FOR_EACH_JOB (number, BRANCHES) {
        Branch branch;
        open_branch(&branch, &stream, (uint)number, tunings, phasors, elapsed);
        save_branch_history(&branch, staged);
    }
}
