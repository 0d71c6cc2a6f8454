#include "spectrum/welch.hpp"

#include <algorithm>

#include "common/fail.hpp"
#include "math/integers.hpp"
#include "stream/make.hpp"

namespace clsignal::spectrum {

Problem problem_for(SampleType input, const WelchOptions& options) {
    require_within("averages", options.averages, 0, std::size_t{1} << 48);
    const StftOptions frames{.size = options.size,
                             .hop = options.hop,
                             .window = options.window,
                             .fft_size = options.fft_size,
                             .scaling = options.scaling,
                             .rate = options.rate,
                             .shift = options.shift,
                             .block_size = options.block_size,
                             .zero_point = options.zero_point};
    return {input, framing_for(input, frames), options.averages, options.decibels, options.scaling != Scaling::none};
}

Periodogram::Periodogram(runtime::Engine& engine, const Problem& problem, const dispatch::Constraints& constraints)
    : problem_(problem),
      averages_(problem.averages > 0 ? problem.averages : std::size_t{1} << 62),
      framer_(engine, problem.input, problem.framing) {
    dispatch::require_precision(engine.facts(), problem.input);
    description_ = choose_recipe(engine, strategies(), problem, dispatch::with_settings(constraints, engine.settings()),
                                 [&](const Recipe& recipe) { prepare(engine, recipe); });
    description_ += "; after " + transform_->describe();
}

void Periodogram::prepare(runtime::Engine& engine, const Recipe& recipe) {
    const std::size_t row_bytes = recipe.pitch * format_of(problem_.input).scalar_bytes();
    fft::Setup setup = frames_setup(problem_.input, problem_.framing, Detect::power, recipe.chunk, recipe.pitch);
    setup.constraints = {.family = recipe.family, .inner = true};
    // A launch for each spectrum is only worth it if they are long.
    const bool long_averages = math::saturating_product(averages_, problem_.framing.fft_size) >= 1 << 18;
    setup.forward.summable =
        long_averages && engine.facts().suits_lanes() ? std::clamp<std::size_t>(recipe.chunk / 16, 1, 64) : 1;
    transform_.emplace(engine.shared_from_this(), setup);
    stage_.emplace(engine, recipe.stage);
    chunk_ = recipe.chunk * transform_->summed();
    engine.clear(*powers_.reserve(engine, recipe.chunk * row_bytes), recipe.chunk * row_bytes);
    sums_ = engine.allocate(2 * recipe.slices * row_bytes, "the sums of powers");
    dispatch::Table weights(format_of(problem_.input).is_double());
    const bool doubled = problem_.one_sided && format_of(problem_.input).parts == 1;
    for (std::size_t bin = 0; bin < recipe.pitch; ++bin) {
        weights.add(doubled && bin > 0 && 2 * bin < problem_.framing.fft_size ? 2 : 1);
    }
    weights_ = weights.upload(engine, "the bins' weights");
    // Some runtimes finish compiling, or find that a kernel does not fit, only at its first launch.
    engine.wait(average(0, averages_, {}, {}));
}

stream::Shape Periodogram::shape() const {
    return {.input_bytes = format_of(problem_.input).bytes(),
            .output_bytes = format_of(problem_.input).scalar_bytes(),
            .output_streams = problem_.bins(),
            .block_size = problem_.framing.block_size};
}

runtime::CompletionPtr Periodogram::average(std::size_t rows, std::size_t averages, const stream::Port& output,
                                            runtime::WaitList after) {
    using dispatch::as_long;
    return stage_->launch({powers_.memory(), as_long(rows), as_long(transform_->summed()), sums_.get(),
                           as_long(summed_), as_long(averages), weights_.get(), output.memory, as_long(output.offset)},
                          1, powers_, after);
}

runtime::CompletionPtr Periodogram::submit(const stream::Port& input, std::size_t frames, const stream::Port& output,
                                           runtime::WaitList after) {
    stream::Port next = output;
    return framer_.feed(input, frames, after, [&](const fft::Place& first, std::size_t count) {
        runtime::CompletionPtr done;
        for (std::size_t row = 0, rows = 0; row < count; row += rows) {
            rows = std::min({chunk_, count - row, transform_->summed() > 1 ? averages_ - summed_ : count});
            transform_->submit({first.memory, first.offset + row * problem_.framing.hop}, {powers_.memory()}, rows);
            done = average(rows, averages_, next, {});
            next.offset += (summed_ + rows) / averages_ * problem_.bins();
            summed_ = (summed_ + rows) % averages_;
        }
        return done;
    });
}

void Periodogram::reset() {
    framer_.reset();
    summed_ = 0;
}

}  // namespace clsignal::spectrum

clsignal::detail::RawStream clsignal::detail::make_welch(const Context& context, SampleType input,
                                                         const WelchOptions& options) {
    return stream::as_stream(
        context, std::make_unique<spectrum::Periodogram>(
                     *Access::engine(context), spectrum::problem_for(input, options), dispatch::Constraints{}));
}
