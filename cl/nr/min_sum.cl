// One layer of LDPC decoding, by min-sum with a correction term. Both families compute exactly the same numbers.
#include "nr/graph.cl"

// A soft bit is five times the log-likelihood ratio (LLR).
// The input's limit is below the messages' limit, so that the checks can overrule a wrong input at full scale.
// The messages' limit is below half of the 8-bit range.
#define MAX_INPUT_LLR 40
#define MAX_MESSAGE_LLR 63
#define MAX_DEGREE 19

// Subtracts the offset `excess` from a minimum, because min-sum overestimates a check's reliability.
// The result keeps at least half of the minimum, rounded down, and a nonzero minimum stays nonzero.
// Weak input therefore still decodes.
INLINE soft corrected(magnitude min1, magnitude excess) {
    const magnitude kept = MAXIMUM(min1 >> 1, MINIMUM(min1, MAGNITUDE(1)));
    return MAXIMUM(as_soft(min1 - excess), as_soft(kept));
}

// Returns the offset of the message on edge e of check i. STEP divides i. Edge e is added as in variable_offset().
// On a CPU, a row's messages are in the order of use. On a GPU, neighbouring checks' messages are adjacent.
INLINE size_t message_offset(const Graph* graph, Row row, uint e, uint i) {
    const uint of_row = row.first * padded_length(graph);
    return STEP == 1 ? (size_t)(of_row + i) + e * graph->length : (size_t)(of_row + i * row.degree) + e * STEP;
}

// Before a row's first update, its messages are zero, whatever their memory holds.
INLINE soft last_message(global const char* message, bool first_update) {
    const soft stored = LOAD_SOFT(message);
    return first_update ? SOFT(0) : stored;
}

// Updates STEP check nodes from check i on.
// A stored message is the amount by which the belief really changed, after saturation.
// A belief thus stays the exact sum of its input and its messages, and saturation cannot erode the belief.
INLINE void update_checks(const Graph* graph, Row row, uint i, bool first_update, SHARED char* beliefs,
                          global char* messages) {
    uint variables[MAX_DEGREE];
    magnitude sizes[MAX_DEGREE];
    soft signs = SOFT(0);
    // The minima are zero in the lanes that pad a column, so those lanes change no belief.
    magnitude min1 = as_magnitude(first_lanes(graph->length - i) & SOFT(MAX_MESSAGE_LLR)), min2 = min1;
    unrolled_for (uint e = 0; e < row.degree; ++e) {
        variables[e] = variable_offset(graph, row, e, i);
        const soft sent = last_message(messages + message_offset(graph, row, e, i), first_update);
        const soft extrinsic = sub_saturated(LOAD_SOFT(beliefs + variables[e]), sent);
        sizes[e] = magnitude_of(extrinsic);
        min2 = MINIMUM(min2, MAXIMUM(min1, sizes[e]));
        min1 = MINIMUM(min1, sizes[e]);
        signs ^= extrinsic;
    }
    // The offset is larger if the second minimum is close to the first minimum.
    const soft size1 = corrected(min1, MAGNITUDE(4) - MINIMUM((min2 - min1) >> 1, MAGNITUDE(2)));
    const soft size2 = corrected(min2, MAGNITUDE(3));
    const soft from_min1 = signs < SOFT(0) ? -size1 : size1;
    const soft from_min2 = signs < SOFT(0) ? -size2 : size2;
    unrolled_for (uint e = 0; e < row.degree; ++e) {
        // A CPU has too few registers for the offsets, and a second look-up is cheaper than a spill.
        SHARED char* belief = beliefs + (STEP == 1 ? variables[e] : variable_offset(graph, row, e, i));
        global char* message = messages + message_offset(graph, row, e, i);
        const soft before = LOAD_SOFT(belief), sent = last_message(message, first_update);
        // The product of all the signs includes the edge's own sign, which a negative extrinsic value takes out again.
        const soft with_own_sign = sizes[e] == min1 ? from_min2 : from_min1;
        const soft after = add_saturated(before, (before < sent ? -with_own_sign : with_own_sign) - sent);
        STORE_SOFT(belief, after);
        STORE_SOFT(message, sent + (after - before));
    }
}

INLINE void update_checks_of_row(const Graph* graph, Row row, bool first_update, SHARED char* beliefs,
                                 global char* messages) {
    // A CPU has a shorter loop for a row's first update, without the arithmetic on zero messages.
    if (STEP > 1 && first_update) {
        FOR_EACH_STEP (i, graph->length) {
            update_checks(graph, row, i, true, beliefs, messages);
        }
    } else {
        FOR_EACH_STEP (i, graph->length) {
            update_checks(graph, row, i, first_update, beliefs, messages);
        }
    }
}

// Updates one layer. The switch makes the check degree a constant, so that a check's values stay in registers.
INLINE void update_row(const Graph* graph, uint number, bool first_update, SHARED char* beliefs,
                       global char* messages) {
    const Row row = row_of(graph, number);
#define DEGREE(degree)                                                                          \
    case degree:                                                                                \
        update_checks_of_row(graph, (Row){row.first, degree}, first_update, beliefs, messages); \
        break;
    switch (row.degree) {
        DEGREE(3) DEGREE(4) DEGREE(5) DEGREE(6) DEGREE(7) DEGREE(8) DEGREE(9) DEGREE(10) DEGREE(MAX_DEGREE)
    }
    // Beyond the core rows, the last edge is the only edge of its column, and has no shift. It never wraps around.
    const uint wrapping = row.degree - (number >= CORE_ROWS);
    for (uint e = 0; STEP > 1 && e < wrapping; ++e) {
        const Edge edge = edge_of(graph, row, e);
        restore_extension(graph, beliefs + edge.column, edge.shift);
    }
}
