// From coded bits to a PDSCH's resource grid, and from a grid to the code blocks' soft buffers, in both families.
// The PDSCH has one layer. `scrambling` has a label (nr/grid.cl) for each data element.
#include "nr/channel.cl"
#include "nr/rate.cl"
#include "nr/results.cl"

// Scrambles the coded bits, maps them to QAM, and writes the grid with its pilots and zeros outside the allocation.
kernel void fill_grid(long elements, global const uchar* coded, global const uchar* scrambling, uint bits_per_symbol,
                      float pilot_size, global float2* grid, GRID_ARGS, PILOT_ARGS) {
    (void)pilot_symbols;
    FOR_EACH_JOB (job, elements) {
        global const Symbol* symbol = map->symbols + (uint)job / carriers;
        const uint k = (uint)job % carriers - lowest;
        float2 value = 0;
        if (k < width && symbol->pilots >= 0 && k % 2 == 0) {
            const uint label = PILOTS_OF(symbol->pilots)[k / 2];
            value = (float2)(label & 1 ? -pilot_size : pilot_size, label & 2 ? -pilot_size : pilot_size);
        } else if (k < width && symbol->elements > 0) {
            const uint element = symbol->first_element + k / symbol->spacing;
            uint label = scrambling[element];
            for (uint i = 0; i < bits_per_symbol; ++i) {
                label ^= bit_at(coded, element * bits_per_symbol + i) << i;
            }
            value = point_of(label, bits_per_symbol);
        }
        grid[job] = value;
    }
}

#define PREFETCH_ELEMENTS 128

// What the equaliser needs of a slot. The pointers to the grid and the channels are at the allocation's lowest edge.
typedef struct {
    global const SlotMap* map;
    global const float2* grid;
    global const float* channels;
    global const uchar* scrambling;
    uint carriers, width, pilot_symbols;
    float gain;  // soft_gain() at the slot's noise level
} Equaliser;

INLINE void store_soft_bits(global char* to, CHARS values) {
#if LANES == 1
    *to = values;
#else
    DEFINE_UNALIGNED(unaligned_chars, char, LANES);
    STORE_UNALIGNED(unaligned_chars, LANES, to, values);
#endif
}

// Interpolates the channel along time, for LANES data elements from subcarrier k on.
INLINE cplx channel_at(const Equaliser* slot, global const Symbol* symbol, uint k, uint spacing) {
    cplx channel = zero();
    unrolled_for (uint row = 0; row < MAX_PILOT_SYMBOLS; ++row) {
        if (row < slot->pilot_symbols) {
            global const float* re = slot->channels + 2 * row * slot->width + k;
            const cplx estimate = make_cplx(load_spaced(re, spacing), load_spaced(re + slot->width, spacing));
            channel = add_scaled(channel, symbol->weights[row], estimate);
        }
    }
    return channel;
}

// Equalises, demaps and descrambles the slot's data elements from number `first` up to `end`.
// Bit i of each element goes to plane i, so that rate recovery can deinterleave with contiguous reads.
// Whole vectors are stored. The excess of one OFDM symbol is overwritten by the next, or lies in a plane's padding.
INLINE void demap_elements(const Equaliser* slot, uint bits_per_symbol, uint first, uint end, global char* planes,
                           uint plane_pitch) {
    const float step_gain = slot->gain * level_unit(bits_per_symbol);
    for (uint l = 0; l < SLOT_SYMBOLS; ++l) {
        global const Symbol* symbol = slot->map->symbols + l;
        const uint lowest = symbol->first_element, spacing = symbol->spacing;
        const uint stop = min(end, lowest + symbol->elements);
        for (uint element = max(first, lowest) + LOCAL_ID * LANES; element < stop; element += LOCAL_SIZE * LANES) {
            const uint k = (element - lowest + 1) * spacing - 1;
            global const float2* elements = slot->grid + l * slot->carriers + k;
            // Another core may have written the grid, and its lines are slow to come.
            PREFETCH(elements + PREFETCH_ELEMENTS);
            PREFETCH(elements + PREFETCH_ELEMENTS + LANES / 2);
            const cplx channel = channel_at(slot, symbol, k, spacing);
            const cplx received = load_elements(elements, spacing);
            cplx points = scaled(slot->gain, mul(received, conjugate(channel)));
            const real step = step_gain * power_of(channel);
            const WORDS flips = load_labels(slot->scrambling + element);
            unrolled_for (uint i = 0; i < bits_per_symbol; i += 2) {
                Chars pair[2];
                demap_pair(&points, step, bits_per_symbol, i, flips, pair);
                store_soft_bits(planes + i * plane_pitch + (element - first), pair[0].all);
                store_soft_bits(planes + (i + 1) * plane_pitch + (element - first), pair[1].all);
            }
        }
    }
}

