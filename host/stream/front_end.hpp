// The layer between AnyStream and an Operator, which checks each call and tracks the stream's failures.
// After a failure, every call that processes samples throws until the stream is reset.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "call/caller.hpp"
#include "call/host_operands.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// The methods are those of AnyStream.
class FrontEnd {
public:
    FrontEnd(runtime::Engine& engine, std::shared_ptr<Operator> op);

    /// A host call takes the native path or the device path by its length.
    std::size_t process(const AnyConstSpan& input, const AnySpan& output);
    /// A short tail runs natively if the call before did, since the stream's state is then on the host.
    std::size_t flush(const AnySpan& output);
    Queued enqueue(const AnyBuffer& input, const AnyBuffer& output, const std::vector<Event>& after);
    Queued enqueue_flush(const AnyBuffer& output, const std::vector<Event>& after);

    void start_at(std::uint64_t position);
    [[nodiscard]] std::vector<cf64> state();

    [[nodiscard]] std::size_t output_size(std::size_t input_size) const;
    [[nodiscard]] std::size_t max_output_size(std::size_t input_size) const;
    [[nodiscard]] std::size_t input_size_for(std::size_t output_size) const;
    [[nodiscard]] std::size_t tail_size_after(std::size_t input_size) const;
    [[nodiscard]] std::size_t max_tail_size() const;
    [[nodiscard]] std::uint64_t output_position() const { return output_position_; }

    /// Whether a host call with this many samples of input runs natively.
    [[nodiscard]] bool runs_natively(std::size_t input_size) const { return frames_in(input_size) <= op_->crossover(); }
    [[nodiscard]] bool flushes_natively() const;
    [[nodiscard]] runtime::Engine& engine() const { return caller_.engine(); }
    [[nodiscard]] const std::shared_ptr<Operator>& op() const { return op_; }

private:
    Queued process_operands(const call::Operand& input, const call::Operand& output, const std::vector<Event>& after);
    Queued flush_operand(const call::Operand& output, const std::vector<Event>& after);
    Event submit_request(const call::Request& request, const std::vector<Event>& after);
    void require_no_failure();
    void begin_native_call();
    [[nodiscard]] call::SpanRequirement output_need(const AnySpan& output, std::size_t frames) const;
    [[nodiscard]] call::View host_view(const void* start, std::size_t size, std::size_t channels) const;
    [[nodiscard]] std::size_t frames_in(std::size_t input_size) const;
    [[nodiscard]] std::size_t samples_in(std::size_t output_frames) const;

    call::Caller caller_;
    std::shared_ptr<Operator> op_;
    StreamShape shape_;
    std::size_t input_bytes_;   ///< Of one sample.
    std::size_t output_bytes_;  ///< Of one sample.
    bool is_native_ = false;    ///< Whether the latest call ran natively.
    std::uint64_t output_position_ = 0;
    std::vector<runtime::CompletionPtr> in_flight_;  ///< The queued calls that may still fail.
    /// Set at a call's first submission and cleared when the call returns. A call that throws midway leaves it set.
    bool failed_ = false;
};

}  // namespace clsignal::stream
