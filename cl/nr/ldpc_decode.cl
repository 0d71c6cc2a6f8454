// The layered LDPC decoder, in both families.
//
// A belief is a variable node's a-posteriori LLR, and a message is a check-to-variable LLR.
// A set of rows, or of a work-group's code blocks, is a bit mask in a ulong.
#include "nr/min_sum.cl"
#include "nr/results.cl"

#define FOR_EACH_ROW(row, set)                   \
    for (uint row = 0; (set) >> row != 0; ++row) \
        if ((set) >> row & 1)

// Initialises the beliefs from the clipped input. Returns the set of parity columns that have any nonzero input.
INLINE ulong load_beliefs(const Graph* graph, global const char* input, uint blocks, SHARED char* beliefs) {
    const uint columns = graph->systematic + graph->rows;
    ulong received = 0;
    for (uint column = 0; column < columns; ++column) {
        SHARED char* to = beliefs + column_start(graph, column);
        const uint from = (column - PUNCTURED_COLUMNS) * graph->lifting;
        bool any = false;
        if (column < PUNCTURED_COLUMNS || graph->together == 1) {
            soft all = SOFT(0);
            FOR_EACH_STEP (i, graph->length) {
                const soft value = column < PUNCTURED_COLUMNS ? SOFT(0) : LOAD_SOFT(input + from + i);
                STORE_SOFT(to + i, MINIMUM(MAXIMUM(value, SOFT(-MAX_INPUT_LLR)), SOFT(MAX_INPUT_LLR)));
                all |= value;
            }
            any = any_set(all);
        } else {
            const uint pitch = (columns - PUNCTURED_COLUMNS) * graph->lifting;
            FOR_EACH_BIT (graph, block, z) {
                const int value = block < blocks ? input[block * pitch + from + z] : 0;
                to[z * graph->together + block] = (char)min(max(value, -MAX_INPUT_LLR), MAX_INPUT_LLR);
                any |= value != 0;
            }
        }
        extend_cyclically(graph, to);
        received |= column >= graph->systematic && any ? 1ul << (column - graph->systematic) : 0;
    }
    return received;
}

// The message bits from `filler` on are filler bits, which are known zeros, and so get the largest belief.
INLINE void set_filler_beliefs(const Graph* graph, uint filler, SHARED char* beliefs) {
    for (uint column = filler / graph->lifting; column < graph->systematic; ++column) {
        SHARED char* to = beliefs + column_start(graph, column);
        const uint first = column == filler / graph->lifting ? filler % graph->lifting * graph->together : 0;
        FOR_EACH_OWN (i, graph->length - first) {
            to[first + i] = 127;
        }
        extend_cyclically(graph, to);
    }
}

INLINE void clear_messages(const Graph* graph, ulong rows, global char* messages) {
    FOR_EACH_ROW (row, rows) {
        global char* first = messages + graph->starts[row] * graph->length;
        const uint count = (graph->starts[row + 1] - graph->starts[row]) * graph->length;
        FOR_EACH_STEP (i, count) {
            STORE_SOFT(first + i, SOFT(0));
        }
    }
}

// Returns the set of code blocks that have a flag set. Lane l of `flags` stands for bit i + l of a column.
INLINE ulong flagged_blocks(const Graph* graph, soft flags, uint i) {
    if (!any_set(flags)) {
        return 0;
    }
#if STEP == 1
    return 1ul << i % graph->together;
#else
    const SoftLanes lanes = {flags};
    ulong flagged = graph->together == 1;
    for (uint lane = 0; graph->together > 1 && lane < STEP; ++lane) {
        flagged |= (ulong)(lanes.lane[lane] != 0) << ((i + lane) & (graph->together - 1));
    }
    return flagged;
#endif
}

// Returns the blocks that fail a parity check or have an undecided message bit, among this work-item's share of bits.
// Stops early once every block in `pending` has failed.
// Beyond the core rows, a check is ignored if its own parity bit was not received.
INLINE ulong failing_blocks(const Graph* graph, ulong rows, ulong pending, SHARED const char* beliefs,
                            global const char* messages) {
    ulong failing = 0;
    for (uint i = LOCAL_ID * STEP; i < graph->length && (pending & ~failing) != 0; i += LOCAL_SIZE * STEP) {
        soft wrong = SOFT(0);
        for (uint column = 0; column < graph->systematic; ++column) {
            wrong |= LOAD_SOFT(beliefs + column_start(graph, column) + i) == SOFT(0);
        }
        FOR_EACH_ROW (row, rows) {
            const uint first = graph->starts[row], degree = graph->starts[row + 1] - first;
            soft sum = SOFT(0), last = SOFT(0);
            for (uint e = 0; e < degree; ++e) {
                last = LOAD_SOFT(beliefs + variable_offset(graph, graph->edges[first + e], i));
                sum ^= last;
            }
            if (row >= CORE_ROWS) {
                const uint message = first_message(graph, row, degree, i) + (degree - 1) * message_spacing(graph);
                sum = last == LOAD_SOFT(messages + message) ? SOFT(0) : sum;
            }
            wrong |= sum < SOFT(0);
        }
        failing |= flagged_blocks(graph, wrong, i);
    }
    return failing;
}

// A block's output is written as soon as the block converges, so the output does not depend on the other blocks.
kernel void ldpc_decode(long blocks, global const char* input, long in_offset, global uchar* output, long out_offset,
                        global BlockResult* results, long results_offset, uint filler, uint max_iterations,
                        uint early_stop, GRAPH_ARGS, uint scratch_bytes, global char* scratch) {
    const Graph graph = GRAPH_FROM_ARGS;
    local uint reduction[2];
    global char* messages = scratch + get_group_id(0) * scratch_bytes;
#if WIDTH == 1
    local char beliefs[COLUMNS_BYTES];
#else
    global char* beliefs = messages + starts[rows] * graph.length;
#endif
    FOR_EACH_TASK (task, CEIL_DIV(blocks, together)) {
        const long first = task * together;
        const uint count = (uint)min((long)together, blocks - first);
        global const char* own = input + in_offset + first * (systematic + rows - PUNCTURED_COLUMNS) * lifting;
        const ulong active =
            reduce_bits(reduction, load_beliefs(&graph, own, count, beliefs), false) | ((1 << CORE_ROWS) - 1);
        set_filler_beliefs(&graph, filler, beliefs);
        clear_messages(&graph, active, messages);
        ulong pending = ~0ul >> (64 - count);
        for (uint iteration = 1; pending != 0; ++iteration) {
            // The sparse last rows run first. They recover the punctured columns sooner, which saves an iteration.
            for (uint row = 64 - (uint)clz(active); row-- > 0;) {
                BARRIER();
                if (active >> row & 1) {
                    update_row(&graph, row, beliefs, messages);
                }
            }
            BARRIER();
            const bool last = iteration == max_iterations;
            const ulong seen =
                early_stop || last ? failing_blocks(&graph, active, pending, beliefs, messages) : pending;
            const ulong failing = reduce_bits(reduction, seen, false), done = last ? pending : pending & ~failing;
            for (uint block = 0; block < count && done != 0; ++block) {
                if (done >> block & 1) {
                    pack_signs(&graph, beliefs, 0, systematic, block,
                               output + out_offset + (first + block) * CEIL_DIV(systematic * lifting, 8));
                    if (LOCAL_ID == 0) {
                        results[results_offset + first + block].converged = !(failing >> block & 1);
                        results[results_offset + first + block].iterations = iteration;
                    }
                }
            }
            pending &= ~done;
        }
        BARRIER();
    }
}
