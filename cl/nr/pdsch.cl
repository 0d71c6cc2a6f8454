// PDSCH resource mapping, channel estimation and equalisation, for one layer with type 1 DM-RS, in both families.
#include "common/shares.cl"
#include "nr/qam.cl"
#include "nr/results.cl"
#include "nr/work_group.cl"

#define BLOCK_WIDTH 12
#define BLOCK_PILOTS 6
#define MAX_PILOT_SYMBOLS 4
#define WINDOW 16  // the pilots from which a resource block's channel is estimated

// One OFDM symbol of the slot. The symbol has `elements` data elements, numbered in the slot from `first_element` on.
// With a `spacing` of 1, data fill every subcarrier. With a `spacing` of 2, data fill the odd subcarriers.
typedef struct {
    uint first_element, elements, spacing;
    int pilots;                        // the symbol's index among the DM-RS symbols, or -1
    float weights[MAX_PILOT_SYMBOLS];  // the weight of each DM-RS symbol's channel estimate in this symbol's channel
} Symbol;

// The allocation takes `width` of the grid's `carriers` subcarriers, from subcarrier `lowest` on.
// From `pilots_offset` on, `all_pilots` holds the signs of this slot's pilots, with two signs for each pilot.
// Each DM-RS symbol has a row of `width + 2 * WINDOW` signs. `pilot_size` is the amplitude of a pilot's I and Q.
#define GRID_ARGS                                                                             \
    global const Symbol *symbols, uint carriers, uint lowest, uint width, uint pilot_symbols, \
        global const char *all_pilots, long pilots_offset, float pilot_size, uint bits_per_symbol
#define PILOTS_OF(row) (all_pilots + pilots_offset + (row) * (width + 2 * WINDOW))

// Scrambles the coded bits, maps them to QAM, and writes the grid with its pilots and zeros outside the allocation.
kernel void fill_grid(long elements, global const uchar* coded, global const uchar* scrambling, global float2* grid,
                      GRID_ARGS) {
    (void)pilot_symbols;
    FOR_EACH_JOB (job, elements) {
        global const Symbol* symbol = symbols + (uint)job / carriers;
        const uint k = (uint)job % carriers - lowest;
        float2 value = 0;
        if (k < width && symbol->pilots >= 0 && k % 2 == 0) {
            value = convert_float2(vload2(k / 2, PILOTS_OF(symbol->pilots))) * pilot_size;
        } else if (k < width && symbol->elements > 0) {
            const uint first = (symbol->first_element + k / symbol->spacing) * bits_per_symbol;
            uint label = 0;
            for (uint i = 0; i < bits_per_symbol; ++i) {
                label |= (bit_at(coded, first + i) ^ bit_at(scrambling, first + i)) << i;
            }
            value = point_of(label, bits_per_symbol);
        }
        grid[job] = value;
    }
}

typedef struct {
    float16 re, im;
} Window;

// The Wiener filter's weights for each subcarrier, indexed by the subcarrier's position in the window of pilots.
typedef struct {
    Window channel[2 * WINDOW];
    Window noise[WINDOW];  // for each pilot: weights that cancel the channel and keep the noise power
} Smoother;

INLINE float2 weighted_sum(global const Window* weights, const Window* values) {
    const float16 re = weights->re * values->re - weights->im * values->im;
    const float16 im = weights->re * values->im + weights->im * values->re;
    const float8 re8 = re.lo + re.hi, im8 = im.lo + im.hi;
    const float4 re4 = re8.lo + re8.hi, im4 = im8.lo + im8.hi;
    const float4 both = (float4)(re4.even, im4.even) + (float4)(re4.odd, im4.odd);
    return both.even + both.odd;
}

// Returns the least-squares channel estimate at each of up to WINDOW pilots.
INLINE Window estimate_at_pilots(global const float2* received, global const char* signs, uint count,
                                 float pilot_size) {
    union {
        float16 all;
        float lane[WINDOW];
    } re, im;
    unrolled_for (uint m = 0; m < WINDOW; ++m) {
        const float2 value = received[2 * min(m, count - 1)];
        re.lane[m] = value.x;
        im.lane[m] = value.y;
    }
    const float16 first = convert_float16(vload16(0, signs)), second = convert_float16(vload16(1, signs));
    const float16 pilot_re = (float16)(first.even, second.even), pilot_im = (float16)(first.odd, second.odd);
    const float scale = 0.5f / pilot_size;
    const Window estimates = {(re.all * pilot_re + im.all * pilot_im) * scale,
                              (im.all * pilot_re - re.all * pilot_im) * scale};
    return estimates;
}

// Returns the number of the OFDM symbol that is DM-RS symbol `row`.
INLINE uint pilot_symbol(global const Symbol* symbols, uint row) {
    uint l = 0;
    while (symbols[l].pilots != (int)row) {
        ++l;
    }
    return l;
}

// The pilots of one DM-RS symbol that a work-item takes. On a GPU, each pilot of a block has its own work-item.
#define OWN_PILOTS (LANES == 1 ? 1 : BLOCK_PILOTS)

