// The I/O hooks (fft/io.cl) that make an FFT into OFDM: the cyclic prefix, and the phase of each symbol.
//
// A transform is one symbol, and symbols are numbered from the start of a subframe.
// Every PREFIX_PERIOD-th symbol, from symbol 0 on, has a prefix that is PREFIX_EXTRA samples longer.
// The distance between arrays counts only the normal prefix.
// `user_data` holds the phasor of each of a subframe's SUBFRAME_SYMBOLS symbols.
// A CORRECTED demodulator also has the map hooks, and its `user_data` is the table of nr/corrections.cl.
// Expects: PREFIX_LENGTH, PREFIX_EXTRA, PREFIX_PERIOD, SUBFRAME_SYMBOLS, OFDM_SIZE, and the flags MODULATING,
// CORRECTED, FIRST_STEP and LAST_STEP.
#include "fft/io.cl"
#include "nr/corrections.cl"

#if !defined(PREFIX_LENGTH) || !defined(PREFIX_EXTRA) || !defined(PREFIX_PERIOD) || !defined(SUBFRAME_SYMBOLS)
#error "ofdm_hooks.cl needs PREFIX_LENGTH, PREFIX_EXTRA, PREFIX_PERIOD and SUBFRAME_SYMBOLS"
#endif

#define READS_SAMPLES (FIRST_STEP && !MODULATING)
#define WRITES_SAMPLES (LAST_STEP && MODULATING)

// The extra samples of all long prefixes up to and including this symbol's.
INLINE long extra_prefix_samples(const Io* io, long transform) {
    return ((io->first_transform + transform) / PREFIX_PERIOD + 1) * PREFIX_EXTRA;
}

INLINE long input_displacement(const Io* io, long transform) {
    const int advance = READS_SAMPLES && CORRECTED ? (int)io->user_data[ADVANCE_AT] : 0;
    return READS_SAMPLES ? extra_prefix_samples(io, transform) - advance : 0;
}

INLINE long output_displacement(const Io* io, long transform) {
    return WRITES_SAMPLES ? extra_prefix_samples(io, transform) : 0;
}

INLINE cplx adjust_output(const Io* io, long transform, cplx values) {
    const uint symbol = (uint)(io->first_transform + transform) % SUBFRAME_SYMBOLS;
    return LAST_STEP ? mul(values, broadcast(get_sample(io->user_data + 2 * symbol, 2))) : values;
}

// Writes the cyclic prefix, which repeats the symbol's last samples just before `array`.
INLINE void write_copies(const Io* io, long transform, global scalar* array, uint element, int count, cplx values) {
    const bool has_long_prefix = (io->first_transform + transform) % PREFIX_PERIOD == 0;
    const int length = PREFIX_LENGTH + (has_long_prefix ? PREFIX_EXTRA : 0);
    const int offset = (int)element - (int)output_elements();
    if (WRITES_SAMPLES && count == LANES && offset >= -length) {
        store_run(array + offset * OUT_PARTS, OUT_PARTS, values);
    } else if (WRITES_SAMPLES && LANES > 1 && offset + count > -length) {
        const Run run = as_run(values);
        for (int lane = max(0, -length - offset); lane < LANES && lane < count; ++lane) {
            put_sample(array + (offset + lane) * OUT_PARTS, OUT_PARTS, get_lane(&run, lane));
        }
    }
}

#if MAPPED_INPUT
// Removes the frequency offset within a symbol.
INLINE cplx read_mapped(const Io* io, long transform, uint element, int count) {
    const cplx phasors = make_cplx(load_vector(io->user_data + MIXER_RE_AT + element),
                                   load_vector(io->user_data + MIXER_IM_AT(OFDM_SIZE) + element));
    return mul(read_run(io, transform, element, count), phasors);
}
#endif

#if MAPPED_OUTPUT
INLINE void write_mapped(const Io* io, long transform, uint element, int count, cplx values) {
    write_run(io, transform, element, count, values);
}
#endif
