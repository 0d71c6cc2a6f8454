// The layered LDPC decoder, in both families.
//
// A belief is a variable node's a-posteriori LLR, and a message is a check-to-variable LLR.
#include "nr/block_io.cl"
#include "nr/min_sum.cl"
#include "nr/results.cl"

INLINE soft clipped(soft input) { return MINIMUM(MAXIMUM(input, SOFT(-MAX_INPUT_LLR)), SOFT(MAX_INPUT_LLR)); }

// Returns the number of columns to load: those of the core rows, and at least all that have any nonzero input.
// At a high code rate, the later columns are most of the codeword.
INLINE uint columns_in_use(const Graph* graph, global const char* input, uint blocks) {
#if STEP == 1
    (void)input, (void)blocks;
    return graph->systematic + graph->rows;
#else
    const uint length = codeword_length(graph);
    uint used = (graph->systematic + CORE_ROWS - PUNCTURED_COLUMNS) * graph->lifting;
    for (uint block = 0; block < blocks; ++block) {
        used += without_trailing_zeros(input + block * length + used, length - used);
    }
    return PUNCTURED_COLUMNS + CEIL_DIV(used, graph->lifting);
#endif
}

// Initialises the beliefs from the clipped input. Returns the set of parity columns that have any nonzero input.
INLINE ulong load_beliefs(const Graph* graph, global const char* input, uint blocks, SHARED char* beliefs,
                          global char* staging) {
    for (uint column = 0; column < PUNCTURED_COLUMNS; ++column) {
        FOR_EACH_STEP (i, graph->length + EXTENSION) {
            STORE_SOFT(beliefs + column_start(graph, column) + i, SOFT(0));
        }
    }
    const uint sent = columns_in_use(graph, input, blocks) - PUNCTURED_COLUMNS;
#if STEP == 1
    (void)staging;
#else
    input = interleaved(graph, input, blocks, sent * graph->lifting, staging);
#endif
    ulong received = 0;
    for (uint n = 0; n < sent; ++n) {
        const uint column = PUNCTURED_COLUMNS + n;
        SHARED char* to = beliefs + column_start(graph, column);
        soft all = SOFT(0);
#if STEP == 1
        FOR_EACH_BIT (graph, block, z) {
            const soft value = block < blocks ? input[block * codeword_length(graph) + n * graph->lifting + z] : 0;
            STORE_SOFT(to + z * graph->together + block, clipped(value));
            all |= value;
        }
#else
        global const char* from = input + n * graph->length;
        FOR_EACH_STEP (i, graph->length) {
            const soft value = LOAD_SOFT(from + within(i, graph->length));
            STORE_SOFT(to + within(i, graph->length), clipped(value));
            all |= value;
        }
        extend_cyclically(graph, to);
#endif
        if (column >= graph->systematic && any_set(all)) {
            received |= 1ul << (column - graph->systematic);
        }
    }
    return received;
}

// The message bits from `filler` on are filler bits, which are known zeros, and so get the largest belief.
INLINE void set_filler_beliefs(const Graph* graph, uint filler, SHARED char* beliefs) {
    for (uint column = filler / graph->lifting; column < graph->systematic; ++column) {
        SHARED char* to = beliefs + column_start(graph, column);
        const uint first = column == filler / graph->lifting ? filler % graph->lifting * graph->together : 0;
        FOR_EACH_STEP (i, graph->length - first) {
            STORE_SOFT(to + first + i, SOFT(127));
        }
        extend_cyclically(graph, to);
    }
}

// Returns the rows that the first iteration must update. The iteration starts from the last of the `active` rows.
// A check on both punctured columns sends only zeros, until another row has told something about one of them.
INLINE ulong first_useful_rows(const Graph* graph, ulong active, uint filler) {
    if (filler < PUNCTURED_COLUMNS * graph->lifting) {
        return active;
    }
    for (ulong rows = active;;) {
        const uint last = 63 - (uint)clz(rows);
        // A row's edges are sorted by column. Row 1 of both base graphs has only one punctured column.
        if (edge_of(graph, row_of(graph, last), 1).column >= column_start(graph, PUNCTURED_COLUMNS)) {
            return rows;
        }
        rows ^= 1ul << last;
    }
}

// Updates the set of `rows`. The rows in `updated` already have messages.
// The sparse last rows run first. They recover the punctured columns sooner, which saves an iteration.
INLINE void iterate(const Graph* graph, ulong rows, ulong updated, SHARED char* beliefs, global char* messages) {
    for (uint row = 64 - (uint)clz(rows); row-- > 0;) {
        BARRIER();
        if (rows >> row & 1) {
            update_row(graph, row, !(updated >> row & 1), beliefs, messages);
        }
    }
    BARRIER();
}

