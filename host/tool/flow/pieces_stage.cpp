// A stage that filters several blocks of a file at once, since the native loops start no threads of their own.
// Each block has a pipeline of its own, which starts a history's length before the block.
#include <algorithm>
#include <future>

#include "clsignal/aligned.hpp"
#include "tool/flow/stage.hpp"

namespace tool {
namespace {

class PiecesStage final : public Stage {
public:
    PiecesStage(std::vector<clsignal::AnyStream> pipelines, Consume consume)
        : shape_(pipelines[0].shape()),
          frame_bytes_(shape_.input_frame_size() * clsignal::sample_bytes(shape_.input_type)),
          history_bytes_(pipelines[0].history() * frame_bytes_),
          consume_(std::move(consume)),
          deliveries_(pipelines.size()) {
        const std::size_t most_outputs = pipelines[0].max_output_size(shape_.block_size * shape_.input_frame_size());
        for (clsignal::AnyStream& pipeline : pipelines) {
            pieces_.push_back({std::move(pipeline), Bytes(shape_.block_size * frame_bytes_),
                               Bytes(most_outputs * clsignal::sample_bytes(shape_.output_type))});
        }
    }

    std::span<std::byte> acquire() override {
        await(deliveries_[next_]);
        return pieces_[next_].input;
    }

    void commit(std::size_t bytes) override {
        Piece& piece = pieces_[next_];
        const std::span<const std::byte> block = std::span(piece.input).first(bytes);
        const std::uint64_t start = position_ - history_.size() / frame_bytes_;
        // The task drops its hold on the task before it, so that the tasks do not form a chain as long as the file.
        auto task = [this, &piece, block, start, history = history_, before = latest()]() mutable {
            const std::shared_future<void> previous = std::move(before);
            const std::span<const std::byte> output = compute(piece, start, history, block);
            await(previous);
            consume_(output);
        };
        deliveries_[next_] = std::async(std::launch::async, std::move(task)).share();
        history_.insert(history_.end(), block.end() - static_cast<std::ptrdiff_t>(std::min(bytes, history_bytes_)),
                        block.end());
        history_.erase(history_.begin(),
                       history_.end() - static_cast<std::ptrdiff_t>(std::min(history_.size(), history_bytes_)));
        position_ += bytes / frame_bytes_;
        next_ = (next_ + 1) % pieces_.size();
    }

    void finish() override { await(latest()); }

private:
    using Bytes = clsignal::AlignedVector<std::byte>;

    struct Piece {
        clsignal::AnyStream pipeline;
        Bytes input;
        Bytes output;
    };

    [[nodiscard]] const std::shared_future<void>& latest() const {
        return deliveries_[(next_ + pieces_.size() - 1) % pieces_.size()];
    }

    // Rethrows the failure of that block, or of any block before it.
    static void await(const std::shared_future<void>& delivery) {
        if (delivery.valid()) {
            delivery.get();
        }
    }

    std::span<const std::byte> compute(Piece& piece, std::uint64_t start, std::span<const std::byte> history,
                                       std::span<const std::byte> block) const {
        const std::size_t input_bytes = clsignal::sample_bytes(shape_.input_type);
        const std::size_t output_bytes = clsignal::sample_bytes(shape_.output_type);
        const clsignal::AnySpan output(shape_.output_type, piece.output.data(), piece.output.size() / output_bytes);
        piece.pipeline.start_at(start);
        piece.pipeline.process({shape_.input_type, history.data(), history.size() / input_bytes}, output);
        const std::size_t count =
            piece.pipeline.process({shape_.input_type, block.data(), block.size() / input_bytes}, output);
        return std::span(piece.output).first(count * output_bytes);
    }

    clsignal::StreamShape shape_;
    std::size_t frame_bytes_;
    std::size_t history_bytes_;
    Consume consume_;
    std::vector<std::byte> history_;
    std::uint64_t position_ = 0;
    std::size_t next_ = 0;
    std::vector<Piece> pieces_;
    // Last, since destroying these waits for the tasks, which use everything else.
    std::vector<std::shared_future<void>> deliveries_;
};

}  // namespace

std::unique_ptr<Stage> make_pieces_stage(std::vector<clsignal::AnyStream> pipelines, Consume consume) {
    return std::make_unique<PiecesStage>(std::move(pipelines), std::move(consume));
}

}  // namespace tool
