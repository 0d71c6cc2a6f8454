#include "math/transform.hpp"

#include <utility>

#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::math {
namespace {

using Complex = std::complex<double>;

// One step of Stockham's algorithm, from [radix][rest][run] to [rest][radix][run].
void step(const Complex* from, Complex* to, std::size_t radix, std::size_t rest, std::size_t run, const Roots& roots,
          const std::vector<Complex>& turns) {
    for (std::size_t r = 0; r < rest; ++r) {
        for (std::size_t k = 0; k < radix; ++k) {
            const Complex twiddle = k == 0 ? 1 : roots(k * r);
            for (std::size_t i = 0; i < run; ++i) {
                Complex sum = from[r * run + i];
                for (std::size_t j = 1, turn = k; j < radix; ++j, turn += turn + k < radix ? k : k - radix) {
                    sum += product(from[(j * rest + r) * run + i], turns[turn]);
                }
                to[(r * radix + k) * run + i] = product(sum, twiddle);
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
            std::vector<Complex> turns;
            while (turns.size() < radix) {
                turns.push_back(roots(turns.size() * rest));
            }
            for (std::size_t start = 0; start < values.size(); start += plane) {
                step(&values[start], &next[start], radix, rest, plane / (radix * rest), roots, turns);
            }
            std::swap(values, next);
        }
        plane /= length;
    }
}

}  // namespace clsignal::math
