// The 5G NR downlink. Hard bits are packed, the first in a byte's highest place. A soft bit is five times
// ln(P(0) / P(1)), so a positive one means 0.
//
// Operators are move-only and serve one thread at a time. Calls on spans block. enqueue() is the same call on the
// device, once the events in `after` are complete, and does not block. A refused call changes nothing.
#pragma once

#include "clsignal/nr/ldpc.hpp"
#include "clsignal/nr/modulation.hpp"
#include "clsignal/nr/ofdm.hpp"
#include "clsignal/nr/pdsch.hpp"
#include "clsignal/nr/search.hpp"
#include "clsignal/nr/transport.hpp"
