// Transposing loads and stores that put LANES segments of a stream side by side, one segment in each lane.
// A scalar algorithm then processes all the segments at once.
//
// The kernel defines row_of(i): the row of scratch that holds scalar i of each segment. A frame is IN_PARTS scalars.
#include "stream/lanes_stream.cl"

INLINE size_t row_of(size_t scalar_index);

// Loads `count` frames from position + l * spacing into lane l of `rows`. `count` is at least LANES.
// `line` is a staging buffer with room for all the frames from the first segment's start to the last segment's end.
INLINE void load_transposed(global real* rows, global scalar* line, const Stream* stream, uint channel, long position,
                            size_t spacing, size_t count) {
    const long span = (long)((LANES - 1) * spacing + count);
    const bool in_place = is_contiguous_input(stream, position, span);
    global const in_part* input = input_at(stream, channel, position);
    if (!in_place) {
        stage_samples(line, stream, channel, position, span);
    }
    for (size_t tile = 0; tile < count * IN_PARTS; tile += LANES) {
        const size_t first = count * IN_PARTS % LANES == 0 ? tile : min(tile, count * IN_PARTS - LANES);
        real square[LANES];
        if (in_place) {
            unrolled_for (int l = 0; l < LANES; ++l) {
                square[l] = convert_parts(input + l * spacing * IN_PARTS + first, stream->zero_point);
            }
        } else {
            unrolled_for (int l = 0; l < LANES; ++l) {
                square[l] = load_vector(line + l * spacing * IN_PARTS + first);
            }
        }
        transpose(square);
        unrolled_for (int i = 0; i < LANES; ++i) {
            rows[row_of(first + i)] = square[i];
        }
    }
}

// Stores lane l of `rows` as the `count` outputs from index + l * count on. Outputs outside the call are dropped.
// `rows` has OUT_PARTS rows for each output. `line` is a staging buffer with room for LANES * count outputs.
INLINE void store_transposed(const Stream* stream, uint channel, uint filter, long index, global const real* rows,
                             global scalar* line, size_t count) {
    const long all = (long)(LANES * count);
    const bool in_place = OUT_STEP == 1 && index >= 0 && index + all <= stream->outputs;
    global scalar* to = in_place ? output_at(stream, channel, filter, index) : line;
    for (size_t tile = 0; tile < count * OUT_PARTS; tile += LANES) {
        const size_t first = min(tile, count * OUT_PARTS - LANES);
        real square[LANES];
        unrolled_for (int i = 0; i < LANES; ++i) {
            square[i] = rows[first + i];
        }
        transpose(square);
        unrolled_for (int l = 0; l < LANES; ++l) {
            store_vector(to + l * count * OUT_PARTS + first, square[l]);
        }
    }
    for (long i = max(-index, 0L); !in_place && i < min(all, stream->outputs - index); ++i) {
        put_sample(output_at(stream, channel, filter, index + i), OUT_PARTS,
                   get_sample(line + i * OUT_PARTS, OUT_PARTS));
    }
}
