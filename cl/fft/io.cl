// The input and output of every FFT kernel: loads and stores of array elements, with the steps that are fused to them.
//
// An element is numbered in row-major order within one transform's array.
// A load converts the sample, applies the window and the user's load function, and conjugates for an inverse.
// A store scales and conjugates, and then applies the I/O hooks, a filter's response, the user's spectrum or store
// function, and the detector.
// Expects: IN_LAYOUT and OUT_LAYOUT (the fields of an IoLayout), IN_DISTANCE, OUT_DISTANCE, OUT_PARTS, DETECT,
// USER_SPECTRUM, and the flags WINDOWED, RESPONSE, USER_LOAD, USER_STORE, IO_HOOKS, MAPPED_INPUT and MAPPED_OUTPUT.
#include "common/detect.cl"
#include "common/runs.cl"
#include "common/samples.cl"

#if !defined(IN_LAYOUT) || !defined(OUT_LAYOUT) || !defined(IN_DISTANCE) || !defined(OUT_DISTANCE) || \
    !defined(OUT_PARTS)
#error "io.cl needs the layouts of the input and the output"
#endif

// For a loop that seldom runs, and is inlined at every load or store. Unrolled, it would dominate the build time.
#if CLANG_LOOP_PRAGMAS
#define rolled_for _Pragma("clang loop unroll(disable) vectorize(disable)") for
#else
#define rolled_for for
#endif

// Where the user's spectrum function is called, if USER_SPECTRUM is not 0.
#define SPECTRUM_AT_OUTPUT 1
#define SPECTRUM_IN_CONVOLUTION 2

// Offsets count samples. The output's real parts are multiplied by scale_re and its imaginary parts by scale_im.
#define IO_ARGS                                                                                           \
    global const in_part *input, long in_offset, global scalar *output, long out_offset, long transforms, \
        long first_transform, scalar zero_point, scalar in_sign, scalar scale_re, scalar scale_im,        \
        global const scalar *user_data, long user_offset, global const scalar *window, global const scalar *response

#define IO_FROM_ARGS                                                                                                 \
    {                                                                                                                \
        input + in_offset *IN_PARTS, output + out_offset *OUT_PARTS, first_transform, zero_point, in_sign, scale_re, \
            scale_im, user_data + user_offset, window, response                                                      \
    }

typedef struct {
    global const in_part* input;
    global scalar* output;
    long first_transform;  // the number of this launch's first transform within the call
    scalar zero_point, in_sign, scale_re, scale_im;
    global const scalar *user_data, *window, *response;
} Io;

// One axis of an array. Index i is first rotated to (i + rotation) % size.
// Only the `kept` rotated indices from `start` on exist in memory, `stride` samples apart.
// The other elements read as zero, and are not written.
typedef struct {
    uint size, rotation, start, kept;
    long stride;
} Axis;

typedef struct {
    bool packed;  // true if every element's memory offset equals its number
    Axis axes[3];
} IoLayout;

// The I/O hooks, through which another operator extends the loads and stores.
// With IO_HOOKS, that operator's file follows the kernel and defines all four.

// Returns the extra offset of a transform's array, in samples, beyond its number times the distance.
INLINE long input_displacement(const Io* io, long transform);
INLINE long output_displacement(const Io* io, long transform);
// Changes a run of output after the scale.
INLINE cplx adjust_output(const Io* io, long transform, cplx values);
// Writes further copies of a run. `array` points to the transform's output.
INLINE void write_copies(const Io* io, long transform, global scalar* array, uint element, int count, cplx values);

#if !IO_HOOKS
INLINE long input_displacement(const Io* io, long transform) { return (void)io, (void)transform, 0; }
INLINE long output_displacement(const Io* io, long transform) { return (void)io, (void)transform, 0; }
INLINE cplx adjust_output(const Io* io, long transform, cplx values) { return (void)io, (void)transform, values; }
INLINE void write_copies(const Io* io, long transform, global scalar* array, uint element, int count, cplx values) {
    (void)io, (void)transform, (void)array, (void)element, (void)count, (void)values;
}
#endif

