// Moves LDPC code blocks between a call's arrays, where the blocks follow each other, and the interleaved columns of
// graph.cl. `group` kernels move single bits. `lanes` kernels transpose whole blocks by perfect shuffles of vectors.
// Those shuffles alternate between the halves of `staging`, each of which has room for `together` padded codewords.
#include "nr/graph.cl"

INLINE uint codeword_length(const Graph* graph) {
    return (graph->systematic + graph->rows - PUNCTURED_COLUMNS) * graph->lifting;
}

#if STEP > 1
// Returns the position of the vector that covers bit i of `count` bits, and does not pass their end. count >= STEP.
INLINE uint within(uint i, uint count) { return min(i, count - STEP); }

// Returns how many of the first `count` soft bits remain without the trailing zeros. May include some of the zeros.
INLINE uint without_trailing_zeros(global const char* bits, uint count) {
    for (; count >= 4 * STEP; count -= 4 * STEP) {
        global const char* last = bits + count - 4 * STEP;
        if (any_set(LOAD_SOFT(last) | LOAD_SOFT(last + STEP) | LOAD_SOFT(last + 2 * STEP) |
                    LOAD_SOFT(last + 3 * STEP))) {
            break;
        }
    }
    return count;
}

// Interleaves the two halves of `count` soft bits. log2(n) such shuffles transpose a matrix of n rows.
INLINE void perfect_shuffle(global const char* from, global char* to, uint count) {
    FOR_EACH_STEP (i, count / 2) {
        const soft first = LOAD_SOFT(from + i), second = LOAD_SOFT(from + count / 2 + i);
        soft low = SOFT(0), high = SOFT(0);
        low.even = first.lo;
        low.odd = second.lo;
        high.even = first.hi;
        high.odd = second.hi;
        STORE_SOFT(to + 2 * i, low);
        STORE_SOFT(to + 2 * i + STEP, high);
    }
}

INLINE void inverse_perfect_shuffle(global const char* from, global char* to, uint count) {
    FOR_EACH_STEP (i, count / 2) {
        const soft low = LOAD_SOFT(from + 2 * i), high = LOAD_SOFT(from + 2 * i + STEP);
        soft first = SOFT(0), second = SOFT(0);
        first.lo = low.even;
        first.hi = high.even;
        second.lo = low.odd;
        second.hi = high.odd;
        STORE_SOFT(to + i, first);
        STORE_SOFT(to + count / 2 + i, second);
    }
}

// `staging` holds `together` blocks of `pitch` soft bits. Interleaves or deinterleaves them, and returns the result.
INLINE global const char* transposed(const Graph* graph, global char* staging, uint pitch, bool interleave) {
    const uint count = graph->together * pitch;
    global char* from = staging;
    global char* to = staging + count;
    for (uint blocks = 1; blocks < graph->together; blocks *= 2) {
        if (interleave) {
            perfect_shuffle(from, to, count);
        } else {
            inverse_perfect_shuffle(from, to, count);
        }
        global char* spare = from;
        from = to;
        to = spare;
    }
    return from;
}

// Returns the first `count` soft bits of `blocks` codewords, interleaved. Zeros stand in for the missing blocks.
INLINE global const char* interleaved(const Graph* graph, global const char* codewords, uint blocks, uint count,
                                      global char* staging) {
    if (graph->together == 1) {
        return codewords;
    }
    const uint length = codeword_length(graph), pitch = CEIL_DIV(count, STEP) * STEP;
    for (uint block = 0; block < graph->together; ++block) {
        FOR_EACH_STEP (i, count) {
            const uint at = within(i, length);
            STORE_SOFT(staging + block * pitch + at,
                       block < blocks ? LOAD_SOFT(codewords + block * length + at) : SOFT(0));
        }
    }
    return transposed(graph, staging, pitch, true);
}

// Packs the signs of `count` consecutive soft bits, and pads the last byte with zeros. Reads whole vectors.
INLINE void pack_run(global const char* from, uint count, global uchar* to) {
    const soft weights = as_soft(MAGNITUDE(128) >> (lane_numbers() & MAGNITUDE(7)));
    const uint whole = count - count % STEP;
    FOR_EACH_STEP (i, whole) {
        store_octets(to + i / 8, (LOAD_SOFT(from + i) < SOFT(0)) & weights);
    }
    if (whole < count) {
        const SoftLanes rest = or_of_octets((LOAD_SOFT(from + whole) < SOFT(0)) & first_lanes(count - whole) & weights);
        unrolled_for (uint byte = 0; byte < STEP / 8; ++byte) {
            if (whole + 8 * byte < count) {
                to[whole / 8 + byte] = (uchar)rest.word[byte];
            }
        }
    }
}
#endif

// Makes hard decisions on `count` columns from column `first` on, and writes them as packed bits.
// `blocks` is the bit mask of the code blocks to write. Each block starts on a new byte of `output`.
INLINE void pack_signs(const Graph* graph, SHARED const char* columns, uint first, uint count, ulong blocks,
                       global uchar* output, global char* staging) {
    const uint bits = count * graph->lifting, bytes = CEIL_DIV(bits, 8);
#if STEP == 1
    (void)staging;
    FOR_EACH_IN_SET (block, blocks) {
        FOR_EACH_OWN (byte, bytes) {
            uint column = 8 * byte / graph->lifting, z = 8 * byte - column * graph->lifting, signs = 0;
            unrolled_for (int bit = 7; bit >= 0; --bit) {
                if (column < count && columns[column_start(graph, first + column) + z * graph->together + block] < 0) {
                    signs |= 1u << bit;
                }
                z = z + 1 == graph->lifting ? 0 : z + 1;
                column += z == 0;
            }
            output[block * bytes + byte] = (uchar)signs;
        }
    }
#else
    if (graph->together == 1 && graph->length % STEP == 0) {
        for (uint column = 0; column < count; ++column) {
            pack_run(columns + column_start(graph, first + column), graph->length, output + column * graph->length / 8);
        }
        return;
    }
    for (uint column = 0; column < count; ++column) {
        FOR_EACH_STEP (i, graph->length) {
            STORE_SOFT(staging + column * graph->length + i,
                       LOAD_SOFT(columns + column_start(graph, first + column) + i));
        }
    }
    const uint pitch = CEIL_DIV(bits, STEP) * STEP;
    global const char* by_block = transposed(graph, staging, pitch, false);
    FOR_EACH_IN_SET (block, blocks) {
        pack_run(by_block + block * pitch, bits, output + block * bytes);
    }
#endif
}
