// The parameters of rate matching, and the rate recovery of one code block (TS 38.212, 5.4.2), in both families.
#include "nr/work_group.cl"

// The circular buffer is the first `buffer` bits of a codeword of `length` bits.
// Bit selection reads the circular buffer from bit `start` on, and skips the filler bits.
// The first `short_blocks` code blocks send `short_symbols` symbols each, and the other blocks send `layers` more.
#define RATE_ARGS                                                                                              \
    uint length, uint buffer, uint filler_from, uint filler_to, uint start, uint bits_per_symbol, uint layers, \
        uint short_blocks, uint short_symbols
#define RATE_FROM_ARGS \
    { length, buffer, filler_from, filler_to, start, bits_per_symbol, layers, short_blocks, short_symbols }

typedef struct {
    uint length, buffer, filler_from, filler_to, start, bits_per_symbol, layers, short_blocks, short_symbols;
} Rate;

// Returns the number of the first QAM symbol that a code block sends.
INLINE uint first_symbol_of(const Rate* rate, uint block) {
    return block * rate->short_symbols + (uint)max((int)block - (int)rate->short_blocks, 0) * rate->layers;
}

INLINE uint symbols_of(const Rate* rate, uint block) {
    return rate->short_symbols + (block < rate->short_blocks ? 0 : rate->layers);
}

INLINE void add_run(global char* to, global const char* from, uint spacing, uint count) {
    const uint whole = spacing == 1 ? count - count % STEP : 0;
    FOR_EACH_STEP (i, whole) {
        STORE_SOFT(to + i, add_saturated(LOAD_SOFT(to + i), LOAD_SOFT(from + i)));
    }
    if (STEP > 1 && whole > 0) {
        // The last vector overlaps the one before, and adds zeros there.
        const soft rest = LOAD_SOFT(from + count - STEP) & ~first_lanes(whole + STEP - count);
        STORE_SOFT(to + count - STEP, add_saturated(LOAD_SOFT(to + count - STEP), rest));
        return;
    }
    FOR_EACH_OWN (i, count - whole) {
        to[whole + i] = (char)min(max(to[whole + i] + from[(whole + i) * spacing], -128), 127);
    }
}

INLINE void clear_run(global char* to, uint count) {
    const uint whole = count - count % STEP;
    FOR_EACH_STEP (i, whole) {
        STORE_SOFT(to + i, SOFT(0));
    }
    FOR_EACH_OWN (i, count - whole) {
        to[whole + i] = 0;
    }
}

// Adds each soft bit of a code block to its position in the block's circular buffer. The whole work-group must call it.
// Without `keep`, the buffer is emptied first.
// Bit i of the block's symbol j lies at j * symbol_spacing + i * bit_spacing in `input`.
INLINE void recover_block(const Rate* rate, uint block, global const char* input, uint symbol_spacing, uint bit_spacing,
                          global char* buffers, uint keep) {
    global char* sums = buffers + (size_t)block * rate->length;
    const uint symbols = symbols_of(rate, block);
    clear_run(sums, keep ? 0 : rate->length);
    for (uint k = rate->start, done = 0; done < symbols * rate->bits_per_symbol;) {
        k = k >= rate->filler_from && k < rate->filler_to ? rate->filler_to : k;
        k = k == rate->buffer ? 0 : k;
        const uint plane = done / symbols, j = done - plane * symbols;
        const uint run = min(symbols - j, (k < rate->filler_from ? rate->filler_from : rate->buffer) - k);
        BARRIER();
        add_run(sums + k, input + j * symbol_spacing + plane * bit_spacing, symbol_spacing, run);
        k += run;
        done += run;
    }
}
