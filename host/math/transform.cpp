#include "math/transform.hpp"

#include <utility>

#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::math {
namespace {

using Complex = std::complex<double>;

// One pass of Stockham's algorithm, from [radix][rest][stride] to [rest][radix][stride].
void stockham_pass(const Complex* from, Complex* to, std::size_t radix, std::size_t rest, std::size_t stride,
                   const Roots& roots, const std::vector<Complex>& radix_roots) {
    for (std::size_t r = 0; r < rest; ++r) {
        for (std::size_t k = 0; k < radix; ++k) {
            const Complex twiddle = k == 0 ? 1 : roots(k * r);
            for (std::size_t i = 0; i < stride; ++i) {
                Complex sum = from[r * stride + i];
                for (std::size_t j = 1, exponent = k; j < radix;
                     ++j, exponent += exponent + k < radix ? k : k - radix) {
                    sum += product(from[(j * rest + r) * stride + i], radix_roots[exponent]);
                }
                to[(r * radix + k) * stride + i] = product(sum, twiddle);
            }
        }
    }
}

}  // namespace

void transform(std::vector<Complex>& values) {
    const std::size_t size = values.size();
    transform(values, {&size, 1});
}

void transform(std::vector<Complex>& values, std::span<const std::size_t> shape) {
    std::vector<Complex> next(values.size());
    std::size_t plane = values.size();
    for (const std::size_t length : shape) {
        std::size_t rest = length;
        for (const std::size_t radix : prime_factors(length)) {
            const Roots roots(rest);
            rest /= radix;
            std::vector<Complex> radix_roots;
            while (radix_roots.size() < radix) {
                radix_roots.push_back(roots(radix_roots.size() * rest));
            }
            for (std::size_t start = 0; start < values.size(); start += plane) {
                stockham_pass(&values[start], &next[start], radix, rest, plane / (radix * rest), roots, radix_roots);
            }
            std::swap(values, next);
        }
        plane /= length;
    }
}

}  // namespace clsignal::math
