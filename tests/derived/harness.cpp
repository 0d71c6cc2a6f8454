#include "derived/harness.hpp"

#include <cmath>
#include <numbers>

#include "call/io_layout.hpp"
#include "support/guarded.hpp"

namespace clsignal::test {
namespace {

// Returns the output of one call, having checked that the call wrote nothing else.
Signal output_of(const Context& context, AnyTransform& transform, bool inverse, const Bytes& input, bool on_device,
                 bool in_place) {
    const TransformShape shape = transform.shape();
    const std::size_t input_size = input.size() / sample_bytes(shape.input_type);
    const std::size_t output_size = transform.output_size(input_size);
    Random random = seeded(input_size);
    Guarded from(input_size, shape.input_type, random);
    Guarded to(output_size, shape.output_type, random);
    std::ranges::copy(input, from.data());
    if (in_place) {
        const std::size_t output_bytes = output_size * sample_bytes(shape.output_type);
        Bytes shared = input;
        shared.resize(std::max(input.size(), output_bytes));
        const AnyConstSpan source(shape.input_type, shared.data(), input_size);
        const AnySpan target(shape.output_type, shared.data(), output_size);
        CHECK((inverse ? transform.inverse(source, target) : transform.forward(source, target)) == output_size);
        return decode(shape.output_type, std::span(shared).first(output_bytes));
    }
    if (on_device) {
        const AnyBuffer source = from.to_device(context);
        const AnyBuffer target = to.to_device(context);
        (inverse ? transform.enqueue_inverse(source, target) : transform.enqueue_forward(source, target)).wait();
        to.from_device();
    } else {
        CHECK((inverse ? transform.inverse(from.span(), to.span()) : transform.forward(from.span(), to.span())) ==
              output_size);
    }
    Signal output = decode(shape.output_type, {to.data(), output_size * sample_bytes(shape.output_type)});
    std::fill_n(to.data(), output_size * sample_bytes(shape.output_type), Guarded::canary);
    CHECK(to.only_canaries());
    return output;
}

// Every output of a short channel. Of a long channel, both ends, the middle, and scattered outputs.
std::vector<std::size_t> checked_outputs(std::size_t size, std::size_t points, std::size_t lines, Random& random) {
    const std::size_t affordable = std::max<std::size_t>(8, (1 << 16) / (size * lines));
    std::vector<std::size_t> outputs;
    for (std::size_t i = 0; i < std::min(points, affordable); ++i) {
        const std::array landmarks{std::size_t{0}, points / 2, points - 1};
        outputs.push_back(points <= affordable ? i : i < 3 ? landmarks.at(i) : between(random, 0, points - 1));
    }
    return outputs;
}

// Decibels are compared as magnitudes, since the rounding of the weakest outputs would outweigh everything else.
std::pair<cf64, cf64> comparable(cf64 actual, cf64 defined, Detect detect) {
    if (detect == Detect::power_db) {
        return {std::pow(10, actual.real() / 20), std::abs(defined)};
    }
    return {actual, detect == Detect::none    ? defined
                    : detect == Detect::power ? std::norm(defined)
                                              : std::abs(defined)};
}

}  // namespace

cf64 turn(std::size_t numerator, std::size_t denominator) {
    return std::polar(
        1.0, 2 * std::numbers::pi * static_cast<double>(numerator % denominator) / static_cast<double>(denominator));
}

void check_channels(const Context& context, AnyTransform& transform, const ChannelCheck& check,
                    const ChannelDefinition& definition) {
    INFO(transform.describe());
    check_no_fallback(transform.choices());
    const TransformShape shape = transform.shape();
    const std::size_t size = call::points_of(shape.input) / check.channels;
    const std::size_t points = call::points_of(shape.output) / check.channels;
    const std::size_t lines = check.arrays * check.channels;
    Random random = seeded(size + points);
    const Samples input = white_noise(shape.input_type, lines * size, random);
    const Signal output = output_of(context, transform, check.inverse, input.stored, false, false);
    REQUIRE(output.size() == lines * points);

    const auto place = [&](std::size_t line, std::size_t index, std::size_t length) {
        const std::size_t frame = line / check.channels * length + index;
        return check.layout == Layout::planar ? line * length + index : frame * check.channels + line % check.channels;
    };
    Signal actual;
    Signal expected;
    for (std::size_t line = 0; line < lines; ++line) {
        Signal channel(size);
        for (std::size_t n = 0; n < size; ++n) {
            channel[n] = input.values[place(line, n, size)];
        }
        for (const std::size_t k : checked_outputs(size, points, lines, random)) {
            const auto [got, wanted] = comparable(output[place(line, k, points)], definition(channel, k), check.detect);
            actual.push_back(got);
            expected.push_back(wanted);
        }
    }
    const double bound = (format_of(shape.input_type).is_double() ? 5e-15 : 1e-6) * check.error_gain;
    CHECK(relative_error(actual, expected) <= bound);

    // These comparisons also find a NaN among the outputs that were not checked.
    CHECK(relative_error(output_of(context, transform, check.inverse, input.stored, !is_native(context), false),
                         output) <= bound);
    const Bytes first_input(input.stored.data(), input.stored.data() + input.stored.size() / check.arrays);
    CHECK(relative_error(output_of(context, transform, check.inverse, first_input, false, true),
                         Signal(output.data(), output.data() + check.channels * points)) <= bound);
}

}  // namespace clsignal::test
