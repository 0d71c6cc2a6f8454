// The host's side of cl/stream/stream.cl: the defines and the arguments that FIR and multirate kernels share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "call/view.hpp"
#include "clsignal/any/stream.hpp"
#include "dispatch/ready_stage.hpp"

namespace clsignal::stream {

/// Each input channel has an equal share of the shape's output channels.
runtime::Program stream_program(std::string file, const StreamShape& shape, std::size_t decimation,
                                const runtime::DeviceFacts& facts, std::size_t lanes);

/// One call of a stream, as its kernels see it.
struct KernelCall {
    call::View input{};  ///< Without memory, the input is silence.
    std::size_t frames = 0;
    call::View output{};
    std::size_t outputs = 0;
    std::int64_t first = 0;      ///< Where the first output lies, counted from the first frame on the upsampled grid.
    std::uint64_t position = 0;  ///< The first frame's number in the stream.
    const runtime::Memory* history = nullptr;
    std::size_t held = 0;
    const runtime::Memory* next_history = nullptr;
    std::size_t next_held = 0;

    /// STREAM_ARGS but for the zero point, which is a fixed argument, and then `more`.
    [[nodiscard]] dispatch::Arguments arguments(std::initializer_list<dispatch::Argument> more = {}) const;
};

}  // namespace clsignal::stream
