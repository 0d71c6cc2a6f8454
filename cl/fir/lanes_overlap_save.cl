// Overlap-save on a CPU in one kernel. Each work-item filters a range of segments in its own scratch memory.
//
// If a segment is contiguous in the caller's buffers, the first pass reads it and the last pass writes it directly.
// Any other segment is staged through scratch.
// A bank or a matrix keeps the spectrum of each input, and runs one inverse FFT for each filter.
// Expects: SCRATCH_VECTORS (per work-item), and a SEGMENT_SIZE equal to FFT_SIZE. `overlap` is a multiple of LANES.
#include "fft/lanes_convolution.cl"
#include "fir/lanes_banks.cl"
#include "fir/segments.cl"

#define KEEPS_SPECTRA (FILTERS > 1 || INPUTS > 1)

struct hooks {
    global const in_part* input;  // the segment's first sample
    global scalar* output;        // the address that corresponds to that sample in the output
    global const cplx* response;  // the filter's spectrum, divided by FFT_SIZE, in the transform's own order
    global const cplx* spectra;   // of the inputs, WORK_ROWS apart
    scalar zero_point;
    size_t overlap, hop;
};

INLINE cplx load_hook(const struct hooks* hooks, size_t row) {
    global const in_part* from = hooks->input + row * LANES * IN_PARTS;
    const real first = convert_parts(from, hooks->zero_point);
#if IN_PARTS == 2
    return deinterleave(first, convert_parts(from + LANES, hooks->zero_point));
#elif OUT_PARTS == 1
    return make_cplx(first, convert_parts(from + hooks->hop, hooks->zero_point));
#else
    return make_cplx(first, (real)(0));
#endif
}

// `bins` are those of the first input.
INLINE cplx spectrum_hook(const struct hooks* hooks, size_t row, cplx bins) {
    cplx sum = mul(bins, hooks->response[row]);
    for (size_t input = 1; input < INPUTS; ++input) {
        sum = add(sum, mul(hooks->spectra[input * WORK_ROWS + slot(row)], hooks->response[input * ROWS + row]));
    }
    return sum;
}

INLINE void put_row(global scalar* to, size_t second_segment, cplx samples) {
#if OUT_PARTS == 2
    (void)second_segment;
    store_vector(to, interleave_first(samples));
    store_vector(to + LANES, interleave_second(samples));
#else
    store_vector(to, samples.re);
    store_vector(to + second_segment, samples.im);
#endif
}

INLINE void store_hook(const struct hooks* hooks, size_t row, cplx samples) {
    if (row * LANES >= hooks->overlap) {
        put_row(hooks->output + row * LANES * OUT_PARTS, hooks->hop, samples);
    }
}

// Returns the bytes of input that a transform reads, or 0 if the input is too scattered to prefetch.
INLINE size_t input_bytes(void) {
    return IN_STEP == 1 ? FFT_SIZE * SEGMENTS_PER_TRANSFORM * IN_PARTS * sizeof(in_part) : 0;
}

// Returns the bytes of output that a transform writes, or 0 if the output is too scattered to prefetch.
INLINE size_t output_bytes(void) { return OUT_STEP == 1 && DECIMATION == 1 ? FFT_SIZE * sizeof(scalar2) : 0; }

// Fills `work` with one transform's input, from `position` on. `line` has room for FFT_SIZE complex samples.
INLINE void stage_input(global cplx* work, global scalar* line, const Stream* stream, uint channel, long position,
                        size_t hop) {
    stage_samples(line, stream, channel, position, FFT_SIZE + (SEGMENTS_PER_TRANSFORM - 1) * hop);
    for (size_t row = 0; row < ROWS; ++row) {
        global const scalar* from = line + row * LANES * IN_PARTS;
#if IN_PARTS == 2
        work[slot(row)] = deinterleave(load_vector(from), load_vector(from + LANES));
#else
        work[slot(row)] = make_cplx(load_vector(from), OUT_PARTS == 1 ? load_vector(from + hop) : (real)(0));
#endif
    }
}

