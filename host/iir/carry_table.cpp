#include "iir/carry_table.hpp"

#include <bit>
#include <cmath>
#include <vector>

namespace clsignal::iir {
namespace {

// Row r ends with the columns of its own section, since a section's state never affects an earlier section.
using CascadeMatrix = std::vector<std::vector<double>>;

// A section's input is the output of the sections before it, which is a weighted sum of their states.
CascadeMatrix one_frame_of(const Cascade& cascade) {
    CascadeMatrix matrix;
    std::vector<double> state_to_input;
    for (const StateSpace& section : cascade) {
        for (std::size_t i = 0; i < 2; ++i) {
            std::vector<double>& row = matrix.emplace_back(state_to_input);
            for (double& element : row) {
                element *= static_cast<double>(section.input.at(i));
            }
            row.push_back(static_cast<double>(section.transition.at(i)[0]));
            row.push_back(static_cast<double>(section.transition.at(i)[1]));
        }
        for (double& weight : state_to_input) {
            weight *= static_cast<double>(section.direct);
        }
        state_to_input.insert(state_to_input.end(), {1, 0});
    }
    return matrix;
}

// Elements that no kernel could notice are dropped, before they become slow denormal numbers.
CascadeMatrix times(const CascadeMatrix& left, const CascadeMatrix& right) {
    constexpr double negligible = 1e-150;
    CascadeMatrix result;
    for (const std::vector<double>& weights : left) {
        std::vector<double>& row = result.emplace_back(weights.size());
        for (std::size_t k = 0; k < weights.size(); ++k) {
            for (std::size_t column = 0; column < right[k].size(); ++column) {
                row[column] += weights[k] * right[k][column];
            }
        }
        for (double& element : row) {
            element = std::abs(element) < negligible ? 0 : element;
        }
    }
    return result;
}

CascadeMatrix raised_to(const CascadeMatrix& matrix, std::size_t exponent) {
    CascadeMatrix power = matrix;
    for (std::size_t bit = std::bit_floor(exponent) / 2; bit > 0; bit /= 2) {
        power = times(power, power);
        if ((exponent & bit) != 0) {
            power = times(power, matrix);
        }
    }
    return power;
}

// Returns false if an element is too large.
bool append_matrix(const CascadeMatrix& matrix, dispatch::Table& table) {
    for (std::size_t row = 0; row < matrix.size(); ++row) {
        std::vector<double> rest = matrix[row];
        const auto whole = static_cast<double>(whole_part(rest[row]));
        rest[row] -= whole;
        rest.resize(matrix.size());
        table.add(whole);
        for (const double element : rest) {
            if (std::isnan(element) || std::abs(element) > largest_coefficient) {
                return false;
            }
            table.add(element);
        }
    }
    return true;
}

}  // namespace

std::optional<dispatch::Table> carry_table(const Cascade& cascade, std::size_t span_frames, std::size_t levels,
                                           bool double_precision) {
    dispatch::Table table(double_precision);
    CascadeMatrix power = raised_to(one_frame_of(cascade), span_frames);
    for (std::size_t level = 0; level < levels; ++level) {
        const CascadeMatrix step = power;
        for (std::size_t steps = 1; steps < carry_radix; ++steps) {
            if (!append_matrix(power, table)) {
                return std::nullopt;
            }
            power = times(power, step);
        }
    }
    return table;
}

}  // namespace clsignal::iir
