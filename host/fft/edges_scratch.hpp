// The intermediate arrays of an operator that is composed of extensions and filters.
#pragma once

#include <cstddef>

#include "call/view.hpp"
#include "native/array.hpp"
#include "runtime/scratch.hpp"

namespace clsignal::fft {

/// One memory for each path. The host's memory is allocated in advance, since a native call must not allocate.
class PathScratch {
public:
    void allocate_on_host(std::size_t bytes) { on_host_ = native::Array<std::byte>(bytes); }

    [[nodiscard]] call::View on_host(std::size_t pitch = 1) const {
        return call::View::on_host(on_host_.data(), pitch);
    }

    call::View on_device(runtime::Engine& engine, std::size_t bytes, std::size_t pitch = 1) {
        return {on_device_.reserve(engine, bytes), 0, pitch};
    }

    /// The bytes on the device, or those on the host if the operator has no device path.
    [[nodiscard]] std::size_t bytes(std::size_t crossover) const {
        return crossover == call::always_native ? on_host_.bytes() : on_device_.bytes();
    }

private:
    native::Array<std::byte> on_host_;
    runtime::Scratch on_device_;
};

}  // namespace clsignal::fft
