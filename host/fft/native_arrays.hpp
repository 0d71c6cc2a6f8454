// Copies arrays between the caller's layout and the packed arrays that native FFTs work on.
// The copies do what cl/fft/io.cl does in a kernel: conversion, window, padding, shift, cropping and detection.
#pragma once

#include <cstddef>
#include <vector>

#include "fft/problem.hpp"
#include "native/array.hpp"
#include "native/samples.hpp"

namespace clsignal::fft {

/// Consecutive elements of a packed array that the caller's layout stores along its last axis.
struct StoredRun {
    std::size_t element;  ///< The run's first element in the packed array.
    std::size_t offset;   ///< The position of that element in the caller's array.
    std::size_t length;
};

/// The runs of one array, in the order of their elements.
std::vector<StoredRun> stored_runs(const IoLayout& layout);

template <class T>
class ArrayReader {
public:
    /// `window` has a weight for each stored element, or is empty.
    ArrayReader(const runtime::DeviceFacts& facts, const Problem& problem, const std::vector<double>& window,
                double zero_point);

    /// Whether the caller's arrays are packed arrays already.
    [[nodiscard]] bool is_plain() const { return is_plain_; }
    /// Reads array `number` of the batch at `input`. Leaves the padding of `packed` alone.
    void read(const std::byte* input, std::size_t number, T* packed) const;

private:
    const native::Loops<T>* loops_;
    native::SampleReader reader_;
    std::vector<StoredRun> runs_;
    std::size_t stride_;
    std::size_t distance_;
    native::Array<T> window_;  ///< In the order of the runs, with a weight for each part of a sample.
    bool is_plain_;
};

template <class T>
class ArrayWriter {
public:
    ArrayWriter(const runtime::DeviceFacts& facts, const Problem& problem);

    /// Whether the caller's arrays are packed arrays, with no detector.
    [[nodiscard]] bool is_plain() const { return is_plain_; }
    /// Writes array `number` of the batch at `output`. May overwrite `packed`.
    void write(T* packed, std::size_t number, std::byte* output) const;

private:
    const native::Loops<T>* loops_;
    std::vector<StoredRun> runs_;
    std::size_t stride_;
    std::size_t distance_;
    std::size_t parts_;
    Detect detect_;
    bool is_plain_;
};

}  // namespace clsignal::fft
