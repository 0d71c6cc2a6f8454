// The table through which the tracking loops steer the OFDM demodulator. Offsets count floats.
// The layout must match `Corrections` in host/nr/ofdm.hpp.

// The table starts with a phasor for each symbol of a subframe, as pairs of floats.
// Then comes the whole number of samples by which each FFT window starts before the end of the cyclic prefix.
#define ADVANCE_AT 112
// The mixer has a phasor for each sample of an FFT window: the real parts, and then the imaginary parts.
// The widest vector of padding follows each half.
#define MIXER_RE_AT 128
#define MIXER_IM_AT(fft_size) (MIXER_RE_AT + (fft_size) + 16)
