// The polar codes' kernels, in both families. A code is data, so this one program serves all codes.
#include "nr/polar_decode.cl"
#include "nr/polar_encode.cl"
