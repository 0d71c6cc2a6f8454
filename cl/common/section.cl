// One second-order section of a recursive filter, with an independent signal in each lane.
//
// A section is the state-space system  y = b0 x + s[0],  s' = A s + B x.  host/iir/cascade.hpp gives the basis.
// Two measures keep single precision accurate when the poles are close to the unit circle:
//   - A is stored as a diagonal of whole numbers and a rest, so that a small rest keeps all its digits.
//   - The state is a compensated sum, so that small changes are not rounded away.
//
// The native loops compile this file as C++, with the types of host/native/iir_loops.hpp.
#ifndef __cplusplus
#include "common/complex.cl"

#define TABLE global const

typedef struct {
    scalar whole[2];
    scalar rest[2][2];
} Transition;

typedef struct {
    Transition one_frame, four_frames;
    scalar impulse_response[4];
    scalar state_to_output[3][2];
    scalar input_to_state[4][2];
} Coefficients;
#endif

typedef struct {
    real value[2];
    real lost[2];  // the rounding errors of `value`
} SectionState;

// state = transition * state + drive
INLINE void advance_state(TABLE Transition* transition, const real* drive, SectionState* state) {
    real change[2];
    unrolled_for (size_t i = 0; i < 2; ++i) {
        change[i] = transition->rest[i][0] * state->value[0] + drive[i];
        change[i] += transition->rest[i][1] * state->value[1];
        change[i] += transition->whole[i] * state->lost[i];
    }
    unrolled_for (size_t i = 0; i < 2; ++i) {
        const real before = state->value[i];
        state->value[i] = transition->whole[i] * before + change[i];
        state->lost[i] = change[i] - (state->value[i] - transition->whole[i] * before);
    }
}

INLINE real filter_one_frame(TABLE Coefficients* section, SectionState* state, real input) {
    const real output = section->impulse_response[0] * input + state->value[0];
    const real drive[2] = {section->input_to_state[3][0] * input, section->input_to_state[3][1] * input};
    advance_state(&section->one_frame, drive, state);
    return output;
}

// Filters four frames in place. The frames are `step` apart.
// Advancing the state once in four frames takes fewer operations, and hides the latency of the recursion.
INLINE void filter_four_frames(TABLE Coefficients* section, SectionState* state, real* frames, size_t step) {
    const real input[4] = {frames[0], frames[step], frames[2 * step], frames[3 * step]};
    frames[0] = section->impulse_response[0] * input[0] + state->value[0];
    unrolled_for (size_t n = 1; n < 4; ++n) {
        real output = section->state_to_output[n - 1][0] * state->value[0];
        unrolled_for (size_t k = 0; k < 4; ++k) {
            if (k <= n) {
                output += section->impulse_response[k] * input[n - k];
            }
        }
        frames[n * step] = section->state_to_output[n - 1][1] * state->value[1] + output;
    }
    real drive[2];
    unrolled_for (size_t i = 0; i < 2; ++i) {
        drive[i] = section->input_to_state[0][i] * input[0];
        unrolled_for (size_t n = 1; n < 4; ++n) {
            drive[i] += section->input_to_state[n][i] * input[n];
        }
    }
    advance_state(&section->four_frames, drive, state);
}
