// The checks that all operators on whole arrays share, in front of one operator.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "call/array_operator.hpp"
#include "call/caller.hpp"
#include "call/host_operands.hpp"

namespace clsignal::call {

class ArrayFrontEnd {
public:
    ArrayFrontEnd(runtime::Engine& engine, std::shared_ptr<ArrayOperator> op);

    /// A host call, which takes the native path or the device path by its length. Returns the samples of output.
    std::size_t run(Direction direction, const AnyConstSpan& input, const AnySpan& output);
    Event enqueue(Direction direction, const AnyBuffer& input, const AnyBuffer& output,
                  const std::vector<Event>& after);

    [[nodiscard]] std::size_t output_size(Direction direction, std::size_t input_size) const;
    [[nodiscard]] ArrayOperator& op() const { return *op_; }

private:
    /// The sizes of a host call. Most calls repeat the size of the call before, and so need no division.
    struct HostCall {
        std::size_t input_size = std::numeric_limits<std::size_t>::max();
        std::size_t batch = 0;
        bool is_native = false;
        SpanRequirement input{};
        SpanRequirement output{};
        bool works_in_place = false;
    };

    [[nodiscard]] HostCall host_call_for(Direction direction, const AnyConstSpan& input, const AnySpan& output) const;
    std::size_t run_on_device(Direction direction, const AnyConstSpan& input, const AnySpan& output);
    Queued run_operands(Direction direction, const Operand& input, const Operand& output,
                        const std::vector<Event>& after);

    Caller caller_;
    std::shared_ptr<ArrayOperator> op_;
    std::array<HostCall, 2> latest_calls_{};  ///< One for each direction.
};

/// Throws if one input or output array exceeds the device's largest allocation, or if a batch's arrays would overlap.
void validate_sides(const runtime::Engine& engine, const ArraySides& sides, std::size_t batch);

}  // namespace clsignal::call
