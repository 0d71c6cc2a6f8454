#include "fft/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "fft/checked_clfft.hpp"
#include "fft/strategies.hpp"

namespace clsignal::fft {

Plan::Plan(runtime::Engine& engine, Workspace& workspace, const Problem& problem,
           const dispatch::Constraints& constraints, const std::function<void()>& prepare_native)
    : engine_(engine), workspace_(workspace), problem_(problem) {
    const auto on_device = [this](Recipe recipe) { prepare(std::move(recipe)); };
    if (prepare_native) {
        paths_ = choose_paths(engine, strategies(), problem, constraints, on_device,
                              [&](const dispatch::Candidate& /*candidate*/) { prepare_native(); });
    } else {
        paths_.choice = choose_recipe(engine, strategies(), problem, constraints, on_device);
    }
    if (!stages_.empty()) {
        paths_.choice.description += fmt::format("; {} step{}", stages_.size(), stages_.size() == 1 ? "" : "s");
    }
}

Plan::Plan(runtime::Engine& engine, Workspace& workspace, Problem problem, Recipe recipe)
    : engine_(engine), workspace_(workspace), problem_(std::move(problem)) {
    prepare(std::move(recipe));
}

runtime::MemoryPtr Plan::upload_response(const Values& bins) const {
    const std::vector<std::uint32_t>& order = recipe_.response_order;
    dispatch::Table table(problem_.is_double());
    table.add_runs(bins.size(), recipe_.lanes, [&](std::size_t k) { return bins[order.empty() ? k : order[k]]; });
    return table.upload(engine_, "the frequency response");
}

void Plan::prepare(Recipe recipe) {
    recipe_ = std::move(recipe);
    stages_.clear();
    clfft_.reset();
    fixed_chunk_ = 0;
    for (Launch& launch : recipe_.launches) {
        stages_.emplace_back(engine_, std::exchange(launch.stage, {}), dispatch::Arguments(), workspace_.group_scratch);
    }
    const std::size_t chunk = chunk_for(problem_.batch);
    const std::array<const runtime::Memory*, 2> intermediate = reserve(chunk);
    if (recipe_.launches.back().follows_clfft) {
        clfft_ = checked_clfft(engine_, problem_, chunk, *intermediate[0]);
        fixed_chunk_ = chunk;
    }
}

// A batch passes through the steps in chunks. A chunk stays in a CPU's cache, or is large enough to keep a GPU busy.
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
    for (dispatch::ReadyStage& stage : stages_) {
        stage.reserve(chunk);
    }
    const std::size_t point_bytes = chunk * 2 * problem_.scalar_bytes();
    return {workspace_.intermediate[0].reserve(engine_, recipe_.scratch_points[0] * point_bytes),
            workspace_.intermediate[1].reserve(engine_, recipe_.scratch_points[1] * point_bytes)};
}

runtime::CompletionPtr Plan::enqueue(const PlanCall& call, runtime::WaitList after) {
    const std::size_t chunk = chunk_for(call.batch);
    const std::array<const runtime::Memory*, 2> intermediate = reserve(chunk);
    const bool conjugated = call.inverse || std::ranges::any_of(recipe_.launches, &Launch::starts_inverse);
    runtime::CompletionPtr done;
    for (std::size_t first = 0; first == 0 || first < call.batch; first += chunk) {
        const std::size_t count = std::min(chunk, call.batch - first);
        const std::array<call::View, 4> buffers{{call.input.advanced(first * problem_.from.distance),
                                                 call.output.advanced(first * problem_.to.distance),
                                                 {intermediate[0]},
                                                 {intermediate[1]}}};
        for (std::size_t i = 0; i < stages_.size(); ++i) {
            const Launch& launch = recipe_.launches[i];
            const call::View& from = buffers.at(static_cast<std::size_t>(launch.from));
            const call::View& to = buffers.at(static_cast<std::size_t>(launch.to));
            const bool last = i + 1 == stages_.size();
            const double scale = last ? call.scale : 1;
            if (launch.follows_clfft && clfft_) {
                clfft_->enqueue(*from.memory);
            }
            const bool conjugates_input = (i == 0 && call.inverse) || launch.starts_inverse;
            done = stages_[i].launch({{"input", from.memory},
                                      {"in_offset", from.offset},
                                      {"output", to.memory},
                                      {"out_offset", to.offset},
                                      {"transforms", count},
                                      {"first_transform", call.first + first},
                                      {"zero_point", call.zero_point},
                                      {"in_sign", conjugates_input ? -1 : 1},
                                      {"scale_re", scale},
                                      {"scale_im", last && conjugated ? -scale : scale},
                                      {"user_data", call.user_data.memory},
                                      {"user_offset", call.user_data.offset},
                                      {"window", call.window},
                                      {"response", call.response}},
                                     count, std::exchange(after, {}));
        }
    }
    return done;
}

}  // namespace clsignal::fft
