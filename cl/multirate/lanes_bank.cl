// The polyphase filter of a channelizer on a CPU; see multirate/bank.cl.
//
// Lanes run along a row of the window, and complex samples stay interleaved.
// A strip of RUN output frames shares each vector of taps.
// If HOPS * DECIMATION equals BANK, SHARED rows of taps also share each load of samples.
// Interleaved input channels are first copied into a row each, BLOCK channels at a time.
// `taps` is [TAP_PARTS][vector of a row][depth], with each value repeated IN_PARTS times.
// Expects: RUN, HOPS, SHARED (a divisor of `depth` and `fold_rows`).
#include "common/lanes_deinterleave.cl"
#include "common/runs.cl"
#include "multirate/bank.cl"
#include "stream/lanes_stream.cl"

#if !defined(RUN) || !defined(HOPS) || !defined(SHARED)
#error "lanes_bank.cl needs RUN, HOPS and SHARED"
#endif

#define ROW_VECTORS CEIL_DIV(BANK, FRAMES_PER_VECTOR)

INLINE void add_rows(real* sums, global const scalar* window, global const real* taps) {
    unrolled_for (int s = 0; s < RUN + (SHARED - 1) * HOPS; ++s) {
        const real x = load_vector(window + (size_t)s * DECIMATION * IN_PARTS);
        unrolled_for (int row = 0; row < SHARED; ++row) {
            if (s - row * HOPS >= 0 && s - row * HOPS < RUN) {
                sums[s - row * HOPS] = taps[row] * x + sums[s - row * HOPS];
            }
        }
    }
}

INLINE void sum_columns(real* totals, global const scalar* window, global const real* taps, Rows rows) {
    unrolled_for (int s = 0; s < RUN; ++s) {
        totals[s] = -LITERAL(0.0);
    }
    for (size_t begin = 0; begin < rows.depth; begin += rows.fold) {
        real sums[RUN];
        unrolled_for (int s = 0; s < RUN; ++s) {
            sums[s] = 0;
        }
        const size_t end = min((uint)begin + rows.fold, rows.depth);
        for (size_t row = begin; row < end; row += SHARED) {
            add_rows(sums, window + row * BANK * IN_PARTS, taps + row);
        }
        unrolled_for (int s = 0; s < RUN; ++s) {
            totals[s] += sums[s];
        }
    }
}

// Returns the complex sums of one vector of columns, interleaved. The sums of real samples fill both vectors.
// `sums` holds the sums under the taps' real parts, and the sums under the taps' imaginary parts.
INLINE Pairs complex_sums(cplx sums) {
    Pairs pairs;
    if (IN_PARTS == 1) {
        pairs.vector[0] = interleave_first(sums);
        pairs.vector[1] = interleave_second(sums);
    } else if (TAP_PARTS == 1) {
        pairs.vector[0] = pairs.vector[1] = sums.re;
    } else {
        pairs.vector[0] = pairs.vector[1] = sums.re - interleave_first(times_minus_i(deinterleave(sums.im, sums.im)));
    }
    return pairs;
}

// Stores one vector of sums, for the columns from `column` on, at the FFT points from `point` on.
// A vector that passes the end of the row, or wraps around the frame, is stored one sample at a time.
INLINE void store_columns(global scalar* frame, uint column, uint point, cplx sums) {
    if (point + FRAMES_PER_VECTOR <= BANK && (BANK % FRAMES_PER_VECTOR == 0 || column + FRAMES_PER_VECTOR <= BANK)) {
        const Pairs whole = complex_sums(sums);
        unrolled_for (int i = 0; i < 2 / IN_PARTS; ++i) {
            store_vector(frame + point * 2 + i * LANES, whole.vector[i]);
        }
        return;
    }
    const Pairs pairs = complex_sums(sums);
    for (uint i = 0; i < FRAMES_PER_VECTOR && column + i < BANK; ++i) {
        put_sample(frame + wrapped(point + i) * 2, 2, pairs.pair[i]);
    }
}

// Returns the input that a strip prefetches: the next strip of a channel that lies alone, or else a share of the next
// tile.
INLINE global const in_part* input_ahead(const Stream* stream, uint channel, long start, long done, long tile) {
    if (IN_STEP == 1) {
        return input_at(stream, channel, stream->first + (start + done + RUN) * DECIMATION);
    }
    global const in_part* next_tile = input_at(stream, 0, stream->first + (start + tile) * DECIMATION);
    return next_tile + (channel * tile + done) * DECIMATION * IN_PARTS;
}

