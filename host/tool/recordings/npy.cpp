// Recordings as NumPy's .npy files.
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "tool/failure.hpp"
#include "tool/output_file.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/recordings/npy_header.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

// Reads an array in which all of one channel comes before the next channel.
class PlanarSource final : public Source {
public:
    PlanarSource(Opened file, const RawLayout& layout) : file_(std::move(file)), layout_(layout) {
        name = file_->name();
        description = layout.description;
        file_->make_regular();
        const std::uint64_t bytes = layout.start + *description.frames * description.frame_bytes();
        if (file_->size() < bytes) {
            fail("{} is cut short: it has {} of its {} bytes", name, *file_->size(), bytes);
        }
    }

    std::size_t read(std::span<std::byte> buffer) override {
        const Description& array = layout_.description;
        const std::size_t sample_bytes = array.encoding.bytes();
        const std::size_t frames = std::min<std::uint64_t>(buffer.size() / array.frame_bytes(), *array.frames - next_);
        for (std::size_t channel = 0; channel < array.channels; ++channel) {
            const std::uint64_t first = channel * *array.frames + next_;
            const std::string samples = file_->read_at(layout_.start + first * sample_bytes, frames * sample_bytes);
            if (samples.size() < frames * sample_bytes) {
                fail("{} became shorter while it was read", name);
            }
            for (std::size_t frame = 0; frame < frames; ++frame) {
                std::memcpy(&buffer[(frame * array.channels + channel) * sample_bytes], &samples[frame * sample_bytes],
                            sample_bytes);
            }
        }
        next_ += frames;
        return frames * array.frame_bytes();
    }

private:
    Opened file_;
    RawLayout layout_;
    std::uint64_t next_ = 0;
};

// Without --time-axis, time is the only axis that is longer than 1, or else the first, if that is not the shorter one.
std::size_t time_axis_of(const std::vector<std::uint64_t>& shape, const InputOptions& options,
                         const std::string& name) {
    const auto axes = static_cast<int>(shape.size());
    if (options.time_axis && (*options.time_axis < -axes || *options.time_axis >= axes)) {
        wrong_usage("--time-axis is {}, but {} has the shape ({})", *options.time_axis, name, fmt::join(shape, ", "));
    }
    if (options.time_axis) {
        return static_cast<std::size_t>((*options.time_axis + axes) % axes);
    }
    std::vector<std::size_t> long_axes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] != 1) {
            long_axes.push_back(axis);
        }
    }
    const std::size_t first = long_axes.empty() ? 0 : long_axes[0];
    if (long_axes.size() == 2 && shape[first] > 0 && shape[first] < shape[long_axes[1]]) {
        wrong_usage(
            "{0} has the shape ({1}), so either axis may be time. Give --time-axis {2} for {3} channels of {4} "
            "samples, or --time-axis {5} for {4} channels of {3} samples",
            name, fmt::join(shape, ", "), long_axes[1], shape[first], shape[long_axes[1]], first);
    }
    if (first > 0) {
        notify("{} has the shape ({}), so time is taken to run along axis {}", name, fmt::join(shape, ", "), first);
    }
    return first;
}

// The header has a fixed length, so that the count of frames can be put in at the end.
class NpySink final : public Sink {
public:
    NpySink(const std::string& path, Description description) : file_(path), description_(std::move(description)) {
        const Encoding& encoding = description_.encoding;
        if ((encoding.complex && encoding.kind != 'f') || encoding.bits == 24) {
            wrong_usage("NumPy has no type for {} samples", encoding.name());
        }
        write_header();
    }

    void write(std::span<const std::byte> bytes) override {
        file_.write(bytes);
        frames_ += bytes.size() / description_.frame_bytes();
    }

    void commit() override {
        write_header();
        file_.commit();
    }

private:
    void write_header() {
        const Encoding& encoding = description_.encoding;
        const std::string fields =
            fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({},{}), }}",
                        encoding.big_endian ? '>' : '<', encoding.complex ? 'c' : encoding.kind, encoding.bytes(),
                        frames_, description_.channels > 1 ? fmt::format(" {}", description_.channels) : "");
        file_.rewind();
        file_.write(fmt::format("{}\x01{}\x76{}{:<117}\n", npy_magic, '\0', '\0', fields));
    }

    OutputFile file_;
    Description description_;
    std::uint64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Source> read_npy(Opened file, const InputOptions& options) {
    const std::string name = file->name();
    const NpyHeader header = read_npy_header(reading_at(*file), name);
    if (header.encoding.kind == 'i' && header.encoding.bits == 64) {
        fail("{} holds 64-bit integers, which have no usual full scale; save it as floats", name);
    }
    const std::vector<std::uint64_t> shape = header.shape.empty() ? std::vector<std::uint64_t>{1} : header.shape;
    const std::size_t time_axis = time_axis_of(shape, options, name);
    RawLayout layout{{.encoding = header.encoding, .frames = shape[time_axis]}, header.bytes};
    bool is_planar = false;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (axis == time_axis || shape[axis] == 1) {
            continue;
        }
        if (layout.description.channels > 1 || shape[axis] == 0 || shape[axis] > max_channels) {
            fail("{} has the shape ({}), but must have an axis of time, and at most one axis of 1 to {} channels", name,
                 fmt::join(shape, ", "), max_channels);
        }
        layout.description.channels = shape[axis];
        is_planar = (axis < time_axis) != header.fortran_order;
    }
    if (shape[time_axis] > INT64_MAX / layout.description.frame_bytes()) {
        fail("{} has a shape that no file can hold", name);
    }
    std::unique_ptr<Source> source =
        is_planar ? std::make_unique<PlanarSource>(std::move(file), layout) : read_raw(std::move(file), layout);
    source->origins = Origins::all(fmt::format("the shape ({}) in {} order, with time along axis {}{}",
                                               fmt::join(shape, ", "), header.fortran_order ? "Fortran" : "C",
                                               time_axis, options.time_axis ? " by --time-axis" : ""));
    source->origins.encoding = "the header";
    return source;
}

std::unique_ptr<Sink> write_npy(const std::string& path, const Description& description) {
    return std::make_unique<NpySink>(path, description);
}

}  // namespace tool
