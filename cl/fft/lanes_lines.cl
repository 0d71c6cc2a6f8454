// FFTs on a CPU with one line in each lane: tiny transforms, the columns of an array, and the steps of a long FFT.
//
// A launch is one step of Stockham's algorithm.
// A plane is [ROWS][REST][RUN] in the input, and [REST][ROWS][RUN] in the output.
// Bin k of a line with index r in REST gets the twiddle exp(-2 pi i k r / (ROWS REST)).
// Lanes run along RUN if RUN is above 1, otherwise along REST if REST is above 1, and otherwise across planes.
// Lines that are contiguous in the input or in the output are transposed as they are loaded or stored.
// A job takes WIDTH vectors side by side, so that each access to a distant row moves several cache lines.
// Expects: REST, RUN, WIDTH, SCRATCH_ROWS, PASSES.
#include "common/shares.cl"
#include "fft/lanes_columns.cl"
#include "fft/planes.cl"
#include "fft/roots.cl"

#if !defined(REST) || !defined(RUN) || !defined(WIDTH) || !defined(SCRATCH_ROWS)
#error "lanes_lines.cl needs REST, RUN, WIDTH and SCRATCH_ROWS"
#endif

#define ACROSS_PLANES (REST * RUN == 1)
#define SIDE_BY_SIDE (RUN > 1 ? RUN : REST)
#define JOB_LINES (WIDTH * LANES)
#define JOBS_PER_SIDE CEIL_DIV(SIDE_BY_SIDE, JOB_LINES)
#define JOBS_PER_PLANE (REST * RUN / SIDE_BY_SIDE * JOBS_PER_SIDE)
// An odd pitch keeps the columns of a job in different sets of the cache.
#define COLUMN_ROWS (WORK_ROWS | 1)
#define ROWS_AHEAD 8
// Prefetches are spread over steps of equal work: one in each pass, and two in each transposing load or store.
#define STEPS (PASSES + (ACROSS_PLANES ? 2 : 0) + (RUN == 1 ? 2 : 0))
#define SMALL_PLANES (ACROSS_PLANES || (ROWS > 1 && (size_t)ROWS * REST * RUN * sizeof(scalar2) <= 128 * 1024))

typedef struct {
    long plane;
    uint rest, run;  // the first line's indices in REST and in RUN
    int lines;
} Job;

INLINE Job job_at(long number, long planes) {
    if (ACROSS_PLANES) {
        const Job job = {number * LANES, 0, 0, (int)min((long)LANES, planes - number * LANES)};
        return job;
    }
    const uint in_plane = (uint)(number % JOBS_PER_PLANE), first = in_plane % JOBS_PER_SIDE * JOB_LINES;
    const Job job = {number / JOBS_PER_PLANE, RUN > 1 ? in_plane / JOBS_PER_SIDE : first, RUN > 1 ? first : 0,
                     SIDE_BY_SIDE % JOB_LINES == 0 ? JOB_LINES : count_below(first, JOB_LINES, SIDE_BY_SIDE)};
    return job;
}

INLINE int lines_in(Job job, int column) { return count_below(column * LANES, LANES, job.lines); }

// Loads and transposes `count` points of each line from `row` on, if each line is a whole plane.
INLINE void load_square(const Planes* planes, Job job, global cplx* work, uint row, int count, ReadAhead* ahead) {
    cplx square[LANES];
    read_ahead(ahead, count);
    unrolled_for (int line = 0; line < LANES; ++line) {
        square[line] = load_points(planes, job.plane + (line < job.lines ? line : 0), row, count);
    }
    read_ahead(ahead, count);
    transpose_points(square);
    unrolled_for (int j = 0; j < count; ++j) {
        work[slot(row + j)] = square[j];
    }
}

INLINE void load_lines(const Planes* planes, Job job, global cplx* work, ReadAhead* ahead) {
    if (ACROSS_PLANES) {
        for (uint row = 0; row + LANES <= ROWS; row += LANES) {
            load_square(planes, job, work, row, LANES, ahead);
        }
        if (ROWS % LANES != 0) {
            load_square(planes, job, work, ROWS < LANES ? 0 : ROWS - LANES, ROWS < LANES ? ROWS : LANES, ahead);
        }
        return;
    }
    global const char* plane_input = input_of(planes, job.plane);
    for (uint row = 0; row < ROWS; ++row) {
        const uint index = (row * REST + job.rest) * RUN + job.run;
        prefetch_run(plane_input + (index + (size_t)ROWS_AHEAD * REST * RUN) * IN_POINT_BYTES,
                     SMALL_PLANES ? 0 : JOB_LINES * IN_POINT_BYTES);
        for (int column = 0; column < WIDTH && column * LANES < job.lines; ++column) {
            work[column * COLUMN_ROWS + slot(row)] =
                load_points(planes, job.plane, index + column * LANES, lines_in(job, column));
        }
    }
}

// Runs the last pass on `work`, and writes the bins to `sorted` in natural order.
INLINE void finish_column(global cplx* sorted, global const cplx* work, global const uint* places, ReadAhead* ahead) {
    for (uint k = 0; k < LAST_STRIDE; ++k) {
        cplx bins[LAST_RADIX];
        read_ahead(ahead, LAST_RADIX);
        last_butterfly(bins, work, places, k);
        unrolled_for (int r = 0; r < LAST_RADIX; ++r) {
            sorted[slot(k + r * LAST_STRIDE)] = bins[r];
        }
    }
}

