/* The C interface of clsignal, for C99 and later. Link with `pkg-config --cflags --libs clsignal-c`.
 *
 * A function that can fail returns a clsignal_status, and clsignal_last_error() then gives the cause.
 * Sizes count samples over all channels. Frequencies are in cycles per sample.
 * Each option has the name, the default and the limits of the C++ option, which the manual describes.
 */
#pragma once

#include "clsignal/c/array_operators.h"
#include "clsignal/c/base.h"
#include "clsignal/c/buffer.h"
#include "clsignal/c/chain.h"
#include "clsignal/c/context.h"
#include "clsignal/c/design.h"
#include "clsignal/c/filters.h"
#include "clsignal/c/interop.h"
#include "clsignal/c/multirate.h"
#include "clsignal/c/peaks.h"
#include "clsignal/c/spectra.h"
#include "clsignal/c/stream.h"
#include "clsignal/c/transform.h"
