#include "stream/block_buffer.hpp"

#include <algorithm>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::stream {

// An operator that gives more than it takes gets fewer frames at a time.
std::size_t native_block_size(const Operator& op, std::size_t block_size) {
    constexpr double native_samples = 16384;
    const StreamShape shape = op.shape();
    const double outputs_per_frame = op.timing().rate_ratio * static_cast<double>(shape.output_frame_size());
    const double widest = std::max(static_cast<double>(shape.input_frame_size()), outputs_per_frame);
    return std::clamp<std::size_t>(static_cast<std::size_t>(native_samples / widest), 1, block_size);
}

BlockBuffer::BlockBuffer(runtime::Engine& engine, const Operator& op, std::size_t block_size, std::size_t crossover,
                         std::string purpose)
    : engine_(&engine), shape_(op.shape()), purpose_(std::move(purpose)) {
    const std::size_t tail = op.timing().longest_tail;
    if (crossover != call::always_native) {
        view_for(std::max(op.most_outputs(block_size), tail), false);
    }
    if (crossover > 0) {
        view_for(std::max(op.most_outputs(native_block_size(op, block_size)), tail), true);
    }
}

call::View BlockBuffer::view_for(std::size_t frames, bool is_native) {
    std::size_t& room = is_native ? host_frames_ : device_frames_;
    if (frames > room) {
        const std::size_t bytes =
            math::saturating_product(frames, shape_.output_frame_size() * format_of(shape_.output_type).bytes());
        engine_->require_allocatable(bytes, purpose_);
        if (is_native) {
            on_host_ = native::Array<std::byte>(bytes);
        } else {
            on_device_ = engine_->allocate(bytes, purpose_);
        }
        room = frames;
    }
    const std::size_t pitch = shape_.layout == Layout::planar ? room * shape_.bins : 1;
    return is_native ? call::View::on_host(on_host_.data(), pitch) : call::View{on_device_.get(), 0, pitch};
}

}  // namespace clsignal::stream
