// The two ends of every FFT kernel: runs of an array's elements from and to memory, with all that is fused there.
//
// An element is numbered in row-major order within one transform's array. On the way in it is converted, windowed,
// given to the user's load function and conjugated for an inverse. On the way out it is scaled and conjugated, and
// then meets its symbol's phase, a response, the user's spectrum or store function, and the detector.
// Expects: IN_END and OUT_END (the fields of an End), IN_DISTANCE, OUT_DISTANCE, OUT_PARTS, DETECT, USER_SPECTRUM,
// and the flags WINDOWED, RESPONSE, USER_LOAD and USER_STORE.
#include "common/samples.cl"
#include "fft/detect.cl"
#include "fft/runs.cl"

#if !defined(IN_END) || !defined(OUT_END) || !defined(IN_DISTANCE) || !defined(OUT_DISTANCE) || !defined(OUT_PARTS)
#error "ends.cl needs the layout of both ends"
#endif

// Where the user's spectrum function is called, if USER_SPECTRUM is not 0.
#define SPECTRUM_AT_OUTPUT 1
#define SPECTRUM_IN_ROUND_TRIP 2

// Offsets count samples. The output's real parts are multiplied by scale_re and its imaginary parts by scale_im.
#define END_ARGS                                                                                          \
    global const in_part *input, long in_offset, global scalar *output, long out_offset, long transforms, \
        long first_transform, scalar zero_point, scalar in_sign, scalar scale_re, scalar scale_im,        \
        global const scalar *user_data, long user_offset, global const scalar *window, global const scalar *response

#define ENDS_FROM_ARGS                                                                                               \
    {                                                                                                                \
        input + in_offset *IN_PARTS, output + out_offset *OUT_PARTS, first_transform, zero_point, in_sign, scale_re, \
            scale_im, user_data + user_offset, window, response                                                      \
    }

typedef struct {
    global const in_part* input;
    global scalar* output;
    long first_transform;  // of this launch, within the call
    scalar zero_point, in_sign, scale_re, scale_im;
    global const scalar *user_data, *window, *response;
} Ends;

// One axis of an array. Index i moves to (i + rotation) % size; `kept` of those places, from `start` on, exist in
// memory, `stride` samples apart. The others read as zero and are not written.
typedef struct {
    uint size, rotation, start, kept;
    long stride;
} Axis;

// The cyclic prefix of OFDM symbols. Every `period`-th transform, from number 0 on, has `extra` samples more of it,
// which the distance leaves out.
typedef struct {
    uint length, extra, period;
} Prefix;

typedef struct {
    bool packed;  // every element lies at its own number
    Axis axes[3];
    Prefix prefix;
    uint phases;  // if not 0, an output is turned by one of this many factors in the user's data, each in its turn
} End;

INLINE long extra_before(End end, const Ends* ends, long transform) {
    return end.prefix.extra == 0 ? 0 : ((ends->first_transform + transform) / end.prefix.period + 1) * end.prefix.extra;
}

// Where an element lies, and how many from it on are as it is: side by side in memory, or absent.
typedef struct {
    bool present;
    long offset;
    uint length;
} Stretch;

INLINE Stretch locate(End end, uint element) {
    Stretch stretch = {true, end.packed ? element : 0, LANES};
    unrolled_for (int i = 2; i >= (end.packed ? 3 : 0); --i) {
        const Axis axis = end.axes[i];
        const uint index = element % axis.size, place = (index + axis.rotation) % axis.size;
        const bool present = place - axis.start < axis.kept;
        element /= axis.size;
        stretch.present = stretch.present && present;
        stretch.offset += (place - axis.start) * axis.stride;
        if (i == 2) {
            const uint stop = place < axis.start ? axis.start : present ? axis.start + axis.kept : axis.size;
            stretch.length = present && axis.stride != 1 ? 1 : min(stop - place, axis.size - index);
        }
    }
    return stretch;
}

INLINE Stretch locate_input(uint element) {
    const End end = IN_END;
    return locate(end, element);
}

INLINE Stretch locate_output(uint element) {
    const End end = OUT_END;
    return locate(end, element);
}

INLINE uint output_elements(void) {
    const End end = OUT_END;
    return end.axes[0].size * end.axes[1].size * end.axes[2].size;
}

