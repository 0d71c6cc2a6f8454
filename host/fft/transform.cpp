#include "fft/transform.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "common/addresses.hpp"
#include "common/fail.hpp"
#include "math/integers.hpp"
#include "runtime/access.hpp"

namespace clsignal::fft {
namespace {

constexpr std::size_t staging_limit_bytes = 256 << 20;

std::size_t bytes_of(const End& end, std::size_t batch, SampleType type) {
    return math::saturating_product(end.extent(batch), format_of(type).bytes());
}

std::size_t largest_end_bytes(const Problem& problem, std::size_t batch) {
    return std::max(bytes_of(problem.from, batch, problem.input), bytes_of(problem.to, batch, problem.output));
}

// The window over the whole shape, with zeros where the frame is padded.
runtime::MemoryPtr upload_window(runtime::Engine& engine, const Problem& problem, const std::vector<double>& weights,
                                 std::size_t lanes) {
    dispatch::Table table(problem.is_double());
    const std::size_t points = points_of(problem.shape);
    auto weight = weights.begin();
    for (std::size_t element = 0; element < points + lanes; ++element) {
        bool stored = element < points;
        std::size_t rest = element;
        for (auto axis = problem.from.axes.rbegin(); axis != problem.from.axes.rend(); rest /= axis->size, ++axis) {
            stored = stored && rest % axis->size < axis->kept;
        }
        table.add(stored ? *weight++ : 0);
    }
    return table.upload(engine, "the window");
}

// Each transform is read whole before any of it is written, so it may overwrite its own input but no other's.
void require_apart_or_in_place(const Problem& problem, std::size_t batch, const ByteRange& input,
                               const ByteRange& output) {
    if (!overlap(input, output)) {
        return;
    }
    if (input.start != output.start) {
        refuse("input and output overlap, but do not start at the same place");
    }
    const std::size_t in_sample = format_of(problem.input).bytes();
    const std::size_t out_sample = format_of(problem.output).bytes();
    const End& from = problem.from;
    const End& to = problem.to;
    const bool same_distance = from.distance * in_sample == to.distance * out_sample;
    const bool one_after_another = from.extent() <= from.distance && to.extent() <= to.distance;
    const bool same_places = in_sample == out_sample && !from.may_overlap &&
                             std::ranges::equal(from.axes, to.axes, [](const Axis& a, const Axis& b) {
                                 return a.kept == b.kept && a.stride == b.stride;
                             });
    if (batch > 1 && !(same_distance && (one_after_another || same_places))) {
        refuse(
            "input and output overlap, and in place each transform must keep to its own memory: inputs are {} bytes "
            "apart and {} long, outputs {} and {}",
            from.distance * in_sample, from.extent() * in_sample, to.distance * out_sample, to.extent() * out_sample);
    }
}

}  // namespace

Transform::Transform(std::shared_ptr<runtime::Engine> engine, const Setup& setup)
    : engine_(std::move(engine)),
      why_no_inverse_(setup.why_no_inverse),
      forward_scale_(setup.forward_scale),
      inverse_scale_(setup.inverse_scale),
      zero_point_(setup.zero_point) {
    const Problem& problem = setup.forward;
    dispatch::require_precision(engine_->facts(), problem.input);
    const std::size_t batch = std::max<std::size_t>(problem.batch, 1);
    engine_->require_allocatable(largest_end_bytes(problem, 1),
                                 fmt::format("one array of shape {}", to_text(problem.shape)));
    problem.from.require_distinct(batch, "the input");
    problem.to.require_distinct(batch, "the output");
    user_data_ = problem.code.checked_data(*engine_, setup.data, problem.input);
    problem.code.require_compiles(*engine_, problem.is_double());

    forward_ = std::make_shared<Plan>(*engine_, workspace_, problem, setup.constraints);
    if (setup.inverse) {
        inverse_ = *setup.inverse == problem
                       ? forward_
                       : std::make_shared<Plan>(*engine_, workspace_, *setup.inverse, setup.constraints);
    }
    if (problem.windowed) {
        window_ = upload_window(*engine_, problem, setup.window, forward_->lanes());
    }
    if (setup.takes_host_calls && !engine_->facts().device.shares_host_memory && problem.batch > 0) {
        const std::size_t piece = piece_of(problem, batch, staging_limit_bytes);
        const std::size_t either = inverse_ ? largest_end_bytes(problem, piece) : 0;
        staged_input_.reserve(*engine_, std::max(either, bytes_of(problem.from, piece, problem.input)));
        staged_output_.reserve(*engine_, std::max(either, bytes_of(problem.to, piece, problem.output)));
    }
}

void Transform::set_response(const Values& bins) {
    dispatch::Table table(problem().is_double());
    table.add_runs(bins.size(), forward_->lanes(), [&](std::size_t k) { return bins[k]; });
    response_ = table.upload(*engine_, "the kernel's spectrum");
}

Plan& Transform::plan_for(Direction direction) const {
    if (direction == Direction::inverse && !inverse_) {
        refuse("{}", why_no_inverse_);
    }
    return direction == Direction::forward ? *forward_ : *inverse_;
}

std::size_t Transform::output_size(Direction direction, std::size_t input_size) const {
    const Problem& problem = plan_for(direction).problem();
    return problem.to.extent(problem.from.batch_in(input_size));
}

Call Transform::call_for(Direction direction, std::size_t batch) const {
    const bool inverse = direction == Direction::inverse;
    return {.batch = batch,
            .inverse = inverse,
            .scale = inverse ? inverse_scale_ : forward_scale_,
            .zero_point = zero_point_,
            .user_data = {user_data_.memory.get(), user_data_.offset},
            .window = window_.get(),
            .response = response_.get()};
}

Transform::Admitted Transform::admit(Direction direction, std::size_t input_size, std::size_t room) const {
    Plan& plan = plan_for(direction);
    const Problem& problem = plan.problem();
    const std::size_t batch = problem.from.batch_in(input_size);
    problem.from.require_distinct(batch, "the input");
    problem.to.require_distinct(batch, "the output");
    if (problem.to.extent(batch) > room) {
        refuse("output has room for {} samples, but this call makes {}", room, problem.to.extent(batch));
    }
    return {plan, call_for(direction, batch), bytes_of(problem.from, batch, problem.input),
            bytes_of(problem.to, batch, problem.output)};
}

std::size_t Transform::run(Direction direction, const void* input, std::size_t input_size, void* output,
                           std::size_t room) {
    Admitted admitted = admit(direction, input_size, room);
    const Problem& problem = admitted.plan.problem();
    require_apart_or_in_place(problem, admitted.call.batch, host_range(input, admitted.input_bytes),
                              host_range(output, admitted.output_bytes));
    const std::size_t batch = admitted.call.batch;
    const std::size_t in_sample = format_of(problem.input).bytes();
    const std::size_t out_sample = format_of(problem.output).bytes();
    const bool borrowed =
        engine_->facts().device.shares_host_memory && is_aligned(input, in_sample) && is_aligned(output, out_sample);
    const std::size_t piece =
        piece_of(problem, batch, borrowed ? std::numeric_limits<std::size_t>::max() : staging_limit_bytes);
    try {
        for (Call& call = admitted.call; call.first < batch; call.first += piece) {
            call.batch = std::min(piece, batch - call.first);
            admitted.input_bytes = bytes_of(problem.from, call.batch, problem.input);
            admitted.output_bytes = bytes_of(problem.to, call.batch, problem.output);
            const auto* from = static_cast<const std::byte*>(input) + call.first * problem.from.distance * in_sample;
            auto* to = static_cast<std::byte*>(output) + call.first * problem.to.distance * out_sample;
            borrowed ? run_borrowed(admitted, from, to) : run_staged(admitted, from, to);
        }
    } catch (...) {
        engine_->drain();
        throw;
    }
    return problem.to.extent(batch);
}

// How many of a host call's transforms go to the device at once. Interleaved arrays take nearly as much memory one by
// one as all together, so a piece may always be twice the size of one.
std::size_t Transform::piece_of(const Problem& problem, std::size_t batch, std::size_t wanted_bytes) const {
    const std::size_t limit = std::min<std::size_t>(std::max(wanted_bytes, 2 * largest_end_bytes(problem, 1)),
                                                    engine_->facts().device.max_allocation_bytes);
    const auto fitting = [limit](const End& end, SampleType type) {
        return (limit / format_of(type).bytes() - end.extent()) / end.distance + 1;
    };
    return std::min({batch, fitting(problem.from, problem.input), fitting(problem.to, problem.output)});
}

void Transform::run_borrowed(Admitted& admitted, const void* input, void* output) {
    const runtime::MemoryPtr to = engine_->borrow_output(
        output, input == output ? std::max(admitted.input_bytes, admitted.output_bytes) : admitted.output_bytes);
    const runtime::MemoryPtr from = input == output ? to : engine_->borrow_input(input, admitted.input_bytes);
    admitted.call.input = {from.get()};
    admitted.call.output = {to.get()};
    const runtime::CompletionPtr computed = admitted.plan.enqueue(admitted.call, {});
    engine_->wait(engine_->read(*to, 0, output, admitted.output_bytes));
    engine_->wait(computed);
}

void Transform::run_staged(Admitted& admitted, const void* input, void* output) {
    const runtime::Memory* from = staged_input_.reserve(*engine_, admitted.input_bytes);
    const runtime::Memory* to = staged_output_.reserve(*engine_, admitted.output_bytes);
    engine_->write(*from, 0, input, admitted.input_bytes);
    if (!admitted.plan.problem().to.is_gapless(admitted.call.batch)) {
        engine_->write(*to, 0, output, admitted.output_bytes);
    }
    admitted.call.input = {from};
    admitted.call.output = {to};
    const runtime::CompletionPtr computed = admitted.plan.enqueue(admitted.call, {});
    engine_->wait(engine_->read(*to, 0, output, admitted.output_bytes));
    engine_->wait(computed);
}

Event Transform::enqueue(Direction direction, const detail::RawBuffer& input, const detail::RawBuffer& output,
                         const std::vector<Event>& after) {
    require_own(*engine_, input, "input");
    require_writable(*engine_, output);
    const std::vector<runtime::CompletionPtr> wait_list = detail::Access::wait_list(*engine_, after);
    Admitted admitted = admit(direction, input.size, output.size);
    const Problem& problem = admitted.plan.problem();
    const auto [from, to] =
        addresses_of(input, format_of(problem.input).bytes(), output, format_of(problem.output).bytes());
    require_apart_or_in_place(problem, admitted.call.batch, {from, admitted.input_bytes}, {to, admitted.output_bytes});
    admitted.call.input = {input.memory.get(), input.offset};
    admitted.call.output = {output.memory.get(), output.offset};
    return detail::Access::event(
        engine_, admitted.call.batch > 0 ? admitted.plan.enqueue(admitted.call, wait_list) : engine_->mark(wait_list));
}

runtime::CompletionPtr Transform::submit(const Place& input, const Place& output, std::size_t batch) {
    Call call = call_for(Direction::forward, batch);
    call.input = input;
    call.output = output;
    return forward_->enqueue(call, {});
}

std::string Transform::describe() const {
    return fmt::format("{}, {} bytes of scratch", forward_->description(), scratch_bytes()) +
           (inverse_ && inverse_ != forward_ ? "; the inverse is " + inverse_->description() : "");
}

}  // namespace clsignal::fft

namespace clsignal::detail {

RawTransform::RawTransform(std::unique_ptr<fft::Transform> transform) : transform_(std::move(transform)) {}
RawTransform::RawTransform(RawTransform&& other) noexcept = default;
RawTransform& RawTransform::operator=(RawTransform&& other) noexcept = default;
RawTransform::~RawTransform() = default;

fft::Transform& RawTransform::transform() const {
    if (!transform_) {
        refuse("this operator has been moved from");
    }
    return *transform_;
}

std::size_t RawTransform::run(Direction direction, const void* input, std::size_t input_size, void* output,
                              std::size_t room) {
    return transform().run(direction, input, input_size, output, room);
}

Event RawTransform::enqueue(Direction direction, const RawBuffer& input, const RawBuffer& output,
                            const std::vector<Event>& after) {
    return transform().enqueue(direction, input, output, after);
}

std::size_t RawTransform::output_size(Direction direction, std::size_t input_size) const {
    return transform().output_size(direction, input_size);
}

std::size_t RawTransform::scratch_bytes() const { return transform().scratch_bytes(); }
std::string RawTransform::describe() const { return transform().describe(); }

}  // namespace clsignal::detail
