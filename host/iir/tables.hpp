// A section's coefficients as the kernels and the native loops read them, rounded to float or double.
#pragma once

#include <algorithm>
#include <cmath>

#include "iir/cascade.hpp"
#include "native/iir_loops.hpp"

namespace clsignal::iir {

template <class T>
std::array<T, 2> rounded(const Pair& pair) {
    return {static_cast<T>(pair[0]), static_cast<T>(pair[1])};
}

template <class T>
native::Transition<T> transition_of(const Matrix2& matrix) {
    const Pair whole{whole_part(matrix[0][0]), whole_part(matrix[1][1])};
    return {rounded<T>(whole),
            {rounded<T>({matrix[0][0] - whole[0], matrix[0][1]}), rounded<T>({matrix[1][0], matrix[1][1] - whole[1]})}};
}

template <class T>
native::Coefficients<T> coefficients_of(const StateSpace& section) {
    native::Coefficients<T> table{};
    table.one_frame = transition_of<T>(section.transition);
    table.impulse_response[0] = static_cast<T>(section.direct);
    table.input_to_state[3] = rounded<T>(section.input);
    Matrix2 power = identity;
    for (std::size_t frame = 1; frame < 4; ++frame) {
        table.impulse_response.at(frame) = table.input_to_state.at(4 - frame)[0];
        power = product(power, section.transition);
        table.state_to_output.at(frame - 1) = rounded<T>(power[0]);
        table.input_to_state.at(3 - frame) = rounded<T>(product(power, section.input));
    }
    table.four_frames = transition_of<T>(product(power, section.transition));
    return table;
}

/// Returns false, and leaves the table incomplete, if the section grows too fast for the table.
template <class T>
bool fill_block_coefficients(const StateSpace& section, native::BlockCoefficients<T>& table) {
    const auto fits = [](const Pair& pair) {
        return std::max(std::abs(pair[0]), std::abs(pair[1])) <= largest_coefficient;
    };
    Matrix2 one_block = identity;
    for (std::size_t frame = native::block_frames; frame-- > 0;) {
        const Pair share = product(one_block, section.input);
        if (!fits(share)) {
            return false;
        }
        table.input_to_state.at(frame) = rounded<T>(share);
        one_block = product(one_block, section.transition);
    }
    Matrix2 power = identity;
    for (std::size_t blocks = 0; blocks < native::most_blocks; ++blocks) {
        for (std::size_t row = 0; row < 2; ++row) {
            table.powers.at(row)[0].at(blocks) = static_cast<T>(power.at(row)[0]);
            table.powers.at(row)[1].at(blocks) = static_cast<T>(power.at(row)[1]);
        }
        power = product(power, one_block);
        if (!fits(power[0]) || !fits(power[1])) {
            return false;
        }
        table.transitions.at(blocks) = transition_of<T>(power);
    }
    return true;
}

}  // namespace clsignal::iir
