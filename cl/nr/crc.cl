// Cyclic redundancy checks, computed in parallel by a work-group.
// A remainder of any length is aligned to the most significant bit of a 32-bit word.
#include "nr/work_group.cl"

typedef struct {
    uint of_byte[4][256];  // [n][b] is the remainder of byte b followed by n zero bytes
    uint powers[32];       // [k] is x^(8 * 2^k) modulo the generator
} Crc;

// Returns the product of two polynomials modulo the generator.
INLINE uint crc_product(global const Crc* crc, uint a, uint b) {
    const uint generator = crc->of_byte[0][1];
    uint product = 0;
    for (int bit = 31; bit >= 0; --bit) {
        product = product << 1 ^ (generator & -(product >> 31)) ^ (a & -(b >> bit & 1));
    }
    return product;
}

// Returns the remainder of `count` bytes followed by `zeros` zero bytes. The whole work-group must call it.
// A CRC is linear, so a message's remainder is the XOR of the remainders of its zero-extended pieces.
INLINE uint remainder_of(global const Crc* crc, global const uchar* bytes, uint count, uint zeros,
                         local uint* reduction) {
    const uint share = CEIL_DIV(count, LOCAL_SIZE), end = min(count, (LOCAL_ID + 1) * share);
    uint sum = 0, i = LOCAL_ID * share;
    for (; i + 4 <= end; i += 4) {
        sum = crc->of_byte[3][bytes[i] ^ sum >> 24] ^ crc->of_byte[2][bytes[i + 1] ^ (sum >> 16 & 255)] ^
              crc->of_byte[1][bytes[i + 2] ^ (sum >> 8 & 255)] ^ crc->of_byte[0][bytes[i + 3] ^ (sum & 255)];
    }
    for (; i < end; ++i) {
        sum = sum << 8 ^ crc->of_byte[0][bytes[i] ^ sum >> 24];
    }
    for (uint k = 0, after = count - end + zeros; sum != 0 && after >> k != 0; ++k) {
        if (after >> k & 1) {
            sum = crc_product(crc, sum, crc->powers[k]);
        }
    }
    return (uint)reduce_bits(reduction, sum, true);
}
