// Cyclic redundancy checks that a team shares. A remainder fills a word from the top, whatever its length.
#include "nr/work_group.cl"

typedef struct {
    uint of_byte[4][256];  // the remainder of a byte that 0 to 3 zero bytes follow
    uint powers[32];       // x^(8 * 2^k)
} Crc;

INLINE uint crc_product(global const Crc* crc, uint a, uint b) {
    const uint generator = crc->of_byte[0][1];
    uint product = 0;
    for (int bit = 31; bit >= 0; --bit) {
        product = product << 1 ^ (generator & -(product >> 31)) ^ (a & -(b >> bit & 1));
    }
    return product;
}

// The remainder of `count` bytes and then `zeros` zero bytes. Those of a message's pieces add up to the message's.
INLINE uint remainder_of(global const Crc* crc, global const uchar* bytes, uint count, uint zeros, local uint* tally) {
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
    return (uint)reduce_bits(tally, sum, true);
}
