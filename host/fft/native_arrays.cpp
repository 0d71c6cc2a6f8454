#include "fft/native_arrays.hpp"

#include <algorithm>

namespace clsignal::fft {
namespace {

// The runs along one axis, in units of that axis. A rotation splits the stored part in two.
std::vector<StoredRun> runs_along(const Axis& axis) {
    const std::size_t first = (axis.start + axis.size - axis.rotation) % axis.size;
    const std::size_t length = std::min(axis.kept, axis.size - first);
    if (length == axis.kept) {
        return {{first, 0, length}};
    }
    return {{0, length * axis.stride, axis.kept - length}, {first, 0, length}};
}

// Adds the runs of the sub-array that has the axes from `axis` on. `outer` is the sub-array's position.
void add_runs(std::vector<StoredRun>& runs, const IoLayout& layout, std::size_t axis, const StoredRun& outer) {
    const Axis& own = layout.axes[axis];
    for (const StoredRun& run : runs_along(own)) {
        const std::size_t element = outer.element * own.size + run.element;
        const std::size_t offset = outer.offset + run.offset;
        if (axis + 1 < layout.axes.size()) {
            for (std::size_t i = 0; i < run.length; ++i) {
                add_runs(runs, layout, axis + 1, {element + i, offset + i * own.stride, 1});
            }
        } else if (!runs.empty() && runs.back().element + runs.back().length == element &&
                   runs.back().offset + runs.back().length * own.stride == offset) {
            runs.back().length += run.length;
        } else {
            runs.push_back({element, offset, run.length});
        }
    }
}

}  // namespace

std::vector<StoredRun> stored_runs(const IoLayout& layout) {
    std::vector<StoredRun> runs;
    add_runs(runs, layout, 0, {0, 0, 1});
    return runs;
}

template <class T>
ArrayReader<T>::ArrayReader(const runtime::DeviceFacts& facts, const Problem& problem,
                            const std::vector<double>& window, double zero_point)
    : loops_(&native::widest_loops<T>(facts)),
      reader_(facts, problem.input, zero_point),
      runs_(stored_runs(problem.from)),
      stride_(problem.from.axes.back().stride),
      distance_(problem.from.distance),
      window_(window.size() * reader_.format().parts),
      is_plain_(problem.from.is_packed() && !reader_.format().is_integer && window.empty()) {
    for (std::size_t i = 0; i < window_.size(); ++i) {
        window_[i] = static_cast<T>(window[i / reader_.format().parts]);
    }
}

template <class T>
void ArrayReader<T>::read(const std::byte* input, std::size_t number, T* packed) const {
    const SampleFormat& format = reader_.format();
    const T* weights = window_.data();
    for (const StoredRun& run : runs_) {
        const std::byte* from = input + (number * distance_ + run.offset) * format.bytes();
        T* to = packed + run.element * format.parts;
        const bool window_reads_input = weights != nullptr && stride_ == 1 && !format.is_integer;
        if (!window_reads_input) {
            reader_.read(from, stride_, run.length, to);
        }
        if (weights != nullptr) {
            const T* samples = window_reads_input ? reinterpret_cast<const T*>(from) : to;
            loops_->multiply(samples, weights, run.length * format.parts, to);
            weights += run.length * format.parts;
        }
    }
}

template <class T>
ArrayWriter<T>::ArrayWriter(const runtime::DeviceFacts& facts, const Problem& problem)
    : loops_(&native::widest_loops<T>(facts)),
      runs_(stored_runs(problem.to)),
      stride_(problem.to.axes.back().stride),
      distance_(problem.to.distance),
      parts_(format_of(problem.output).parts),
      detect_(problem.detect),
      is_plain_(problem.to.is_packed() && problem.detect == Detect::none) {}

template <class T>
void ArrayWriter<T>::write(T* packed, std::size_t number, std::byte* output) const {
    const std::size_t bytes = parts_ * sizeof(T);
    for (const StoredRun& run : runs_) {
        T* from = packed + run.element * (detect_ == Detect::none ? parts_ : 2);
        std::byte* to = output + (number * distance_ + run.offset) * bytes;
        const bool detector_writes_output = detect_ != Detect::none && stride_ == 1;
        if (detect_ != Detect::none) {
            loops_->detect(from, detect_, run.length, detector_writes_output ? reinterpret_cast<T*>(to) : from);
        }
        if (!detector_writes_output) {
            native::copy_samples(from, bytes, run.length, bytes, to, stride_ * bytes);
        }
    }
}

template class ArrayReader<float>;
template class ArrayReader<double>;
template class ArrayWriter<float>;
template class ArrayWriter<double>;

}  // namespace clsignal::fft
