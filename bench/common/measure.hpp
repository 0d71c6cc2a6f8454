// The method that every benchmark shares: the same seeded data, rivals in turns, and medians.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

#include "clsignal/clsignal.hpp"

namespace bench {

/// White noise at about half of full scale.
template <class T>
clsignal::AlignedVector<T> noise(std::size_t count, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> uniform(-0.5, 0.5);
    const auto draw = [&]<class Part>(Part /*type*/) {
        if constexpr (std::is_integral_v<Part>) {
            return static_cast<Part>(random());
        } else {
            return static_cast<Part>(uniform(random));
        }
    };
    clsignal::AlignedVector<T> samples(count);
    for (T& sample : samples) {
        if constexpr (std::is_arithmetic_v<T>) {
            sample = draw(T{});
        } else if constexpr (requires { sample.re; }) {
            sample = {draw(sample.re), draw(sample.im)};
        } else {
            sample = {draw(sample.real()), draw(sample.imag())};
        }
    }
    return samples;
}

/// The strategy and the parameters of an operator's first kernel, such as "direct/lanes (depth=4, sums=10)".
/// The native path follows, if the operator has both paths.
inline std::string plan_of(const std::vector<clsignal::KernelChoice>& choices) {
    std::string parameters;
    for (const auto& [name, value] : choices.front().parameters) {
        parameters += (parameters.empty() ? "" : ", ") + name + "=" + std::to_string(value);
    }
    const std::string& description = choices.front().description;
    const std::size_t native_path = std::min(description.find("; host calls"), description.size());
    return choices.front().strategy + (parameters.empty() ? "" : " (" + parameters + ")") +
           description.substr(native_path, description.find(" (", native_path) - native_path);
}

inline double seconds_for(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The median time of each. In every round each runs twice and only the second run counts, so that all find the
/// caches as they left them.
inline std::vector<double> median_seconds(const std::vector<std::function<void()>>& rivals, std::size_t rounds) {
    std::vector<std::vector<double>> times(rivals.size());
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < rivals.size(); ++i) {
            rivals[i]();
            times[i].push_back(seconds_for(rivals[i]));
        }
    }
    std::vector<double> medians;
    for (std::vector<double>& samples : times) {
        std::ranges::sort(samples);
        medians.push_back(samples[samples.size() / 2]);
    }
    return medians;
}

}  // namespace bench