// Returns the set of code blocks that have a flag set. Lane l of `flags` stands for bit i + l of a column.
INLINE ulong flagged_blocks(const Graph* graph, soft flags, uint i) {
    if (!any_set(flags)) {
        return 0;
    }
#if STEP == 1
    return 1ul << i % graph->together;
#else
    if (graph->together == 1) {
        return 1;
    }
    const SoftLanes octets = or_of_octets(flags & as_soft(MAGNITUDE(1) << (lane_numbers() & MAGNITUDE(7))));
    ulong flagged = 0;
    unrolled_for (uint octet = 0; octet < OCTETS; ++octet) {
        flagged |= (octets.word[octet] & 0xFF) << 8 * octet;
    }
    flagged <<= i % 64;
    for (uint distance = 32; distance >= graph->together; distance /= 2) {
        flagged |= flagged >> distance;
    }
    return flagged & first_blocks(graph->together);
#endif
}

// Returns the blocks that fail a parity check or have an undecided message bit, among this work-item's share of bits.
// Stops early once every block in `pending` has failed.
// Beyond the core rows, a check is ignored if its own parity bit was not received.
INLINE ulong failing_blocks(const Graph* graph, ulong rows, ulong updated, ulong pending, SHARED const char* beliefs,
                            global const char* messages) {
    ulong failing = 0;
    for (uint i = LOCAL_ID * STEP; i < graph->length && (pending & ~failing) != 0; i += LOCAL_SIZE * STEP) {
        soft wrong = SOFT(0);
        for (uint column = 0; column < graph->systematic; ++column) {
            wrong |= LOAD_SOFT(beliefs + column_start(graph, column) + i) == SOFT(0);
        }
        FOR_EACH_IN_SET (number, rows) {
            const Row row = row_of(graph, number);
            soft sum = SOFT(0), last = SOFT(0);
            for (uint e = 0; e < row.degree; ++e) {
                last = LOAD_SOFT(beliefs + variable_offset(graph, row, e, i));
                sum ^= last;
            }
            if (number >= CORE_ROWS) {
                global const char* message = messages + message_offset(graph, row, row.degree - 1, i);
                sum = last == last_message(message, !(updated >> number & 1)) ? SOFT(0) : sum;
            }
            wrong |= sum < SOFT(0);
        }
        failing |= flagged_blocks(graph, wrong & first_lanes(graph->length - i), i);
    }
    return failing;
}

// A block's output is written as soon as the block converges, so the output does not depend on the other blocks.
VECTORISED
kernel void ldpc_decode(long blocks, global const char* input, long in_offset, global uchar* output, long out_offset,
                        global BlockResult* results, long results_offset, uint filler, uint max_iterations,
                        uint early_stop, GRAPH_ARGS, uint scratch_bytes, global char* scratch) {
    const Graph graph = GRAPH_FROM_ARGS;
    local uint reduction[2];
    global char* messages = scratch + get_group_id(0) * scratch_bytes;
#if WIDTH == 1
    local char beliefs[COLUMNS_BYTES];
    global char* staging = 0;
#else
    global char* beliefs = messages + starts[rows] * padded_length(&graph);
    global char* staging = beliefs + column_start(&graph, systematic + rows);
#endif
    FOR_EACH_TASK (task, CEIL_DIV(blocks, together)) {
        const long first = task * together;
        const uint count = (uint)min((long)together, blocks - first);
        global const char* own = input + in_offset + first * codeword_length(&graph);
        const ulong received = load_beliefs(&graph, own, count, beliefs, staging);
        const ulong active = reduce_bits(reduction, received, false) | ((1 << CORE_ROWS) - 1);
        set_filler_beliefs(&graph, filler, beliefs);
        ulong pending = first_blocks(count), updated = 0;
        for (uint iteration = 1; pending != 0; ++iteration) {
            const ulong scheduled = iteration == 1 ? first_useful_rows(&graph, active, filler) : active;
            iterate(&graph, scheduled, updated, beliefs, messages);
            updated |= scheduled;
            const bool last = iteration == max_iterations;
            const ulong seen =
                early_stop || last ? failing_blocks(&graph, active, updated, pending, beliefs, messages) : pending;
            const ulong failing = reduce_bits(reduction, seen, false), done = last ? pending : pending & ~failing;
            if (done != 0) {
                pack_signs(&graph, beliefs, 0, systematic, done,
                           output + out_offset + first * CEIL_DIV(systematic * lifting, 8), staging);
            }
            FOR_EACH_IN_SET (block, done) {
                if (LOCAL_ID == 0) {
                    results[results_offset + first + block].converged = !(failing >> block & 1);
                    results[results_offset + first + block].iterations = iteration;
                }
            }
            pending &= ~done;
        }
        BARRIER();
    }
}
