// A direct-form FIR filter with decimation on a GPU, in polyphase form.
// Output j is the sum over phases p and steps q of h[q DECIMATION + p] x[(j - q) DECIMATION - p].
//
// ITEMS work-items compute a tile of ITEMS * RUN outputs of one signal, in several rounds.
// A work-group holds SLOTS tiles, of consecutive output signals. Neighbouring work-items take neighbouring slots, so
// that the accesses to interleaved signals coalesce. The slots' words alternate in local memory.
// Each round stages the samples for ROUND_PHASES phases and several steps in local memory, one row for each phase.
// A work-item slides a window of registers along each row for RUN consecutive outputs, so one read feeds RUN products.
// RUN is odd, which avoids bank conflicts between work-items.
// In a matrix, the rounds of each input follow those of the input before.
// `taps` is in the order of use: by response, then by round, then by phase, then by step from the last to the first.
// Expects: ITEMS, SLOTS, RUN, TAP_PARTS, ROUND_PHASES, MOST_STEPS (the steps for which a row has room).
#include "fir/matrix.cl"
#include "fir/products.cl"
#include "stream/group_stream.cl"

#if !defined(ITEMS) || !defined(SLOTS) || !defined(RUN) || !defined(TAP_PARTS) || !defined(ROUND_PHASES) || \
    !defined(MOST_STEPS)
#error "group_direct.cl needs ITEMS, SLOTS, RUN, TAP_PARTS, ROUND_PHASES and MOST_STEPS"
#endif

#define TILE (ITEMS * RUN)
#define ROW_PITCH ((TILE + MOST_STEPS - 1) | 1)
#define PLANE (ROUND_PHASES * ROW_PITCH * SLOTS)

INLINE uint item_in_slot(void) { return (uint)get_local_id(0) / SLOTS; }

// Stages the samples for ROUND_PHASES phases from `first_phase` on, and for `steps` steps from `first_step` on.
INLINE void stage_round(local scalar* planes, const Stream* stream, uint channel, long tile_start, uint first_phase,
                        uint first_step, uint steps) {
    const long oldest_step = (long)first_step + steps - 1;
    const long last_phase = (long)first_phase + ROUND_PHASES - 1;
    const long oldest = stream->first + (tile_start - oldest_step) * DECIMATION - last_phase;
    const uint count = (TILE + steps - 1) * ROUND_PHASES;
    for (uint first = item_in_slot(); first < count; first += LOADS_IN_FLIGHT * ITEMS) {
        scalar2 samples[LOADS_IN_FLIGHT];
        unrolled_for (int load = 0; load < LOADS_IN_FLIGHT; ++load) {
            const uint i = first + load * ITEMS;
            const long position = oldest + (long)(i / ROUND_PHASES) * DECIMATION + i % ROUND_PHASES;
            samples[load] = i < count ? sample_at(stream, channel, position) : (scalar2)(0);
        }
        unrolled_for (int load = 0; load < LOADS_IN_FLIGHT; ++load) {
            const uint i = first + load * ITEMS;
            const uint word = ((ROUND_PHASES - 1 - i % ROUND_PHASES) * ROW_PITCH + i / ROUND_PHASES) * SLOTS;
            if (i < count) {
                planes[word] = samples[load].x;
            }
            if (i < count && IN_PARTS == 2) {
                planes[PLANE + word] = samples[load].y;
            }
        }
    }
}

INLINE cplx staged_sample(local const scalar* row, int column) {
    return make_cplx(row[column * SLOTS], IN_PARTS == 2 ? row[PLANE + column * SLOTS] : 0);
}

// Applies `steps` taps, at most RUN. `window` is a circular buffer, which returns to its start after RUN steps.
INLINE void slide(cplx* sums, cplx* window, local const scalar* row, global const scalar* taps, int steps) {
    unrolled_for (int step = 0; step < RUN; ++step) {
        if (step < steps) {
            const scalar2 tap = get_sample(taps + step * TAP_PARTS, TAP_PARTS);
            window[(step + RUN - 1) % RUN] = staged_sample(row, step + RUN - 1);
            unrolled_for (int j = 0; j < RUN; ++j) {
                sums[j] = add_product(sums[j], tap.x, tap.y, window[(step + j) % RUN]);
            }
        }
    }
}