// Turns each code block's data elements into planes of soft bits. A task is one of a code block's `slices`.
// A CPU takes a block as one slice, and adds the planes to the block's circular buffer while they are in its cache.
// A GPU needs more work-groups than there are blocks, and so leaves the addition to recover_planes().
// Writes the SNR into the result, and the values that the other measurements have without tracking.
kernel void equalise(long blocks, uint slices, global const float2* grid, global const float* channels,
                     global const float2* levels, global const uchar* scrambling, global char* all_planes,
                     uint plane_pitch, global char* buffers, uint keep, global PdschResult* result, long result_offset,
                     long slip, GRID_ARGS, RATE_ARGS) {
    local float2 shares[MOST_ITEMS];
    float2 level = 0;
    FOR_EACH_OWN (block, width / BLOCK_WIDTH) {
        level += levels[block] * ((float)BLOCK_WIDTH / (float)width);
    }
    level = reduce_sums(shares, level);
    const float noise = fmax(level.x, 1e-7f * level.y);
    if (blocks > 0 && get_global_id(0) == 0) {
        result[result_offset].snr_db = level.y > 0 ? 10 * log10(level.y / noise) : -INFINITY;
        result[result_offset].frequency_offset_hz = 0;
        result[result_offset].timing_offset = 0;
        result[result_offset].slip = slip;
    }
    const Rate rate = RATE_FROM_ARGS;
    const float gain = soft_gain(bits_per_symbol, noise);
    const Equaliser slot = {map, grid + lowest, channels, scrambling, carriers, width, pilot_symbols, gain};
    FOR_EACH_TASK (task, blocks * slices) {
        const uint block = (uint)task / slices, slice = (uint)task - block * slices;
        const uint symbols = symbols_of(&rate, block), share = CEIL_DIV(symbols, slices);
        const uint first = first_symbol_of(&rate, block) + slice * share;
        const uint end = first_symbol_of(&rate, block) + min(symbols, (slice + 1) * share);
        global char* planes = all_planes + (LANES > 1 ? get_group_id(0) : block) * bits_per_symbol * plane_pitch;
        // The switch makes the modulation a constant, so that the demapper is straight-line code.
#define MODULATION(bits)                                                              \
    case bits:                                                                        \
        demap_elements(&slot, bits, first, end, planes + slice * share, plane_pitch); \
        break;
        switch (bits_per_symbol) { MODULATION(2) MODULATION(4) MODULATION(6) MODULATION(8) }
        if (LANES > 1) {
            recover_block(&rate, block, planes, 1, plane_pitch, buffers, keep);
        }
    }
}

// Adds each code block's planes to the block's circular buffer, on a GPU.
kernel void recover_planes(long blocks, global const char* all_planes, uint plane_pitch, global char* buffers,
                           uint keep, RATE_ARGS) {
    const Rate rate = RATE_FROM_ARGS;
    FOR_EACH_TASK (block, blocks) {
        global const char* planes = all_planes + block * bits_per_symbol * plane_pitch;
        recover_block(&rate, (uint)block, planes, 1, plane_pitch, buffers, keep);
    }
}
