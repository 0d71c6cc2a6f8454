#include "fft/transform.hpp"

#include <algorithm>
#include <array>

#include "call/array_front_end.hpp"
#include "common/fail.hpp"

namespace clsignal::fft {
namespace {

call::ArraySides sides_of(const Problem& problem) {
    return {{problem.input, problem.from}, {problem.output, problem.to}};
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

}  // namespace

Transform::Transform(runtime::Engine& engine, const Setup& setup)
    : why_no_inverse_(setup.why_no_inverse),
      forward_scale_(setup.forward_scale),
      inverse_scale_(setup.inverse_scale),
      zero_point_(setup.zero_point) {
    const Problem& problem = setup.forward;
    call::validate_sides(engine, sides_of(problem), std::max<std::size_t>(problem.batch, 1));
    user_data_ = problem.code.checked_data(engine, setup.data, problem.input);
    problem.code.require_compiles(engine, problem.input);

    forward_ = std::make_shared<Plan>(engine, workspace_, problem, setup.constraints, [&] {
        native_forward_ =
            NativePlan::make(engine.facts(), problem,
                             {problem.kind == TransformKind::to_real, forward_scale_, zero_point_, setup.window});
    });
    if (setup.inverse) {
        inverse_ = *setup.inverse == problem
                       ? forward_
                       : std::make_shared<Plan>(engine, workspace_, *setup.inverse, setup.constraints, [] {});
    }
    if (setup.inverse && crossover() > 0) {
        native_inverse_ =
            NativePlan::make(engine.facts(), *setup.inverse, {true, inverse_scale_, zero_point_, setup.window});
    }
    if (problem.windowed && crossover() != call::always_native) {
        window_ = upload_window(engine, problem, setup.window, forward_->lanes());
    }
}

void Transform::set_response(const Values& bins) {
    runtime::MemoryPtr response;
    if (crossover() != call::always_native) {
        response = forward_->upload_response(bins);
    }
    if (native_forward_) {
        native_forward_->set_response(bins);
    }
    response_ = std::move(response);
}

std::size_t Transform::crossover() const {
    return inverse_ ? std::min(forward_->crossover(), inverse_->crossover()) : forward_->crossover();
}

std::size_t Transform::scratch_bytes() const {
    return crossover() == call::always_native ? native_forward_->scratch_bytes() : workspace_.bytes();
}

Plan& Transform::plan_for(Direction direction) const {
    if (direction == Direction::inverse && !inverse_) {
        refuse("{}", why_no_inverse_);
    }
    return direction == Direction::forward ? *forward_ : *inverse_;
}

call::ArraySides Transform::sides(Direction direction) const { return sides_of(plan_for(direction).problem()); }

runtime::CompletionPtr Transform::submit(Direction direction, const call::Piece& piece) {
    if (piece.views[1].is_native) {
        const Problem& own = plan_for(direction).problem();
        run_natively(direction, piece.views[0].address(format_of(own.input).bytes()),
                     piece.views[1].address(format_of(own.output).bytes()), piece.count);
        return {};
    }
    const bool inverse = direction == Direction::inverse;
    return plan_for(direction).enqueue({.input = piece.views[0],
                                        .output = piece.views[1],
                                        .batch = piece.count,
                                        .inverse = inverse,
                                        .scale = inverse ? inverse_scale_ : forward_scale_,
                                        .zero_point = zero_point_,
                                        .user_data = {user_data_.memory.get(), user_data_.offset},
                                        .window = window_.get(),
                                        .response = response_.get(),
                                        .first = piece.first},
                                       piece.after);
}

runtime::CompletionPtr Transform::submit_forward(const call::View& input, const call::View& output, std::size_t batch) {
    return submit(Direction::forward, {std::array{input, output}, 0, batch, {}});
}

std::vector<KernelChoice> Transform::choices() const {
    if (inverse_ && inverse_ != forward_) {
        return {forward_->choice(), inverse_->choice()};
    }
    return {forward_->choice()};
}

std::string Transform::describe() const {
    const std::vector<KernelChoice> both = choices();
    return fmt::format("{}, {} bytes of scratch", both.front().description, scratch_bytes()) +
           (both.size() > 1 ? "; the inverse is " + both.back().description : "");
}

}  // namespace clsignal::fft
