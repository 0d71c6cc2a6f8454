#include "catalogue/workloads.hpp"

#include <memory>
#include <utility>

#include "clsignal/aligned.hpp"
#include "dispatch/fixture.hpp"

namespace clsignal::catalogue {
namespace {

// The same samples in page-aligned host memory and on the device.
struct Mirrored {
    Mirrored(const Context& context, const dispatch::Samples& samples)
        : bytes(samples.bytes.begin(), samples.bytes.end()), buffer(context, samples.span()) {}

    [[nodiscard]] AnySpan span() { return {buffer.type(), bytes.data(), buffer.size()}; }

    AlignedVector<std::byte> bytes;
    AnyBuffer buffer;
};

template <class Operator>
struct Loaded {
    Loaded(const Context& context, Operator made, std::size_t input_size, std::size_t output_size)
        : op(std::move(made)),
          input(context, dispatch::Samples::noise(op.shape().input_type, input_size, 2)),
          output(context, dispatch::Samples::noise(op.shape().output_type, output_size, 3)) {}

    Operator op;
    Mirrored input;
    Mirrored output;
};

}  // namespace

Workload workload_of(const Context& context, AnyStream stream, std::size_t samples) {
    const std::size_t output_size = stream.max_output_size(samples);
    const auto loaded = std::make_shared<Loaded<AnyStream>>(context, std::move(stream), samples, output_size);
    return {.choices = loaded->op.choices(),
            .description = loaded->op.describe(),
            .samples = samples,
            .on_device = [loaded] { loaded->op.enqueue(loaded->input.buffer, loaded->output.buffer).done.wait(); },
            .on_host = [loaded] { loaded->op.process(loaded->input.span(), loaded->output.span()); }};
}

Workload workload_of(const Context& context, AnyTransform transform, std::size_t samples) {
    const std::size_t output_size = transform.output_size(samples);
    const auto loaded = std::make_shared<Loaded<AnyTransform>>(context, std::move(transform), samples, output_size);
    return {.choices = loaded->op.choices(),
            .description = loaded->op.describe(),
            .samples = samples,
            .on_device = [loaded] { loaded->op.enqueue_forward(loaded->input.buffer, loaded->output.buffer).wait(); },
            .on_host = [loaded] { loaded->op.forward(loaded->input.span(), loaded->output.span()); }};
}

}  // namespace clsignal::catalogue
