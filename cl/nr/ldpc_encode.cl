// The LDPC encoder, in both families. In the encoder's graph, row r lists the terms whose XOR is parity column r.
#include "nr/block_io.cl"

// Unpacks the message bits into the systematic columns. Each bit is stored as the sign bit of a byte.
INLINE void unpack_messages(const Graph* graph, global const uchar* messages, uint blocks, SHARED char* columns) {
    const uint pitch = CEIL_DIV(graph->systematic * graph->lifting, 8);
    FOR_EACH_BIT (graph, block, z) {
        for (uint column = 0, bit = z; column < graph->systematic; ++column, bit += graph->lifting) {
            columns[column_start(graph, column) + z * graph->together + block] =
                block < blocks ? (char)(messages[block * pitch + bit / 8] << bit % 8) : 0;
        }
    }
    for (uint column = 0; STEP > 1 && column < graph->systematic; ++column) {
        extend_cyclically(graph, columns + column_start(graph, column));
    }
}

INLINE void add_parity(const Graph* graph, uint number, SHARED char* columns) {
    const Row row = row_of(graph, number);
    SHARED char* parity = columns + column_start(graph, graph->systematic + number);
    FOR_EACH_STEP (i, graph->length) {
        soft sum = SOFT(0);
        for (uint e = 0; e < row.degree; ++e) {
            sum ^= LOAD_SOFT(columns + variable_offset(graph, row, e, i));
        }
        STORE_SOFT(parity + i, sum);
    }
    extend_cyclically(graph, parity);
}

VECTORISED
kernel void ldpc_encode(long blocks, global const uchar* messages, long in_offset, global uchar* codewords,
                        long out_offset, GRAPH_ARGS, uint scratch_bytes, global char* scratch) {
    const Graph graph = GRAPH_FROM_ARGS;
#if WIDTH == 1
    local char columns[COLUMNS_BYTES];
    global char* staging = 0;
    (void)scratch_bytes, (void)scratch;
#else
    global char* columns = scratch + get_group_id(0) * scratch_bytes;
    global char* staging = columns + column_start(&graph, systematic + rows);
#endif
    const uint sent = systematic + rows - PUNCTURED_COLUMNS;
    FOR_EACH_TASK (task, CEIL_DIV(blocks, together)) {
        const long first = task * together;
        const uint count = (uint)min((long)together, blocks - first);
        unpack_messages(&graph, messages + in_offset + first * CEIL_DIV(systematic * lifting, 8), count, columns);
        for (uint row = 0; row < rows; ++row) {
            BARRIER();
            add_parity(&graph, row, columns);
        }
        BARRIER();
        pack_signs(&graph, columns, PUNCTURED_COLUMNS, sent, first_blocks(count),
                   codewords + out_offset + first * CEIL_DIV(sent * lifting, 8), staging);
        BARRIER();
    }
}
