// Whole FFTs on a CPU, where each transform uses all the lanes of a vector.
//
// Expects: SCRATCH_ROWS, PASSES (the total number of passes), and
// TOGETHER: the number of short planes that take each pass together, so that the core has independent work;
// POSTPROCESS: 1 if the points are pairs of real samples, and this kernel finishes the real FFT;
// THEN_DECIBELS: 1 if the output is contiguous powers, which this kernel converts to decibels;
// ROW_HOOKS, PLANES_PER_ROW and HOOK_ROWS: see the row hooks below.
#include "common/shares.cl"
#include "fft/lanes_decibels.cl"
#include "fft/lanes_last_pass.cl"
#include "fft/lanes_real_postprocess.cl"

#if !defined(SCRATCH_ROWS) || !defined(PASSES) || !defined(TOGETHER) || !defined(PLANES_PER_ROW)
#error "lanes_whole.cl needs SCRATCH_ROWS, PASSES, TOGETHER and PLANES_PER_ROW"
#endif

// Where frames overlap, only the new part of each frame is worth prefetching.
#define NEW_SAMPLES (PLANES == 1 && IN_DISTANCE < IN_SAMPLES ? IN_DISTANCE : IN_SAMPLES)

// The row hooks, through which another operator reduces PLANES_PER_ROW consecutive planes to one row of output.
// One work-item takes all the planes of a row, in order. `hook_scratch` has HOOK_ROWS rows of vectors.
// With ROW_HOOKS, that operator's file follows the kernel and defines both.

// Returns `planes` with the output address that this plane is stored to.
INLINE Planes output_for(Planes planes, long plane, global scalar* hook_scratch);
// Called after each plane has been stored.
INLINE void after_store(const Planes* planes, long plane, global const scalar* hook_scratch);

#if !ROW_HOOKS
INLINE Planes output_for(Planes planes, long plane, global scalar* hook_scratch) {
    (void)plane, (void)hook_scratch;
    return planes;
}
INLINE void after_store(const Planes* planes, long plane, global const scalar* hook_scratch) {
    (void)planes, (void)plane, (void)hook_scratch;
}
#endif

// Spreads the prefetches for the planes from `plane` on over the passes of the present planes.
INLINE void begin_read_ahead(ReadAhead* ahead, const Planes* planes, long plane) {
    const size_t rows_in_all = (size_t)COLUMNS * ROWS * (HEAD_WEIGHT + PASSES - 1 + POSTPROCESS);
    *ahead = (ReadAhead){input_of(planes, plane) + (IN_SAMPLES - NEW_SAMPLES) * IN_SAMPLE_BYTES,
                         output_of(planes, plane), STREAMING ? 0 : CEIL_DIV(NEW_SAMPLES * IN_SAMPLE_BYTES, rows_in_all),
                         ROW_HOOKS || STREAMING ? 0 : CEIL_DIV(OUT_SAMPLES * OUT_SAMPLE_BYTES, rows_in_all)};
}

kernel void transform_whole(PLANE_ARGS, global const scalar2* pass_twiddles, global const uint* places,
                            global const cplx* head_twiddles, global cplx* scratch) {
    align_stack();
    const Planes planes = PLANES_FROM_ARGS;
    global cplx* work = scratch + get_global_id(0) * SCRATCH_ROWS;
    global scalar* line = (global scalar*)(work + TOGETHER * PLANE_ROWS);
    global scalar* hook_scratch = (global scalar*)(work + (SCRATCH_ROWS - HOOK_ROWS));

    const long output_rows = CEIL_DIV(transforms * PLANES, PLANES_PER_ROW);
    const long end = min(share_start(output_rows, get_global_id(0) + 1) * PLANES_PER_ROW, transforms * PLANES);
    for (long first = share_start(output_rows, get_global_id(0)) * PLANES_PER_ROW; first < end; first += TOGETHER) {
        const long count = TOGETHER == 1 ? 1 : min((long)TOGETHER, end - first);
        ReadAhead ahead;
        begin_read_ahead(&ahead, &planes, first + TOGETHER);
        for (long i = 0; i < count; ++i) {
            head_pass(&planes, first + i, work + i * PLANE_ROWS, head_twiddles, &ahead);
        }
        for (long column = 0; column < count * COLUMNS; ++column) {
            split_column(work + column * WORK_ROWS, pass_twiddles, &ahead);
        }
        for (long i = 0; i < count; ++i) {
            const Planes target = output_for(planes, first + i, hook_scratch);
            last_pass(&target, first + i, work + i * PLANE_ROWS, places, line, &ahead);
            if (POSTPROCESS) {
                postprocess_real(&target, first + i, line, &ahead);
            }
            after_store(&planes, first + i, hook_scratch);
        }
        for (long i = 0; THEN_DECIBELS && i < count; ++i) {
            convert_to_decibels(&planes, first + i);
        }
    }
}
