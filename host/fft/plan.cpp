#include "fft/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "fft/checked_clfft.hpp"
#include "fft/strategies.hpp"

namespace clsignal::fft {

Plan::Plan(runtime::Engine& engine, Workspace& workspace, const Problem& problem,
           const dispatch::Constraints& constraints)
    : engine_(engine), workspace_(workspace), problem_(problem) {
    dispatch::require_precision(engine.facts(), problem.input);
    description_ = choose_recipe(engine, strategies(), problem, dispatch::with_settings(constraints, engine.settings()),
                                 [this](Recipe recipe) { prepare(std::move(recipe)); });
    description_ += fmt::format("; {} step{}", stages_.size(), stages_.size() == 1 ? "" : "s");
}

void Plan::prepare(Recipe recipe) {
    recipe_ = std::move(recipe);
    stages_.clear();
    clfft_.reset();
    fixed_chunk_ = 0;
    for (Launch& launch : recipe_.launches) {
        stages_.emplace_back(engine_, std::exchange(launch.stage, {}));
    }
    const std::size_t chunk = chunk_for(problem_.batch);
    const std::array<const runtime::Memory*, 2> passed = reserve(chunk);
    // Some runtimes finish compiling, or find that a kernel does not fit, only at its first launch.
    engine_.wait(enqueue({}, {}));
    if (recipe_.launches.back().follows_clfft) {
        clfft_ = checked_clfft(engine_, problem_, chunk, *passed[0]);
        fixed_chunk_ = chunk;
    }
}

// Steps take a batch in chunks: on a CPU few enough to stay in the cache, on a GPU enough to fill it.
std::size_t Plan::chunk_for(std::size_t batch) const {
    constexpr std::size_t gpu_budget = 256 << 20;
    batch = std::max<std::size_t>(batch, 1);
    const std::size_t bytes = std::ranges::max(recipe_.scratch_points) * 2 * problem_.scalar_bytes();
    if (bytes == 0 || fixed_chunk_ > 0) {
        return std::max(fixed_chunk_, bytes == 0 ? batch : 0);
    }
    const runtime::DeviceFacts& facts = engine_.facts();
    const bool cpu = facts.device.kind == DeviceKind::cpu;
    const std::size_t budget = cpu ? dispatch::chunk_bytes(facts) : gpu_budget;
    const std::size_t wanted = std::max(budget / bytes, cpu ? facts.device.compute_units : 1);
    const std::size_t affordable = std::min<std::size_t>(gpu_budget, facts.device.max_allocation_bytes) / bytes;
    return std::clamp<std::size_t>(std::min(wanted, affordable), 1, batch);
}

std::array<const runtime::Memory*, 2> Plan::reserve(std::size_t chunk) {
    for (const dispatch::ReadyStage& stage : stages_) {
        stage.reserve(workspace_.within, chunk);
    }
    const std::size_t point_bytes = chunk * 2 * problem_.scalar_bytes();
    return {workspace_.passed[0].reserve(engine_, recipe_.scratch_points[0] * point_bytes),
            workspace_.passed[1].reserve(engine_, recipe_.scratch_points[1] * point_bytes)};
}

// The arguments follow END_ARGS in cl/fft/ends.cl.
runtime::CompletionPtr Plan::enqueue(const Call& call, runtime::WaitList after) {
    using dispatch::as_long;
    const auto as_scalar = [this](double value) { return dispatch::as_scalar(value, problem_.input); };
    const std::size_t chunk = chunk_for(call.batch);
    const std::array<const runtime::Memory*, 2> passed = reserve(chunk);
    const bool conjugated = call.inverse || std::ranges::any_of(recipe_.launches, &Launch::turns_back);
    runtime::CompletionPtr done;
    for (std::size_t first = 0; first == 0 || first < call.batch; first += chunk) {
        const std::size_t count = std::min(chunk, call.batch - first);
        const std::array<Place, 4> places{{{call.input.memory, call.input.offset + first * problem_.from.distance},
                                           {call.output.memory, call.output.offset + first * problem_.to.distance},
                                           {passed[0]},
                                           {passed[1]}}};
        for (std::size_t i = 0; i < stages_.size(); ++i) {
            const Launch& launch = recipe_.launches[i];
            const Place& from = places.at(static_cast<std::size_t>(launch.from));
            const Place& to = places.at(static_cast<std::size_t>(launch.to));
            const bool last = i + 1 == stages_.size();
            const double scale = last ? call.scale : 1;
            if (launch.follows_clfft && clfft_) {
                clfft_->enqueue(*from.memory);
            }
            done =
                stages_[i].launch({from.memory, as_long(from.offset), to.memory, as_long(to.offset), as_long(count),
                                   as_long(call.first + first), as_scalar(call.zero_point),
                                   as_scalar((i == 0 && call.inverse) || launch.turns_back ? -1 : 1), as_scalar(scale),
                                   as_scalar(last && conjugated ? -scale : scale), call.user_data.memory,
                                   as_long(call.user_data.offset), call.window, call.response},
                                  count, workspace_.within, std::exchange(after, {}));
        }
    }
    return done;
}

}  // namespace clsignal::fft