// Estimates the channel on every allocated subcarrier of each DM-RS symbol. A task is one resource block.
// For each DM-RS symbol, `channels` gets a row of real parts and a row of imaginary parts.
// For each resource block, `levels` gets the mean noise power and the mean channel power at the pilots.
kernel void estimate_channel(long blocks, global const float2* grid, global const Smoother* smoother,
                             global float* channels, global float2* levels, GRID_ARGS) {
    (void)bits_per_symbol;
    const uint count = min(width / 2, (uint)WINDOW);
    local float2 shares[MOST_ITEMS];
    FOR_EACH_TASK (block, blocks) {
        const uint own = (uint)block * BLOCK_PILOTS;
        const uint first = (uint)clamp((int)own - (WINDOW - BLOCK_PILOTS) / 2, 0, (int)(width / 2 - count));
        float2 level = 0;
        FOR_EACH_OWN (part, pilot_symbols * BLOCK_PILOTS / OWN_PILOTS) {
            const uint row = part * OWN_PILOTS / BLOCK_PILOTS, first_pilot = part * OWN_PILOTS % BLOCK_PILOTS;
            global const float2* received = grid + pilot_symbol(symbols, row) * carriers + lowest;
            const Window estimates =
                estimate_at_pilots(received + 2 * first, PILOTS_OF(row) + 2 * first, count, pilot_size);
            global float* channel = channels + 2 * row * width + 2 * own;
            for (uint k = 2 * first_pilot; k < 2 * (first_pilot + OWN_PILOTS); k += 2) {
                const float2 on_pilot = weighted_sum(smoother->channel + 2 * (own - first) + k, &estimates);
                const float2 between = weighted_sum(smoother->channel + 2 * (own - first) + k + 1, &estimates);
                const float2 noise = weighted_sum(smoother->noise + (own - first) + k / 2, &estimates);
                vstore2((float2)(on_pilot.x, between.x), 0, channel + k);
                vstore2((float2)(on_pilot.y, between.y), 0, channel + width + k);
                level +=
                    (float2)(noise.x * noise.x + noise.y * noise.y, on_pilot.x * on_pilot.x + on_pilot.y * on_pilot.y);
            }
        }
        level = reduce_sums(shares, level);
        if (LOCAL_ID == 0) {
            levels[block] = level * (float2)(2 * pilot_size * pilot_size, 1) / (float)(BLOCK_PILOTS * pilot_symbols);
        }
    }
}

INLINE real gather_parts(global const float* from, uint spacing, uint count) {
    if (count == LANES && spacing == 1) {
        return load_vector(from);
    }
    Run run = as_run(zero());
    for (uint lane = 0; lane < LANES && lane < count; ++lane) {
        run.lane.re[lane] = from[lane * spacing];
    }
    return run.all.re;
}

// Stores `count` soft bits, and negates each soft bit whose entry in `flips` is -1. The other entries are 0.
INLINE void store_descrambled(global char* to, global const char* flips, uint count, const Chars* values) {
#if LANES > 1
    DEFINE_UNALIGNED(unaligned_chars, char, LANES);
    if (count == LANES) {
        const CHARS flip = LOAD_UNALIGNED(unaligned_chars, LANES, flips);
        STORE_UNALIGNED(unaligned_chars, LANES, to, (values->all ^ flip) - flip);
        return;
    }
#endif
    for (uint lane = 0; lane < LANES && lane < count; ++lane) {
        to[lane] = (values->lane[lane] ^ flips[lane]) - flips[lane];
    }
}

// Equalises, demaps and descrambles. A job is LANES resource elements of one OFDM symbol.
// Bit i of every element goes to plane i, so that rate recovery can deinterleave with contiguous reads.
kernel void equalise(long jobs, global const float2* grid, global const float* channels, global const float2* levels,
                     global const char* flips, global char* planes, uint plane, global PdschResult* result,
                     long result_offset, GRID_ARGS) {
    (void)all_pilots, (void)pilots_offset, (void)pilot_size;
    local float2 shares[MOST_ITEMS];
    float2 level = 0;
    FOR_EACH_OWN (block, jobs > 0 ? width / BLOCK_WIDTH : 0) {
        level += levels[block] * ((float)BLOCK_WIDTH / (float)width);
    }
    level = reduce_sums(shares, level);
    const float noise = fmax(level.x, 1e-7f * level.y), unit = level_unit(bits_per_symbol);
    if (jobs > 0 && get_global_id(0) == 0) {
        result[result_offset].snr_db = level.y > 0 ? 10 * log10(level.y / noise) : -INFINITY;
    }
    const uint runs = CEIL_DIV(width, LANES);
    FOR_EACH_JOB (job, jobs) {
        const uint l = (uint)job / runs, n = ((uint)job - l * runs) * LANES;
        global const Symbol* symbol = symbols + l;
        if (n >= symbol->elements) {
            continue;
        }
        const uint spacing = symbol->spacing, count = min((uint)LANES, symbol->elements - n);
        const uint k = (n + 1) * spacing - 1;
        cplx channel = zero();
        for (uint row = 0; row < pilot_symbols; ++row) {
            global const float* parts = channels + 2 * row * width + k;
            channel =
                add_scaled(channel, symbol->weights[row],
                           make_cplx(gather_parts(parts, spacing, count), gather_parts(parts + width, spacing, count)));
        }
        const cplx matched = mul(gather_run(grid + l * carriers + lowest + k, spacing, count), conjugate(channel));
        const real power = channel.re * channel.re + channel.im * channel.im, to_units = 1 / (power * unit);
        cplx points = make_cplx(matched.re * to_units, matched.im * to_units);
        for (uint i = 0, at = symbol->first_element + n; i < bits_per_symbol; i += 2, at += 2 * plane) {
            Chars pair[2];
            demap_pair(&points, bits_per_symbol, i, power * (SOFT_SCALE * unit * unit / noise), pair);
            store_descrambled(planes + at, flips + at, count, pair);
            store_descrambled(planes + at + plane, flips + at + plane, count, pair + 1);
        }
    }
}
