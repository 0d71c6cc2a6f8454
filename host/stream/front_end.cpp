#include "stream/front_end.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "math/integers.hpp"
#include "native/denormals.hpp"
#include "runtime/access.hpp"
#include "stream/limits.hpp"

namespace clsignal::stream {
namespace {

// How the frames of the input or of the output lie in a span.
struct FrameLayout {
    Layout layout;
    std::size_t channels;
    std::size_t bins;
};

FrameLayout input_frames_of(const StreamShape& shape) { return {shape.layout, shape.input_channels, shape.input_bins}; }
FrameLayout output_frames_of(const StreamShape& shape) { return {shape.layout, shape.output_channels, shape.bins}; }

// The region of `count` frames from frame `first` on, in a span of `size` samples.
// Planar channels divide the span into equal rows. A row holds one channel's frames, each with its bins.
call::Region frames_of(std::size_t size, const FrameLayout& frames, std::size_t first, std::size_t count) {
    const auto [layout, channels, bins] = frames;
    if (layout == Layout::planar) {
        return {.offset = first * bins, .length = count * bins, .rows = channels, .pitch = size / channels};
    }
    return {.offset = first * channels * bins, .length = count * channels * bins};
}

}  // namespace

FrontEnd::FrontEnd(runtime::Engine& engine, std::shared_ptr<Operator> op)
    : caller_(engine),
      op_(std::move(op)),
      shape_(op_->shape()),
      input_bytes_(format_of(shape_.input_type).bytes()),
      output_bytes_(format_of(shape_.output_type).bytes()) {
    const std::size_t input_frame_bytes = shape_.input_frame_size() * input_bytes_;
    const std::size_t output_frame_bytes = shape_.output_frame_size() * output_bytes_;
    caller_.reserve({shape_.block_size * input_frame_bytes,
                     math::saturating_product(op_->most_outputs(shape_.block_size), output_frame_bytes)});
}

std::size_t FrontEnd::frames_in(std::size_t input_size) const {
    const std::size_t frames = math::ceil_div(input_size, shape_.input_frame_size());
    if (frames * shape_.input_frame_size() != input_size) {
        refuse("input has {} samples, which is not a whole number of frames of {} channels{}", input_size,
               shape_.input_channels, shape_.input_bins > 1 ? fmt::format(" with {} bins", shape_.input_bins) : "");
    }
    return frames;
}

std::size_t FrontEnd::samples_in(std::size_t output_frames) const {
    const std::size_t samples = math::saturating_product(output_frames, shape_.output_frame_size());
    if (samples == std::numeric_limits<std::size_t>::max()) {
        refuse("this input gives more output than a size can count");
    }
    return samples;
}

std::size_t FrontEnd::output_size(std::size_t input_size) const {
    return samples_in(op_->output_frames(frames_in(input_size)));
}

std::size_t FrontEnd::max_output_size(std::size_t input_size) const {
    return samples_in(op_->most_outputs(frames_in(input_size)));
}

std::size_t FrontEnd::input_size_for(std::size_t output_size) const {
    // Larger than any real buffer, and small enough that no operator's count overflows.
    constexpr std::size_t most_samples = std::size_t{1} << 46;
    const std::size_t wanted = math::ceil_div(output_size, shape_.output_frame_size());
    const auto suffices = [&](std::size_t frames) { return op_->output_frames(frames) >= wanted; };
    const std::size_t frames = math::least_where(0, most_samples / shape_.input_frame_size(), suffices);
    if (!suffices(frames)) {
        refuse("output_size is {}, but no call of up to {} samples writes that much", output_size, most_samples);
    }
    return frames * shape_.input_frame_size();
}

std::size_t FrontEnd::tail_size_after(std::size_t input_size) const {
    return samples_in(op_->tail_after(frames_in(input_size)));
}

std::size_t FrontEnd::max_tail_size() const { return samples_in(op_->timing().longest_tail); }

// The operator waits for its queued calls, so every failure is known afterwards.
std::vector<cf64> FrontEnd::state() {
    std::vector<cf64> values = op_->state();
    require_no_failure();
    return values;
}

void FrontEnd::require_no_failure() {
    const auto pending = std::ranges::find_if(in_flight_, [this](const runtime::CompletionPtr& completion) {
        const runtime::Progress progress = engine().progress(completion);
        failed_ = failed_ || progress == runtime::Progress::failed;
        return progress == runtime::Progress::pending;
    });
    in_flight_.erase(in_flight_.begin(), pending);
    if (failed_) {
        fail(ErrorCode::device_failure, "an earlier call failed on {}, so this stream needs reset()",
             engine().facts().device.name);
    }
}

Event FrontEnd::submit_request(const call::Request& request, const std::vector<Event>& after) {
    require_no_failure();
    Event done = caller_.run(request, after);
    failed_ = false;
    is_native_ = is_native_ && request.units == 0;
    if (const runtime::CompletionPtr& completion = detail::Access::completion(done)) {
        in_flight_.push_back(completion);
    }
    return done;
}

// A host call comes after the stream's queued calls, and reports their failure.
void FrontEnd::begin_native_call() {
    if (failed_ || !in_flight_.empty()) {
        require_no_failure();
        failed_ = true;
        for (const runtime::CompletionPtr& completion : std::exchange(in_flight_, {})) {
            engine().wait(completion);
        }
    }
    failed_ = true;
    is_native_ = true;
}

call::View FrontEnd::host_view(const void* start, std::size_t size, std::size_t channels) const {
    return call::View::on_host(start, shape_.layout == Layout::planar ? size / channels : 1);
}

call::SpanRequirement FrontEnd::output_need(const AnySpan& output, std::size_t frames) const {
    const std::size_t samples = samples_in(frames);
    const std::size_t extent = shape_.layout == Layout::planar
                                   ? frames_of(output.size, output_frames_of(shape_), 0, frames).extent()
                                   : samples;
    return {shape_.output_type, samples, math::saturating_product(extent, output_bytes_)};
}

std::size_t FrontEnd::process(const AnyConstSpan& input, const AnySpan& output) {
    const std::size_t frames = math::ceil_div(input.size, shape_.input_frame_size());
    const call::SpanRequirement input_need{shape_.input_type, frames * shape_.input_frame_size()};
    if (frames == 0 && satisfies(input, input_need) && satisfies(output, call::SpanRequirement{shape_.output_type})) {
        require_no_failure();
        return 0;
    }
    if (frames <= op_->crossover() && satisfies(input, input_need)) {
        const std::size_t outputs = op_->output_frames(frames);
        const call::SpanRequirement need = output_need(output, outputs);
        if (satisfies(output, need) && !call::overlap(input.data, input.size * input_bytes_, output.data, need.bytes)) {
            begin_native_call();
            const native::DenormalsAreZero in_this_call;
            op_->submit(host_view(input.data, input.size, shape_.input_channels), frames,
                        host_view(output.data, output.size, shape_.output_channels), {});
            output_position_ += outputs;
            failed_ = false;
            return need.samples;
        }
    }
    return process_operands({"input", input, shape_.input_type}, {"output", output, shape_.output_type}, {}).count;
}

bool FrontEnd::flushes_natively() const {
    const std::size_t crossover = op_->crossover();
    const std::size_t tail = op_->tail_after(0);
    const bool is_short =
        tail <= 1 || static_cast<double>(tail) <= static_cast<double>(crossover) * op_->timing().rate_ratio;
    return crossover == call::always_native || (is_native_ && crossover > 0 && is_short);
}

std::size_t FrontEnd::flush(const AnySpan& output) {
    const call::SpanRequirement need = output_need(output, op_->tail_after(0));
    if (!flushes_natively() || !satisfies(output, need)) {
        return flush_operand({"output", output, shape_.output_type}, {}).count;
    }
    begin_native_call();
    if (need.samples > 0) {
        const native::DenormalsAreZero in_this_call;
        op_->submit_tail(host_view(output.data, output.size, shape_.output_channels), {});
    }
    start_at(0);
    return need.samples;
}

Queued FrontEnd::enqueue(const AnyBuffer& input, const AnyBuffer& output, const std::vector<Event>& after) {
    call::require_device_path(op_->crossover());
    return process_operands({"input", input, shape_.input_type}, {"output", output, shape_.output_type}, after);
}

Queued FrontEnd::enqueue_flush(const AnyBuffer& output, const std::vector<Event>& after) {
    call::require_device_path(op_->crossover());
    return flush_operand({"output", output, shape_.output_type}, after);
}

Queued FrontEnd::process_operands(const call::Operand& input, const call::Operand& output,
                                  const std::vector<Event>& after) {
    const std::size_t count = output_size(input.size);
    const std::uint64_t first_output = output_position_;
    const auto input_region = [&](std::size_t first, std::size_t frames) {
        return frames_of(input.size, input_frames_of(shape_), first, frames);
    };
    const auto output_region = [&](std::size_t /*first*/, std::size_t frames) {
        const std::size_t written = output_position_ - first_output;
        return frames_of(output.size, output_frames_of(shape_), written, op_->output_frames(frames));
    };
    const auto submit = [this](const call::Piece& piece) {
        failed_ = true;
        output_position_ += op_->output_frames(piece.count);
        return op_->submit(piece.views[0], piece.count, piece.views[1], piece.after);
    };
    return {submit_request({{reads(input, input_region), writes(output, output_region)}, frames_in(input.size), submit},
                           after),
            count};
}

// A tail cannot be split, so it is one unit of work.
Queued FrontEnd::flush_operand(const call::Operand& output, const std::vector<Event>& after) {
    const std::size_t count = tail_size_after(0);
    const auto region = [&](std::size_t /*first*/, std::size_t /*units*/) {
        return frames_of(output.size, output_frames_of(shape_), 0, op_->tail_after(0));
    };
    const auto submit = [this](const call::Piece& piece) {
        failed_ = true;
        return op_->submit_tail(piece.views[0], piece.after);
    };
    Event done = submit_request({{writes(output, region)}, count > 0 ? 1U : 0U, submit}, after);
    op_->start_at(0);
    output_position_ = 0;
    return {std::move(done), count};
}

void FrontEnd::start_at(std::uint64_t position) {
    require_within("position", position, 0, max_position);
    output_position_ = op_->first_output_at(position);
    op_->start_at(position);
    in_flight_.clear();
    is_native_ = true;
    failed_ = false;
}

}  // namespace clsignal::stream
