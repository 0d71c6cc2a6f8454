// The PDSCH's channel and noise estimation along frequency, by a Wiener filter on each DM-RS symbol, in both families.
#include "nr/grid.cl"
#include "nr/work_group.cl"

#define WINDOW 16  // the pilots from which a resource block's channel is estimated
// The filter's outputs for a resource block: the channel on each subcarrier, and then the noise at some pilots.
#define OUTPUTS 16
#define OUTPUT_VECTORS (OUTPUTS / LANES)

// The weight of each of the window's pilots in each output.
typedef struct {
    struct {
        float re[OUTPUTS], im[OUTPUTS];
    } of_pilot[WINDOW];
} Smoother;

// Returns LANES outputs from number `output` on. The window has the pilots from number `first` up to `end`.
INLINE cplx smoothed(global const Smoother* smoother, uint output, global const float2* received,
                     global const uchar* labels, uint first, uint end) {
    // On a CPU, `volatile` makes each broadcast a load, in place of a shuffle that competes with the multiplications.
#if LANES > 1
    volatile
#endif
        union {
        real vectors[WINDOW / LANES];
        float at_pilot[WINDOW];
    } re, im;
    unrolled_for (uint i = 0; i < WINDOW / LANES; ++i) {
        const cplx estimates = estimate_at_pilots(received, labels, first + i * LANES, end);
        re.vectors[i] = estimates.re;
        im.vectors[i] = estimates.im;
    }
    cplx from_re = zero(), from_im = zero();
    unrolled_for (uint m = 0; m < WINDOW; ++m) {
        const cplx weights =
            make_cplx(load_vector(smoother->of_pilot[m].re + output), load_vector(smoother->of_pilot[m].im + output));
        from_re = add_scaled(from_re, re.at_pilot[m], weights);
        from_im = add_scaled(from_im, im.at_pilot[m], weights);
    }
    return sub(from_re, times_minus_i(from_im));
}

// Stores the lanes that hold the channel, of the outputs from number `output` on.
INLINE void store_channel(global float* block, uint output, real values) {
#if LANES == 16
    DEFINE_UNALIGNED(unaligned_float8, float, 8);
    DEFINE_UNALIGNED(unaligned_float4, float, 4);
    STORE_UNALIGNED(unaligned_float8, 8, block + output, values.lo);
    STORE_UNALIGNED(unaligned_float4, 4, block + output + 8, values.hi.lo);
#else
    const Lanes outputs = {values};
    unrolled_for (uint lane = 0; lane < LANES; ++lane) {
        if (output + lane < BLOCK_WIDTH) {
            block[output + lane] = outputs.lane[lane];
        }
    }
#endif
}

// Estimates the channel on every allocated subcarrier of each DM-RS symbol. A task is one resource block.
// `smoothers` has the weights of the allocation's lowest block, of the inner blocks, and of the highest block.
// For each DM-RS symbol, `channels` gets a row of real parts and a row of imaginary parts.
// For each resource block, `levels` gets the mean noise power and the mean channel power.
// `pilot_size` is the amplitude of a pilot's I and Q.
kernel void estimate_channel(long blocks, global const float2* grid, global const Smoother* smoothers, float pilot_size,
                             global float* channels, global float2* levels, GRID_ARGS, PILOT_ARGS) {
    local float2 shares[MOST_ITEMS];
    const uint count = min(width / 2, (uint)WINDOW);
    const float2 to_means =
        (float2)(2 * pilot_size * pilot_size / (OUTPUTS - BLOCK_WIDTH), 1.0f / BLOCK_WIDTH) / (float)pilot_symbols;
    FOR_EACH_TASK (block, blocks) {
        const int centred = (int)block * BLOCK_PILOTS - (WINDOW - BLOCK_PILOTS) / 2;
        const uint first = (uint)min(max(centred, 0), (int)(width / 2 - count));
        global const Smoother* smoother = smoothers + (block == 0 ? 0 : block + 1 < blocks ? 1 : 2);
        real noise = 0, signal = 0;
        FOR_EACH_OWN (part, pilot_symbols * OUTPUT_VECTORS) {
            const uint row = part / OUTPUT_VECTORS, output = part % OUTPUT_VECTORS * LANES;
            const cplx sums = smoothed(smoother, output, RECEIVED_PILOTS_OF(row), PILOTS_OF(row), first, width / 2);
            const cplx outputs = scaled(0.5f / pilot_size, sums);
            global float* channel = channels + 2 * row * width + block * BLOCK_WIDTH;
            store_channel(channel, output, outputs.re);
            store_channel(channel + width, output, outputs.im);
            const real numbers = lane_indices() + (float)output;
            signal += numbers < BLOCK_WIDTH ? power_of(outputs) : splat(0);
            noise += numbers < BLOCK_WIDTH ? splat(0) : power_of(outputs);
        }
        const float2 level = reduce_sums(shares, (float2)(sum_of_lanes(noise), sum_of_lanes(signal)));
        if (LOCAL_ID == 0) {
            levels[block] = level * to_means;
        }
    }
}