INLINE cplx read_run(const Ends* ends, long transform, uint element, int count) {
    const End end = IN_END;
    global const in_part* samples =
        ends->input + (transform * IN_DISTANCE + extra_before(end, ends, transform)) * IN_PARTS;
#if LANES > 1
    const Stretch whole = locate_input(element);
    if (count == LANES && whole.length >= LANES) {
        if (!whole.present) {
            return zero();
        }
        return convert_run(samples + whole.offset * IN_PARTS, ends->zero_point);
    }
#endif
    Run run = as_run(zero());
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        const Stretch one = locate_input(element + lane);
        if (one.present) {
            set_lane(&run, lane, convert_sample(samples + one.offset * IN_PARTS, ends->zero_point));
        }
    }
    return run.all;
}

// Writes those of a run that the prefix repeats, before `samples`.
INLINE void write_prefix(global scalar* samples, uint length, uint element, int count, cplx values) {
    const int place = (int)element - (int)output_elements();
    if (count == LANES && place >= -(int)length) {
        store_run(samples + place * OUT_PARTS, OUT_PARTS, values);
    } else if (place + count > -(int)length) {
        const Run run = as_run(values);
        for (int lane = max(0, -(int)length - place); lane < LANES && lane < count; ++lane) {
            put_sample(samples + (place + lane) * OUT_PARTS, OUT_PARTS, get_lane(&run, lane));
        }
    }
}

INLINE void write_run(const Ends* ends, long transform, uint element, int count, cplx values) {
    const End end = OUT_END;
    global scalar* samples = ends->output + (transform * OUT_DISTANCE + extra_before(end, ends, transform)) * OUT_PARTS;
    if (end.prefix.length > 0) {
        const bool longer = (ends->first_transform + transform) % end.prefix.period == 0;
        write_prefix(samples, end.prefix.length + (longer ? end.prefix.extra : 0), element, count, values);
    }
#if LANES > 1
    const Stretch whole = locate_output(element);
    if (count == LANES && whole.length >= LANES) {
        if (whole.present) {
            store_run(samples + whole.offset * OUT_PARTS, OUT_PARTS, values);
        }
        return;
    }
#endif
    const Run run = as_run(values);
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        const Stretch one = locate_output(element + lane);
        if (one.present) {
            put_sample(samples + one.offset * OUT_PARTS, OUT_PARTS, get_lane(&run, lane));
        }
    }
}

// Defines `name`, which gives each value of a run to one of the user's functions. Lane l has index first + l step.
#define CALL_PER_LANE(name, function)                                                                           \
    INLINE cplx name(const Ends* ends, long transform, uint first, uint step, int count, cplx values) {         \
        Run run = as_run(values);                                                                               \
        const ulong number = (ulong)(ends->first_transform + transform);                                        \
        for (int lane = 0; lane < LANES && lane < count; ++lane) {                                              \
            set_lane(&run, lane, function(get_lane(&run, lane), first + lane * step, number, ends->user_data)); \
        }                                                                                                       \
        return run.all;                                                                                         \
    }

#if USER_LOAD
CALL_PER_LANE(call_load, load)
#endif
#if USER_SPECTRUM
CALL_PER_LANE(call_spectrum, spectrum)
#endif
#if USER_STORE
CALL_PER_LANE(call_store, store)
#endif

// Lanes past `count` are zero.
INLINE cplx load_elements(const Ends* ends, long transform, uint element, int count) {
    if (count <= 0) {
        return zero();
    }
    cplx values = read_run(ends, transform, element, count);
    if (WINDOWED) {
        const real weights = load_vector(ends->window + element);
        values = make_cplx(values.re * weights, IN_PARTS == 2 ? values.im * weights : values.im);
    }
#if USER_LOAD
    values = call_load(ends, transform, element, 1, count, values);
#endif
    // A windowed transform has no inverse.
    return make_cplx(values.re, IN_PARTS == 1 ? (real)(0) : WINDOWED ? values.im : values.im * ends->in_sign);
}

INLINE void store_elements(const Ends* ends, long transform, uint element, int count, cplx values) {
    if (count <= 0) {
        return;
    }
    const bool real_valued = OUT_PARTS == 1 && DETECT == DETECT_NOTHING;
    values = make_cplx(values.re * ends->scale_re, real_valued ? (real)(0) : values.im * ends->scale_im);
    const End end = OUT_END;
    if (end.phases > 0) {
        const uint turn = (uint)(ends->first_transform + transform) % end.phases;
        values = mul(values, broadcast(get_sample(ends->user_data + 2 * turn, 2)));
    }
    if (RESPONSE) {
        values = mul(values, table_run(ends->response, output_elements(), element));
    }
#if USER_SPECTRUM == SPECTRUM_AT_OUTPUT
    values = call_spectrum(ends, transform, element, 1, count, values);
#endif
#if USER_STORE
    values = call_store(ends, transform, element, 1, count, values);
#endif
    write_run(ends, transform, element, count, detected(values));
}
