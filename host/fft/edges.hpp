// Extends arrays along one axis by an edge mode, for Convolution and FiltFilt. The kernel is cl/fft/edges.cl.
//
// The input is a sequence of blocks. A block has `length` frames along the axis, and a frame holds all the later axes.
// The same pass converts integers, and can crop, reverse and shift the frames, which is all that FiltFilt needs
// between its filters.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clsignal/edges.hpp"
#include "dispatch/paths.hpp"
#include "dispatch/ready_stage.hpp"

namespace clsignal::fft {

/// A filter that starts in the steady state of its first frame is a filter at rest, with that frame subtracted from the
/// input, and added to the output through the filter's gain at DC. Each block keeps two such baseline frames.
enum class Baseline {
    none,
    remove,        ///< Subtracts the first frame of the output, and keeps it as baseline 0.
    remove_again,  ///< The same for the second filter, as baseline 1.
    restore        ///< Adds gain (gain baseline 0 + baseline 1).
};

/// A frame beyond a block's ends is a weighted sum of three frames: `source`, the first frame and the last frame.
struct EdgeFrame {
    std::size_t source = 0;
    std::array<double, 3> weights{};
};

struct ExtensionProblem {
    SampleType input = SampleType::f32;
    std::size_t length = 1;
    std::size_t frame_samples = 1;
    /// The frames that are added at each end. Either both are at least 0, or both are at most 0 and crop.
    std::ptrdiff_t before = 0;
    std::ptrdiff_t after = 0;
    Edges edges = Edges::zeros;
    bool reversed = false;
    Baseline baseline = Baseline::none;
    double gain = 0;

    [[nodiscard]] SampleType output() const { return computed_type(input, format_of(input).parts); }
    [[nodiscard]] std::size_t frame_scalars() const { return frame_samples * format_of(input).parts; }
    [[nodiscard]] std::size_t output_frames() const { return length + static_cast<std::size_t>(before + after); }
    /// The frames before a block, and then those after.
    [[nodiscard]] std::vector<EdgeFrame> edge_frames() const;

    [[nodiscard]] dispatch::CallUnit call_unit() const {
        return {"samples", format_of(input).bytes() + format_of(output()).bytes()};
    }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

struct ExtensionRecipe {
    dispatch::Stage stage;
};

inline std::vector<dispatch::Stage> stages_of(ExtensionRecipe recipe) { return {std::move(recipe.stage)}; }
dispatch::Trial trial_for(runtime::Engine& engine, const ExtensionProblem& problem);
dispatch::Task extension_task(const ExtensionProblem& problem);
std::vector<dispatch::Task> extension_self_test_tasks();

class NativeExtension;

class Extension {
public:
    Extension(runtime::Engine& engine, const ExtensionProblem& problem, double zero_point,
              dispatch::Constraints constraints = {});

    [[nodiscard]] const ExtensionProblem& problem() const { return problem_; }
    [[nodiscard]] const KernelChoice& choice() const { return paths_.choice; }
    [[nodiscard]] bool has_native_path() const { return paths_.crossover > 0; }

    /// Queues the extension of `blocks` blocks, or runs it at once if the views are native. The output is packed.
    /// `baselines` is the start of a memory of two frames for each block, unless the problem has no baseline.
    runtime::CompletionPtr submit(const call::View& input, std::size_t blocks, const call::View& output,
                                  const call::View& baselines = {}, runtime::WaitList after = {});

private:
    ExtensionProblem problem_;
    std::optional<dispatch::ReadyStage> stage_;
    std::shared_ptr<NativeExtension> native_;
    dispatch::Paths paths_;
};

}  // namespace clsignal::fft