// Applies the Stockham twiddle to bin k. `rest` is the first lane's index r.
// If RUN is 1, each lane has its own r, and lane_twiddles[k] holds each lane's twiddle relative to the first lane.
INLINE cplx step_twiddled(cplx bins, uint k, uint rest, global const scalar2* roots, global const cplx* lane_twiddles) {
    if (REST == 1) {
        return bins;
    }
    const cplx twiddle = root_of_unity(roots, k * rest);
    return mul(bins, RUN == 1 ? mul(twiddle, lane_twiddles[k]) : twiddle);
}

// Transposes and stores `count` bins of each line from bin `k` on, if each line is contiguous in the output.
INLINE void store_square(const Planes* planes, Job job, int column, global const cplx* sorted, uint k, int count,
                         global const scalar2* roots, global const cplx* lane_twiddles, ReadAhead* ahead) {
    const uint rest = job.rest + column * LANES;
    cplx square[LANES];
    read_ahead(ahead, count);
    unrolled_for (int j = 0; j < LANES; ++j) {
        square[j] = j < count ? step_twiddled(sorted[slot(k + j)], k + j, rest, roots, lane_twiddles) : zero();
    }
    transpose_points(square);
    read_ahead(ahead, count);
    unrolled_for (int line = 0; line < LANES; ++line) {
        if (line < lines_in(job, column)) {
            store_points(planes, ACROSS_PLANES ? job.plane + line : job.plane,
                         ACROSS_PLANES ? k : (rest + line) * ROWS + k, count, square[line]);
        }
    }
}

INLINE void store_rows(const Planes* planes, Job job, int column, global const cplx* sorted,
                       global const scalar2* roots, global const cplx* lane_twiddles, ReadAhead* ahead) {
    for (uint k = 0; ROWS >= LANES && k < ROWS; k += LANES) {
        store_square(planes, job, column, sorted, ROWS % LANES == 0 ? k : min(k, (uint)(ROWS - LANES)), LANES, roots,
                     lane_twiddles, ahead);
    }
    if (ROWS < LANES) {
        store_square(planes, job, column, sorted, 0, ROWS, roots, lane_twiddles, ahead);
    }
}

// Stores all the job's columns, if RUN is above 1.
// `sorted` starts one column before the work area, so the bins of column c have overwritten work column c - 1.
INLINE void store_columns(const Planes* planes, Job job, global const cplx* sorted, global const scalar2* roots) {
    global const char* plane_output = output_of(planes, job.plane);
    for (uint k = 0; k < ROWS; ++k) {
        const uint index = (job.rest * ROWS + k) * RUN + job.run;
        prefetch_run(plane_output + (index + (size_t)ROWS_AHEAD * RUN) * OUT_POINT_BYTES,
                     SMALL_PLANES ? 0 : JOB_LINES * OUT_POINT_BYTES);
        for (int column = 0; column < WIDTH && column * LANES < job.lines; ++column) {
            const cplx bins = step_twiddled(sorted[column * COLUMN_ROWS + slot(k)], k, job.rest, roots, 0);
            store_points(planes, job.plane, index + column * LANES, lines_in(job, column), bins);
        }
    }
}

// Small planes are prefetched whole and in order, during the work on earlier planes.
// Large planes would not stay in the cache, so their loads and stores prefetch ROWS_AHEAD rows ahead instead.
INLINE ReadAhead read_ahead_for(const Planes* planes, Job job, long number) {
    if (!SMALL_PLANES) {
        return no_read_ahead();
    }
    const size_t planes_per_job = ACROSS_PLANES ? LANES : 1, rows = ROWS * STEPS * WIDTH * JOBS_PER_PLANE;
    const long next = job.plane + planes_per_job * CEIL_DIV(32, ROWS * JOBS_PER_PLANE);
    ReadAhead ahead = {input_of(planes, next), output_of(planes, next),
                       CEIL_DIV(planes_per_job * IN_SAMPLES * IN_SAMPLE_BYTES, rows),
                       CEIL_DIV(planes_per_job * OUT_SAMPLES * OUT_SAMPLE_BYTES, rows)};
    ahead.input += number % JOBS_PER_PLANE * (rows / JOBS_PER_PLANE) * ahead.input_rate;
    ahead.output += number % JOBS_PER_PLANE * (rows / JOBS_PER_PLANE) * ahead.output_rate;
    return ahead;
}

kernel void transform_lines(PLANE_ARGS, global const scalar2* pass_twiddles, global const uint* places,
                            global const scalar2* roots, global const cplx* lane_twiddles, global cplx* scratch) {
    align_stack();
    const Planes planes = PLANES_FROM_ARGS;
    global cplx* spare = scratch + get_global_id(0) * SCRATCH_ROWS;
    global cplx* work = spare + COLUMN_ROWS;

    const long plane_count = transforms * PLANES;
    const long jobs = ACROSS_PLANES ? CEIL_DIV(plane_count, LANES) : plane_count * JOBS_PER_PLANE;
    const long end = share_start(jobs, get_global_id(0) + 1);
    for (long number = share_start(jobs, get_global_id(0)); number < end; ++number) {
        const Job job = job_at(number, plane_count);
        ReadAhead ahead = read_ahead_for(&planes, job, number);
        load_lines(&planes, job, work, &ahead);
        for (int column = 0; column < WIDTH && column * LANES < job.lines; ++column) {
            global cplx* sorted = RUN > 1 ? spare + column * COLUMN_ROWS : spare;
            split_column(work + column * COLUMN_ROWS, pass_twiddles, &ahead);
            finish_column(sorted, work + column * COLUMN_ROWS, places, &ahead);
            if (RUN == 1) {
                store_rows(&planes, job, column, sorted, roots, lane_twiddles, &ahead);
            }
        }
        if (RUN > 1) {
            store_columns(&planes, job, spare, roots);
        }
    }
}
