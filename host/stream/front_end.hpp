// The layer between AnyStream and an Operator, which checks each call and tracks the stream's failures.
// After a failure, every call that processes samples throws until the stream is reset.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "call/caller.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// The methods are those of AnyStream. Their operands are either spans or buffers.
class FrontEnd {
public:
    FrontEnd(runtime::Engine& engine, std::shared_ptr<Operator> op);

    template <class Input, class Output>
    Queued process(const Input& input, const Output& output, const std::vector<Event>& after = {}) {
        return process_operands({"input", input, shape_.input_type}, {"output", output, shape_.output_type}, after);
    }

    template <class Output>
    Queued flush(const Output& output, const std::vector<Event>& after = {}) {
        return flush_operand({"output", output, shape_.output_type}, after);
    }

    void start_at(std::uint64_t position);

    [[nodiscard]] std::size_t output_size(std::size_t input_size) const;
    [[nodiscard]] std::size_t max_output_size(std::size_t input_size) const;
    [[nodiscard]] std::size_t input_size_for(std::size_t output_size) const;
    [[nodiscard]] std::size_t tail_size() const;
    [[nodiscard]] std::size_t max_tail_size() const;
    [[nodiscard]] std::uint64_t output_position() const { return output_position_; }

    [[nodiscard]] runtime::Engine& engine() const { return caller_.engine(); }
    [[nodiscard]] const std::shared_ptr<Operator>& op() const { return op_; }

private:
    Queued process_operands(const call::Operand& input, const call::Operand& output, const std::vector<Event>& after);
    Queued flush_operand(const call::Operand& output, const std::vector<Event>& after);
    Event submit_request(const call::Request& request, const std::vector<Event>& after);
    void require_no_failure();
    [[nodiscard]] std::size_t frames_in(std::size_t input_size) const;
    [[nodiscard]] std::size_t samples_in(std::size_t output_frames) const;

    call::Caller caller_;
    std::shared_ptr<Operator> op_;
    StreamShape shape_;
    std::uint64_t output_position_ = 0;
    std::vector<runtime::CompletionPtr> in_flight_;  ///< The queued calls that may still fail.
    /// Set at a call's first submission and cleared when the call returns. A call that throws midway leaves it set.
    bool failed_ = false;
};

}  // namespace clsignal::stream