// Writes the outputs that decimation keeps from the filtered segment in `work`.
// The segment's first valid result lies `start` positions after the call's first output.
INLINE void pick_output(const Stream* stream, uint channel, uint filter, long start, global const cplx* work,
                        global scalar* line, size_t overlap) {
    const size_t hop = FFT_SIZE - overlap;
    for (size_t row = overlap / LANES; row < ROWS; ++row) {
        put_row(line + (row * LANES - overlap) * OUT_PARTS, hop, swap_parts(work[slot(row)]));
    }
    const long end = min(stream->outputs, CEIL_DIV(start + (long)hop * SEGMENTS_PER_TRANSFORM, DECIMATION));
    for (long index = CEIL_DIV(start, DECIMATION); index < end; ++index) {
        const scalar2 sample = get_sample(line + (index * DECIMATION - start) * OUT_PARTS, OUT_PARTS);
        put_sample(output_at(stream, channel, filter, index), OUT_PARTS, sample);
    }
}

kernel void overlap_save(STREAM_ARGS, global const cplx* responses, global const scalar2* pass_twiddles,
                         global const cplx* tile_twiddles, uint overlap, global cplx* scratch) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    const Twiddles twiddles = {pass_twiddles, tile_twiddles};
    global cplx* work = scratch + get_global_id(0) * (SCRATCH_VECTORS / 2);
    global cplx* spectra = work + (KEEPS_SPECTRA ? WORK_ROWS : 0);
    global scalar* line = (global scalar*)(spectra + INPUTS * WORK_ROWS);

    const size_t hop = FFT_SIZE - overlap;
    const long advance = (long)hop * SEGMENTS_PER_TRANSFORM;
    const long transforms = transforms_per_channel(&stream, overlap);
    FOR_EACH_JOB (job, transforms * BANKS) {
        const uint bank = bank_of(job, transforms);
        const long start = tile_in_bank(job, transforms) * advance;
        const long position = first + start - overlap;
        const bool staged_input = !is_contiguous_input(&stream, position, overlap + advance);
        const bool staged_output = OUT_STEP > 1 || DECIMATION > 1 || start + advance > outputs;
        struct hooks hooks = {0, 0, responses, spectra, zero_point, overlap, hop};

        // The passes prefetch the next transform's new input, and the cache lines that the output will overwrite.
        // In a bank, the forward passes prefetch the input, and each filter's inverse passes prefetch its output.
        const size_t steps = FORWARD_STEPS + INVERSE_STEPS;
        ReadAhead ahead = {0, (global const char*)output_at(&stream, bank, 0, start),
                           rate_over(KEEPS_SPECTRA ? FORWARD_STEPS : steps, input_bytes()),
                           KEEPS_SPECTRA ? 0 : rate_over(steps, output_bytes())};
        for (uint number = 0; number < INPUTS; ++number) {
            global cplx* spectrum = spectra + (size_t)number * WORK_ROWS;
            hooks.input = input_at(&stream, bank + number, position);
            ahead.input = (global const char*)input_at(&stream, bank + number, first + start + advance);
            if (staged_input) {
                stage_input(spectrum, line, &stream, bank + number, position, hop);
            }
            first_pass(&hooks, spectrum, twiddles, staged_input, &ahead);
            if (KEEPS_SPECTRA) {
                middle_passes(&hooks, spectrum, spectrum, twiddles, true, false, &ahead);
            }
        }
        for (uint filter = 0; filter < FILTERS; ++filter) {
            hooks.output = output_at(&stream, bank, filter, start - overlap);
            hooks.response = responses + first_response(bank, filter) * ROWS;
            if (KEEPS_SPECTRA) {
                ReadAhead output_only = {0, (global const char*)output_at(&stream, bank, filter, start), 0,
                                         rate_over(INVERSE_STEPS, output_bytes())};
                middle_passes(&hooks, spectra, work, twiddles, false, true, &output_only);
            } else {
                middle_passes(&hooks, spectra, work, twiddles, true, true, &ahead);
            }
            last_pass(&hooks, work, twiddles, staged_output);
            if (staged_output) {
                pick_output(&stream, bank, filter, start, work, line, overlap);
            }
        }
    }
    save_history(&stream);
}
