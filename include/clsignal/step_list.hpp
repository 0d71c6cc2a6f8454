// The steps of `clsignal run`, for a program that wants them as a stream. Link clsignal::steps for this header.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "clsignal/any/chain.hpp"
#include "clsignal/export.hpp"

namespace clsignal {

/// The signal that enters a StepList.
struct StepListOptions {
    /// The sample rate in Hz, above 0. Required.
    double rate_hz = 0;
    /// The number of interleaved input channels, from 1 to 65536.
    std::size_t channels = 1;
};

/// A list of steps as the command takes them, such as "shift:300k", "lowpass:100k" and "decimate:10".
///
/// A StepList holds the designed filters, and needs no device. A StepList is a copyable value that threads may share.
class CLSIGNAL_API StepList {
public:
    /// Parses the steps, designs their filters and reads the files that they name.
    /// Throws ErrorCode::invalid_argument with the command's own message if a step is wrong.
    /// Refuses a `zero-phase` filter, which needs the whole recording.
    StepList(SampleType input, const std::vector<std::string>& steps, const StepListOptions& options);

    /// Builds all the steps as one pipeline.
    /// `analytic`, and `envelope` on real samples, then have their filter's group delay, which the command removes.
    [[nodiscard]] AnyStream build(const Context& context, const PipelineOptions& options = {}) const;

    /// Gives this list's values to a running pipeline, from the pipeline's next input on.
    /// `previous` is the list that built `pipeline`, or the list that last updated `pipeline`.
    /// The two lists must have the same input, and may differ only in the values of shifts, filters and gains.
    /// Oscillators keep their phase, and filters keep their history. A refused update changes nothing.
    void update(AnyStream& pipeline, const StepList& previous) const;

    /// Returns the output's frames per second. Returns 0 if the steps give one mean of the whole stream.
    [[nodiscard]] double output_rate_hz() const;

    /// Returns true if a step runs OpenCL C of the user's own, which the native context refuses.
    [[nodiscard]] bool needs_opencl() const;

    /// Returns the notices that the command would print, such as that a decimation will alias.
    [[nodiscard]] const std::vector<std::string>& warnings() const;

private:
    struct Planned;
    std::shared_ptr<const Planned> planned_;
};

}  // namespace clsignal
