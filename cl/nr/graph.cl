// A lifted graph, and the columns of soft bits on which it works. It is data, so one program serves every code.
//
// A team takes `together` blocks at once: bit z of block b lies at z * together + b in its column. That is itself a
// code, `together` times as long and with shifts as many times larger, so small codes fill the lanes or the group.
// In `lanes` kernels a column is whole vectors long, with room for one more before and after it.
// Expects: WIDTH, and in `group` kernels COLUMNS_BYTES (the local memory for all the columns).
#include "nr/work_group.cl"

#define CORE_ROWS 4
#define PUNCTURED_COLUMNS 2
#define MARGIN (WIDTH == 1 ? 0 : WIDTH)

typedef struct {
    uint column, shift;  // where the column starts; by how many places it is turned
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

// The member's share of a column's places. A CPU takes block after block, and so needs no division.
#if STEP == 1
#define FOR_EACH_BIT(graph, block, z)                                                                          \
    for (uint at = LOCAL_ID, z = at / (graph)->together, block = at % (graph)->together; at < (graph)->length; \
         at += LOCAL_SIZE, z = at / (graph)->together, block = at % (graph)->together)
#else
#define FOR_EACH_BIT(graph, block, z)                        \
    for (uint block = 0; block < (graph)->together; ++block) \
        for (uint z = 0; z < (graph)->lifting; ++z)
#endif

// Where check i of a row meets an edge's column.
INLINE uint place_of(const Graph* graph, Edge edge, uint i) {
    return edge.column + min(i + edge.shift, i + edge.shift - graph->length);
}

// Lets a vector run past the end of a column, into a copy of its start.
INLINE void extend(const Graph* graph, SHARED char* column) {
    if (STEP > 1) {
        STORE_SOFT(column + graph->length, LOAD_SOFT(column));
    }
}

// Brings home what such a vector wrote past the end.
INLINE void fold_back(const Graph* graph, SHARED char* column, uint shift) {
    if (STEP > 1) {
        SHARED char* before = column - STEP + shift % STEP;
        STORE_SOFT(before, LOAD_SOFT(before + graph->length));
    }
}

// Writes the signs in `count` columns of one block as hard bits.
INLINE void pack_signs(const Graph* graph, SHARED const char* columns, uint first, uint count, uint block,
                       global uchar* to) {
#if STEP > 1 && defined(__ENDIAN_LITTLE__)
    if (graph->together == 1) {
        for (uint column = first; column < first + count; ++column) {
            SHARED const ulong* words = (SHARED const ulong*)(columns + column_start(graph, column));
            for (uint i = 0; i < graph->length / 8; ++i) {
                // The product gathers the eight signs in its top byte, the first one highest.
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
