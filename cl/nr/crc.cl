// Cyclic redundancy checks, computed in parallel by a work-group.
// A remainder has at most 24 bits, and is aligned to the most significant bit of a 32-bit word.
#include "nr/work_group.cl"

#define SLICE 8  // the bytes that one step takes

typedef struct {
    uint of_byte[SLICE][256];  // [n][b] is the remainder of byte b followed by n zero bytes
    uint powers[32];           // [k] is x^(8 * 2^k) modulo the generator
} Crc;

// Returns the product of two polynomials modulo the generator.
INLINE uint crc_product(global const Crc* crc, uint a, uint b) {
    ulong wide = 0;
    for (ulong bit = 0; bit < 32; ++bit) {
        wide ^= (ulong)a << bit & -((ulong)b >> bit & 1);
    }
    uint product = (uint)wide;
    unrolled_for (int n = 0; n < 4; ++n) {
        product ^= crc->of_byte[n][wide >> (32 + 8 * n) & 255];
    }
    return product;
}

// These three return the remainder after a further byte, SLICE further bytes, or further zero bytes.
INLINE uint after_byte(global const Crc* crc, uint sum, uchar byte) {
    return sum << 8 ^ crc->of_byte[0][byte ^ sum >> 24];
}

INLINE uint after_slice(global const Crc* crc, uint sum, global const uchar* bytes) {
    uint next = 0;
    unrolled_for (int n = SLICE - 1; n >= 0; --n) {
        next ^= crc->of_byte[SLICE - 1 - n][bytes[n] ^ (n < 3 ? sum >> (24 - 8 * n) & 255 : 0)];
    }
    return next;
}

INLINE uint after_zeros(global const Crc* crc, uint sum, uint zeros) {
    for (uint k = 0; sum != 0 && zeros >> k != 0; ++k) {
        if (zeros >> k & 1) {
            sum = crc_product(crc, sum, crc->powers[k]);
        }
    }
    return sum;
}

// Returns the remainders of `count` bytes under two CRCs. For the first CRC, `zeros` zero bytes follow.
// The whole work-group must call it. The two sums are independent, so a CPU computes both in the time of one.
// A CRC is linear, so a message's remainder is the XOR of the remainders of its zero-extended pieces.
INLINE uint2 remainders_of(global const Crc* first, global const Crc* second, global const uchar* bytes, uint count,
                           uint zeros, local uint* reduction) {
    const uint share = CEIL_DIV(count, LOCAL_SIZE), end = min(count, (LOCAL_ID + 1) * share);
    uint of_first = 0, of_second = 0, i = LOCAL_ID * share;
    for (; i + SLICE <= end; i += SLICE) {
        of_first = after_slice(first, of_first, bytes + i);
        of_second = after_slice(second, of_second, bytes + i);
    }
    for (; i < end; ++i) {
        of_first = after_byte(first, of_first, bytes[i]);
        of_second = after_byte(second, of_second, bytes[i]);
    }
    of_first = after_zeros(first, of_first, count - end + zeros);
    of_second = after_zeros(second, of_second, count - end);
    const ulong both = reduce_bits(reduction, of_first | (ulong)of_second << 32, true);
    return (uint2)((uint)both, (uint)(both >> 32));
}

// Returns the remainder of `count` bytes followed by `zeros` zero bytes. The whole work-group must call it.
INLINE uint remainder_of(global const Crc* crc, global const uchar* bytes, uint count, uint zeros,
                         local uint* reduction) {
    return remainders_of(crc, crc, bytes, count, zeros, reduction).x;
}
