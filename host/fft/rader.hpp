// The tables of cl/fft/lanes_rader.cl.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace clsignal::fft {

/// g^0 to g^(prime - 1) modulo `prime`, for a primitive root g.
std::vector<std::size_t> primitive_powers(std::size_t prime);

/// The DFT of the sequence exp(-2 pi i g^-q / prime), divided by its length, prime - 1.
std::vector<std::complex<double>> rader_spectrum(const std::vector<std::size_t>& powers);

}  // namespace clsignal::fft
