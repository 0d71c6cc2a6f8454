#include "fir/native_partitions.hpp"

#include <algorithm>

#include "math/integers.hpp"

namespace clsignal::fir {

template <class T>
double NativePartitions<T>::cycles(fft::InstructionSets<T> sets, const Dimensions& dimensions, std::size_t block) {
    const std::size_t parts = dimensions.parts;
    const auto inputs = static_cast<double>(dimensions.inputs);
    const double transform = fft::native_line_cycles(sets, 2 * block, parts == 1);
    // A product reads two spectra that are seldom in the first-level cache.
    const auto vectors = static_cast<double>(math::ceil_div(parts * block + 1, sets.front().lanes));
    const double product = vectors * static_cast<double>(std::max<std::size_t>(4, sets.front().lanes * sizeof(T) / 4));
    const auto partitions = static_cast<double>(math::ceil_div(dimensions.taps, block));
    return (inputs * transform +
            static_cast<double>(dimensions.branches) * (transform + inputs * partitions * product)) /
           static_cast<double>(block);
}

template <class T>
NativePartitions<T>::NativePartitions(fft::InstructionSets<T> sets, const Dimensions& dimensions, std::size_t channels,
                                      std::size_t block)
    : loops_(&sets.front()),
      parts_(dimensions.parts),
      branches_(dimensions.branches),
      inputs_(dimensions.inputs),
      block_(block),
      count_(math::ceil_div(dimensions.taps, block) - 1),
      bins_(math::round_up(parts_ == 1 ? block + 1 : 2 * block, loops_->lanes)),
      forward_(sets, 2 * block, parts_ == 1, false, 1),
      inverse_(sets, 2 * block, parts_ == 1, true, 1),
      responses_(2 * dimensions.responses() * count_ * bins_),
      window_(2 * block * parts_) {
    while (channels_.size() < channels) {
        channels_.push_back({dimensions.first_response(channels_.size(), 0),
                             native::Array<T>(2 * inputs_ * count_ * bins_), native::Array<T>(2 * branches_ * bins_),
                             native::Array<T>(branches_ * block * parts_)});
    }
}

// The present block's output is computed again, with the new taps.
template <class T>
void NativePartitions<T>::set_taps(const stream::Taps& taps) {
    for (std::size_t piece = 0; piece < taps.filters.size() * count_; ++piece) {
        compute_response(forward_, taps.filters[piece / count_], (piece % count_ + 1) * block_, block_, parts_,
                         std::span(window_.data(), window_.size()), &responses_[2 * piece * bins_]);
    }
    for (Channel& state : channels_) {
        std::fill_n(state.sums.data(), state.sums.size(), T{});
        const std::size_t before_wrap = std::min(state.known, count_ - state.newest);
        add_terms(state, state.newest, 1, before_wrap);
        add_terms(state, 0, 1 + before_wrap, state.known - before_wrap);
        finish_sums(state);
    }
}

template <class T>
void NativePartitions<T>::reset() {
    for (Channel& state : channels_) {
        state.is_current = false;
    }
}

// The rows may begin within the window. The frames that they lack are too old for any tap.
template <class T>
void NativePartitions<T>::push_spectrum(const stream::NativeTile& tile, std::size_t channel, std::ptrdiff_t block_end) {
    Channel& state = channels_[channel];
    const std::size_t available =
        static_cast<std::size_t>(block_end + static_cast<std::ptrdiff_t>(tile.rows.kept())) * parts_;
    state.newest = (state.newest == 0 ? count_ : state.newest) - 1;
    state.known = std::min(count_, state.known + 1);
    for (std::size_t input = 0; input < inputs_; ++input) {
        const T* row = reinterpret_cast<const T*>(tile.rows.end_of(channel * inputs_ + input));
        const T* end = row + block_end * static_cast<std::ptrdiff_t>(parts_);
        const T* window = window_.data();
        if (available >= window_.size()) {
            window = end - window_.size();
        } else {
            std::fill_n(window_.data(), window_.size() - available, T{});
            std::copy(end - available, end, window_.data() + window_.size() - available);
        }
        forward_.run(window, &state.spectra[2 * (input * count_ + state.newest) * bins_]);
    }
}

template <class T>
void NativePartitions<T>::add_terms(Channel& state, std::size_t slot, std::size_t partition, std::size_t count) const {
    for (std::size_t input = 0; count > 0 && input < inputs_; ++input) {
        for (std::size_t branch = 0; branch < branches_; ++branch) {
            const std::size_t response = state.first_response + branch * inputs_ + input;
            loops_->add_complex_products(&state.spectra[2 * (input * count_ + slot) * bins_],
                                         &responses_[2 * (response * count_ + partition - 1) * bins_], count, bins_,
                                         &state.sums[2 * branch * bins_]);
        }
    }
}

// In the next block, the spectrum that is now the newest will meet partition 2.
template <class T>
void NativePartitions<T>::sum_ahead(Channel& state, std::size_t spectra) const {
    const std::size_t end = std::min({spectra, state.known, count_ - 1});
    while (state.summed < end) {
        const std::size_t unwrapped = state.newest + state.summed;
        const std::size_t slot = unwrapped < count_ ? unwrapped : unwrapped - count_;
        const std::size_t count = std::min(end - state.summed, count_ - slot);
        add_terms(state, slot, state.summed + 2, count);
        state.summed += count;
    }
}

template <class T>
void NativePartitions<T>::begin_block(const stream::NativeTile& tile, std::size_t channel, std::ptrdiff_t block_start) {
    Channel& state = channels_[channel];
    sum_ahead(state, count_);
    push_spectrum(tile, channel, block_start);
    add_terms(state, state.newest, 1, 1);
    finish_sums(state);
}

template <class T>
void NativePartitions<T>::finish_sums(Channel& state) const {
    for (std::size_t branch = 0; branch < branches_; ++branch) {
        inverse_.run(&state.sums[2 * branch * bins_], window_.data());
        std::copy_n(&window_[block_ * parts_], block_ * parts_, &state.outputs[branch * block_ * parts_]);
    }
    std::fill_n(state.sums.data(), state.sums.size(), T{});
    state.summed = 0;
}

// Begins the present block anew, after the spectra of all earlier blocks of which the history holds a frame.
template <class T>
void NativePartitions<T>::catch_up(const stream::NativeTile& tile, std::size_t channel, std::ptrdiff_t block_start) {
    Channel& state = channels_[channel];
    state.newest = 0;
    state.known = 0;
    state.summed = 0;
    state.is_current = true;
    std::fill_n(state.sums.data(), state.sums.size(), T{});
    const std::ptrdiff_t held_before = block_start + static_cast<std::ptrdiff_t>(tile.held);
    if (held_before <= 0) {
        std::fill_n(state.outputs.data(), state.outputs.size(), T{});
        return;
    }
    const std::size_t blocks = std::min(count_, math::ceil_div(static_cast<std::size_t>(held_before), block_));
    for (std::size_t age = blocks - 1; age > 0; --age) {
        push_spectrum(tile, channel, block_start - static_cast<std::ptrdiff_t>(age * block_));
    }
    begin_block(tile, channel, block_start);
}

template <class T>
void NativePartitions<T>::add(const stream::NativeTile& tile, std::size_t channel, T* sums, std::size_t pitch) {
    Channel& state = channels_[channel];
    for (std::size_t done = 0, frames = 0; done < tile.frames; done += frames) {
        const std::size_t into_block = (tile.position + done) & (block_ - 1);
        const std::ptrdiff_t block_start = static_cast<std::ptrdiff_t>(done) - static_cast<std::ptrdiff_t>(into_block);
        if (!state.is_current) {
            catch_up(tile, channel, block_start);
        } else if (into_block == 0) {
            begin_block(tile, channel, block_start);
        }
        frames = std::min(block_ - into_block, tile.frames - done);
        for (std::size_t branch = 0; branch < branches_; ++branch) {
            const T* output = &state.outputs[(branch * block_ + into_block) * parts_];
            T* sum = sums + branch * pitch + done * parts_;
            std::transform(output, output + frames * parts_, sum, sum, std::plus());
        }
        sum_ahead(state, count_ * (into_block + frames) >> math::floor_log2(block_));
    }
}

template class NativePartitions<float>;
template class NativePartitions<double>;

}  // namespace clsignal::fir
