// Prefetching, spread through a CPU kernel's arithmetic so that memory works while the core does.
#include "common/prelude.cl"

// Prefetches `bytes` bytes, a constant.
INLINE void prefetch_run(global const void* from, size_t bytes) {
    unrolled_for (size_t i = 0; i < bytes; i += CACHE_LINE) {
        PREFETCH((global const char*)from + i);
    }
}

// Cursors in an input and an output, which move by a constant number of bytes for each row of a pass.
typedef struct {
    global const char *input, *output;
    size_t input_rate, output_rate;
} ReadAhead;

INLINE ReadAhead no_read_ahead(void) {
    const ReadAhead nothing = {0, 0, 0, 0};
    return nothing;
}

INLINE void read_ahead(ReadAhead* ahead, int rows) {
    prefetch_run(ahead->input, rows * ahead->input_rate);
    prefetch_run(ahead->output, rows * ahead->output_rate);
    ahead->input += rows * ahead->input_rate;
    ahead->output += rows * ahead->output_rate;
}
