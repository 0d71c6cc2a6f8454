// Copies interleaved channels into a row for each channel, on a CPU. The samples keep their stored type.
// Expects: CHANNELS, WORD (an integer type of a sample's size, or of half its size for cf64), BLOCK (the channels that
// are copied at a time: all of them, or a multiple of 8) and STAGE_PITCH (the samples from one row to the next).
#include "common/samples.cl"

#if !defined(CHANNELS) || !defined(WORD) || !defined(BLOCK) || !defined(STAGE_PITCH)
#error "lanes_deinterleave.cl needs CHANNELS, WORD, BLOCK and STAGE_PITCH"
#endif

// A tile is 8 times of TILE_CHANNELS channels, in as many vectors of 8 words.
#define TILE_CHANNELS (CHANNELS < 8 ? CHANNELS : 8)
#define HAS_TILES (8 % TILE_CHANNELS == 0 && sizeof(WORD) == IN_PARTS * sizeof(in_part))

typedef JOIN(WORD, 8) words;
DEFINE_UNALIGNED(unaligned_samples, WORD, 8);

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

// Copies `times` samples of each of BLOCK channels.
INLINE void deinterleave_block(global const in_part* from, long times, global in_part* rows) {
    long time = 0;
    for (; HAS_TILES && time + 8 <= times; time += 8) {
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
