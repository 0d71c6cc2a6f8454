// The lifted Tanner graph of an LDPC code, and the layout of its columns of soft bits.
// The graph is data, so one program serves every code.
//
// A work-group takes `together` code blocks at once. Bit z of block b lies at z * together + b in its column.
// The interleaved blocks form one code, whose lifting size and cyclic shifts are `together` times as large.
// Small codes therefore still fill the lanes or the work-group.
// In `lanes` kernels, a column is a whole number of vectors, with a margin of one vector before and after it.
// Expects: WIDTH, and in `group` kernels COLUMNS_BYTES (the local memory for all the columns).
#include "nr/work_group.cl"

#define CORE_ROWS 4
#define PUNCTURED_COLUMNS 2
#define MARGIN (WIDTH == 1 ? 0 : WIDTH)

typedef struct {
    uint column, shift;  // the offset of the column's first bit, and the edge's cyclic shift
} Edge;

// Row r has the edges from starts[r] up to starts[r + 1].
#define GRAPH_ARGS \
    global const uint *starts, global const Edge *edges, uint lifting, uint together, uint systematic, uint rows
#define GRAPH_FROM_ARGS \
    { starts, edges, lifting, together, systematic, rows, lifting* together }

typedef struct {
    global const uint* starts;
    global const Edge* edges;
    uint lifting, together, systematic, rows, length;
} Graph;

INLINE uint column_start(const Graph* graph, uint column) { return column * (graph->length + 2 * MARGIN) + MARGIN; }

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

// Returns the offset of the variable node that `edge` connects to check i of its row.
INLINE uint variable_offset(const Graph* graph, Edge edge, uint i) {
    return edge.column + min(i + edge.shift, i + edge.shift - graph->length);
}

// Copies a column's first vector after the column's end, so that a vector access can wrap around.
INLINE void extend_cyclically(const Graph* graph, SHARED char* column) {
    if (STEP > 1) {
        STORE_SOFT(column + graph->length, LOAD_SOFT(column));
    }
}

// Copies the bits that a vector store wrote after a column's end back to the column's start.
INLINE void copy_back_extension(const Graph* graph, SHARED char* column, uint shift) {
    if (STEP > 1) {
        SHARED char* before = column - STEP + shift % STEP;
        STORE_SOFT(before, LOAD_SOFT(before + graph->length));
    }
}

// Makes hard decisions on `count` columns of one block, from column `first` on, and writes them as packed bits.
INLINE void pack_signs(const Graph* graph, SHARED const char* columns, uint first, uint count, uint block,
                       global uchar* to) {
#if STEP > 1 && defined(__ENDIAN_LITTLE__)
    if (graph->together == 1) {
        for (uint column = first; column < first + count; ++column) {
            SHARED const ulong* words = (SHARED const ulong*)(columns + column_start(graph, column));
            for (uint i = 0; i < graph->length / 8; ++i) {
                // The product gathers the eight sign bits in its top byte, with the first sign in the highest bit.
                *to++ = (uchar)((words[i] >> 7 & 0x0101010101010101) * 0x8040201008040201 >> 56);
            }
        }
        return;
    }
#endif
    FOR_EACH_OWN (byte, CEIL_DIV(count * graph->lifting, 8)) {
        uint column = 8 * byte / graph->lifting, z = 8 * byte - column * graph->lifting, bits = 0;
        unrolled_for (int bit = 7; bit >= 0; --bit) {
            if (column < count && columns[column_start(graph, first + column) + z * graph->together + block] < 0) {
                bits |= 1u << bit;
            }
            z = z + 1 == graph->lifting ? 0 : z + 1;
            column += z == 0;
        }
        to[byte] = (uchar)bits;
    }
}
