// The 5G NR downlink: LDPC and polar codes, transport blocks, modulation, OFDM, the PDSCH, the PBCH and cell search.
//
// Hard bits are packed into bytes, most significant bit first.
// A soft bit is an int8_t that holds 5 ln(P(0) / P(1)). A positive value means 0, and zero means no information.
//
// Operators are move-only, and serve one thread at a time.
// Calls on spans block.
// An `enqueue` call works on device buffers, starts once the events in `after` are complete, and does not block.
// A refused call changes nothing.
#pragma once

#include "clsignal/nr/ldpc.hpp"
#include "clsignal/nr/modulation.hpp"
#include "clsignal/nr/ofdm.hpp"
#include "clsignal/nr/pdsch.hpp"
#include "clsignal/nr/polar.hpp"
#include "clsignal/nr/search.hpp"
#include "clsignal/nr/ssb.hpp"
#include "clsignal/nr/transport.hpp"
