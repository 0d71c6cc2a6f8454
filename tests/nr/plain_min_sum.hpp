// The LDPC decoder's arithmetic on one check at a time, with no layout and no shortcut: every row in every iteration.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "nr/bits.hpp"
#include "nr/code.hpp"

namespace clsignal::test {

class PlainMinSum {
public:
    PlainMinSum(const nr::LdpcCode& code, std::span<const std::int8_t> soft_bits)
        : code_(code), input_(2 * code.lifting_size) {
        for (const std::int8_t value : soft_bits) {
            input_.push_back(std::clamp<int>(value, -40, 40));
        }
        beliefs_ = input_;
        for (const std::vector<nr::core::Edge>& row : nr::core::parity_checks(code)) {
            for (std::size_t i = 0; i < code.lifting_size; ++i) {
                Check& check = checks_.emplace_back();
                check.reserve(row.size());
                for (const nr::core::Edge& edge : row) {
                    check.push_back({edge.column * code.lifting_size + (i + edge.shift) % code.lifting_size, 0});
                }
            }
        }
    }

    /// Returns the iteration in which the block converged, or 0.
    std::uint32_t decode(std::size_t max_iterations) {
        for (std::uint32_t iteration = 1; iteration <= max_iterations; ++iteration) {
            for (std::size_t n = checks_.size(); n-- > 0;) {
                update(checks_[n]);
            }
            if (converged()) {
                return iteration;
            }
        }
        return 0;
    }

    [[nodiscard]] Packed message() const {
        Bits bits(code_.message_bits());
        for (std::size_t n = 0; n < bits.size(); ++n) {
            bits[n] = beliefs_[n] < 0 ? 1 : 0;
        }
        return packed(bits);
    }

private:
    struct Link {
        std::size_t variable;
        int message;
    };
    using Check = std::vector<Link>;

    static int corrected(int minimum, int offset) {
        return std::max({minimum - offset, minimum / 2, std::min(minimum, 1)});
    }

    void update(Check& check) {
        int min1 = 63;
        int min2 = 63;
        bool negative = false;
        for (const Link& link : check) {
            const int extrinsic = beliefs_[link.variable] - link.message;
            min2 = std::clamp(std::abs(extrinsic), min1, min2);
            min1 = std::min(min1, std::abs(extrinsic));
            negative ^= extrinsic < 0;
        }
        const int from_min1 = corrected(min1, 4 - std::min((min2 - min1) / 2, 2));
        const int from_min2 = corrected(min2, 3);
        for (Link& link : check) {
            int& belief = beliefs_[link.variable];
            const int extrinsic = belief - link.message;
            const int size = std::abs(extrinsic) == min1 ? from_min2 : from_min1;
            belief = std::clamp(extrinsic + (negative != (extrinsic < 0) ? -size : size), -128, 127);
            link.message = belief - extrinsic;
        }
    }

    // Beyond the four core rows, a check counts only if its parity bit was received.
    [[nodiscard]] bool converged() const {
        for (std::size_t n = 0; n < checks_.size(); ++n) {
            const auto ones =
                std::ranges::count_if(checks_[n], [&](const Link& link) { return beliefs_[link.variable] < 0; });
            if (ones % 2 != 0 && (n < 4 * code_.lifting_size || input_[code_.message_bits() + n] != 0)) {
                return false;
            }
        }
        return std::ranges::count(std::span(beliefs_).first(code_.message_bits()), 0) == 0;
    }

    nr::LdpcCode code_;
    std::vector<int> input_;
    std::vector<int> beliefs_;
    std::vector<Check> checks_;
};

}  // namespace clsignal::test