// The map hooks, through which another operator computes the elements from its samples, or its samples from the
// elements. With MAPPED_INPUT or MAPPED_OUTPUT, that operator's file follows the kernel and defines the hook.

#if MAPPED_INPUT
// Replaces read_run(). The values may be complex, even if the samples are real.
INLINE cplx read_mapped(const Io* io, long transform, uint element, int count);
#endif
#if MAPPED_OUTPUT
// Replaces write_run(). The values keep their imaginary parts, even if the samples are real.
INLINE void write_mapped(const Io* io, long transform, uint element, int count, cplx values);
#endif

// The memory offset of an element, and the length of the contiguous run that starts there.
// For an element that is not stored, `length` counts the run of such elements.
typedef struct {
    bool present;
    long offset;
    uint length;
} Location;

INLINE Location locate(IoLayout layout, uint element) {
    Location location = {true, layout.packed ? element : 0, LANES};
    unrolled_for (int i = 2; i >= (layout.packed ? 3 : 0); --i) {
        const Axis axis = layout.axes[i];
        const uint index = element % axis.size, rotated = (index + axis.rotation) % axis.size;
        const bool present = rotated - axis.start < axis.kept;
        element /= axis.size;
        location.present = location.present && present;
        location.offset += (rotated - axis.start) * axis.stride;
        if (i == 2) {
            const uint stop = rotated < axis.start ? axis.start : present ? axis.start + axis.kept : axis.size;
            location.length = present && axis.stride != 1 ? 1 : min(stop - rotated, axis.size - index);
        }
    }
    return location;
}

INLINE Location locate_input(uint element) {
    const IoLayout layout = IN_LAYOUT;
    return locate(layout, element);
}

INLINE Location locate_output(uint element) {
    const IoLayout layout = OUT_LAYOUT;
    return locate(layout, element);
}

INLINE uint output_elements(void) {
    const IoLayout layout = OUT_LAYOUT;
    return layout.axes[0].size * layout.axes[1].size * layout.axes[2].size;
}

// Whether an array is one contiguous line that is padded or cropped. Only a run at either end is then stored in part.
INLINE bool is_cropped_line(IoLayout layout) {
    const Axis line = layout.axes[2];
    return layout.axes[0].size * layout.axes[1].size == 1 && line.kept < line.size && line.rotation == 0 &&
           line.stride == 1;
}

INLINE cplx read_run(const Io* io, long transform, uint element, int count) {
    global const in_part* samples =
        io->input + (transform * IN_DISTANCE + input_displacement(io, transform)) * IN_PARTS;
#if LANES > 1
    const Location whole = locate_input(element);
    if (count == LANES && whole.length >= LANES) {
        if (!whole.present) {
            return zero();
        }
        return convert_run(samples + whole.offset * IN_PARTS, io->zero_point);
    }
    const IoLayout layout = IN_LAYOUT;
    if (is_cropped_line(layout)) {
        const long first = (long)element - layout.axes[2].start, end = min(layout.axes[2].kept - first, (long)count);
        Run stored = as_run(zero());
        rolled_for (long lane = max(-first, 0L); lane < end; ++lane) {
            set_lane(&stored, (int)lane, convert_sample(samples + (first + lane) * IN_PARTS, io->zero_point));
        }
        return stored.all;
    }
#endif
    Run run = as_run(zero());
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        const Location one = locate_input(element + lane);
        if (one.present) {
            set_lane(&run, lane, convert_sample(samples + one.offset * IN_PARTS, io->zero_point));
        }
    }
    return run.all;
}

