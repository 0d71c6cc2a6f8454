// The layered LDPC decoder, in both families. Sets of rows, and of a team's blocks, are the bits of a ulong.
#include "nr/min_sum.cl"
#include "nr/results.cl"

#define FOR_EACH_ROW(row, set)                   \
    for (uint row = 0; (set) >> row != 0; ++row) \
        if ((set) >> row & 1)

// Starts the beliefs from the input, and returns the columns after the systematic ones that received anything.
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
                STORE_SOFT(to + i, LESSER(GREATER(value, SOFT(-STRONGEST_INPUT)), SOFT(STRONGEST_INPUT)));
                all |= value;
            }
            any = any_set(all);
        } else {
            const uint pitch = (columns - PUNCTURED_COLUMNS) * graph->lifting;
            FOR_EACH_BIT (graph, block, z) {
                const int value = block < blocks ? input[block * pitch + from + z] : 0;
                to[z * graph->together + block] = (char)min(max(value, -STRONGEST_INPUT), STRONGEST_INPUT);
                any |= value != 0;
            }
        }
        extend(graph, to);
        received |= column >= graph->systematic && any ? 1ul << (column - graph->systematic) : 0;
    }
    return received;
}

// The message's bits from `filler` on are zeros for certain.
INLINE void pin_filler(const Graph* graph, uint filler, SHARED char* beliefs) {
    for (uint column = filler / graph->lifting; column < graph->systematic; ++column) {
        SHARED char* to = beliefs + column_start(graph, column);
        const uint first = column == filler / graph->lifting ? filler % graph->lifting * graph->together : 0;
        FOR_EACH_OWN (i, graph->length - first) {
            to[first + i] = 127;
        }
        extend(graph, to);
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

// The blocks that own the flags that are set, from place i on.
INLINE ulong owners_of(const Graph* graph, soft flags, uint i) {
    if (!any_set(flags)) {
        return 0;
    }
#if STEP == 1
    return 1ul << i % graph->together;
#else
    const SoftLanes lanes = {flags};
    ulong owners = graph->together == 1;
    for (uint lane = 0; graph->together > 1 && lane < STEP; ++lane) {
        owners |= (ulong)(lanes.lane[lane] != 0) << ((i + lane) & (graph->together - 1));
    }
    return owners;
#endif
}

// The blocks that fail a check or have a bit of the message undecided, as far as this member sees. It stops looking
// once all of `pending` have failed. A check whose own parity bit received nothing says nothing.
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
                last = LOAD_SOFT(beliefs + place_of(graph, graph->edges[first + e], i));
                sum ^= last;
            }
            if (row >= CORE_ROWS) {
                const uint message = first_message(graph, row, degree, i) + (degree - 1) * message_spacing(graph);
                sum = last == LOAD_SOFT(messages + message) ? SOFT(0) : sum;
            }
            wrong |= sum < SOFT(0);
        }
        failing |= owners_of(graph, wrong, i);
    }
    return failing;
}

// A block's output is taken as soon as it converges, so it does not depend on the team's other blocks.
kernel void ldpc_decode(long blocks, global const char* input, long in_offset, global uchar* output, long out_offset,
                        global BlockResult* results, long results_offset, uint filler, uint max_iterations,
                        uint early_stop, GRAPH_ARGS, uint scratch_bytes, global char* scratch) {
    const Graph graph = GRAPH_FROM_ARGS;
    local uint tally[2];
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
            reduce_bits(tally, load_beliefs(&graph, own, count, beliefs), false) | ((1 << CORE_ROWS) - 1);
        pin_filler(&graph, filler, beliefs);
        clear_messages(&graph, active, messages);
        ulong pending = ~0ul >> (64 - count);
        for (uint iteration = 1; pending != 0; ++iteration) {
            // The sparse last rows come first. They recover the punctured columns sooner, which saves an iteration.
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
            const ulong failing = reduce_bits(tally, seen, false), done = last ? pending : pending & ~failing;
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
