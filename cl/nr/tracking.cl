// The PDSCH receiver's frequency and timing loops, in both families. Each kernel is one task for one work-group.
//
// Each loop is a scalar Kalman filter, so a measurement counts according to its allocation's size and its SNR.
// predict_offsets() runs before the FFT. It resolves the frequency coarsely from the cyclic prefixes.
// track_offsets() runs after the FFT. It measures both offsets from the DM-RS.
// Frequencies are in subcarrier spacings, and times are in FFT lengths. A positive time means a late signal.
#include "common/samples.cl"
#include "nr/corrections.cl"
#include "nr/grid.cl"
#include "nr/results.cl"
#include "nr/work_group.cl"

#define PREFIX (9.0f / 128)
// The FFT window is placed so that the channel's mean delay is this far into the cyclic prefix.
#define WANTED_DELAY (PREFIX / 4)

// Standard deviations: of the first estimates, and of the change from one slot to the next.
#define FIRST_FREQUENCY_ERROR 0.25f
#define FIRST_TIMING_ERROR (PREFIX / 2)
#define FREQUENCY_WANDER 5e-4f
#define TIMING_DRIFT 3e-4f  // a clock that is 20 ppm off
// Standard deviations of what echoes and fading add to each measurement, even without noise.
#define PREFIX_FREQUENCY_BIAS 0.01f
#define PILOT_FREQUENCY_BIAS 1e-3f
#define BLOCK_TIMING_BIAS (PREFIX / 4)  // for one resource block

// The significance that shows a signal. Noise exceeds a significance s with the probability exp(-s).
#define PREFIX_SIGNIFICANCE 20
#define PILOT_SIGNIFICANCE 12

typedef struct {
    float value, variance;
} Estimate;

typedef struct {
    Estimate frequency, timing;
    // What the demodulator applies to the present slot: the frequency that it removes, and its window's lead.
    Estimate mixer;
    float advance;
} Loops;

INLINE float squared(float x) { return x * x; }

INLINE Estimate make_estimate(float value, float variance) {
    const Estimate estimate = {value, variance};
    return estimate;
}

// The Kalman update. An error of more than four standard deviations is a jump, which the estimate follows at once.
INLINE Estimate updated(Estimate prior, float error, float variance) {
    if (squared(error) > 16 * (prior.variance + variance)) {
        return make_estimate(prior.value + error, variance);
    }
    const float gain = prior.variance / (prior.variance + variance);
    return make_estimate(prior.value + gain * error, gain * variance);
}

// The sum of a work-item's products `later * conjugate(earlier)`, and the sum of the products' powers.
typedef struct {
    cplx sum;
    real power;
} Products;

INLINE Products no_products(void) {
    const Products none = {zero(), splat(0)};
    return none;
}

INLINE void add_product(Products* products, cplx later, cplx earlier) {
    const cplx product = mul(later, conjugate(earlier));
    products->sum = add(products->sum, product);
    products->power += power_of(product);
}

INLINE float2 sum_over_group(local float2* shares, cplx terms) {
    return reduce_sums(shares, (float2)(sum_of_lanes(terms.re), sum_of_lanes(terms.im)));
}

// The angle of a correlation, in cycles. The significance is NaN if the input is zero or not finite.
typedef struct {
    float cycles, variance, significance;
} Angle;

// Returns the angle of the sum of the work-group's `count` products, less `bias`.
INLINE Angle angle_of(local float2* shares, const Products* products, uint count, float2 bias) {
    const float2 sum = sum_over_group(shares, products->sum) - bias;
    const float power = reduce_sums(shares, (float2)(sum_of_lanes(products->power), 0)).x;
    const float significance = squared(sum.x / sqrt(power)) + squared(sum.y / sqrt(power));
    // 1 / significance - 1 / count is the sum's ratio of noise to signal. Half of that noise moves the angle.
    const float variance = fmax(1 / significance - 1 / (float)count, 0.0f) / (2 * squared(2 * M_PI_F));
    const Angle angle = {atan2(sum.y, sum.x) / (2 * M_PI_F), variance, significance};
    return angle;
}

// Loads up to LANES samples. The other lanes are zero.
INLINE cplx load_samples(global const in_part* from, uint count) {
#if LANES > 1
    if (count >= LANES) {
        return convert_run(from, 0);
    }
#endif
    Run run = as_run(zero());
    for (uint lane = 0; lane < LANES && lane < count; ++lane) {
        set_lane(&run, lane, convert_sample(from + 2 * lane, 0));
    }
    return run.all;
}

// The symbols whose cyclic prefixes are correlated. `starts` has the end of each prefix.
typedef struct {
    global const in_part* samples;
    global const uint* starts;
    uint symbols, fft_size;
} Prefixes;

