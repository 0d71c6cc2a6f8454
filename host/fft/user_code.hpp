// The user's own load, spectrum and store functions, and a pipeline's map.
#pragma once

#include <string>

#include "clsignal/transform.hpp"
#include "common/sample_format.hpp"
#include "runtime/engine.hpp"

namespace clsignal::fft {

/// The texts of the user's functions; empty where there is none.
struct UserCode {
    std::string load{};
    std::string spectrum{};
    std::string store{};
    std::string map{};

    [[nodiscard]] bool empty() const { return load.empty() && spectrum.empty() && store.empty() && map.empty(); }
    /// All of them, each after its prototype and under its own line numbers.
    [[nodiscard]] std::string source(bool double_precision) const;
    /// Compiles them alone, so that the log of a mistake speaks only of their own text.
    void require_compiles(runtime::Engine& engine, SampleType samples) const;
    /// Their buffer. Refuses one of another context, or of another precision than `samples`.
    detail::RawBuffer checked_data(runtime::Engine& engine, const UserData& data, SampleType samples) const;

    bool operator==(const UserCode&) const = default;
};

}  // namespace clsignal::fft
