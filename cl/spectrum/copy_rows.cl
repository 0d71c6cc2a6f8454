// Copies one row for each planar channel, between arrays whose rows are different distances apart. For both families.
// Offsets, pitches and lengths count words.
// Expects: WORD (the type that is copied), PIECE (the words in a job).
#include "common/shares.cl"

#if !defined(WORD) || !defined(PIECE)
#error "copy_rows.cl needs WORD and PIECE"
#endif

kernel void copy_rows(global const WORD* restrict input, long in_offset, long in_pitch, global WORD* restrict output,
                      long out_offset, long out_pitch, long rows, long length) {
    const long pieces = CEIL_DIV(length, PIECE);
    FOR_EACH_JOB (job, rows * pieces) {
        const long row = job / pieces, start = job % pieces * PIECE, end = min(start + PIECE, length);
        for (long i = start; i < end; ++i) {
            output[out_offset + row * out_pitch + i] = input[in_offset + row * in_pitch + i];
        }
    }
}
