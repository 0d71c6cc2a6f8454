// The operators with run-time sample types, for programs that learn a type from a file, a radio or another language.
//
// Each class template has a factory beside it: make_fir() for Fir, make_fft() for Fft and RealFft, and so on.
// A factory takes SampleType values, and returns an AnyStream or an AnyTransform.
// Types that would not compile with the template make the factory, or the call, throw an Error.
#pragma once

#include "clsignal/any/buffer.hpp"
#include "clsignal/any/chain.hpp"
#include "clsignal/any/span.hpp"
#include "clsignal/any/stream.hpp"
#include "clsignal/any/transform.hpp"
#include "clsignal/chirp_z.hpp"
#include "clsignal/convolution.hpp"
#include "clsignal/cosine.hpp"
#include "clsignal/cross_spectra.hpp"
#include "clsignal/fft.hpp"
#include "clsignal/filtfilt.hpp"
#include "clsignal/fir.hpp"
#include "clsignal/hilbert.hpp"
#include "clsignal/iir.hpp"
#include "clsignal/istft.hpp"
#include "clsignal/matrix_fir.hpp"
#include "clsignal/multirate.hpp"
#include "clsignal/peaks.hpp"
#include "clsignal/pipeline.hpp"
#include "clsignal/spectral_filter.hpp"
#include "clsignal/spectrum.hpp"
