// The polar encoder, in both families.
// The CRC, the interleavers, the polar transform and rate matching are all linear, so the host merges them into one
// generator matrix. A codeword is the sum of the rows that the bits of its message and of the RNTI select.
#include "nr/work_group.cl"

// The rows of the generator matrix. Row 0 is the codeword of a message and an RNTI of zeros.
#define RNTI_BITS 16
#define FIRST_RNTI_ROW 1
#define FIRST_MESSAGE_ROW (FIRST_RNTI_ROW + RNTI_BITS)

// Stores a vector of packed bytes, or only its first `room` bytes.
INLINE void store_within(global char* target, uint room, soft bytes) {
#if STEP > 1
    if (room < STEP) {
        const SoftLanes lanes = {bytes};
        for (uint i = 0; i < room; ++i) {
            target[i] = lanes.lane[i];
        }
        return;
    }
#endif
    (void)room;
    STORE_SOFT(target, bytes);
}

// The generator's rows are packed bits, and `generator_pitch` is a multiple of STEP.
kernel void polar_encode(long blocks, global const uchar* messages, long in_offset, global char* codewords,
                         long out_offset, uint rnti, global const char* generator, uint generator_pitch,
                         uint message_bits, uint codeword_bytes) {
    FOR_EACH_TASK (block, blocks) {
        global const uchar* message = messages + in_offset + block * CEIL_DIV(message_bits, 8);
        FOR_EACH_STEP (byte, codeword_bytes) {
            global const char* column = generator + byte;
            soft sum = LOAD_SOFT(column);
            for (uint bit = 0; rnti >> bit != 0; ++bit) {
                sum ^= LOAD_SOFT(column + (FIRST_RNTI_ROW + bit) * generator_pitch) & SOFT(-(rnti >> bit & 1));
            }
            for (uint bit = 0; bit < message_bits; ++bit) {
                const uint value = message[bit / 8] >> (7 - bit % 8) & 1;
                sum ^= LOAD_SOFT(column + (FIRST_MESSAGE_ROW + bit) * generator_pitch) & SOFT(-value);
            }
            store_within(codewords + out_offset + block * codeword_bytes + byte, codeword_bytes - byte, sum);
        }
    }
}
