// What every test uses: devices, seeded data and checks.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <functional>
#include <locale>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "clsignal/clsignal.hpp"
#include "common/sample_format.hpp"
#include "runtime/facts.hpp"
#include "support/sampling.hpp"
#include "support/tags.hpp"

namespace clsignal::test {

using Signal = std::vector<cf64>;
using Bytes = std::vector<std::byte>;
using Random = std::mt19937_64;
using Alteration = std::function<void(runtime::DeviceFacts&)>;

inline constexpr std::array families{KernelFamily::lanes, KernelFamily::group};
inline constexpr std::array every_family{KernelFamily::lanes, KernelFamily::group, KernelFamily::native};

Random seeded(std::size_t seed);
std::size_t between(Random& random, std::size_t lowest, std::size_t highest);

/// The default device, which the library takes to have the altered facts.
/// Every call runs on the device, however short, unless the native family is forced.
Context open_device(KernelFamily family = KernelFamily::automatic, const Alteration& alter = {});

/// The default device, on which host calls of up to `crossover` frames or transforms run natively.
Context open_mixed(std::size_t crossover, const Alteration& alter = {});

/// Runs `body` on a context of the native family for each instruction set that this machine has, widest first.
void for_each_instruction_set(const std::function<void(const Context&)>& body);

/// Whether the native family is forced, so that operators take no buffers.
bool is_native(const Context& context);

/// 32 KiB of local memory, groups of 256 and memory of its own.
void as_small_gpu(runtime::DeviceFacts& facts);

/// Samples as they are stored, and the values that they stand for.
struct Samples {
    Bytes stored;
    Signal values;
};

Samples white_noise(SampleType type, std::size_t count, Random& random);
Signal decode(SampleType type, std::span<const std::byte> stored);

template <class T>
std::vector<T> noise(std::size_t count, std::size_t seed) {
    Random random = seeded(seed);
    std::vector<T> samples(count);
    std::ranges::copy(white_noise(detail::Traits<T>::type, count, random).stored,
                      std::as_writable_bytes(std::span(samples)).begin());
    return samples;
}

template <class Range>
Signal widen(const Range& samples) {
    return decode(detail::Traits<detail::ValueOf<Range>>::type, std::as_bytes(std::span(samples)));
}

/// The L2 norm of the difference over that of `expected`, which must be as long and not all zero.
double relative_error(const Signal& actual, const Signal& expected);

bool contains(const std::string& text, const std::string& part);

/// Fails if any of an operator's kernels is a fallback.
void check_no_fallback(const std::vector<KernelChoice>& choices);

/// Checks that `call` throws an Error with this code and with each of `parts` in its text.
void check_error(ErrorCode code, const std::vector<std::string>& parts, const std::function<void()>& call);

inline void check_refused(const std::vector<std::string>& parts, const std::function<void()>& call) {
    check_error(ErrorCode::invalid_argument, parts, call);
}

/// Sets an environment variable for a scope.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value);
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable(ScopedVariable&&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ScopedVariable& operator=(ScopedVariable&&) = delete;
    ~ScopedVariable();

private:
    const char* name_;
    std::string before_;
};

/// Makes both the C and the C++ locale one with a decimal comma, for a scope.
class CommaLocale {
public:
    CommaLocale();
    CommaLocale(const CommaLocale&) = delete;
    CommaLocale(CommaLocale&&) = delete;
    CommaLocale& operator=(const CommaLocale&) = delete;
    CommaLocale& operator=(CommaLocale&&) = delete;
    ~CommaLocale() { std::locale::global(before_); }

private:
    ScopedVariable folder_;
    std::locale before_;
};

}  // namespace clsignal::test
