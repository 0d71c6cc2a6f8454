// What an operator on whole arrays provides. The ArrayFrontEnd checks calls and moves host memory for it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "call/io_layout.hpp"
#include "call/request.hpp"
#include "clsignal/choice.hpp"
#include "common/fail.hpp"

namespace clsignal::call {

enum class Direction { forward, inverse };

/// The input or the output of one direction.
struct ArraySide {
    SampleType type;
    const IoLayout& layout;
};

struct ArraySides {
    ArraySide input;
    ArraySide output;
};

class ArrayOperator {
public:
    ArrayOperator() = default;
    ArrayOperator(const ArrayOperator&) = delete;
    ArrayOperator(ArrayOperator&&) = delete;
    ArrayOperator& operator=(const ArrayOperator&) = delete;
    ArrayOperator& operator=(ArrayOperator&&) = delete;
    virtual ~ArrayOperator() = default;

    /// Refuses, with the reason, a direction that the operator lacks.
    [[nodiscard]] virtual ArraySides sides(Direction direction) const = 0;
    [[nodiscard]] virtual bool has_inverse() const = 0;
    /// The arrays in the usual call, or 0 if that is unknown.
    [[nodiscard]] virtual std::size_t usual_batch() const = 0;
    [[nodiscard]] virtual std::size_t scratch_bytes() const = 0;
    [[nodiscard]] virtual std::vector<KernelChoice> choices() const = 0;
    [[nodiscard]] virtual std::string describe() const = 0;

    /// The most arrays in a host call that runs natively.
    [[nodiscard]] virtual std::size_t crossover() const = 0;
    /// Transforms `batch` arrays in host memory, on the calling thread.
    virtual void run_natively(Direction direction, const std::byte* input, std::byte* output, std::size_t batch) = 0;

    /// Queues the arrays of a piece, whose views are the input and the output.
    /// The operator must read each array whole before it writes any of that array's output.
    virtual runtime::CompletionPtr submit(Direction direction, const Piece& piece) = 0;

    virtual void set_kernel(AnyConstSpan /*kernel*/) { refuse("only a convolution or a correlation has a kernel"); }
};

}  // namespace clsignal::call
