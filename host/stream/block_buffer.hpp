// The memory between two operators, which holds the first operator's output for one block.
#pragma once

#include <cstddef>
#include <string>

#include "native/array.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// The frames that `op` is given at a time on the native path, so that its input and output stay in the cache.
std::size_t native_block_size(const Operator& op, std::size_t block_size);

class BlockBuffer {
public:
    /// Allocates for blocks of `block_size` input frames and for the tail, on each path that `crossover` allows.
    /// `purpose` names the memory in errors.
    BlockBuffer(runtime::Engine& engine, const Operator& op, std::size_t block_size, std::size_t crossover,
                std::string purpose);

    /// Returns memory for `frames` output frames. Only a tail that new taps have lengthened can need an allocation.
    call::View view_for(std::size_t frames, bool is_native);

private:
    runtime::Engine* engine_;
    StreamShape shape_;
    std::string purpose_;
    runtime::MemoryPtr on_device_;
    std::size_t device_frames_ = 0;
    native::Array<std::byte> on_host_;
    std::size_t host_frames_ = 0;
};

}  // namespace clsignal::stream
