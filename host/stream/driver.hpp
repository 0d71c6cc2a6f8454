// The checks and the failure rule that all streams share, in front of one operator.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "clsignal/stream.hpp"
#include "stream/host_calls.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

class Driver {
public:
    Driver(std::shared_ptr<runtime::Engine> engine, std::unique_ptr<Operator> op);

    std::size_t process(const void* input, std::size_t input_size, void* output, std::size_t room);
    std::size_t flush(void* output, std::size_t room);
    Queued enqueue(const detail::RawBuffer& input, const detail::RawBuffer& output, const std::vector<Event>& after);
    Queued enqueue_flush(const detail::RawBuffer& output, const std::vector<Event>& after);
    void reset();

    [[nodiscard]] std::size_t output_size(std::size_t input_size) const {
        return samples_for(op_->output_frames(frames_in(input_size)));
    }
    [[nodiscard]] std::size_t tail_size() const { return samples_for(op_->tail_after(0)); }
    [[nodiscard]] const std::shared_ptr<runtime::Engine>& engine() const { return engine_; }
    [[nodiscard]] Operator& op() const { return *op_; }

private:
    [[nodiscard]] std::size_t frames_in(std::size_t input_size) const;
    [[nodiscard]] std::size_t samples_for(std::size_t output_frames) const;
    void admit(std::size_t count, std::size_t room);
    std::size_t run_on_host(const void* input, std::size_t frames, std::size_t count, void* output, std::size_t room);
    Queued run_on_device(const Port& input, std::size_t frames, std::size_t count, const detail::RawBuffer& output,
                         const std::vector<Event>& after);

    std::shared_ptr<runtime::Engine> engine_;
    std::unique_ptr<Operator> op_;
    Shape shape_;
    HostCalls host_calls_;
    std::vector<runtime::CompletionPtr> in_flight_;
    bool failed_ = false;
};

}  // namespace clsignal::stream
