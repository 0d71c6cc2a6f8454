// The output is made in tiles of whole frames: each tile is read, reversed and shifted while it is in the cache.
#include "fft/edges_native.hpp"

#include <algorithm>
#include <cstring>

#include "native/array.hpp"
#include "native/samples.hpp"

namespace clsignal::fft {
namespace {

template <class T>
class TiledExtension final : public NativeExtension {
public:
    TiledExtension(const runtime::DeviceFacts& facts, const ExtensionProblem& problem, double zero_point)
        : problem_(problem),
          edge_frames_(problem.edge_frames()),
          reader_(facts, problem.input, zero_point),
          width_(problem.frame_scalars()),
          tile_frames_(std::clamp<std::size_t>(1024 / width_, 1, problem.output_frames())),
          tile_(tile_frames_ * width_),
          shifts_(tile_frames_ * width_),
          term_(width_) {}

    void run(const std::byte* input, std::size_t blocks, std::byte* output, void* baselines) override {
        const std::size_t count = problem_.output_frames();
        for (std::size_t block = 0; block < blocks; ++block) {
            const std::byte* from = input + block * problem_.length * frame_bytes();
            if (problem_.baseline != Baseline::none) {
                set_shifts(from, static_cast<T*>(baselines) + 2 * block * width_);
            }
            for (std::size_t done = 0; done < count; done += tile_frames_) {
                const std::size_t frames = std::min(tile_frames_, count - done);
                read_extended(from, problem_.reversed ? count - done - frames : done, frames);
                if (problem_.reversed) {
                    reverse_tile(frames);
                }
                write_tile(frames * width_, output + (block * count + done) * width_ * sizeof(T));
            }
        }
    }

private:
    [[nodiscard]] std::size_t frame_bytes() const { return problem_.frame_samples * reader_.format().bytes(); }

    void read_frames(const std::byte* block, std::size_t first, std::size_t frames, T* to) const {
        reader_.read(block + first * frame_bytes(), 1, frames * problem_.frame_samples, to);
    }

    void read_edge(const std::byte* block, const EdgeFrame& edge, T* to) {
        const std::array<std::size_t, 3> sources{edge.source, 0, problem_.length - 1};
        std::fill_n(to, width_, T{});
        for (std::size_t term = 0; term < sources.size(); ++term) {
            if (const auto weight = static_cast<T>(edge.weights[term]); weight != 0) {
                read_frames(block, sources[term], 1, term_.data());
                std::transform(to, to + width_, term_.data(), to, [&](T sum, T value) { return sum + weight * value; });
            }
        }
    }

    // Fills the tile with the frames of the extended block from `start` on.
    void read_extended(const std::byte* block, std::size_t start, std::size_t frames) {
        for (std::size_t done = 0; done < frames;) {
            const std::size_t place = start + done;
            const std::ptrdiff_t frame = static_cast<std::ptrdiff_t>(place) - problem_.before;
            T* to = tile_.data() + done * width_;
            if (frame < 0 || static_cast<std::size_t>(frame) >= problem_.length) {
                read_edge(block, edge_frames_[frame < 0 ? place : place - problem_.length], to);
                ++done;
            } else {
                const std::size_t inside = std::min(frames - done, problem_.length - static_cast<std::size_t>(frame));
                read_frames(block, static_cast<std::size_t>(frame), inside, to);
                done += inside;
            }
        }
    }

    void reverse_tile(std::size_t frames) {
        T* tile = tile_.data();
        if (width_ == 1) {
            std::reverse(tile, tile + frames);
            return;
        }
        for (std::size_t n = 0; n < frames / 2; ++n) {
            std::swap_ranges(tile + n * width_, tile + (n + 1) * width_, tile + (frames - 1 - n) * width_);
        }
    }

    // Repeats the block's shift for each frame of a tile.
    void set_shifts(const std::byte* block, T* baselines) {
        T* shifts = shifts_.data();
        if (problem_.baseline == Baseline::restore) {
            const auto gain = static_cast<T>(problem_.gain);
            std::transform(baselines, baselines + width_, baselines + width_, shifts,
                           [&](T first, T second) { return gain * (gain * first + second); });
        } else {
            read_extended(block, problem_.reversed ? problem_.output_frames() - 1 : 0, 1);
            std::copy_n(tile_.data(), width_, baselines + (problem_.baseline == Baseline::remove ? 0 : width_));
            std::transform(tile_.data(), tile_.data() + width_, shifts, std::negate());
        }
        for (std::size_t filled = width_; filled < shifts_.size(); filled *= 2) {
            std::copy_n(shifts, std::min(filled, shifts_.size() - filled), shifts + filled);
        }
    }

    void write_tile(std::size_t scalars, std::byte* to) const {
        const T* tile = tile_.data();
        const T* shifts = shifts_.data();
        for (std::size_t i = 0; i < scalars; ++i) {
            const T value = tile[i] + shifts[i];
            std::memcpy(to + i * sizeof(T), &value, sizeof(T));
        }
    }

    ExtensionProblem problem_;
    std::vector<EdgeFrame> edge_frames_;
    native::SampleReader reader_;
    std::size_t width_;
    std::size_t tile_frames_;
    native::Array<T> tile_;
    native::Array<T> shifts_;
    native::Array<T> term_;
};

}  // namespace

std::unique_ptr<NativeExtension> NativeExtension::make(const runtime::DeviceFacts& facts,
                                                       const ExtensionProblem& problem, double zero_point) {
    return native::make_in_precision<NativeExtension, TiledExtension>(problem.input, facts, problem, zero_point);
}

}  // namespace clsignal::fft
