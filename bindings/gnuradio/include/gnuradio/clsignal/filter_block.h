// What the blocks with taps share.
#pragma once

#include <gnuradio/clsignal/stream_block.h>
#include <gnuradio/gr_complex.h>

#include <type_traits>

namespace gr::clsignal {

/// The types that the three letters of a name such as fir_filter_ccf stand for. Each is f32, cf32 or i16.
/// As in GNU Radio, 16-bit integers are not scaled: the code 1 is the value 1.0.
struct filter_types {
    ::clsignal::SampleType input;
    ::clsignal::SampleType output;
    ::clsignal::SampleType taps;

    template <class In, class Out, class Tap>
    static constexpr filter_types of() {
        return {::clsignal::sample_type_of<In>, ::clsignal::sample_type_of<Out>, ::clsignal::sample_type_of<Tap>};
    }
};

/// Taps of either type. A block with real taps refuses taps with an imaginary part.
using any_taps = std::vector<gr_complex>;

/// A block whose taps can be replaced while the graph runs, by set_taps() or by a message on the port "taps".
/// The message's value is a uniform vector of f32, f64, c32 or c64.
class CLSIGNAL_API filter_block : public stream_block {
public:
    /// Replaces the taps from the next input on, with any number of taps. The input history is kept.
    void set_any_taps(const any_taps& taps);
    /// Returns the present taps.
    [[nodiscard]] any_taps present_taps() const;

protected:
    filter_block(const std::string& name, ::clsignal::AnyStream stream, stream_options options,
                 const filter_types& types, any_taps taps);

    [[nodiscard]] const filter_types& types() const { return types_; }

    /// Gives the stream new taps. During the call, present_taps() still returns the old taps.
    virtual void install_taps(const any_taps& taps) = 0;

private:
    filter_types types_;
    any_taps taps_;
    std::mutex change_mutex_;        // held for the whole of a change, so that changes keep their order
    mutable std::mutex taps_mutex_;  // held only to copy `taps_`
};

/// Adds the original's typed set_taps() and taps() to a filter_block.
template <class Block, class Tap>
class with_typed_taps : public Block {
public:
    using Block::Block;

    void set_taps(const std::vector<Tap>& taps) { this->set_any_taps({taps.begin(), taps.end()}); }

    [[nodiscard]] std::vector<Tap> taps() const {
        std::vector<Tap> typed;
        for (const gr_complex& tap : this->present_taps()) {
            if constexpr (std::is_same_v<Tap, float>) {
                typed.push_back(tap.real());
            } else {
                typed.push_back(tap);
            }
        }
        return typed;
    }
};

}  // namespace gr::clsignal
