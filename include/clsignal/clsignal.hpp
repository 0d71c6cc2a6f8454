// The whole library but for interop.hpp.
#pragma once

#include "clsignal/aligned.hpp"
#include "clsignal/buffer.hpp"
#include "clsignal/context.hpp"
#include "clsignal/convolution.hpp"
#include "clsignal/design.hpp"
#include "clsignal/device.hpp"
#include "clsignal/error.hpp"
#include "clsignal/event.hpp"
#include "clsignal/fft.hpp"
#include "clsignal/fir.hpp"
#include "clsignal/self_test.hpp"
#include "clsignal/spectral_filter.hpp"
#include "clsignal/tuning.hpp"
#include "clsignal/types.hpp"
