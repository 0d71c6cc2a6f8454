// Streaming recursive filters, as cascades of second-order sections.
#pragma once

#include <algorithm>
#include <complex>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/export.hpp"
#include "clsignal/stream.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

/// The channels of an Iir.
struct IirOptions {
    /// The number of channels, from 1 to 65536. Each channel is filtered separately, with the same sections.
    std::size_t channels = 1;
    /// How the channels share a span, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels, so set it if calls are short. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
};

/// Makes an Iir with run-time types. The output type is computed_type_of(input).
CLSIGNAL_API AnyStream make_iir(const Context& context, SampleType input, std::span<const Section> sections,
                                const IirOptions& options = {});

/// A streaming recursive filter: scipy.signal.sosfilt, from a state of zeros.
///
/// There are 1 to 64 sections, with finite real coefficients and a0 other than zero. A section need not be stable.
/// Each input frame gives one output frame, and flush() writes nothing.
/// From a NaN or an infinity on, the output of that channel is not finite, until reset() or set_state().
template <Sample In>
class Iir : public detail::Stream<In, Computed<In>> {
public:
    /// One value of the state: double for real samples, and cf64 for complex samples.
    using StateValue = std::conditional_t<std::floating_point<Computed<In>>, double, cf64>;

    /// Copies the sections and compiles the kernels.
    Iir(const Context& context, std::span<const Section> sections, const IirOptions& options = {})
        : detail::Stream<In, Computed<In>>(make_iir(context, sample_type_of<In>, sections, options)) {}

    /// Takes the sections as a braced list.
    Iir(const Context& context, std::initializer_list<Section> sections, const IirOptions& options = {})
        : Iir(context, std::span(sections), options) {}

    /// Replaces the sections from the next call on. The number of sections cannot change.
    /// state() is kept, as if the `zf` of one call of sosfilt were the `zi` of the next.
    /// Never compiles. Waits for the filter's queued calls.
    void set_sections(std::span<const Section> sections) { this->any().set_sections(sections); }

    /// Takes the sections as a braced list.
    void set_sections(std::initializer_list<Section> sections) { set_sections(std::span(sections)); }

    /// Returns the state as sosfilt's `zi` of shape (sections, channels, 2). Waits for the filter's queued calls.
    [[nodiscard]] std::vector<StateValue> state() {
        std::vector<cf64> values = this->any().state();
        if constexpr (std::same_as<StateValue, cf64>) {
            return values;
        } else {
            std::vector<double> real_parts(values.size());
            std::ranges::transform(values, real_parts.begin(), [](const cf64& value) { return value.real(); });
            return real_parts;
        }
    }

    /// Replaces the state. The values are finite, and are arranged as state() gives them.
    void set_state(const std::vector<StateValue>& state) {
        this->any().set_state(std::vector<cf64>(state.begin(), state.end()));
    }
};

}  // namespace clsignal