INLINE void write_run(const Io* io, long transform, uint element, int count, cplx values) {
    global scalar* samples = io->output + (transform * OUT_DISTANCE + output_displacement(io, transform)) * OUT_PARTS;
    write_copies(io, transform, samples, element, count, values);
#if LANES > 1
    const Location whole = locate_output(element);
    if (count == LANES && whole.length >= LANES) {
        if (whole.present) {
            store_run(samples + whole.offset * OUT_PARTS, OUT_PARTS, values);
        }
        return;
    }
    if (OUT_PARTS == 2 && 2 * count >= LANES && whole.present && whole.length >= (uint)count) {
        store_most_of_run(samples + whole.offset * 2, count, values);
        return;
    }
    const IoLayout layout = OUT_LAYOUT;
    if (is_cropped_line(layout)) {
        const long first = (long)element - layout.axes[2].start, end = min(layout.axes[2].kept - first, (long)count);
        const Run stored = as_run(values);
        rolled_for (long lane = max(-first, 0L); lane < end; ++lane) {
            put_sample(samples + (first + lane) * OUT_PARTS, OUT_PARTS, get_lane(&stored, (int)lane));
        }
        return;
    }
#endif
    const Run run = as_run(values);
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        const Location one = locate_output(element + lane);
        if (one.present) {
            put_sample(samples + one.offset * OUT_PARTS, OUT_PARTS, get_lane(&run, lane));
        }
    }
}

// Defines `name`, which applies one of the user's functions to each value of a run.
// Lane l has the index first + l, or indices[l] if `indices` is not null.
#define CALL_PER_LANE(name, function)                                                                                \
    INLINE cplx name(const Io* io, long transform, uint first, global const uint* indices, int count, cplx values) { \
        Run run = as_run(values);                                                                                    \
        const ulong number = (ulong)(io->first_transform + transform);                                               \
        for (int lane = 0; lane < LANES && lane < count; ++lane) {                                                   \
            const uint index = indices == 0 ? first + lane : indices[lane];                                          \
            set_lane(&run, lane, function(get_lane(&run, lane), index, number, io->user_data));                      \
        }                                                                                                            \
        return run.all;                                                                                              \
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

// Loads `count` consecutive elements, with every fused step. Lanes past `count` are zero.
INLINE cplx load_elements(const Io* io, long transform, uint element, int count) {
    if (count <= 0) {
        return zero();
    }
#if MAPPED_INPUT
    cplx values = read_mapped(io, transform, element, count);
#else
    cplx values = read_run(io, transform, element, count);
#endif
    if (WINDOWED) {
        const real weights = load_vector(io->window + element);
        values = make_cplx(values.re * weights, IN_PARTS == 2 ? values.im * weights : values.im);
    }
#if USER_LOAD
    values = call_load(io, transform, element, 0, count, values);
#endif
    const bool real_valued = IN_PARTS == 1 && !MAPPED_INPUT;
    // A windowed transform has no inverse.
    return make_cplx(values.re, real_valued ? (real)(0) : WINDOWED ? values.im : values.im * io->in_sign);
}

// Stores `count` consecutive elements, with every fused step.
INLINE void store_elements(const Io* io, long transform, uint element, int count, cplx values) {
    if (count <= 0) {
        return;
    }
    const bool real_valued = OUT_PARTS == 1 && DETECT == DETECT_NOTHING && !MAPPED_OUTPUT;
    values = make_cplx(values.re * io->scale_re, real_valued ? (real)(0) : values.im * io->scale_im);
    values = adjust_output(io, transform, values);
    if (RESPONSE) {
        values = mul(values, table_run(io->response, output_elements(), element));
    }
#if USER_SPECTRUM == SPECTRUM_AT_OUTPUT
    values = call_spectrum(io, transform, element, 0, count, values);
#endif
#if USER_STORE
    values = call_store(io, transform, element, 0, count, values);
#endif
#if MAPPED_OUTPUT
    write_mapped(io, transform, element, count, values);
#else
    write_run(io, transform, element, count, detected(values));
#endif
}
