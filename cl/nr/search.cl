// One program for the PSS's peaks and for all polar codes.
// Cell search needs both, and PoCL takes 30 ms for each program that it finds in its cache.
#include "nr/peaks.cl"
#include "nr/polar_decode.cl"
#include "nr/polar_encode.cl"
