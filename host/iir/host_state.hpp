// A recursive filter's state in host memory, and its conversion to and from SciPy's `zi`.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "iir/cascade.hpp"
#include "iir/problem.hpp"
#include "native/array.hpp"
#include "native/iir_loops.hpp"

namespace clsignal::iir {

/// The layout is that of native::IirCall::states, which the kernels share.
template <class T>
class HostState {
public:
    explicit HostState(const Problem& problem) : problem_(problem), scalars_(problem.state_scalars()) {}

    [[nodiscard]] T* of_signal(std::size_t signal) const { return &scalars_[signal]; }
    [[nodiscard]] std::span<std::byte> bytes() const {
        return std::as_writable_bytes(std::span(scalars_.data(), scalars_.size()));
    }

    void clear() { std::fill_n(scalars_.data(), scalars_.size(), T{0}); }

    /// Converts the state of one cascade to the state of another cascade with the same `zi`.
    void change_basis(const Cascade& from, const Cascade& to) {
        for (std::size_t section = 0; section < problem_.sections; ++section) {
            for (std::size_t signal = 0; signal < problem_.signals(); ++signal) {
                store(section, signal, to[section].state_from_zi(from[section].zi_from_state(load(section, signal))));
            }
        }
    }

    [[nodiscard]] std::vector<cf64> to_zi(const Cascade& cascade) const {
        std::vector<cf64> zi;
        for (std::size_t section = 0; section < problem_.sections; ++section) {
            for (std::size_t signal = 0; signal < problem_.signals(); signal += problem_.parts()) {
                const Pair re = cascade[section].zi_from_state(load(section, signal));
                const Pair im = is_complex() ? cascade[section].zi_from_state(load(section, signal + 1)) : Pair{};
                zi.emplace_back(static_cast<double>(re[0]), static_cast<double>(im[0]));
                zi.emplace_back(static_cast<double>(re[1]), static_cast<double>(im[1]));
            }
        }
        return zi;
    }

    /// If this throws, the state is unchanged.
    void assign_zi(const Cascade& cascade, std::span<const cf64> zi) {
        require_valid(zi);
        for (std::size_t section = 0; section < problem_.sections; ++section) {
            for (std::size_t signal = 0; signal < problem_.signals(); signal += problem_.parts()) {
                store(section, signal, cascade[section].state_from_zi({zi[0].real(), zi[1].real()}));
                if (is_complex()) {
                    store(section, signal + 1, cascade[section].state_from_zi({zi[0].imag(), zi[1].imag()}));
                }
                zi = zi.subspan(2);
            }
        }
    }

private:
    [[nodiscard]] bool is_complex() const { return problem_.parts() == 2; }

    [[nodiscard]] T& at(std::size_t section, std::size_t row, std::size_t signal) const {
        return scalars_[(section * native::state_rows + row) * problem_.state_pitch() + signal];
    }

    [[nodiscard]] Pair load(std::size_t section, std::size_t signal) const {
        return {Wide{at(section, 0, signal)} + at(section, 2, signal),
                Wide{at(section, 1, signal)} + at(section, 3, signal)};
    }

    void store(std::size_t section, std::size_t signal, const Pair& state) {
        for (std::size_t i = 0; i < 2; ++i) {
            const auto value = static_cast<T>(state.at(i));
            at(section, i, signal) = value;
            at(section, 2 + i, signal) = static_cast<T>(state.at(i) - value);
        }
    }

    void require_valid(std::span<const cf64> zi) const {
        const std::size_t size = problem_.sections * problem_.channels * 2;
        if (zi.size() != size) {
            refuse("state has {} values, but must have {}, in the shape ({}, {}, 2) of sections and channels",
                   zi.size(), size, problem_.sections, problem_.channels);
        }
        require_address("state", zi.data(), zi.size());
        for (std::size_t i = 0; i < size; ++i) {
            if (!std::isfinite(static_cast<T>(zi[i].real())) || !std::isfinite(static_cast<T>(zi[i].imag()))) {
                refuse("value {} of state is not finite in the filter's precision", i);
            }
            if (!is_complex() && zi[i].imag() != 0) {
                refuse("value {} of state is complex, but {} samples are real", i, format_of(problem_.input).name);
            }
        }
    }

    Problem problem_;
    native::Array<T> scalars_;
};

}  // namespace clsignal::iir
