// Compiles the loops of recursive filters for each instruction set.
#include "native/iir_loops.hpp"

#include "native/samples.hpp"

#define LOOPS_FILE "native/iir_loops.cpp"
#include "native/each_set-inl.hpp"

#define TABLE const

HWY_BEFORE_NAMESPACE();
namespace clsignal::native::HWY_NAMESPACE {

#include "native/vectors-inl.hpp"

template <class T, std::size_t Lanes>
struct Recursion {
    using V = Simd<T, Lanes>;
    using real = typename V::real;
    using Transition = native::Transition<T>;
    using Coefficients = native::Coefficients<T>;
    using Single = Recursion<T, 1>;

#include "common/section.cl"

    INLINE SectionState load_state(const T* from, std::size_t pitch) {
        return {{V::load(from), V::load(from + pitch)}, {V::load(from + 2 * pitch), V::load(from + 3 * pitch)}};
    }

    INLINE void store_state(T* to, std::size_t pitch, const SectionState& state) {
        unrolled_for (std::size_t i = 0; i < 2; ++i) {
            V::store(to + i * pitch, state.value[i]);
            V::store(to + (2 + i) * pitch, state.lost[i]);
        }
    }

    INLINE void copy_lanes(void* to, const void* from, std::size_t count) {
        if (count == Lanes) {
            std::memcpy(to, from, sizeof(real));
        } else {
            std::memcpy(to, from, count * sizeof(T));
        }
    }

    /// Passes consecutive frames of the signals from `first` on through every section.
    INLINE void filter_rows(const IirCall<T>& call, std::size_t first, real* rows, std::size_t frames) {
        T* stored = call.states + first;
        for (const Coefficients& section : call.sections) {
            SectionState state = load_state(stored, call.state_pitch);
            std::size_t frame = 0;
            for (; frame + 4 <= frames; frame += 4) {
                filter_four_frames(&section, &state, rows + frame, 1);
            }
            for (; frame < frames; ++frame) {
                rows[frame] = filter_one_frame(&section, &state, rows[frame]);
            }
            store_state(stored, call.state_pitch, state);
            stored += state_rows * call.state_pitch;
        }
    }

    /// Each lane takes one signal.
    static void across_signals(const IirCall<T>& call, const T* from, std::size_t frames, T* to) {
        constexpr std::size_t tile_frames = 32;
        real rows[tile_frames];
        for (std::size_t start = 0; start < frames; start += tile_frames) {
            const std::size_t count = std::min(tile_frames, frames - start);
            for (std::size_t first = 0; first < call.width; first += Lanes) {
                const std::size_t signals = std::min(Lanes, call.width - first);
                for (std::size_t frame = 0; frame < count; ++frame) {
                    rows[frame] = real{};
                    copy_lanes(&rows[frame], from + (start + frame) * call.width + first, signals);
                }
                filter_rows(call, first, rows, count);
                for (std::size_t frame = 0; frame < count; ++frame) {
                    copy_lanes(to + (start + frame) * call.width + first, &rows[frame], signals);
                }
            }
        }
    }

    template <std::size_t Distance>
    INLINE real raised(real values) {
        return V::template shuffled<&raised_lane<Lanes, Distance>>(real{}, values);
    }

    /// A prefix scan: adds to each block's final state what remains of the final states of all the earlier blocks.
    template <std::size_t Distance = 1>
    INLINE void carry_over_blocks(const BlockCoefficients<T>& block, real* ends) {
        if constexpr (Distance < Lanes) {
            const real earlier[2] = {raised<Distance>(ends[0]), raised<Distance>(ends[1])};
            unrolled_for (std::size_t i = 0; i < 2; ++i) {
                ends[i] += block.powers[i][0][Distance] * earlier[0];
                ends[i] += block.powers[i][1][Distance] * earlier[1];
            }
            carry_over_blocks<2 * Distance>(block, ends);
        }
    }

