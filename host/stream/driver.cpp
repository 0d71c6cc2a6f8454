#include "stream/driver.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "common/addresses.hpp"
#include "common/fail.hpp"
#include "math/integers.hpp"
#include "runtime/access.hpp"

namespace clsignal::stream {
namespace {

void require_apart(const ByteRange& input, const ByteRange& output) {
    if (overlap(input, output)) {
        refuse("input and output overlap, and a stream cannot work in place");
    }
}

}  // namespace

Driver::Driver(std::shared_ptr<runtime::Engine> engine, std::unique_ptr<Operator> op)
    : engine_(std::move(engine)), op_(std::move(op)), shape_(op_->shape()), host_calls_(*engine_, *op_) {}

std::size_t Driver::frames_in(std::size_t input_size) const {
    if (input_size % shape_.input_streams != 0) {
        refuse("input has {} samples, which is not a whole number of frames of {} channels", input_size,
               shape_.input_streams);
    }
    return input_size / shape_.input_streams;
}

std::size_t Driver::samples_for(std::size_t output_frames) const {
    const std::size_t samples = math::saturating_product(output_frames, shape_.output_streams);
    if (samples == std::numeric_limits<std::size_t>::max()) {
        refuse("this input gives more output than a size can count");
    }
    return samples;
}

// The checks that every call must pass.
void Driver::admit(std::size_t count, std::size_t room) {
    const auto pending = std::ranges::find_if(in_flight_, [this](const runtime::CompletionPtr& completion) {
        const runtime::Progress progress = engine_->progress(completion);
        failed_ = failed_ || progress == runtime::Progress::failed;
        return progress == runtime::Progress::pending;
    });
    in_flight_.erase(in_flight_.begin(), pending);
    if (failed_) {
        fail(ErrorCode::device_failure, "an earlier call failed on {}, so this stream needs reset()",
             engine_->facts().device.name);
    }
    if (count > room) {
        refuse("output has room for {} samples, but this call makes {}", room, count);
    }
}

// Here and on the device, a call with output but no frames is the tail.
std::size_t Driver::run_on_host(const void* input, std::size_t frames, std::size_t count, void* output,
                                std::size_t room) {
    admit(count, room);
    if (frames + count > 0) {
        failed_ = true;
        host_calls_.run({static_cast<const std::byte*>(input), frames, static_cast<std::byte*>(output),
                         pitch_of(shape_.layout, shape_.output_streams, room)});
        failed_ = false;
    }
    return count;
}

Queued Driver::run_on_device(const Port& input, std::size_t frames, std::size_t count, const detail::RawBuffer& output,
                             const std::vector<Event>& after) {
    require_writable(*engine_, output);
    const std::vector<runtime::CompletionPtr> wait_list = detail::Access::wait_list(*engine_, after);
    admit(count, output.size);
    const Port port{output.memory.get(), output.offset, pitch_of(shape_.layout, shape_.output_streams, output.size)};
    failed_ = true;
    in_flight_.push_back(frames + count > 0 ? submit_or_tail(*op_, input, frames, port, wait_list)
                                            : engine_->mark(wait_list));
    failed_ = false;
    return {detail::Access::event(engine_, in_flight_.back()), count};
}

std::size_t Driver::process(const void* input, std::size_t input_size, void* output, std::size_t room) {
    require_apart(host_range(input, input_size * shape_.input_bytes), host_range(output, room * shape_.output_bytes));
    return run_on_host(input, frames_in(input_size), output_size(input_size), output, room);
}

std::size_t Driver::flush(void* output, std::size_t room) {
    const std::size_t count = run_on_host(nullptr, 0, tail_size(), output, room);
    op_->reset();
    return count;
}

Queued Driver::enqueue(const detail::RawBuffer& input, const detail::RawBuffer& output,
                       const std::vector<Event>& after) {
    require_own(*engine_, input, "input");
    const auto [from, to] = addresses_of(input, shape_.input_bytes, output, shape_.output_bytes);
    require_apart({from, input.size * shape_.input_bytes}, {to, output.size * shape_.output_bytes});
    const Port port{input.memory.get(), input.offset, pitch_of(shape_.layout, shape_.input_streams, input.size)};
    return run_on_device(port, frames_in(input.size), output_size(input.size), output, after);
}

Queued Driver::enqueue_flush(const detail::RawBuffer& output, const std::vector<Event>& after) {
    Queued queued = run_on_device({}, 0, tail_size(), output, after);
    op_->reset();
    return queued;
}

void Driver::reset() {
    op_->reset();
    in_flight_.clear();
    failed_ = false;
}

}  // namespace clsignal::stream

namespace clsignal::detail {

RawStream::RawStream(std::unique_ptr<stream::Driver> driver) : driver_(std::move(driver)) {}
RawStream::RawStream(RawStream&& other) noexcept = default;
RawStream& RawStream::operator=(RawStream&& other) noexcept = default;
RawStream::~RawStream() = default;

stream::Driver& RawStream::driver() const {
    if (!driver_) {
        refuse("this operator has been moved from");
    }
    return *driver_;
}

std::size_t RawStream::process(const void* input, std::size_t input_size, void* output, std::size_t room) {
    return driver().process(input, input_size, output, room);
}

std::size_t RawStream::flush(void* output, std::size_t room) { return driver().flush(output, room); }

Queued RawStream::enqueue(const RawBuffer& input, const RawBuffer& output, const std::vector<Event>& after) {
    return driver().enqueue(input, output, after);
}

Queued RawStream::enqueue_flush(const RawBuffer& output, const std::vector<Event>& after) {
    return driver().enqueue_flush(output, after);
}

void RawStream::reset() { driver().reset(); }
std::size_t RawStream::output_size(std::size_t input_size) const { return driver().output_size(input_size); }
std::size_t RawStream::tail_size() const { return driver().tail_size(); }
std::string RawStream::describe() const { return driver().op().describe(); }

}  // namespace clsignal::detail
