#include "fft/native_column.hpp"

#include <algorithm>
#include <limits>

#include "fft/lanes_passes.hpp"
#include "fft/radices.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {

// With 32 registers, a pass is limited by its arithmetic. With 16, the costs are those of the `lanes` kernels.
double native_pass_cycles(std::size_t radix, std::size_t vector_bytes) {
    constexpr std::array<double, largest_radix + 1> with_32_registers{0,   0,   3,   3.8, 4,  5.2, 5.2, 6.5, 5.4,
                                                                      7.5, 6.5, 8.8, 6.6, 10, 0,   0,   8};
    if (radix == 14 || radix == 15) {
        return std::numeric_limits<double>::infinity();
    }
    return vector_bytes == 64 ? with_32_registers.at(radix) : pass_cycles(radix, {.vector_bytes = vector_bytes});
}

// The last pass has no twiddles, so the largest radix saves the most there.
std::vector<std::size_t> native_radices(std::size_t rows, std::size_t vector_bytes) {
    std::vector<std::size_t> radices =
        cheapest_radices(rows, [&](std::size_t radix) { return native_pass_cycles(radix, vector_bytes); });
    std::ranges::reverse(radices);
    return radices.empty() ? std::vector<std::size_t>{1} : radices;
}

double native_column_cycles(std::size_t rows, std::size_t vector_bytes) {
    double cycles = 0;
    for (const std::size_t radix : native_radices(rows, vector_bytes)) {
        cycles += native_pass_cycles(radix, vector_bytes);
    }
    return cycles;
}

template <class T>
NativeColumn<T>::NativeColumn(const native::Loops<T>& loops, std::size_t rows, bool inverse)
    : loops_(&loops), rows_(rows) {
    const std::vector<std::size_t> radices = native_radices(rows, loops.lanes * sizeof(T));
    last_radix_ = radices.back();
    place_rows(radices);
    for (std::size_t pass = 0, stride = rows; pass + 1 < radices.size(); ++pass) {
        stride /= radices[pass];
        add_pass(radices[pass], stride);
    }
    // Decimation in frequency leaves the bins in digit-reversed order.
    places_.resize(rows / last_radix_);
    for (std::size_t butterfly = 0; butterfly < places_.size(); ++butterfly) {
        std::size_t row = 0;
        std::size_t digits = butterfly;
        for (const native::DifPass<T>& pass : passes_) {
            row += digits % pass.radix * pass.stride;
            digits /= pass.radix;
        }
        places_[butterfly] = slots_[row];
    }
    last_pass_ = {places_.size(), places_.data(), inverse};
}

// Legs that are a multiple of 2 KiB apart would crowd into two sets of the cache, so a spare row follows each.
// Such a leg is a whole number of tiles of the head, which therefore stay contiguous.
template <class T>
void NativeColumn<T>::place_rows(const std::vector<std::size_t>& radices) {
    const std::size_t row_scalars = 2 * loops_->lanes;
    std::size_t leg_step = row_scalars;
    slots_ = {0};
    for (auto radix = radices.rbegin(); radix != radices.rend(); ++radix) {
        const std::size_t stride = slots_.size();
        for (std::size_t row = stride; row < *radix * stride; ++row) {
            slots_.push_back(slots_[row - stride] + leg_step);
        }
        leg_step *= *radix;
        leg_step += leg_step * sizeof(T) % 2048 == 0 ? row_scalars : 0;
    }
    slots_.push_back(leg_step);
}

template <class T>
void NativeColumn<T>::add_pass(std::size_t radix, std::size_t stride) {
    const math::Roots roots(radix * stride);
    std::vector<std::complex<double>> twiddles;
    for (std::size_t k = 0; k < stride; ++k) {
        for (std::size_t leg = 1; leg < radix; ++leg) {
            twiddles.push_back(roots(k * leg));
        }
    }
    twiddles_.push_back(native::Array<T>::from_complex(twiddles));
    passes_.push_back({radix, stride, slots_.data(), twiddles_.back().data()});
}

// A long span is finished leg by leg, so that the later passes find their rows in the first-level cache.
template <class T>
void NativeColumn<T>::split_from(std::size_t first_pass, T* span) const {
    constexpr std::size_t cached_bytes = 16 << 10;
    const native::DifPass<T>& first = passes_[first_pass];
    const std::size_t rows = first.radix * first.stride;
    const bool is_cached = rows * 2 * loops_->lanes * sizeof(T) <= cached_bytes;
    const std::size_t end_pass = is_cached ? passes_.size() : first_pass + 1;
    for (std::size_t pass = first_pass; pass < end_pass; ++pass) {
        loops_->split[passes_[pass].radix](passes_[pass], span, rows);
    }
    for (std::size_t row = 0; end_pass < passes_.size() && row < rows; row += first.stride) {
        split_from(end_pass, span + slots_[row]);
    }
}

template class NativeColumn<float>;
template class NativeColumn<double>;

}  // namespace clsignal::fft
