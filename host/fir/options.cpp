// Checks the public options and makes a Filter.
#include <bit>

#include "common/fail.hpp"
#include "common/values.hpp"
#include "families/fir.hpp"
#include "fir/filter.hpp"
#include "fir/strategies.hpp"

namespace clsignal::fir {
namespace {

// Checks the types, and the options that all filters have. The problem has one channel and one filter.
template <class Options>
Problem checked_problem(SampleType input, SampleType output, const stream::Taps& taps, const Options& options) {
    require_enumerator("method", options.method, FirMethod::partitioned);
    require_same_precision(input, output);
    if (format_of(output).parts < format_of(input).parts) {
        refuse("the output type is {}, but a filter of {} input gives complex output", format_of(output).name,
               format_of(input).name);
    }
    require_within("decimation", options.decimation, 1, stream::max_decimation);
    stream::validate_layout_and_block_size(options);
    const Problem problem{.input = input,
                          .output = output,
                          .decimation = options.decimation,
                          .layout = options.layout,
                          .block_size = options.block_size};
    return problem.with(taps);
}

template <class Options>
Problem checked_bank(SampleType input, SampleType output, const stream::Taps& taps, const Options& options) {
    Problem problem = checked_problem(input, output, taps, options);
    require_within("channels", options.channels, 1, stream::max_channels);
    problem.channels = options.channels;
    problem.filters = taps.filters.size();
    return problem;
}

dispatch::Constraints constraints_for(FirMethod method) {
    constexpr std::array<std::string_view, 4> methods{"", direct_method, overlap_save_method, partitioned_method};
    return {.method = std::string(methods.at(static_cast<std::size_t>(method)))};
}

// Returns the number of outputs. If the options do not give that number, the filters must make whole rows.
std::size_t checked_outputs(const stream::Taps& taps, const MatrixFirOptions& options) {
    require_within("inputs", options.inputs, 1, options.diagonal ? stream::max_channels : max_matrix_side);
    if (options.diagonal) {
        if (options.outputs != 0 && options.outputs != options.inputs) {
            refuse("outputs is {}, but a diagonal matrix has as many outputs as inputs, {}", options.outputs,
                   options.inputs);
        }
        return options.inputs;
    }
    if (options.inputs == 1 && options.outputs == 0 && taps.filters.size() == 1 && taps.longest > 1) {
        refuse(
            "one input and one list of {0} values is ambiguous: set outputs to {0} for weights, or to 1 for a filter",
            taps.longest);
    }
    const bool is_flat = taps.filters.size() == 1 && options.inputs > 1;
    const std::size_t given = is_flat ? taps.longest : taps.filters.size();
    if (options.outputs == 0 && given % options.inputs != 0) {
        refuse("the number of {} is {}, which is not a multiple of inputs, {}", is_flat ? "weights" : "filters", given,
               options.inputs);
    }
    const std::size_t outputs = options.outputs == 0 ? given / options.inputs : options.outputs;
    require_within("outputs", outputs, 1, max_matrix_side);
    require_within("inputs times outputs", options.inputs * outputs, 1, stream::max_matrix_filters);
    return outputs;
}

}  // namespace

StreamPtr make_filter(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const FirOptions& options) {
    const Problem problem = checked_bank(input, output, taps, options);
    return std::make_unique<Filter>(engine, problem, taps, constraints_for(options.method),
                                    checked_zero_point(options.zero_point, input));
}

StreamPtr make_filter(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const OverlapSaveOptions& options) {
    const Problem problem = checked_bank(input, output, taps, options);
    const bool is_automatic = options.method == FirMethod::automatic;
    dispatch::Constraints constraints = constraints_for(is_automatic ? FirMethod::overlap_save : options.method);
    if (options.fft_size != 0) {
        require_within("fft_size", options.fft_size, min_fft_size, max_fft_size);
        if (!std::has_single_bit(options.fft_size)) {
            refuse("fft_size is {}, but must be a power of two", options.fft_size);
        }
        if (constraints.method != overlap_save_method) {
            refuse("fft_size belongs to overlap-save, but the method is {}", constraints.method);
        }
        constraints.parameters["fft_size"] = options.fft_size;
    } else if (is_automatic && options.block_size > 0 && options.block_size < taps.longest) {
        constraints.other_method = partitioned_method;
    }
    return std::make_unique<Filter>(engine, problem, taps, constraints, checked_zero_point(options.zero_point, input));
}

StreamPtr make_matrix(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const MatrixFirOptions& options) {
    Problem problem = checked_problem(input, output, taps, options);
    const std::size_t outputs = checked_outputs(taps, options);
    if (options.diagonal) {
        problem.channels = outputs;
        problem.diagonal = outputs > 1;
    } else {
        problem.inputs = options.inputs;
        problem.filters = outputs;
    }
    return std::make_unique<Filter>(engine, problem, unflattened(taps, problem.responses()),
                                    constraints_for(options.method), checked_zero_point(options.zero_point, input),
                                    Filter::Kind::matrix);
}

}  // namespace clsignal::fir
