// The lifted Tanner graph of an LDPC code, and the layout of its columns of soft bits.
// The graph is data, so one program serves every code.
//
// A work-group takes `together` code blocks at once. Bit z of block b lies at z * together + b in its column.
// The interleaved blocks form one code, whose lifting size and cyclic shifts are `together` times as large.
// Small codes therefore still fill the lanes or the work-group.
// In `lanes` kernels, `together` is a power of two, and a column has at least WIDTH bits.
// A copy of the column's first vector, the cyclic extension, follows its last bit. Padding then aligns the next column.
// Expects: WIDTH, and in `group` kernels COLUMNS_BYTES (the local memory for all the columns).
#include "nr/work_group.cl"

#define CORE_ROWS 4
#define PUNCTURED_COLUMNS 2
#define EXTENSION (WIDTH == 1 ? 0 : WIDTH)
// The table of offsets lists every 16th check, which serves every STEP.
#define CHECKS_PER_OFFSET 16

typedef struct {
    uint column, shift;  // the offset of the column's first bit, and the edge's cyclic shift
} Edge;

// Row r has the edges from starts[r] up to starts[r + 1].
// Only `lanes` kernels read `offsets`, which holds the values of variable_offset() by row, by check and by edge.
#define GRAPH_ARGS                                                                                                 \
    global const uint *starts, global const uint2 *edges, global const uint *offsets, uint lifting, uint together, \
        uint systematic, uint rows
#define GRAPH_FROM_ARGS \
    { starts, edges, offsets, lifting, together, systematic, rows, lifting* together }

typedef struct {
    global const uint* starts;
    global const uint2* edges;
    global const uint* offsets;
    uint lifting, together, systematic, rows, length;
} Graph;

INLINE uint padded_length(const Graph* graph) { return CEIL_DIV(graph->length, WIDTH) * WIDTH; }

INLINE uint column_start(const Graph* graph, uint column) { return column * (padded_length(graph) + EXTENSION); }

// Returns the set of the first `count` code blocks.
INLINE ulong first_blocks(uint count) { return ~0ul >> (64 - count); }

// Loops over a set of rows or of code blocks, which is a bit mask in a ulong.
#define FOR_EACH_IN_SET(member, set)                              \
    for (uint member = 0; member < 64 - (uint)clz(set); ++member) \
        if ((set) >> member & 1)

// Loops over this work-item's share of a column's bits. A CPU takes one block after another, which avoids division.
#if STEP == 1
#define FOR_EACH_BIT(graph, block, z)                                                                          \
    for (uint at = LOCAL_ID, z = at / (graph)->together, block = at % (graph)->together; at < (graph)->length; \
         at += LOCAL_SIZE, z = at / (graph)->together, block = at % (graph)->together)
#else
#define FOR_EACH_BIT(graph, block, z)                        \
    for (uint block = 0; block < (graph)->together; ++block) \
        for (uint z = 0; z < (graph)->lifting; ++z)
#endif

// A row of the base graph. `first` is the number of edges in the rows before it.
typedef struct {
    uint first, degree;
} Row;

INLINE Row row_of(const Graph* graph, uint row) {
    const Row found = {graph->starts[row], graph->starts[row + 1] - graph->starts[row]};
    return found;
}

// An edge is one vector load. Otherwise a CPU's compiler fetches the edges of a row with slow gathers.
INLINE Edge edge_of(const Graph* graph, Row row, uint e) {
    const uint2 stored = (graph->edges + row.first)[e];
    const Edge edge = {stored.x, stored.y};
    return edge;
}

// Returns the offset of the variable node that edge e connects to check i of the row. STEP divides i.
// A CPU looks the offset up, because the arithmetic would compete with the vector instructions.
// The sum with e cannot overflow a size_t, so all the edges of a check share one address register.
INLINE uint variable_offset(const Graph* graph, Row row, uint e, uint i) {
#if STEP == 1
    const Edge edge = edge_of(graph, row, e);
    // Before the column's end, the second term wraps around to a huge value. So the minimum is the index modulo length.
    return edge.column + min(i + edge.shift, i + edge.shift - graph->length);
#else
    const uint of_row = row.first * CEIL_DIV(graph->length, CHECKS_PER_OFFSET);
    return graph->offsets[(size_t)(of_row + i / CHECKS_PER_OFFSET * row.degree) + e];
#endif
}

// Copies a column's first vector after the column's end, so that a vector access can wrap around.
INLINE void extend_cyclically(const Graph* graph, SHARED char* column) {
    if (STEP > 1) {
        STORE_SOFT(column + graph->length, LOAD_SOFT(column));
    }
}

// Makes a column's first vector and its cyclic extension agree again, after vector stores through an edge.
// One of those stores ran past the column's end, so the new values of the first `overrun` bits are in the extension.
INLINE void restore_extension(const Graph* graph, SHARED char* column, uint shift) {
    if (STEP > 1) {
        const uint overrun = min((shift - graph->length) % STEP, shift);
        const soft first = first_lanes(overrun) ? LOAD_SOFT(column + graph->length) : LOAD_SOFT(column);
        STORE_SOFT(column, first);
        STORE_SOFT(column + graph->length, first);
    }
}
