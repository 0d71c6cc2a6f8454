#include "call/array_front_end.hpp"

#include <algorithm>
#include <utility>

#include "common/sample_format.hpp"
#include "common/values.hpp"
#include "math/integers.hpp"
#include "native/denormals.hpp"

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
bool keeps_to_own_memory(const ArraySides& sides, std::size_t batch) {
    const std::size_t in_sample = format_of(sides.input.type).bytes();
    const std::size_t out_sample = format_of(sides.output.type).bytes();
    const IoLayout& from = sides.input.layout;
    const IoLayout& to = sides.output.layout;
    const auto same_positions = [](const Axis& a, const Axis& b) { return a.kept == b.kept && a.stride == b.stride; };
    const bool same_distance = from.distance * in_sample == to.distance * out_sample;
    const bool one_after_another = from.extent() <= from.distance && to.extent() <= to.distance;
    const bool same_places =
        in_sample == out_sample && !from.may_overlap && std::ranges::equal(from.axes, to.axes, same_positions);
    return batch <= 1 || (same_distance && (one_after_another || same_places));
}

void require_own_memory(const ArraySides& sides, std::size_t batch) {
    const std::size_t in_sample = format_of(sides.input.type).bytes();
    const std::size_t out_sample = format_of(sides.output.type).bytes();
    const IoLayout& from = sides.input.layout;
    const IoLayout& to = sides.output.layout;
    if (!keeps_to_own_memory(sides, batch)) {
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

ArrayFrontEnd::ArrayFrontEnd(runtime::Engine& engine, std::shared_ptr<ArrayOperator> op)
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

ArrayFrontEnd::HostCall ArrayFrontEnd::host_call_for(Direction direction, const AnyConstSpan& input,
                                                     const AnySpan& output) const {
    const ArraySides sides = op_->sides(direction);
    require_type("input", input.type, sides.input.type);
    require_type("output", output.type, sides.output.type);
    const std::size_t batch = sides.input.layout.batch_in(input.size);
    require_distinct(sides, batch);
    const auto need_of = [batch](const ArraySide& side) {
        return SpanRequirement{side.type, side.layout.extent(batch), bytes_of(side, batch)};
    };
    return {input.size,
            batch,
            batch <= op_->crossover() && op_->crossover() > 0,
            need_of(sides.input),
            need_of(sides.output),
            keeps_to_own_memory(sides, batch)};
}

std::size_t ArrayFrontEnd::run(Direction direction, const AnyConstSpan& input, const AnySpan& output) {
    HostCall& call = latest_calls_[direction == Direction::forward ? 0 : 1];
    if (input.size != call.input_size) {
        call = host_call_for(direction, input, output);
    }
    const bool is_valid =
        satisfies(input, call.input) && satisfies(output, call.output) &&
        (input.data == output.data ? call.works_in_place
                                   : !overlap(input.data, call.input.bytes, output.data, call.output.bytes));
    if (!call.is_native || !is_valid) {
        return run_on_device(direction, input, output);
    }
    const native::DenormalsAreZero in_this_call;
    op_->run_natively(direction, static_cast<const std::byte*>(input.data), static_cast<std::byte*>(output.data),
                      call.batch);
    return call.output.samples;
}

std::size_t ArrayFrontEnd::run_on_device(Direction direction, const AnyConstSpan& input, const AnySpan& output) {
    const ArraySides sides = op_->sides(direction);
    return run_operands(direction, {"input", input, sides.input.type}, {"output", output, sides.output.type}, {}).count;
}

Event ArrayFrontEnd::enqueue(Direction direction, const AnyBuffer& input, const AnyBuffer& output,
                             const std::vector<Event>& after) {
    require_device_path(op_->crossover());
    const ArraySides sides = op_->sides(direction);
    return run_operands(direction, {"input", input, sides.input.type}, {"output", output, sides.output.type}, after)
        .done;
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
