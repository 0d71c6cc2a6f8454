// Runs a streaming operator on host memory: directly where the device can use it, else in pieces through staging
// buffers of bounded size.
#pragma once

#include <cstddef>

#include "dispatch/stage.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// A call that has been checked. One without frames is the tail.
struct HostCall {
    const std::byte* input = nullptr;
    std::size_t frames = 0;
    std::byte* output = nullptr;
    std::size_t output_pitch = 0;
};

/// The pitch of `streams` streams in a span of `size` samples.
std::size_t pitch_of(Layout layout, std::size_t streams, std::size_t size);

/// The samples from the first stream's start to the last one's end.
std::size_t extent_of(Layout layout, std::size_t streams, std::size_t pitch, std::size_t frames);

class HostCalls {
public:
    HostCalls(runtime::Engine& engine, Operator& op);

    /// Returns, or throws, only once the device has let go of the caller's memory.
    void run(const HostCall& call);

private:
    [[nodiscard]] bool run_borrowed(const HostCall& call);
    void run_staged(const HostCall& call);
    std::size_t reserve(std::size_t frames);

    runtime::Engine& engine_;
    Operator& op_;
    Shape shape_;
    dispatch::Scratch staged_input_;
    dispatch::Scratch staged_output_;
};

}  // namespace clsignal::stream