INLINE void add_row(cplx* sums, local const scalar* row, global const scalar* taps, int steps) {
    cplx window[RUN];
    unrolled_for (int j = 0; j < RUN - 1; ++j) {
        window[j] = staged_sample(row, j);
    }
    const int whole = steps - steps % RUN;
    for (int step = 0; step < whole; step += RUN) {
        slide(sums, window, row + step * SLOTS, taps + step * TAP_PARTS, RUN);
    }
    slide(sums, window, row + whole * SLOTS, taps + whole * TAP_PARTS, steps % RUN);
}

// Passes the tile through local memory, so that the stores to global memory are coalesced.
INLINE void store_tile(const Stream* stream, uint bank, uint filter, long tile_start, const cplx* totals,
                       local scalar* planes) {
    const uint item = item_in_slot();
    unrolled_for (int j = 0; j < RUN; ++j) {
        planes[(item * RUN + j) * SLOTS] = totals[j].re;
        if (OUT_PARTS == 2) {
            planes[(TILE + item * RUN + j) * SLOTS] = totals[j].im;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = item; i < TILE && tile_start + i < stream->outputs; i += ITEMS) {
        const scalar2 sample = (scalar2)(planes[i * SLOTS], OUT_PARTS == 2 ? planes[(TILE + i) * SLOTS] : 0);
        put_sample(output_at(stream, bank, filter, tile_start + i), OUT_PARTS, sample);
    }
}

// Each round takes `round_steps` steps, and `step_rounds` consecutive rounds cover all the steps of their phases.
// Each partial sum takes `fold_rounds` rounds.
kernel __attribute__((reqd_work_group_size(ITEMS * SLOTS, 1, 1))) void direct(STREAM_ARGS,
                                                                              global const scalar* restrict taps,
                                                                              uint rounds, uint round_steps,
                                                                              uint step_rounds, uint fold_rounds) {
    local scalar words[OUT_PARTS * PLANE];
    const Stream stream = STREAM_FROM_ARGS;
    const uint slot = (uint)get_local_id(0) % SLOTS;
    local scalar* planes = words + slot;
    const size_t job = get_group_id(0) * SLOTS + slot;
    const uint filter = (uint)(job % FILTERS);
    const uint bank = (uint)(job / FILTERS % BANKS);
    const long tile_start = (long)(job / FILTERS / BANKS) * TILE;
    global const scalar* own_taps =
        taps + first_response(bank, filter) * rounds * ROUND_PHASES * round_steps * TAP_PARTS;

    cplx totals[RUN], sums[RUN];
    unrolled_for (int j = 0; j < RUN; ++j) {
        totals[j] = sums[j] = make_cplx(0, 0);
    }
    for (uint round = 0; round < INPUTS * rounds; ++round) {
        const uint number = INPUTS > 1 ? round / rounds : 0;
        const uint round_of_input = round - number * rounds;
        stage_round(planes, &stream, bank + number, tile_start, round_of_input / step_rounds * ROUND_PHASES,
                    round_of_input % step_rounds * round_steps, round_steps);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint phase = 0; phase < ROUND_PHASES; ++phase) {
            add_row(sums, planes + (phase * ROW_PITCH + item_in_slot() * RUN) * SLOTS,
                    own_taps + (round * ROUND_PHASES + phase) * round_steps * TAP_PARTS, (int)round_steps);
        }
        if ((round + 1) % fold_rounds == 0 || round + 1 == INPUTS * rounds) {
            unrolled_for (int j = 0; j < RUN; ++j) {
                totals[j] = add(totals[j], sums[j]);
                sums[j] = make_cplx(0, 0);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    store_tile(&stream, bank, filter, tile_start, totals, planes);
    save_history(&stream);
}