INLINE void sum_strip(const Stream* stream, uint channel, long rotation, long frame, global const scalar* window,
                      global const real* taps, Rows rows, global const in_part* later_input) {
    const long position = stream->first + frame * DECIMATION;
    ReadAhead ahead = {(global const char*)later_input, (global const char*)sums_at(stream, channel, frame + RUN),
                       DECIMATION <= BANK ? CEIL_DIV(DECIMATION * IN_PARTS * sizeof(in_part), ROW_VECTORS) : 0,
                       CHANNELS == 1 ? FRAMES_PER_VECTOR * sizeof(scalar2) : 0};
    for (uint v = 0; v < ROW_VECTORS; ++v) {
        real totals[TAP_PARTS][RUN];
        read_ahead(&ahead, RUN);
        unrolled_for (int part = 0; part < TAP_PARTS; ++part) {
            sum_columns(totals[part], window + v * LANES, taps + (size_t)(part * ROW_VECTORS + v) * rows.depth, rows);
        }
        unrolled_for (int s = 0; s < RUN; ++s) {
            const uint base = point_of_column_zero(rotation, position + s * (DECIMATION % BANK));
            // With several input channels, the frames of the next strip's sums are not adjacent.
            if (CHANNELS > 1) {
                PREFETCH(sums_at(stream, channel, frame + RUN + s) + v * FRAMES_PER_VECTOR * 2);
            }
            if (frame + s < stream->outputs) {
                store_columns(sums_at(stream, channel, frame + s), v * FRAMES_PER_VECTOR,
                              wrapped(base + v * FRAMES_PER_VECTOR),
                              make_cplx(totals[0][s], TAP_PARTS == 2 ? totals[TAP_PARTS - 1][s] : splat(0)));
            }
        }
    }
}

// The frames under a tile's windows. Those from `inside` up to `after` lie in the call's input.
typedef struct {
    long position, count;
    long inside, after;
} Span;

// Returns the converted samples of one channel's span. `row` has the deinterleaved samples that lie in the input.
INLINE global const scalar* windows_of(const Stream* stream, uint channel, Span span, global in_part* row,
                                       global scalar* staged) {
    if (IN_STEP == 1) {
        if (IN_BITS == 0 && is_contiguous_input(stream, span.position, span.count)) {
            return (global const scalar*)input_at(stream, channel, span.position);
        }
        stage_samples(staged, stream, channel, span.position, span.count);
        return staged;
    }
    global scalar* windows = IN_BITS == 0 ? (global scalar*)row : staged;
    for (long part = span.inside * IN_PARTS; IN_BITS > 0 && part < span.after * IN_PARTS; part += LANES) {
        store_vector(windows + part, convert_parts(row + part, stream->zero_point));
    }
    stage_samples(windows, stream, channel, span.position, span.inside);
    stage_samples(windows + span.after * IN_PARTS, stream, channel, span.position + span.after,
                  span.count - span.after);
    return windows;
}

// A job is `tile` output frames, a multiple of RUN, of BLOCK input channels. BLOCK is 1 unless they are interleaved.
// Scratch holds one converted span, and then, from `rows_start` on, the deinterleaved rows.
kernel void bank(STREAM_ARGS, long rotation, global const real* restrict taps, uint depth, uint fold_rows, long tile,
                 global real* scratch, long rows_start, long scratch_vectors) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    const Rows rows = {depth, fold_rows};
    const long window = (long)depth * BANK;
    global real* staged = scratch + get_global_id(0) * scratch_vectors;
    global in_part* channel_rows = (global in_part*)(staged + rows_start);
    const long tiles = CEIL_DIV(outputs, tile), blocks = CEIL_DIV(CHANNELS, BLOCK);
    FOR_EACH_JOB (job, tiles * blocks) {
        const long start = (IN_STEP > 1 ? job / blocks : job % tiles) * tile;
        const long count = CEIL_DIV(min(tile, outputs - start), RUN) * RUN;
        const long position = first + start * DECIMATION - (window - 1);
        const long length = (count - 1) * DECIMATION + window + (ROW_VECTORS * FRAMES_PER_VECTOR - BANK);
        const long inside = clamp(-position, 0L, length);
        const Span span = {position, length, inside, clamp(frames - position, inside, length)};
        // The last block deinterleaves some earlier channels too, if it has too few of its own.
        const uint first_channel = (uint)(IN_STEP > 1 ? job % blocks * BLOCK : job / tiles);
        const uint first_copied = min(first_channel, (uint)(CHANNELS - BLOCK));
        if (IN_STEP > 1) {
            deinterleave_block(input_at(&stream, first_copied, position + inside), span.after - inside,
                               channel_rows + inside * IN_PARTS);
        }
        for (uint channel = first_channel; channel < first_copied + BLOCK; ++channel) {
            global in_part* row = channel_rows + (size_t)(channel - first_copied) * STAGE_PITCH * IN_PARTS;
            global const scalar* windows = windows_of(&stream, channel, span, row, (global scalar*)staged);
            for (long done = 0; done < count; done += RUN) {
                sum_strip(&stream, channel, rotation, start + done, windows + done * DECIMATION * IN_PARTS, taps, rows,
                          input_ahead(&stream, channel, start, done, tile));
            }
        }
    }
    save_history(&stream);
}
