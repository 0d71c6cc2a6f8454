// Software prefetching for CPU kernels. The prefetches are spread through the arithmetic, to hide memory latency.
#include "common/prelude.cl"

// Prefetches `bytes` bytes. `bytes` must be a compile-time constant.
INLINE void prefetch_run(global const void* from, size_t bytes) {
    unrolled_for (size_t i = 0; i < bytes; i += CACHE_LINE) {
        PREFETCH((global const char*)from + i);
    }
}

// The next input and output addresses to prefetch. Each rate is the bytes to prefetch for one row of a pass.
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
