#include "native/samples.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace clsignal::native {
namespace {

template <std::size_t Bytes>
void copy_each(const void* from, std::size_t from_step, std::size_t count, void* to, std::size_t to_step) {
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(static_cast<std::byte*>(to) + i * to_step, static_cast<const std::byte*>(from) + i * from_step,
                    Bytes);
    }
}

// Works from the last sample to the first, so that no sample is overwritten before it has moved.
template <class T>
void widen_to_complex(T* samples, std::size_t count) {
    for (std::size_t i = count; i-- > 0;) {
        samples[2 * i] = samples[i];
        samples[2 * i + 1] = 0;
    }
}

}  // namespace

std::size_t widest_lanes(const runtime::DeviceFacts& facts, SampleType type) {
    return format_of(type).is_double() ? widest_loops<double>(facts).lanes : widest_loops<float>(facts).lanes;
}

void copy_samples(const void* from, std::size_t from_step, std::size_t count, std::size_t sample_bytes, void* to,
                  std::size_t to_step) {
    if (count == 0) {
        return;
    }
    if (from_step == sample_bytes && to_step == sample_bytes) {
        std::memcpy(to, from, count * sample_bytes);
    } else if (sample_bytes == 2) {
        copy_each<2>(from, from_step, count, to, to_step);
    } else if (sample_bytes == 4) {
        copy_each<4>(from, from_step, count, to, to_step);
    } else if (sample_bytes == 8) {
        copy_each<8>(from, from_step, count, to, to_step);
    } else {
        copy_each<16>(from, from_step, count, to, to_step);
    }
}

SampleReader::SampleReader(const runtime::DeviceFacts& facts, SampleType type, double zero_point)
    : type_(type),
      format_(&format_of(type)),
      loops_(&widest_loops<float>(facts)),
      zero_point_(static_cast<float>(zero_point)) {}

void SampleReader::read(const std::byte* from, std::size_t step, std::size_t count, void* to) const {
    const std::size_t bytes = format_->bytes();
    const std::size_t parts = format_->parts;
    if (from == nullptr) {
        std::memset(to, 0, count * parts * format_->scalar_bytes());
    } else if (!format_->is_integer) {
        copy_samples(from, step * bytes, count, bytes, to, bytes);
    } else if (step == 1) {
        loops_->convert(from, type_, zero_point_, count * parts, static_cast<float*>(to));
    } else {
        constexpr std::size_t piece = 256;
        std::array<std::byte, piece * sizeof(ci16)> codes{};
        for (std::size_t done = 0; done < count; done += piece) {
            const std::size_t samples = std::min(piece, count - done);
            copy_samples(from + done * step * bytes, step * bytes, samples, bytes, codes.data(), bytes);
            read(codes.data(), 1, samples, static_cast<float*>(to) + done * parts);
        }
    }
}

void SampleReader::read_complex(const std::byte* from, std::size_t step, std::size_t count, void* to) const {
    read(from, step, count, to);
    if (format_->parts == 1 && format_->is_double()) {
        widen_to_complex(static_cast<double*>(to), count);
    } else if (format_->parts == 1) {
        widen_to_complex(static_cast<float*>(to), count);
    }
}

const void* SampleReader::view(const std::byte* from, std::size_t step, std::size_t count, std::size_t parts,
                               void* buffer) const {
    if (from != nullptr && step == 1 && !format_->is_integer && format_->parts == parts) {
        return from;
    }
    if (parts == 2) {
        read_complex(from, step, count, buffer);
    } else {
        read(from, step, count, buffer);
    }
    return buffer;
}

}  // namespace clsignal::native