// Correlates `length` samples of each prefix, up to `lead` samples before its end, with their copies a symbol later.
// `total` receives this work-item's sum of all those samples.
INLINE Products correlate_prefixes(const Prefixes* slot, uint lead, uint length, cplx* total) {
    const uint runs = CEIL_DIV(length, LANES);
    Products products = no_products();
    *total = zero();
    FOR_EACH_OWN (i, slot->symbols * runs) {
        const uint n = i % runs * LANES;
        global const in_part* prefix = slot->samples + 2 * (slot->starts[i / runs] - lead - length + n);
        const cplx earlier = load_samples(prefix, length - n);
        const cplx later = load_samples(prefix + 2 * slot->fft_size, length - n);
        add_product(&products, later, earlier);
        *total = add(*total, add(later, earlier));
    }
    return products;
}

// Returns the frequency offset, modulo one subcarrier. The FFT window starts `advance` samples before a prefix's end.
// A DC offset would pull the angle towards zero, so the product of the means is subtracted.
// The whole prefixes average the most noise, but echoes of the neighbouring symbols bias their angle.
// The quarter of each prefix just before the window is mostly free of those echoes, and serves if the SNR allows.
INLINE Angle prefix_angle(local float2* shares, const Prefixes* slot, uint advance) {
    const uint length = slot->fft_size / 128 * 9, quarter = length / 4;
    const uint in_whole = slot->symbols * length, in_quarters = slot->symbols * quarter;
    cplx total;
    const Products of_whole = correlate_prefixes(slot, 0, length, &total);
    const float2 mean = sum_over_group(shares, total) / (float)(2 * in_whole);
    const float2 dc_power = (float2)(squared(mean.x) + squared(mean.y), 0);
    const Angle whole = angle_of(shares, &of_whole, in_whole, (float)in_whole * dc_power);

    const Products of_quarters = correlate_prefixes(slot, min(advance, length - quarter), quarter, &total);
    const Angle clean = angle_of(shares, &of_quarters, in_quarters, (float)in_quarters * dc_power);
    if (clean.significance > PREFIX_SIGNIFICANCE && clean.variance < whole.variance + squared(PREFIX_FREQUENCY_BIAS)) {
        return clean;
    }
    return whole;
}

// Returns exp(-2 pi i cycles).
INLINE cplx phasors_of(real cycles) {
    const real angle = -2 * M_PI_F * (cycles - rint(cycles));
    return make_cplx(cos(angle), sin(angle));
}

// Writes the phasors that remove `frequency` within an FFT window.
INLINE void write_mixer(global float* corrections, float frequency, uint fft_size) {
    const float per_sample = frequency / (float)fft_size;
    const cplx step = phasors_of(splat(per_sample * (float)(LOCAL_SIZE * LANES)));
    cplx phasors = phasors_of(per_sample * (lane_indices() + (float)(LOCAL_ID * LANES)));
    FOR_EACH_OWN (i, fft_size / LANES) {
        store_vector(corrections + MIXER_RE_AT + i * LANES, phasors.re);
        store_vector(corrections + MIXER_IM_AT(fft_size) + i * LANES, phasors.im);
        phasors = mul(phasors, step);
    }
}

// Writes each symbol's phasor: the phase compensation, and the phase that `frequency` has reached at the symbol.
INLINE void write_symbol_phasors(global float2* phasors, global const float2* phases, global const uint* starts,
                                 uint symbols, float frequency, uint fft_size) {
    FOR_EACH_OWN (l, symbols) {
        const float cycles = frequency * ((float)starts[l] / (float)fft_size);
        const float angle = -2 * M_PI_F * (cycles - rint(cycles)), cosine = cos(angle), sine = sin(angle);
        phasors[l] = (float2)(phases[l].x * cosine - phases[l].y * sine, phases[l].x * sine + phases[l].y * cosine);
    }
}

