// One layer of corrected min-sum decoding. Both families compute exactly the same numbers.
#include "nr/graph.cl"

// Soft bits are five times the log-likelihood ratio. The channel is trusted less than a check can be, and a check
// less than half of the range, so that wrong input at full scale can still be overruled.
#define STRONGEST_INPUT 40
#define STRONGEST_MESSAGE 63
#define HIGHEST_DEGREE 19

// The least input overstates what a check knows, and the more so the nearer the next one is. A message keeps about
// half at least, and never vanishes, so faint input still decodes.
INLINE soft corrected(strength least, strength excess) {
    const strength kept = GREATER(least >> 1, LESSER(least, STRENGTH(1)));
    return as_soft(least - LESSER(excess, least - kept));
}

// Updates STEP checks, whose messages lie `spacing` apart. A message is stored as what the belief really gained by
// it, so a belief stays the exact sum of its input and its messages, and saturation cannot drain it.
INLINE void update_checks(const Graph* graph, int degree, global const Edge* edges, uint i, SHARED char* beliefs,
                          global char* messages, uint spacing) {
    uint places[HIGHEST_DEGREE];
    soft others[HIGHEST_DEGREE], signs = SOFT(0);
    strength least = STRENGTH(STRONGEST_MESSAGE), second = least;
    unrolled_for (int e = 0; e < degree; ++e) {
        places[e] = place_of(graph, edges[e], i);
        others[e] = minus(LOAD_SOFT(beliefs + places[e]), LOAD_SOFT(messages + e * spacing));
        const strength size = strength_of(others[e]);
        second = LESSER(second, GREATER(least, size));
        least = LESSER(least, size);
        signs ^= others[e];
    }
    const soft to_most = corrected(least, STRENGTH(4) - LESSER((second - least) >> 1, STRENGTH(2)));
    const soft to_weakest = corrected(second, STRENGTH(3));
    unrolled_for (int e = 0; e < degree; ++e) {
        const soft size = strength_of(others[e]) == least ? to_weakest : to_most;
        const soft before = LOAD_SOFT(beliefs + places[e]), sent = LOAD_SOFT(messages + e * spacing);
        const soft after = plus(before, ((signs ^ others[e]) < SOFT(0) ? -size : size) - sent);
        STORE_SOFT(beliefs + places[e], after);
        STORE_SOFT(messages + e * spacing, sent + (after - before));
    }
}

// A row's messages lie in the order in which a CPU meets them, or side by side for a GPU's neighbours.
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
    // Between rows, every column is extended. In one loop, each load would wait for the store just before it.
    for (int e = 0; STEP > 1 && e < degree; ++e) {
        fold_back(graph, beliefs + edges[e].column, edges[e].shift);
    }
    for (int e = 0; STEP > 1 && e < degree; ++e) {
        extend(graph, beliefs + edges[e].column);
    }
}

// With its degree a constant, a check's values stay in registers.
INLINE void update_row(const Graph* graph, uint row, SHARED char* beliefs, global char* messages) {
#define DEGREE(degree)                                        \
    case degree:                                              \
        update_row_of(graph, degree, row, beliefs, messages); \
        break;
    switch (graph->starts[row + 1] - graph->starts[row]) {
        DEGREE(3) DEGREE(4) DEGREE(5) DEGREE(6) DEGREE(7) DEGREE(8) DEGREE(9) DEGREE(10) DEGREE(HIGHEST_DEGREE)
    }
}
