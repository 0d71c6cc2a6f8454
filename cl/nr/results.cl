// The decoders' results. The memory layouts must match the structs of the same names in include/clsignal/nr/.
typedef struct {
    uchar converged;
    uint iterations;
} BlockResult;

typedef struct {
    uchar crc_ok;
    uint failed_blocks, iterations;
} TransportResult;

typedef struct {
    TransportResult transport;
    float snr_db, frequency_offset_hz, timing_offset;
    long slip;
} PdschResult;
