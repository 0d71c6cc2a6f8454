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
    return as_soft(min1 - MINIMUM(excess, min1 - kept));
}

// Updates STEP check nodes from check i on. The messages of one check are `spacing` apart.
// A stored message is the amount by which the belief really changed, after saturation.
// A belief thus stays the exact sum of its input and its messages, and saturation cannot erode the belief.
INLINE void update_checks(const Graph* graph, int degree, global const Edge* edges, uint i, SHARED char* beliefs,
                          global char* messages, uint spacing) {
    uint variables[MAX_DEGREE];
    soft extrinsic[MAX_DEGREE], signs = SOFT(0);
    magnitude min1 = MAGNITUDE(MAX_MESSAGE_LLR), min2 = min1;
    unrolled_for (int e = 0; e < degree; ++e) {
        variables[e] = variable_offset(graph, edges[e], i);
        extrinsic[e] = sub_saturated(LOAD_SOFT(beliefs + variables[e]), LOAD_SOFT(messages + e * spacing));
        const magnitude size = magnitude_of(extrinsic[e]);
        min2 = MINIMUM(min2, MAXIMUM(min1, size));
        min1 = MINIMUM(min1, size);
        signs ^= extrinsic[e];
    }
    // The offset is larger if the second minimum is close to the first minimum.
    const soft from_min1 = corrected(min1, MAGNITUDE(4) - MINIMUM((min2 - min1) >> 1, MAGNITUDE(2)));
    const soft from_min2 = corrected(min2, MAGNITUDE(3));
    unrolled_for (int e = 0; e < degree; ++e) {
        const soft size = magnitude_of(extrinsic[e]) == min1 ? from_min2 : from_min1;
        const soft before = LOAD_SOFT(beliefs + variables[e]), sent = LOAD_SOFT(messages + e * spacing);
        const soft after = add_saturated(before, ((signs ^ extrinsic[e]) < SOFT(0) ? -size : size) - sent);
        STORE_SOFT(beliefs + variables[e], after);
        STORE_SOFT(messages + e * spacing, sent + (after - before));
    }
}

// Returns the distance between the messages of one check.
// On a CPU, a row's messages are in the order of use. On a GPU, neighbouring checks' messages are adjacent.
INLINE uint message_spacing(const Graph* graph) { return STEP == 1 ? graph->length : STEP; }

INLINE uint first_message(const Graph* graph, uint row, uint degree, uint i) {
    return graph->starts[row] * graph->length + (STEP == 1 ? i : i * degree);
}

INLINE void update_row_of(const Graph* graph, int degree, uint row, SHARED char* beliefs, global char* messages) {
    global const Edge* edges = graph->edges + graph->starts[row];
    messages += first_message(graph, row, degree, 0);
    FOR_EACH_STEP (i, graph->length) {
        update_checks(graph, degree, edges, i, beliefs, messages + (STEP == 1 ? i : i * degree),
                      message_spacing(graph));
    }
    // Restores each column's cyclic extension for the next row.
    // The loops are separate, because in one loop each load would stall on the store before it.
    for (int e = 0; STEP > 1 && e < degree; ++e) {
        copy_back_extension(graph, beliefs + edges[e].column, edges[e].shift);
    }
    for (int e = 0; STEP > 1 && e < degree; ++e) {
        extend_cyclically(graph, beliefs + edges[e].column);
    }
}

// Updates one layer. The switch makes the check degree a constant, so that a check's values stay in registers.
INLINE void update_row(const Graph* graph, uint row, SHARED char* beliefs, global char* messages) {
#define DEGREE(degree)                                        \
    case degree:                                              \
        update_row_of(graph, degree, row, beliefs, messages); \
        break;
    switch (graph->starts[row + 1] - graph->starts[row]) {
        DEGREE(3) DEGREE(4) DEGREE(5) DEGREE(6) DEGREE(7) DEGREE(8) DEGREE(9) DEGREE(10) DEGREE(MAX_DEGREE)
    }
}