// Carries the estimates on to this slot, and writes the demodulator's corrections.
// `elapsed` slots have passed since the slot before, and the caller has skipped `slipped` samples.
// With `restart`, the estimates start again from `first_frequency`.
// The allocation has `symbols` symbols, from the subframe's symbol `first_symbol` on.
// For each symbol of a subframe, `phases` has the phase compensation, and `starts` has the prefix's end in its slot.
kernel void predict_offsets(long tasks, global const in_part* samples, long offset, uint fft_size, uint first_symbol,
                            uint symbols, global const float2* phases, global const uint* starts, uint restart,
                            float first_frequency, float elapsed, float slipped, global Loops* loops,
                            global float* corrections) {
    local float2 shares[MOST_ITEMS];
    FOR_EACH_TASK (task, tasks) {
        Estimate frequency = make_estimate(first_frequency, squared(FIRST_FREQUENCY_ERROR));
        Estimate timing = make_estimate(0, squared(FIRST_TIMING_ERROR));
        if (!restart) {
            frequency.value = loops->frequency.value;
            frequency.variance =
                fmin(frequency.variance, loops->frequency.variance + elapsed * squared(FREQUENCY_WANDER));
            timing.value = loops->timing.value - slipped / (float)fft_size;
            timing.variance = fmin(timing.variance, loops->timing.variance + squared(elapsed * TIMING_DRIFT));
        }
        const float advance = rint(clamp(WANTED_DELAY - timing.value, 0.0f, PREFIX) * (float)fft_size);
        const Prefixes prefixes = {samples + 2 * offset, starts + first_symbol, symbols, fft_size};
        const Angle angle = prefix_angle(shares, &prefixes, (uint)advance);
        Estimate mixer = frequency;
        if (angle.significance > PREFIX_SIGNIFICANCE) {
            const float error = angle.cycles - frequency.value;
            mixer = updated(frequency, error - rint(error), angle.variance + squared(PREFIX_FREQUENCY_BIAS));
        }
        write_mixer(corrections, mixer.value, fft_size);
        write_symbol_phasors((global float2*)corrections + first_symbol, phases + first_symbol, starts + first_symbol,
                             symbols, mixer.value, fft_size);
        if (LOCAL_ID == 0) {
            corrections[ADVANCE_AT] = advance;
            loops->frequency = frequency;
            loops->timing = timing;
            loops->mixer = mixer;
            loops->advance = advance / (float)fft_size;
        }
    }
}

// Updates the estimates from the DM-RS, and writes them into the result. A slot without the DM-RS changes nothing.
// The phase from pilot to pilot gives the channel's mean delay.
// The phase from one DM-RS symbol to the next gives the frequency offset that the mixer has left.
kernel void track_offsets(long tasks, global const float2* grid, uint fft_size, float spacing_hz, long slip,
                          global Loops* loops, global PdschResult* result, long result_offset, GRID_ARGS, PILOT_ARGS) {
    local float2 shares[MOST_ITEMS];
    FOR_EACH_TASK (task, tasks) {
        const uint count = width / 2;
        Products along_frequency = no_products();
        float cycles = 0, cycles_variance = 0, duration = 0;
        for (uint row = 0; row < pilot_symbols; ++row) {
            Products along_time = no_products();
            FOR_EACH_OWN (i, CEIL_DIV(count, LANES)) {
                const cplx here = estimate_at_pilots(RECEIVED_PILOTS_OF(row), PILOTS_OF(row), i * LANES, count);
                const cplx above = estimate_at_pilots(RECEIVED_PILOTS_OF(row), PILOTS_OF(row), i * LANES + 1, count);
                add_product(&along_frequency, above, here);
                if (row > 0) {
                    add_product(&along_time, here,
                                estimate_at_pilots(RECEIVED_PILOTS_OF(row - 1), PILOTS_OF(row - 1), i * LANES, count));
                }
            }
            const Angle turn = angle_of(shares, &along_time, count, (float2)(0));
            if (row > 0 && turn.significance > 0) {
                cycles += turn.cycles;
                cycles_variance += turn.variance;
                duration += (1 + PREFIX) * (float)(map->dmrs_symbols[row] - map->dmrs_symbols[row - 1]);
            }
        }
        // Pilots are two subcarriers apart.
        const Angle slope = angle_of(shares, &along_frequency, pilot_symbols * (count - 1), (float2)(0));
        const float delay = -slope.cycles / 2;
        if (LOCAL_ID == 0) {
            if (slope.significance > PILOT_SIGNIFICANCE && fabs(delay - WANTED_DELAY) < 2 * PREFIX) {
                const float bias = squared(BLOCK_TIMING_BIAS) * BLOCK_WIDTH / (float)width;
                loops->timing =
                    updated(loops->timing, delay - loops->advance - loops->timing.value, slope.variance / 4 + bias);
                loops->frequency = loops->mixer;
                if (duration > 0) {
                    loops->frequency = updated(loops->mixer, cycles / duration,
                                               cycles_variance / squared(duration) + squared(PILOT_FREQUENCY_BIAS));
                }
            }
            const float timing_offset = loops->timing.value * (float)fft_size;
            result[result_offset].frequency_offset_hz = loops->frequency.value * spacing_hz;
            result[result_offset].timing_offset = timing_offset;
            result[result_offset].slip = slip + (long)rint(timing_offset);
        }
    }
}
