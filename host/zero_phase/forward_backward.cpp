#include "zero_phase/forward_backward.hpp"

#include <utility>

#include "common/values.hpp"

namespace clsignal::zero_phase {
namespace {

call::IoLayout array_layout(const FiltFiltOptions& options) {
    Shape shape{options.length};
    if (options.channels > 1) {
        shape.insert(options.layout == Layout::planar ? shape.begin() : shape.end(), options.channels);
    }
    return call::IoLayout::packed(shape, shape);
}

fft::ExtensionProblem padding(SampleType input, const FiltFiltOptions& options) {
    const auto pad = static_cast<std::ptrdiff_t>(options.pad.value());
    return {.input = input,
            .length = options.length,
            .frame_samples = options.layout == Layout::planar ? 1 : options.channels,
            .before = pad,
            .after = pad,
            .edges = options.edges,
            .baseline = fft::Baseline::remove};
}

fft::ExtensionProblem reversal(const fft::ExtensionProblem& padded) {
    return {.input = padded.output(),
            .length = padded.output_frames(),
            .frame_samples = padded.frame_samples,
            .reversed = true,
            .baseline = fft::Baseline::remove_again};
}

fft::ExtensionProblem cropping(const fft::ExtensionProblem& padded, double dc_gain) {
    fft::ExtensionProblem problem = reversal(padded);
    problem.before = -padded.before;
    problem.after = -padded.after;
    problem.baseline = fft::Baseline::restore;
    problem.gain = dc_gain;
    return problem;
}

}  // namespace

ForwardBackward::ForwardBackward(runtime::Engine& engine, SampleType input, const FiltFiltOptions& options,
                                 StreamPtr filter, double dc_gain)
    : filter_(std::move(filter)),
      layout_(array_layout(options)),
      blocks_(options.layout == Layout::planar ? options.channels : 1),
      pad_(engine, padding(input, options), checked_zero_point(options.zero_point, input)),
      reverse_(engine, reversal(pad_.problem()), 0),
      crop_(engine, cropping(pad_.problem(), dc_gain), 0) {
    const std::size_t frames = pad_.problem().output_frames();
    const std::size_t frame_bytes = options.channels * format_of(pad_.problem().output()).bytes();
    const std::array bytes{frames * frame_bytes, frames * frame_bytes, 2 * frame_bytes};
    const std::size_t pitch = options.layout == Layout::planar ? frames : 1;

    // Each array takes launches of its own. If one array is quicker on the calling thread, then so is any batch.
    if (frames <= filter_->crossover() && pad_.has_native_path() && reverse_.has_native_path() &&
        crop_.has_native_path()) {
        crossover_ = filter_->crossover() == call::always_native ? call::always_native : call::always_native - 1;
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            scratch_.at(i).allocate_on_host(bytes.at(i));
        }
        on_host_ = {scratch_[0].on_host(pitch), scratch_[1].on_host(pitch), scratch_[2].on_host()};
    }
    if (crossover_ != call::always_native) {
        on_device_ = {scratch_[0].on_device(engine, bytes[0], pitch), scratch_[1].on_device(engine, bytes[1], pitch),
                      scratch_[2].on_device(engine, bytes[2])};
    }
}

call::ArraySides ForwardBackward::sides(call::Direction direction) const {
    if (direction == call::Direction::inverse) {
        refuse("a zero-phase filter has no inverse");
    }
    return {{pad_.problem().input, layout_}, {pad_.problem().output(), layout_}};
}

std::size_t ForwardBackward::scratch_bytes() const {
    return scratch_[0].bytes(crossover_) + scratch_[1].bytes(crossover_) + scratch_[2].bytes(crossover_);
}

std::vector<KernelChoice> ForwardBackward::choices() const {
    std::vector<KernelChoice> all = filter_->choices();
    all.insert(all.end(), {pad_.choice(), reverse_.choice(), crop_.choice()});
    return all;
}

std::string ForwardBackward::describe() const {
    return fmt::format("{}; then forwards and backwards {}; every host call runs on {}", pad_.choice().description,
                       filter_->describe(), crossover_ > 0 ? "the calling thread" : "the device");
}

void ForwardBackward::run_natively(call::Direction direction, const std::byte* input, std::byte* output,
                                   std::size_t batch) {
    submit(direction, {std::array{call::View::on_host(input), call::View::on_host(output)}, 0, batch, {}});
}

runtime::CompletionPtr ForwardBackward::submit(call::Direction /*direction*/, const call::Piece& piece) {
    const Intermediates& own = piece.views[1].is_native ? on_host_ : on_device_;
    const auto filter_from_rest = [&] {
        filter_->start_at(0);
        filter_->submit(own.unfiltered, pad_.problem().output_frames(), own.filtered, {});
    };
    runtime::WaitList after = piece.after;
    runtime::CompletionPtr done;
    for (std::size_t array = 0; array < piece.count; ++array) {
        const std::size_t offset = array * layout_.distance;
        pad_.submit(piece.views[0].advanced(offset), blocks_, own.unfiltered, own.baselines, std::exchange(after, {}));
        filter_from_rest();
        reverse_.submit(own.filtered, blocks_, own.unfiltered, own.baselines);
        filter_from_rest();
        done = crop_.submit(own.filtered, blocks_, piece.views[1].advanced(offset), own.baselines);
    }
    return done;
}

}  // namespace clsignal::zero_phase
