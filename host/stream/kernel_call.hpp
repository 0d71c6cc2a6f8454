// The host's side of cl/stream/stream.cl: the defines and the arguments that FIR and multirate kernels share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "call/view.hpp"
#include "clsignal/any/stream.hpp"
#include "dispatch/ready_stage.hpp"
#include "dispatch/task.hpp"
#include "stream/host_rows.hpp"

namespace clsignal::stream {

/// A program with the defines that cl/stream/stream.cl expects. All input channels have equally many output channels.
runtime::Program stream_program(std::string file, const StreamShape& shape, std::size_t decimation,
                                const runtime::DeviceFacts& facts, std::size_t lanes);

/// The unit of a stream's calls, which is one input frame. Each `down` input frames give `up` output frames.
dispatch::CallUnit frame_unit(const StreamShape& shape, std::size_t up, std::size_t down);

/// A piece of a native call, which is short enough to stay in the cache. The fields are those of a KernelCall.
/// The tile's input belongs after the end of `rows`, and the history is before the end.
struct NativeTile {
    call::View input;
    std::size_t frames;
    call::View output;
    std::size_t outputs;
    std::int64_t first;
    std::uint64_t position;
    const HostRows& rows;
    std::size_t held;
};

/// One call of a stream, as its kernels see it.
struct KernelCall {
    call::View input{};  ///< If the view has no memory, the input is all zeros.
    std::size_t frames = 0;
    call::View output{};
    std::size_t outputs = 0;
    std::int64_t first = 0;      ///< The first output's upsampled position, relative to the first frame.
    std::uint64_t position = 0;  ///< The index of the first frame in the stream.
    const runtime::Memory* history = nullptr;
    std::size_t held = 0;
    const runtime::Memory* next_history = nullptr;
    std::size_t next_held = 0;

    /// Returns STREAM_ARGS followed by `more`. The zero point is left out, since it is a fixed argument.
    [[nodiscard]] dispatch::Arguments arguments(std::initializer_list<dispatch::Argument> more = {}) const;
};

}  // namespace clsignal::stream
