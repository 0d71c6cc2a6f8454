// A stage that is built, warmed up and ready to launch, with its arguments passed by name.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "dispatch/signature.hpp"
#include "runtime/scratch.hpp"

namespace clsignal::dispatch {

/// A value for the kernel parameter `name`. A number is converted to the type that the kernel declares.
struct Argument {
    Argument(std::string_view parameter, const runtime::Memory* memory) : name(parameter), value(memory) {}
    Argument(std::string_view parameter, const runtime::MemoryPtr& memory) : name(parameter), value(memory.get()) {}
    Argument(std::string_view parameter, double number) : name(parameter), value(number) {}
    template <std::integral Integer>
    Argument(std::string_view parameter, Integer number) : name(parameter), value(static_cast<std::int64_t>(number)) {}

    std::string_view name;
    std::variant<const runtime::Memory*, std::int64_t, double> value;
};

/// A kernel takes the arguments that it declares, and ignores the rest. So one list can serve several strategies.
using Arguments = std::vector<Argument>;

class ReadyStage {
public:
    /// Builds the kernel, uploads its tables and warms it up. Throws if the stage does not fit the device.
    /// The `fixed` arguments apply to every launch. Their memory must outlive the launches.
    /// Stages that run one after another can share one `scratch`.
    ///
    /// Some runtimes finish compiling, or find that a kernel does not fit, only at its first launch.
    /// The warm-up is that launch, with zero for every argument that is not fixed. The kernel must then write nothing.
    ReadyStage(runtime::Engine& engine, const Stage& stage, const Arguments& fixed = {},
               std::shared_ptr<runtime::Scratch> scratch = std::make_shared<runtime::Scratch>());

    /// Returns this kernel with the tables, the constants and the geometry of `stage`, without a build or a wait.
    /// The kernel must be able to run that stage, in work-groups of the same size. The two share their scratch.
    [[nodiscard]] ReadyStage with_data_of(const Stage& stage) const;

    /// Changes fixed arguments, from the next launch on.
    void fix(const Arguments& arguments) { assign(fixed_, arguments); }

    /// Allocates the scratch for a launch of this many jobs.
    const runtime::Memory* reserve(std::size_t jobs);

    /// Throws if a parameter of the kernel is neither fixed nor among `arguments`.
    runtime::CompletionPtr launch(const Arguments& arguments, std::size_t jobs, runtime::WaitList after = {});

private:
    /// One for each of the kernel's parameters, in their order.
    using Values = std::vector<std::optional<runtime::Argument>>;

    void assign(Values& values, const Arguments& arguments) const;
    void fix_data_of(const Stage& stage);
    void warm_up();

    runtime::Engine* engine_;
    std::string kernel_name_;
    Geometry geometry_;
    std::vector<KernelParameter> parameters_;
    runtime::KernelPtr kernel_;
    std::size_t scratch_bytes_per_group_;
    std::shared_ptr<runtime::Scratch> scratch_;
    std::vector<runtime::MemoryPtr> tables_;
    Values fixed_;
};

}  // namespace clsignal::dispatch
