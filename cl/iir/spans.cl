// What the kernels of a recursive filter share. A call is divided into spans of time, which are filtered in parallel.
//
//   1. filter_spans runs every span but the last from a state of zeros, and writes only the states at their ends.
//      The first span starts from the stream's state. Frames that the filter forgets within a span are skipped.
//   2. carry_states adds to each end what remains of the earlier ends, unless the filter forgets within one span.
//   3. filter_spans, in its final pass, runs each span from the end of the span before, and writes the output.
//   4. spread_faults handles NaNs, which the filter never forgets.
//
// A signal is a real channel, or one part of a complex channel. Each of PLANES planes interleaves WIDTH signals.
// Offsets and pitches count parts. The last span may be shorter than the others.
// Expects: SECTIONS, PLANES, WIDTH, STATE_PITCH, TILE (the frames that are filtered together, a multiple of 4).
#include "common/samples.cl"
#include "common/section.cl"

#if !defined(SECTIONS) || !defined(PLANES) || !defined(WIDTH) || !defined(STATE_PITCH) || !defined(TILE)
#error "spans.cl needs SECTIONS, PLANES, WIDTH, STATE_PITCH and TILE"
#endif

#define SIGNALS (PLANES * WIDTH)

// `state` and `next_state` have four rows for each section, as in SectionState, and a column for each signal.
// `ends` has two rows for each section, and column span * SIGNALS + signal.
// `first_faults` has, for each signal, the first span whose final state is not finite.
#define SPAN_ARGS                                                                                                      \
    global const in_part *input, long in_offset, long in_pitch, global scalar *output, long out_offset,                \
        long out_pitch, long frames, long span_frames, long skipped_frames, uint is_final_pass, scalar zero_point,     \
        global const scalar *coefficients, global const scalar *state, global scalar *next_state, global scalar *ends, \
        long end_pitch, global uint *first_faults

typedef struct {
    global const in_part* input;
    global scalar* output;
    long in_pitch, out_pitch, frames, span_frames, spans, end_pitch;
    uint is_final_pass;
    scalar zero_point;
    global const Coefficients* sections;
    global const scalar* state;
    global scalar *next_state, *ends;
    global uint* first_faults;
} Pass;

#define THIS_PASS                                                                           \
    {                                                                                       \
        input + in_offset, output + out_offset, in_pitch, out_pitch, frames, span_frames,   \
            CEIL_DIV(frames, max(span_frames, 1L)), end_pitch, is_final_pass, zero_point,   \
            (global const Coefficients*)coefficients, state, next_state, ends, first_faults \
    }

// A strip is one span of one plane. Strip span * PLANES + plane starts at this offset.
INLINE long strip_start(const Pass* pass, long strip, long pitch) {
    return strip % PLANES * pitch + strip / PLANES * pass->span_frames * WIDTH;
}

// The frames in a span. A span beyond the last has none.
INLINE long frames_in_span(const Pass* pass, long span) {
    return min(max(pass->frames - span * pass->span_frames, 0L), pass->span_frames);
}

INLINE scalar read_part(const Pass* pass, long offset) {
    return NORMALISE((scalar)pass->input[offset], pass->zero_point);
}

// Row `row` of a section's state at the start of a span.
INLINE scalar starting_state(const Pass* pass, long span, long signal, int section, int row) {
    if (span == 0) {
        return pass->state[(4L * section + row) * STATE_PITCH + signal];
    }
    if (row >= 2 || !pass->is_final_pass) {
        return 0;
    }
    return pass->ends[(2 * section + row) * pass->end_pitch + (span - 1) * SIGNALS + signal];
}

// Keeps row `row` of a section's state at the end of a span.
INLINE void save_state(const Pass* pass, long span, long signal, int section, int row, scalar value) {
    if (!pass->is_final_pass) {
        if (row < 2) {
            pass->ends[(2 * section + row) * pass->end_pitch + span * SIGNALS + signal] = value;
        }
        if (span == 0 && section == 0 && row == 0) {
            pass->first_faults[signal] = UINT_MAX;
        }
    } else if (span == pass->spans - 1) {
        pass->next_state[(4L * section + row) * STATE_PITCH + signal] = value;
    } else if (section == SECTIONS - 1 && row == 0 && !isfinite(value)) {
        atomic_min(pass->first_faults + signal, (uint)span);
    }
}
