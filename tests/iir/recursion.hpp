// The definition of a recursive filter, and what the tests of Iir share.
#pragma once

#include <array>
#include <complex>
#include <vector>

#include "support/streams.hpp"

namespace clsignal::test {

using Sections = std::vector<Section>;

/// scipy.signal.sosfilt on one channel: the transposed direct form II, in extended precision.
class Recursion {
public:
    explicit Recursion(Sections cascade) : sections(std::move(cascade)), zi(sections.size()) {}

    Signal operator()(const Signal& input) {
        Signal output;
        output.reserve(input.size());
        for (const cf64& sample : input) {
            output.emplace_back(step(sample.real(), 0), step(sample.imag(), 1));
        }
        return output;
    }

    Sections sections;
    /// For each section: z1 and z2 of the real parts, and then of the imaginary parts.
    std::vector<std::array<long double, 4>> zi;

private:
    double step(long double x, std::size_t part) {
        for (std::size_t i = 0; i < sections.size(); ++i) {
            const double* c = sections[i].data();
            long double* z = &zi[i][2 * part];
            const long double y = c[0] * x / c[3] + z[0];
            z[0] = (c[1] * x - c[4] * y) / c[3] + z[1];
            z[1] = (c[2] * x - c[5] * y) / c[3];
            x = y;
        }
        return static_cast<double>(x);
    }
};

inline Sections operator+(Sections first, const Sections& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Filters one channel in calls of `call_frames` frames.
template <class In>
Signal filtered(Iir<In>& filter, const std::vector<In>& input, std::size_t call_frames = std::size_t{1} << 30U) {
    std::vector<Computed<In>> output(input.size());
    for (std::size_t start = 0; start < input.size(); start += call_frames) {
        const std::size_t count = std::min(call_frames, input.size() - start);
        filter.process(std::span(input).subspan(start, count), std::span(output).subspan(start, count));
    }
    return widen(output);
}

/// Runs `body` with each family of the device, and then with each native instruction set.
inline void on_every_path(const std::function<void(const Context&)>& body) {
    for (const KernelFamily family : families) {
        INFO("family ", static_cast<int>(family));
        body(open_device(family));
    }
    for_each_instruction_set(body);
}

}  // namespace clsignal::test
