// A block's taps in the form that the library takes.
#pragma once

#include <gnuradio/clsignal/filter_block.h>

namespace gr::clsignal {

/// The taps are real unless one has an imaginary part, since real taps take half the work.
/// The library scales 16-bit input to a full scale of 1, and GNU Radio does not, so the taps undo that scaling.
class library_taps {
public:
    /// Takes every `step`-th tap. No taps become one tap of zero. Refuses imaginary parts where `types` has real taps.
    library_taps(const any_taps& taps, const filter_types& types, std::size_t step = 1);

    [[nodiscard]] ::clsignal::AnyConstSpan span() const;

private:
    std::vector<float> real_;
    any_taps complex_;
};

/// Returns the type of the samples that the stream of a filter gives.
inline ::clsignal::SampleType stream_output_type(const filter_types& types) {
    return ::clsignal::computed_type_of(types.output);
}

}  // namespace gr::clsignal
