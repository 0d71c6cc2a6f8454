// One block that runs a whole chain of the steps of `clsignal run`.
#pragma once

#include <gnuradio/clsignal/stream_block.h>

#include <clsignal/step_list.hpp>

namespace gr::clsignal {

/// The ports and the device of a chain.
struct chain_options {
    /// The type of the input items. Integers are scaled to a full scale of 1, as the command scales them.
    ::clsignal::SampleType input_type = ::clsignal::SampleType::cf32;
    /// The input ports. Each port is one channel.
    std::size_t inputs = 1;
    /// The output ports. With C output channels, an item has C / `outputs` samples, or as many spectra.
    std::size_t outputs = 1;
    /// Selects a device, such as "gpu" or "native", as for `placement`.
    std::string device{};
};

/// Runs steps such as "shift:300k lowpass:100k decimate:10" as one pipeline, with no GNU Radio buffer between them.
/// The output items are floating point: complex or real, as the last step gives them.
/// A real number on the message port "freq" calls set_center_freq(). A symbol on the port "steps" calls set_steps().
class CLSIGNAL_API chain : public stream_block {
public:
    using sptr = std::shared_ptr<chain>;

    /// `steps` has white space between the steps. Put a step that holds white space in double quotes.
    /// `sample_rate` is the input's rate in Hz. The command's notices about the steps go to the log.
    static sptr make(const std::string& steps, double sample_rate, const chain_options& options = {});

    chain(const std::string& steps, double sample_rate, const chain_options& options);

    /// Changes the values of shifts, filters and gains from the next input on, with no jump in any oscillator's phase.
    /// Refuses any other difference from the present steps, and then changes nothing.
    void set_steps(const std::string& steps);
    /// Returns the present steps.
    [[nodiscard]] std::string steps() const;

    /// Gives the first `shift` step this frequency in Hz, within half that step's rate. Refuses a chain with no
    /// `shift`.
    void set_center_freq(double center_freq);

    /// Returns the items per second on each output port. Returns 0 if the steps give one mean of the whole stream.
    [[nodiscard]] double output_rate() const;

private:
    struct parsed {
        std::vector<std::string> texts;
        ::clsignal::StepList list;
    };

    static parsed parse(std::vector<std::string> texts, double sample_rate, const chain_options& options);
    chain(const parsed& steps, double sample_rate, const chain_options& options);
    void change_to(std::vector<std::string> texts);

    double sample_rate_;
    chain_options chain_options_;
    parsed present_;
    mutable std::mutex steps_mutex_;
};

}  // namespace gr::clsignal
