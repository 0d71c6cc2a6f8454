// The user's own load, spectrum and store functions, and a pipeline's map.
#pragma once

#include <string>

#include "clsignal/transform.hpp"
#include "common/sample_format.hpp"
#include "runtime/engine.hpp"

namespace clsignal::fft {

/// The signatures of a pipeline's map, which pipeline.hpp describes. cl/fft/user_check.cl has the same numbers.
enum class MapForm { sample = 1, with_previous, of_inputs };

/// The OpenCL C source of each function, or an empty string if the user gave none.
struct UserCode {
    std::string load{};
    std::string spectrum{};
    std::string store{};
    std::string map{};
    MapForm map_form = MapForm::sample;

    [[nodiscard]] bool empty() const { return load.empty() && spectrum.empty() && store.empty() && map.empty(); }
    /// Returns the source of all the functions. Each follows its prototype, and has its own line numbers.
    [[nodiscard]] std::string source(bool double_precision) const;
    /// Compiles the functions without a kernel, so that a build log refers only to the user's text.
    void require_compiles(runtime::Engine& engine, SampleType samples) const;
    /// Returns the functions' data buffer. Refuses a buffer of another context, or of another precision than `samples`.
    detail::RawBuffer checked_data(runtime::Engine& engine, const UserData& data, SampleType samples) const;

    bool operator==(const UserCode&) const = default;
};

}  // namespace clsignal::fft
