// A stage that runs a segment's pipeline on the library's ring.
#include <algorithm>
#include <cmath>

#include "clsignal/ring.hpp"
#include "tool/context_choice.hpp"
#include "tool/flow/stage.hpp"

namespace tool {
namespace {

class RingStage final : public Stage {
public:
    RingStage(clsignal::AnyStream pipeline, const Segment& segment, Consume consume)
        : pipeline_(std::move(pipeline)),
          shape_(pipeline_.shape()),
          input_sample_bytes_(clsignal::sample_bytes(shape_.input_type)),
          output_sample_bytes_(clsignal::sample_bytes(shape_.output_type)),
          keeps_tail_(segment.tail == Tail::kept),
          duration_(segment.duration),
          first_kept_(segment.skipped_frames * shape_.output_frame_size()),
          consume_(std::move(consume)),
          ring_(pipeline_, [this](const void* samples, std::size_t count) { deliver(samples, count); }, {}) {}

    std::span<std::byte> acquire() override {
        const auto [block, samples] = ring_.acquire(true);
        return {static_cast<std::byte*>(block), samples * input_sample_bytes_};
    }

    void commit(std::size_t bytes) override {
        frames_in_ += bytes / input_sample_bytes_ / shape_.input_frame_size();
        ring_.commit(bytes / input_sample_bytes_);
    }

    void finish() override {
        ring_.drain();
        if (duration_) {
            const long double frames =
                std::ceil(static_cast<long double>(frames_in_) * duration_->up / duration_->down);
            end_kept_ = first_kept_ + static_cast<std::uint64_t>(frames) * shape_.output_frame_size();
        }
        if (keeps_tail_) {
            ring_.flush();
        }
    }

private:
    // Passes on the part of the output that lies from first_kept_ to end_kept_.
    void deliver(const void* samples, std::size_t count) {
        const std::uint64_t first = std::clamp(first_kept_, samples_out_, samples_out_ + count) - samples_out_;
        const std::uint64_t end = std::clamp(end_kept_, samples_out_, samples_out_ + count) - samples_out_;
        samples_out_ += count;
        if (first < end) {
            consume_({static_cast<const std::byte*>(samples) + first * output_sample_bytes_,
                      (end - first) * output_sample_bytes_});
        }
    }

    clsignal::AnyStream pipeline_;
    clsignal::StreamShape shape_;
    std::size_t input_sample_bytes_;
    std::size_t output_sample_bytes_;
    bool keeps_tail_;
    std::optional<Mapping> duration_;
    std::uint64_t frames_in_ = 0;
    std::uint64_t samples_out_ = 0;
    std::uint64_t first_kept_;
    std::uint64_t end_kept_ = UINT64_MAX;
    Consume consume_;
    clsignal::detail::RawRing ring_;  // Last, so that the ring's thread ends before anything that it uses.
};

}  // namespace

std::size_t SegmentInput::block_frames() const {
    // On a device, narrow samples allow longer blocks, so that the kernels after a decimation have enough work.
    const std::size_t bytes = is_native(context) ? 1 << 19 : 1 << 21;
    const std::size_t usual_samples = bytes / std::min<std::size_t>(8, clsignal::sample_bytes(type));
    const auto samples =
        static_cast<std::size_t>(static_cast<double>(usual_samples) / std::max(1.0, segment.growth / 4));
    std::size_t taps =
        segment.zero_phase && segment.zero_phase->sections.empty() ? segment.zero_phase->responses[0].size() : 0;
    for (const ChainLink& link : segment.links) {
        taps = std::max(taps, link.taps);
    }
    return std::max(
        {std::size_t{1}, samples / segment.channels, std::min(16 * taps, (std::size_t{1} << 20U) / segment.channels)});
}

clsignal::AnyChain SegmentInput::chain(std::size_t links) const {
    clsignal::AnyChain chain(context, type, {segment.channels, zero_point});
    for (const ChainLink& link : std::span(segment.links).first(links)) {
        chain = link.append(chain);
    }
    return chain;
}

clsignal::SampleType SegmentInput::output_type() const {
    return clsignal::computed_type_of(chain(segment.links.size()).output_type());
}

std::unique_ptr<Stage> make_ring_stage(clsignal::AnyStream pipeline, const Segment& segment, Consume consume) {
    return std::make_unique<RingStage>(std::move(pipeline), segment, std::move(consume));
}

}  // namespace tool
