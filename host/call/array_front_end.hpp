// The checks that all operators on whole arrays share, in front of one operator.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "call/array_operator.hpp"
#include "call/caller.hpp"

namespace clsignal::call {

class ArrayFrontEnd {
public:
    ArrayFrontEnd(runtime::Engine& engine, std::unique_ptr<ArrayOperator> op);

    /// Takes an AnyConstSpan and an AnySpan, or two AnyBuffers.
    template <class Input, class Output>
    Queued run(Direction direction, const Input& input, const Output& output, const std::vector<Event>& after = {}) {
        const ArraySides sides = op_->sides(direction);
        return run_operands(direction, {"input", input, sides.input.type}, {"output", output, sides.output.type},
                            after);
    }

    [[nodiscard]] std::size_t output_size(Direction direction, std::size_t input_size) const;
    [[nodiscard]] ArrayOperator& op() const { return *op_; }

private:
    Queued run_operands(Direction direction, const Operand& input, const Operand& output,
                        const std::vector<Event>& after);

    Caller caller_;
    std::unique_ptr<ArrayOperator> op_;
};

/// Throws if one input or output array exceeds the device's largest allocation, or if a batch's arrays would overlap.
void validate_sides(const runtime::Engine& engine, const ArraySides& sides, std::size_t batch);

}  // namespace clsignal::call
