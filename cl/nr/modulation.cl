// The kernels of Scrambler and Mapper, in both families: scrambling, descrambling, QAM mapping and soft demapping.
#include "common/shares.cl"
#include "nr/qam.cl"

kernel void scramble(long count, global const uchar* input, long in_offset, global uchar* output, long out_offset,
                     global const uchar* sequence) {
    FOR_EACH_JOB (i, count) {
        output[out_offset + i] = input[in_offset + i] ^ sequence[i];
    }
}

kernel void descramble(long count, global const char* input, long in_offset, global char* output, long out_offset,
                       global const uchar* sequence) {
    FOR_EACH_JOB (i, count) {
        const int value = input[in_offset + i];
        output[out_offset + i] = (char)(bit_at(sequence, (size_t)i) ? min(-value, 127) : value);
    }
}

kernel void map_bits(long count, global const uchar* bits, long in_offset, global float2* symbols, long out_offset,
                     uint bits_per_symbol) {
    FOR_EACH_JOB (j, count) {
        uint label = 0;
        for (uint i = 0; i < bits_per_symbol; ++i) {
            label |= bit_at(bits + in_offset, (size_t)j * bits_per_symbol + i) << i;
        }
        symbols[out_offset + j] = point_of(label, bits_per_symbol);
    }
}

// Loads up to LANES symbols.
INLINE cplx load_symbols(global const float2* from, uint count) {
    if (count == LANES) {
        return load_run((global const float*)from);
    }
    Run run = as_run(zero());
    for (uint lane = 0; lane < LANES && lane < count; ++lane) {
        set_lane(&run, lane, from[lane]);
    }
    return run.all;
}

kernel void demap(long count, global const float2* symbols, long in_offset, global char* output, long out_offset,
                  uint bits_per_symbol, float noise_variance) {
    const float gain = soft_gain(bits_per_symbol, noise_variance), step = gain * level_unit(bits_per_symbol);
    FOR_EACH_JOB (job, CEIL_DIV(count, LANES)) {
        const uint lanes = (uint)min((long)LANES, count - job * LANES);
        global char* to = output + out_offset + job * LANES * bits_per_symbol;
        cplx points = scaled(gain, load_symbols(symbols + in_offset + job * LANES, lanes));
        for (uint i = 0; i < bits_per_symbol; i += 2) {
            Chars pair[2];
            demap_pair(&points, splat(step), bits_per_symbol, i, (WORDS)(0), pair);
            for (uint lane = 0; lane < LANES && lane < lanes; ++lane) {
                to[lane * bits_per_symbol + i] = pair[0].lane[lane];
                to[lane * bits_per_symbol + i + 1] = pair[1].lane[lane];
            }
        }
    }
}
