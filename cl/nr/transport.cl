// Transport-block processing, in both families (TS 38.212, 5.2.2 and 5.4.2).
// The kernels do the CRCs, code block segmentation and rate matching, and their inverses.
#include "nr/crc.cl"
#include "nr/rate.cl"
#include "nr/results.cl"

// The payload and its CRC are divided into pieces of `piece` bytes. Each piece starts a message of `pitch` bytes.
// `crcs` has CRC 16, CRC 24A and CRC 24B. `payload_crc` selects one of the first two for the transport block.
// Each code block has CRC 24B, if there are several blocks.
#define PIECE_ARGS global const Crc *crcs, uint payload_crc, uint payload_bytes, uint piece, uint pitch
#define BLOCK_CRC 2
#define BLOCK_CRC_BYTES 3

INLINE uint payload_in(uint block, uint payload_bytes, uint piece) { return min(piece, payload_bytes - block * piece); }

INLINE uchar remainder_byte(uint sum, uint i) { return i < 4 ? (uchar)(sum >> (24 - 8 * i)) : 0; }

// Computes each piece's contribution to the transport block's CRC.
kernel void sum_pieces(long blocks, global const uchar* payload, long offset, global uint* parts, PIECE_ARGS) {
    local uint reduction[2];
    (void)pitch;
    FOR_EACH_TASK (block, blocks) {
        const uint first = (uint)block * piece, count = payload_in((uint)block, payload_bytes, piece);
        const uint part =
            remainder_of(crcs + payload_crc, payload + offset + first, count, payload_bytes - first - count, reduction);
        if (LOCAL_ID == 0) {
            parts[block] = part;
        }
    }
}

// Writes each code block's message: its piece of the payload and the transport block's CRC, its own CRC, and filler.
kernel void segment(long blocks, global const uchar* payload, long offset, global const uint* parts,
                    global uchar* messages, PIECE_ARGS) {
    local uint reduction[2];
    (void)payload_crc;
    FOR_EACH_TASK (block, blocks) {
        global uchar* message = messages + block * pitch;
        const uint count = payload_in((uint)block, payload_bytes, piece);
        uint whole = 0;
        for (long i = 0; count < piece && i < blocks; ++i) {
            whole ^= parts[i];
        }
        FOR_EACH_OWN (i, piece) {
            message[i] = i < count ? payload[offset + block * piece + i] : remainder_byte(whole, i - count);
        }
        BARRIER();
        const uint own = remainder_of(crcs + BLOCK_CRC, message, blocks > 1 ? piece : 0, 0, reduction);
        FOR_EACH_OWN (i, pitch - piece) {
            message[piece + i] = remainder_byte(own, i);
        }
    }
}

// Rate matching: bit selection, bit interleaving and code block concatenation.
// Bit i of a block's symbol j is bit i * symbols + j of the block's selected bits.
kernel void select_bits(long bytes, global const uchar* codewords, global uchar* coded, long offset, uint coded_bits,
                        RATE_ARGS) {
    const uint filler = filler_to - filler_from, in_short_blocks = short_blocks * short_symbols;
    const uint start_rank = start < filler_to ? min(start, filler_from) : start - filler;
    FOR_EACH_JOB (byte, bytes) {
        uint bits = 0;
        for (uint n = 8 * (uint)byte; n < min(8 * (uint)byte + 8, coded_bits); ++n) {
            const uint symbol = n / bits_per_symbol, plane = n - symbol * bits_per_symbol;
            const bool is_long = symbol >= in_short_blocks;
            const uint symbols = short_symbols + (is_long ? layers : 0);
            const uint among = symbol - (is_long ? in_short_blocks : 0), nth = among / symbols;
            // `plane - nth` may wrap around, but `among` is at least nth * symbols, so the sum does not.
            const uint rank = (start_rank + (plane - nth) * symbols + among) % (buffer - filler);
            const uint k = rank < filler_from ? rank : rank + filler;
            global const uchar* codeword =
                codewords + (size_t)(nth + (is_long ? short_blocks : 0)) * CEIL_DIV(length, 8);
            bits |= (codeword[k / 8] >> (7 - k % 8) & 1u) << (7 - n % 8);
        }
        coded[offset + byte] = (uchar)bits;
    }
}

// Rate recovery: adds each soft bit to its position in the block's circular buffer. With `keep`, adds to earlier sums.
kernel void recover_rate(long blocks, global const char* input, long offset, global char* buffers, uint keep,
                         RATE_ARGS) {
    const Rate rate = RATE_FROM_ARGS;
    FOR_EACH_TASK (block, blocks) {
        global const char* own = input + offset + first_symbol_of(&rate, (uint)block) * bits_per_symbol;
        recover_block(&rate, (uint)block, own, bits_per_symbol, 1, buffers, keep);
    }
}

// Checks the transport block's CRC, and combines the code blocks' results.
INLINE void write_result(uint blocks, global const uint* parts, global const BlockResult* results,
                         global TransportResult* result) {
    uint whole = 0, failed = 0, iterations = 0;
    for (uint block = 0; block < blocks; ++block) {
        whole ^= parts[block];
        failed += !results[block].converged;
        iterations = max(iterations, results[block].iterations);
    }
    result->crc_ok = whole == 0 && failed == 0;
    result->failed_blocks = failed;
    result->iterations = iterations;
}

// Copies the payload out of the decoded messages, and computes each piece's contribution to the transport block's CRC.
// Clears `converged` for a code block whose own CRC fails. A lone work-group also writes the TransportResult.
// `output_offset` counts 32-bit words, because the TransportResult may be the start of a PdschResult.
kernel void join_pieces(long blocks, global const uchar* messages, global uchar* payload, long offset,
                        global uint* parts, global BlockResult* results, global uint* output, long output_offset,
                        PIECE_ARGS) {
    local uint reduction[2];
    FOR_EACH_TASK (block, blocks) {
        global const uchar* message = messages + block * pitch;
        const uint count = payload_in((uint)block, payload_bytes, piece);
        FOR_EACH_OWN (i, count) {
            payload[offset + block * piece + i] = message[i];
        }
        const uint later_bytes = (uint)(blocks - 1 - block) * piece;
        const uint2 sums = remainders_of(crcs + payload_crc, crcs + BLOCK_CRC, message, piece, later_bytes, reduction);
        if (LOCAL_ID == 0) {
            parts[block] = sums.x;
            for (uint i = 0; blocks > 1 && i < BLOCK_CRC_BYTES; ++i) {
                results[block].converged &= message[piece + i] == remainder_byte(sums.y, i);
            }
        }
    }
    if (blocks > 0 && get_num_groups(0) == 1 && LOCAL_ID == 0) {
        write_result((uint)blocks, parts, results, (global TransportResult*)(output + output_offset));
    }
}

// Follows a join_pieces() of several work-groups.
kernel void conclude(long jobs, uint blocks, global const uint* parts, global const BlockResult* results,
                     global uint* output, long output_offset) {
    FOR_EACH_JOB (job, jobs) {
        write_result(blocks, parts, results, (global TransportResult*)(output + output_offset));
    }
}
