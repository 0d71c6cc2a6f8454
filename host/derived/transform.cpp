#include "derived/transform.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "call/array_front_end.hpp"
#include "common/fail.hpp"

namespace clsignal::derived {

Transform::Transform(runtime::Engine& engine, const Setup& setup)
    : problem_(setup.forward),
      input_layout_(problem_.array_layout(problem_.size)),
      output_layout_(problem_.array_layout(problem_.points)),
      has_inverse_(setup.inverse.has_value()),
      why_no_inverse_(setup.why_no_inverse),
      forward_scale_(setup.forward_scale),
      inverse_scale_(setup.inverse_scale) {
    call::validate_sides(engine, sides(Direction::forward), 1);
    plans_.push_back(make_plans(engine, setup.forward, setup));
    if (setup.inverse && *setup.inverse != setup.forward) {
        plans_.push_back(make_plans(engine, *setup.inverse, setup));
    }
}

Transform::Plans Transform::make_plans(runtime::Engine& engine, const Problem& problem, const Setup& setup) {
    // Long tables take seconds, so they wait until the dispatcher has accepted the problem.
    std::optional<Tables> computed;
    const auto tables = [&]() -> const Tables& {
        return computed ? *computed : computed.emplace(setup.tables(problem));
    };
    Plans plans;
    const auto on_device = [&](Recipe recipe) {
        plans.on_device =
            std::make_unique<DevicePlan>(engine, workspace_, problem, std::move(recipe), tables(), setup.zero_point);
    };
    const auto natively = [&](const dispatch::Candidate& /*candidate*/) {
        plans.native = NativePlan::make(engine.facts(), problem, tables(), setup.zero_point);
    };
    plans.paths = dispatch::choose_paths(engine, strategies(), problem, setup.constraints, on_device, natively);
    return plans;
}

// A transform with an inverse has the same type and layout on both sides.
call::ArraySides Transform::sides(Direction direction) const {
    if (direction == Direction::inverse && !has_inverse_) {
        refuse("{}", why_no_inverse_);
    }
    return {{problem_.input, input_layout_}, {problem_.output, output_layout_}};
}

std::size_t Transform::scratch_bytes() const {
    return crossover() == call::always_native ? plans_.front().native->scratch_bytes() : workspace_.bytes();
}

std::vector<KernelChoice> Transform::choices() const {
    std::vector<KernelChoice> all(plans_.size());
    std::ranges::transform(plans_, all.begin(), [](const Plans& plans) { return plans.paths.choice; });
    return all;
}

std::string Transform::describe() const {
    return fmt::format("{}; {} bytes of scratch", dispatch::describe(choices(), "; the inverse is "), scratch_bytes());
}

std::size_t Transform::crossover() const {
    return std::min(plans_.front().paths.crossover, plans_.back().paths.crossover);
}

void Transform::run_natively(Direction direction, const std::byte* input, std::byte* output, std::size_t batch) {
    plans_for(direction).native->run(input, output, batch, scale_for(direction));
}

runtime::CompletionPtr Transform::submit(Direction direction, const call::Piece& piece) {
    if (piece.views[1].is_native) {
        run_natively(direction, piece.views[0].address(format_of(problem_.input).bytes()),
                     piece.views[1].address(format_of(problem_.output).bytes()), piece.count);
        return {};
    }
    return plans_for(direction).on_device->enqueue(piece, scale_for(direction));
}

}  // namespace clsignal::derived
