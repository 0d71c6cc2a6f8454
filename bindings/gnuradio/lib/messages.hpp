// Reads the values that messages carry. Each function refuses a value of another type.
#pragma once

#include <gnuradio/clsignal/filter_block.h>
#include <pmt/pmt.h>

#include "refuse.hpp"

namespace gr::clsignal {

inline double number_in(const pmt::pmt_t& value) {
    if (pmt::is_uint64(value)) {
        return static_cast<double>(pmt::to_uint64(value));
    }
    if (!pmt::is_real(value) && !pmt::is_integer(value)) {
        refuse("its value must be a real number");
    }
    return pmt::to_double(value);
}

inline std::string text_in(const pmt::pmt_t& value) {
    if (!pmt::is_symbol(value)) {
        refuse("its value must be a symbol");
    }
    return pmt::symbol_to_string(value);
}

inline any_taps taps_in(const pmt::pmt_t& value) {
    const auto converted = [](const auto& elements) { return any_taps(elements.begin(), elements.end()); };
    if (pmt::is_f32vector(value)) {
        return converted(pmt::f32vector_elements(value));
    }
    if (pmt::is_f64vector(value)) {
        return converted(pmt::f64vector_elements(value));
    }
    if (pmt::is_c64vector(value)) {
        return converted(pmt::c64vector_elements(value));
    }
    if (!pmt::is_c32vector(value)) {
        refuse("its value must be a uniform vector of f32, f64, c32 or c64");
    }
    return pmt::c32vector_elements(value);
}

inline std::vector<float> weights_in(const pmt::pmt_t& value) {
    std::vector<float> weights;
    for (const gr_complex& weight : taps_in(value)) {
        if (weight.imag() != 0) {
            refuse("its values must be real");
        }
        weights.push_back(weight.real());
    }
    return weights;
}

}  // namespace gr::clsignal