    /// Returns the state at the start of each block, and advances `carried` to the end of the first `blocks` blocks.
    INLINE SectionState block_starts(const BlockCoefficients<T>& block, const real* rows, std::size_t step,
                                     std::size_t blocks, typename Single::SectionState& carried) {
        real sums[2][2] = {};
        unrolled_for (std::size_t frame = 0; frame < block_frames; ++frame) {
            sums[0][frame % 2] += block.input_to_state[frame][0] * rows[frame * step];
            sums[1][frame % 2] += block.input_to_state[frame][1] * rows[frame * step];
        }
        real ends[2] = {sums[0][0] + sums[0][1], sums[1][0] + sums[1][1]};
        carry_over_blocks(block, ends);
        SectionState starts{};
        unrolled_for (std::size_t i = 0; i < 2; ++i) {
            starts.value[i] = V::load(block.powers[i][0].data()) * carried.value[0] +
                              V::load(block.powers[i][1].data()) * carried.value[1] + raised<1>(ends[i]);
        }
        const T drive[2] = {ends[0][blocks - 1], ends[1][blocks - 1]};
        Single::advance_state(&block.transitions[blocks - 1], drive, &carried);
        return starts;
    }

    /// Each of the first `blocks` lanes takes a block of frames. Row r holds scalar r of every block.
    static void along_time(const IirCall<T>& call, const T* from, std::size_t blocks, T* to) {
        const std::size_t width = call.width;
        const std::size_t block_scalars = block_frames * width;
        real rows[block_frames * Lanes / 2];
        for (std::size_t first = 0; first < block_scalars; first += Lanes) {
            real square[Lanes];
            unrolled_for (std::size_t lane = 0; lane < Lanes; ++lane) {
                square[lane] = V::load(from + std::min(lane, blocks - 1) * block_scalars + first);
            }
            V::template transpose<1>(square);
            unrolled_for (std::size_t row = 0; row < Lanes; ++row) {
                rows[first + row] = square[row];
            }
        }
        for (std::size_t section = 0; section < call.sections.size(); ++section) {
            for (std::size_t signal = 0; signal < width; ++signal) {
                T* stored = call.states + section * state_rows * call.state_pitch + signal;
                auto carried = Single::load_state(stored, call.state_pitch);
                SectionState state = block_starts(call.blocks[section], rows + signal, width, blocks, carried);
                Single::store_state(stored, call.state_pitch, carried);
                for (std::size_t frame = 0; frame < block_frames; frame += 4) {
                    filter_four_frames(&call.sections[section], &state, rows + frame * width + signal, width);
                }
            }
        }
        for (std::size_t first = 0; first < block_scalars; first += Lanes) {
            real square[Lanes];
            unrolled_for (std::size_t row = 0; row < Lanes; ++row) {
                square[row] = rows[first + row];
            }
            V::template transpose<1>(square);
            unrolled_for (std::size_t lane = 0; lane < Lanes; ++lane) {
                if (lane < blocks) {
                    V::store(to + lane * block_scalars + first, square[lane]);
                }
            }
        }
    }

    static void filter(const IirCall<T>& call, const T* from, std::size_t frames, T* to) {
        if (!lanes_run_along_time(call.width, Lanes)) {
            across_signals(call, from, frames, to);
            return;
        }
        // Scalar code is quicker for a single block.
        std::size_t done = 0;
        if constexpr (Lanes > 1) {
            while (!call.blocks.empty() && frames - done >= 2 * block_frames) {
                const std::size_t blocks = std::min(Lanes, (frames - done) / block_frames);
                along_time(call, from + done * call.width, blocks, to + done * call.width);
                done += blocks * block_frames;
            }
        }
        Single::across_signals(call, from + done * call.width, frames - done, to + done * call.width);
    }
};

template <class T>
constexpr IirLoops<T> own_iir_loops{.filter = Recursion<T, LANES_OF(T)>::filter};

}  // namespace clsignal::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clsignal::native {

template <class T>
const IirLoops<T>& iir_loops(const runtime::DeviceFacts& facts) {
    return *FOR_TARGET(widest_loops<T>(facts).target, own_iir_loops<T>);
}

template const IirLoops<float>& iir_loops(const runtime::DeviceFacts&);
template const IirLoops<double>& iir_loops(const runtime::DeviceFacts&);

}  // namespace clsignal::native
#endif
