#include "call/array_front_end.hpp"

#include <algorithm>
#include <utility>

#include "common/sample_format.hpp"
#include "math/integers.hpp"

namespace clsignal::call {
namespace {

std::size_t bytes_of(const ArraySide& side, std::size_t batch) {
    return math::saturating_product(side.layout.extent(batch), format_of(side.type).bytes());
}

RegionOf arrays_in(const IoLayout& layout) {
    return [&layout](std::size_t first, std::size_t count) {
        return Region{
            .offset = first * layout.distance, .length = layout.extent(count), .has_gaps = !layout.is_gapless(count)};
    };
}

void require_distinct(const ArraySides& sides, std::size_t batch) {
    sides.input.layout.require_distinct(batch, "the input");
    sides.output.layout.require_distinct(batch, "the output");
}

// In place, an array may overwrite its own input, but not the input of another array.
void require_own_memory(const ArraySides& sides, std::size_t batch) {
    const std::size_t in_sample = format_of(sides.input.type).bytes();
    const std::size_t out_sample = format_of(sides.output.type).bytes();
    const IoLayout& from = sides.input.layout;
    const IoLayout& to = sides.output.layout;
    const auto same_positions = [](const Axis& a, const Axis& b) { return a.kept == b.kept && a.stride == b.stride; };
    const bool same_distance = from.distance * in_sample == to.distance * out_sample;
    const bool one_after_another = from.extent() <= from.distance && to.extent() <= to.distance;
    const bool same_places =
        in_sample == out_sample && !from.may_overlap && std::ranges::equal(from.axes, to.axes, same_positions);
    if (batch > 1 && !(same_distance && (one_after_another || same_places))) {
        refuse(
            "input and output overlap, and in place each transform must keep to its own memory: inputs are {} bytes "
            "apart and {} long, outputs {} and {}",
            from.distance * in_sample, from.extent() * in_sample, to.distance * out_sample, to.extent() * out_sample);
    }
}

}  // namespace

void validate_sides(const runtime::Engine& engine, const ArraySides& sides, std::size_t batch) {
    engine.require_allocatable(std::max(bytes_of(sides.input, 1), bytes_of(sides.output, 1)),
                               fmt::format("one array of shape {}", to_text(sides.input.layout.stored_shape())));
    require_distinct(sides, batch);
}

ArrayFrontEnd::ArrayFrontEnd(runtime::Engine& engine, std::unique_ptr<ArrayOperator> op)
    : caller_(engine), op_(std::move(op)) {
    const ArraySides sides = op_->sides(Direction::forward);
    const std::size_t input_bytes = bytes_of(sides.input, op_->usual_batch());
    const std::size_t output_bytes = bytes_of(sides.output, op_->usual_batch());
    const std::size_t either_side = op_->has_inverse() ? std::max(input_bytes, output_bytes) : 0;
    caller_.reserve({std::max(input_bytes, either_side), std::max(output_bytes, either_side)});
}

std::size_t ArrayFrontEnd::output_size(Direction direction, std::size_t input_size) const {
    const ArraySides sides = op_->sides(direction);
    return sides.output.layout.extent(sides.input.layout.batch_in(input_size));
}

Queued ArrayFrontEnd::run_operands(Direction direction, const Operand& input, const Operand& output,
                                   const std::vector<Event>& after) {
    const ArraySides sides = op_->sides(direction);
    const std::size_t batch = sides.input.layout.batch_in(input.size);
    require_distinct(sides, batch);
    const Request request{
        .operands = {reads(input, arrays_in(sides.input.layout)), writes(output, arrays_in(sides.output.layout))},
        .units = batch,
        .submit = [&](const Piece& piece) { return op_->submit(direction, piece); },
        .validate_in_place = [&] { require_own_memory(sides, batch); }};
    return {caller_.run(request, after), sides.output.layout.extent(batch)};
}

}  // namespace clsignal::call
