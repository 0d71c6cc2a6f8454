// A recursive filter on a GPU. Each work-item takes one span of one signal, with a tile of frames in its registers.
//
// Neighbouring work-items take neighbouring signals, so wide frames are read and written directly.
// With narrow frames, the work-group copies a tile of each of its strips through local memory.
// Expects: GROUP_SIZE, STAGED (1 for narrow frames), and the defines of iir/spans.cl.
#include "iir/spans.cl"

#if !defined(GROUP_SIZE) || !defined(STAGED)
#error "group_spans.cl needs GROUP_SIZE and STAGED"
#endif

// The states of a short cascade stay in registers.
#if SECTIONS <= 8
#define FOR_EACH_SECTION(section) unrolled_for (int section = 0; section < SECTIONS; ++section)
#else
#define FOR_EACH_SECTION(section) for (int section = 0; section < SECTIONS; ++section)
#endif

#if STAGED
#define STRIPS (GROUP_SIZE / WIDTH)
#define BUSY_ITEMS (STRIPS * WIDTH)
// One frame of padding puts neighbouring strips in different banks.
#define STAGED_PITCH ((TILE + 1) * WIDTH)

// The work-group's tiles lie one after another, and each work-item copies every GROUP_SIZE-th part of them.
typedef struct {
    long strip;
    int part;    // within the strip's tile
    int staged;  // the index in local memory, or -1 if the strip has no whole tile at this frame
} Copy;

INLINE Copy own_copy(const Pass* pass, long frame, int number) {
    const int index = number * GROUP_SIZE + (int)get_local_id(0);
    const int row = index / (TILE * WIDTH), part = index % (TILE * WIDTH);
    const long strip = (long)get_group_id(0) * STRIPS + row;
    const bool exists = row < STRIPS && strip / PLANES * pass->span_frames + frame + TILE <= pass->frames;
    const Copy copy = {exists ? strip : 0, part, exists ? row * STAGED_PITCH + part : -1};
    return copy;
}

// All the loads come first, so that their latencies overlap. The first strip stands in for a strip that has ended.
INLINE void stage_input(const Pass* pass, long frame, local scalar* staged) {
    scalar parts[TILE];
    unrolled_for (int i = 0; i < TILE; ++i) {
        const Copy copy = own_copy(pass, frame, i);
        parts[i] = read_part(pass, strip_start(pass, copy.strip, pass->in_pitch) + frame * WIDTH + copy.part);
    }
    unrolled_for (int i = 0; i < TILE; ++i) {
        const Copy copy = own_copy(pass, frame, i);
        if (copy.staged >= 0) {
            staged[copy.staged] = parts[i];
        }
    }
}

INLINE void write_staged(const Pass* pass, long frame, local const scalar* staged) {
    for (int i = 0; i < TILE; ++i) {
        const Copy copy = own_copy(pass, frame, i);
        if (copy.staged >= 0) {
            pass->output[strip_start(pass, copy.strip, pass->out_pitch) + frame * WIDTH + copy.part] =
                staged[copy.staged];
        }
    }
}
#else
#define BUSY_ITEMS GROUP_SIZE
#endif

INLINE void filter_tile(const Pass* pass, SectionState* states, scalar* tile) {
    FOR_EACH_SECTION (section) {
        unrolled_for (int frame = 0; frame < TILE; frame += 4) {
            filter_four_frames(pass->sections + section, states + section, tile + frame, 1);
        }
    }
}

kernel void filter_spans(SPAN_ARGS) {
    const Pass pass = THIS_PASS;
    const int item = (int)get_local_id(0);
    const long job = (long)get_group_id(0) * BUSY_ITEMS + item;
    const long span = job / SIGNALS, signal = job % SIGNALS;
    const long count = item < BUSY_ITEMS ? frames_in_span(&pass, span) : 0;
    const long from = strip_start(&pass, job / WIDTH, in_pitch) + job % WIDTH;
    const long to = strip_start(&pass, job / WIDTH, out_pitch) + job % WIDTH;

    SectionState states[SECTIONS];
    FOR_EACH_SECTION (section) {
        unrolled_for (int i = 0; i < 2; ++i) {
            states[section].value[i] = count > 0 ? starting_state(&pass, span, signal, section, i) : 0;
            states[section].lost[i] = count > 0 ? starting_state(&pass, span, signal, section, 2 + i) : 0;
        }
    }

#if STAGED
    local scalar staged[STRIPS * STAGED_PITCH];
    const int own = item / WIDTH * STAGED_PITCH + item % WIDTH;
    for (long frame = skipped_frames; frame + TILE <= span_frames; frame += TILE) {
        stage_input(&pass, frame, staged);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (frame + TILE <= count) {
            scalar tile[TILE];
            unrolled_for (int i = 0; i < TILE; ++i) {
                tile[i] = staged[own + i * WIDTH];
            }
            filter_tile(&pass, states, tile);
            unrolled_for (int i = 0; i < TILE; ++i) {
                staged[own + i * WIDTH] = tile[i];
            }
        }
        // A work-item's next input overwrites only the places that the same work-item copies out here.
        barrier(CLK_LOCAL_MEM_FENCE);
        if (is_final_pass) {
            write_staged(&pass, frame, staged);
        }
    }
#else
    for (long frame = skipped_frames; frame + TILE <= count; frame += TILE) {
        scalar tile[TILE];
        unrolled_for (int i = 0; i < TILE; ++i) {
            tile[i] = read_part(&pass, from + (frame + i) * WIDTH);
        }
        filter_tile(&pass, states, tile);
        if (is_final_pass) {
            unrolled_for (int i = 0; i < TILE; ++i) {
                pass.output[to + (frame + i) * WIDTH] = tile[i];
            }
        }
    }
#endif

    // Only the last span of the final pass can end within a tile.
    for (long frame = count / TILE * TILE; frame < count; ++frame) {
        scalar sample = read_part(&pass, from + frame * WIDTH);
        FOR_EACH_SECTION (section) {
            sample = filter_one_frame(pass.sections + section, states + section, sample);
        }
        pass.output[to + frame * WIDTH] = sample;
    }

    if (count > 0) {
        FOR_EACH_SECTION (section) {
            unrolled_for (int i = 0; i < 2; ++i) {
                save_state(&pass, span, signal, section, i, states[section].value[i]);
                save_state(&pass, span, signal, section, 2 + i, states[section].lost[i]);
            }
        }
    }
}
