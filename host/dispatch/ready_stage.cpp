#include "dispatch/ready_stage.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"

namespace clsignal::dispatch {
namespace {

// If the driver limits loop iterations, `max_groups` is lifted, so that no work-group loops over extra pieces.
Geometry geometry_on(const runtime::DeviceFacts& facts, const Stage& stage) {
    Geometry geometry = stage.geometry;
    if (facts.max_loop_steps > 0) {
        if ((stage.loop_steps > 0 ? stage.loop_steps : stage.scratch_bytes_per_group) > facts.max_loop_steps) {
            fail(ErrorCode::unsupported, "{} ends loops after {} steps, which {} may exceed", facts.device.name,
                 facts.max_loop_steps, stage.program.file);
        }
        geometry.max_groups = Geometry{}.max_groups;
    }
    return geometry;
}

// Returns nothing if the parameter's type cannot hold the value.
struct ToParameterType {
    ParameterType type;

    std::optional<runtime::Argument> operator()(const runtime::Memory* memory) const {
        return type == ParameterType::memory ? std::optional<runtime::Argument>(memory) : std::nullopt;
    }

    std::optional<runtime::Argument> operator()(double number) const {
        if (type == ParameterType::float32) {
            return static_cast<float>(number);
        }
        return type == ParameterType::float64 ? std::optional<runtime::Argument>(number) : std::nullopt;
    }

    std::optional<runtime::Argument> operator()(std::int64_t number) const {
        if (type == ParameterType::int64) {
            return number;
        }
        if (type == ParameterType::uint32 && std::in_range<std::uint32_t>(number)) {
            return static_cast<std::uint32_t>(number);
        }
        return (*this)(static_cast<double>(number));
    }
};

}  // namespace

ReadyStage::ReadyStage(runtime::Engine& engine, const Stage& stage, const Arguments& fixed,
                       std::shared_ptr<runtime::Scratch> scratch)
    : engine_(&engine),
      kernel_name_(stage.kernel),
      geometry_(geometry_on(engine.facts(), stage)),
      parameters_(signature_of(stage)),
      kernel_(engine.kernel(stage.program, stage.kernel, stage.geometry.group_size)),
      scratch_bytes_per_group_(stage.scratch_bytes_per_group),
      scratch_(std::move(scratch)),
      fixed_(parameters_.size()) {
    fix_data_of(stage);
    fix(fixed);
    warm_up();
}

ReadyStage ReadyStage::with_data_of(const Stage& stage) const {
    ReadyStage other = *this;
    other.geometry_ = geometry_on(engine_->facts(), stage);
    other.scratch_bytes_per_group_ = stage.scratch_bytes_per_group;
    other.fix_data_of(stage);
    return other;
}

void ReadyStage::fix_data_of(const Stage& stage) {
    for (const auto& [name, table] : stage.tables) {
        tables_.push_back(table.upload(*engine_, "a table of constants"));
        fix({{name, tables_.back()}});
    }
    for (const auto& [name, value] : stage.constants) {
        fix({{name, value}});
    }
}

void ReadyStage::warm_up() {
    Arguments zeros;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        const KernelParameter& parameter = parameters_[i];
        if (!fixed_[i]) {
            zeros.push_back(parameter.type == ParameterType::memory ? Argument(parameter.name, runtime::MemoryPtr())
                                                                    : Argument(parameter.name, 0));
        }
    }
    engine_->wait(launch(zeros, 0));
}

void ReadyStage::assign(Values& values, const Arguments& arguments) const {
    for (const Argument& argument : arguments) {
        const auto parameter = std::ranges::find(parameters_, argument.name, &KernelParameter::name);
        if (parameter == parameters_.end()) {
            continue;
        }
        std::optional<runtime::Argument>& value = values[static_cast<std::size_t>(parameter - parameters_.begin())];
        value = std::visit(ToParameterType{parameter->type}, argument.value);
        if (!value) {
            fail(ErrorCode::device_failure, "the value for parameter {} of kernel {} does not fit its type",
                 argument.name, kernel_name_);
        }
    }
}

const runtime::Memory* ReadyStage::reserve(std::size_t jobs) {
    return scratch_->reserve(*engine_, scratch_bytes_per_group_ * geometry_.groups(jobs));
}

runtime::CompletionPtr ReadyStage::launch(const Arguments& arguments, std::size_t jobs, runtime::WaitList after) {
    Values values = fixed_;
    assign(values, arguments);
    if (scratch_bytes_per_group_ > 0) {
        assign(values, {{"scratch", reserve(jobs)}});
    }
    std::vector<runtime::Argument> in_order;
    in_order.reserve(values.size());
    for (const std::optional<runtime::Argument>& value : values) {
        if (!value) {
            fail(ErrorCode::device_failure, "parameter {} of kernel {} has no value", parameters_[in_order.size()].name,
                 kernel_name_);
        }
        in_order.push_back(*value);
    }
    return engine_->launch(*kernel_, in_order, geometry_.groups(jobs), after);
}

}  // namespace clsignal::dispatch
