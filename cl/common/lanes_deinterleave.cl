// Copies interleaved channels into a row for each channel, on a CPU. The samples keep their stored type.
// Expects: CHANNELS, WORD (an integer type of a sample's size, for samples of two or four bytes), BLOCK (the channels
// that are copied at a time: all of them, or a multiple of 8) and STAGE_PITCH (the samples from one row to the next).
#include "common/read_ahead.cl"
#include "common/samples.cl"

#if !defined(CHANNELS) || !defined(WORD) || !defined(BLOCK) || !defined(STAGE_PITCH)
#error "lanes_deinterleave.cl needs CHANNELS, WORD, BLOCK and STAGE_PITCH"
#endif

// A tile is 8 times of TILE_CHANNELS channels, in as many vectors of 8 words.
#define TILE_CHANNELS (CHANNELS < 8 ? CHANNELS : 8)
#define HAS_TILES (8 % TILE_CHANNELS == 0 && IN_PARTS * sizeof(in_part) < 8)
#define HAS_PAIRS (BLOCK > 1 && IN_PARTS * sizeof(in_part) == 8)
#define TIMES_AHEAD 24

typedef JOIN(WORD, 8) words;
DEFINE_UNALIGNED(unaligned_samples, WORD, 8);
DEFINE_UNALIGNED(two_samples, ulong, 2);
DEFINE_UNALIGNED(four_samples, ulong, 4);

// Each round separates the even words from the odd words.
INLINE void deinterleave_tile(global const WORD* from, global WORD* to) {
    words tile[TILE_CHANNELS];
    unrolled_for (int i = 0; i < TILE_CHANNELS; ++i) {
        tile[i] = LOAD_UNALIGNED(unaligned_samples, 8, from + i * (CHANNELS < 8 ? 8 : CHANNELS));
    }
    unrolled_for (int round = 1; round < TILE_CHANNELS; round *= 2) {
        words next[TILE_CHANNELS];
        unrolled_for (int i = 0; i < TILE_CHANNELS / 2; ++i) {
            next[i] = (words)(tile[2 * i].even, tile[2 * i + 1].even);
            next[i + TILE_CHANNELS / 2] = (words)(tile[2 * i].odd, tile[2 * i + 1].odd);
        }
        unrolled_for (int i = 0; i < TILE_CHANNELS; ++i) {
            tile[i] = next[i];
        }
    }
    unrolled_for (int i = 0; i < TILE_CHANNELS; ++i) {
        STORE_UNALIGNED(unaligned_samples, 8, to + i * STAGE_PITCH, tile[i]);
    }
}

// Copies four times of two channels, for samples of eight bytes. No shuffle crosses the middle of a vector.
INLINE void deinterleave_pair(global const ulong* from, global ulong* to) {
    const ulong4 even =
        (ulong4)(LOAD_UNALIGNED(two_samples, 2, from), LOAD_UNALIGNED(two_samples, 2, from + 2 * CHANNELS));
    const ulong4 odd =
        (ulong4)(LOAD_UNALIGNED(two_samples, 2, from + CHANNELS), LOAD_UNALIGNED(two_samples, 2, from + 3 * CHANNELS));
    STORE_UNALIGNED(four_samples, 4, to, (ulong4)(even.s0, odd.s0, even.s2, odd.s2));
    STORE_UNALIGNED(four_samples, 4, to + STAGE_PITCH, (ulong4)(even.s1, odd.s1, even.s3, odd.s3));
}

// The rows of a block are too far apart for the processor's prefetcher, unless the block has all the channels.
INLINE void prefetch_times(global const in_part* from, long time, int count) {
    unrolled_for (int i = 0; BLOCK < CHANNELS && i < count; ++i) {
        prefetch_run(from + (time + TIMES_AHEAD + i) * CHANNELS * IN_PARTS, BLOCK * IN_PARTS * sizeof(in_part));
    }
}

// Copies `times` samples of each of BLOCK channels.
INLINE void deinterleave_block(global const in_part* from, long times, global in_part* rows) {
    long time = 0;
    for (; HAS_PAIRS && time + 4 <= times; time += 4) {
        prefetch_times(from, time, 4);
        unrolled_for (int channel = 0; channel < BLOCK; channel += 2) {
            const int first = channel + 2 <= BLOCK ? channel : BLOCK - 2;
            deinterleave_pair((global const ulong*)from + time * CHANNELS + first,
                              (global ulong*)rows + first * STAGE_PITCH + time);
        }
    }
    for (; HAS_TILES && time + 8 <= times; time += 8) {
        prefetch_times(from, time, 8);
        for (int channel = 0; channel < BLOCK; channel += TILE_CHANNELS) {
            deinterleave_tile((global const WORD*)from + time * CHANNELS + channel,
                              (global WORD*)rows + channel * STAGE_PITCH + time);
        }
    }
    for (; time < times; ++time) {
        for (int channel = 0; channel < BLOCK; ++channel) {
            unrolled_for (int part = 0; part < IN_PARTS; ++part) {
                rows[(channel * STAGE_PITCH + time) * IN_PARTS + part] =
                    from[(time * CHANNELS + channel) * IN_PARTS + part];
            }
        }
    }
}
