// A problem with its kernels built and its tables uploaded, ready to launch.
#pragma once

#include <cstddef>
#include <optional>

#include "call/request.hpp"
#include "derived/reduction.hpp"
#include "fft/plan.hpp"

namespace clsignal::derived {

/// The scratch that the two directions of a transform share.
struct Workspace {
    fft::Workspace of_fft{};
    /// Contiguous lines before and after the FFT. Lines that keep their bytes are transformed in place, in the first.
    runtime::Scratch input_lines{};
    runtime::Scratch output_lines{};

    [[nodiscard]] std::size_t bytes() const { return of_fft.bytes() + input_lines.bytes() + output_lines.bytes(); }
};

class DevicePlan {
public:
    /// Also allocates the scratch for the problem's batch.
    DevicePlan(runtime::Engine& engine, Workspace& workspace, const Problem& problem, Recipe recipe,
               const Tables& tables, double zero_point);

    runtime::CompletionPtr enqueue(const call::Piece& piece, double scale);

private:
    /// The matrices of interleaved lines that pass through the three steps together.
    [[nodiscard]] std::size_t chunk_for(std::size_t arrays) const;
    /// Returns the scratch for the lines before and after the FFT.
    std::array<call::View, 2> reserve(std::size_t matrices);
    /// Returns the piece's input, or a copy if the output of one line could overwrite the input of another line.
    call::View protected_input(const call::Piece& piece);
    runtime::CompletionPtr enqueue_lines(const call::View& from, const call::View& to, std::size_t lines, double scale,
                                         runtime::WaitList after);
    runtime::CompletionPtr enqueue_interleaved(const call::Piece& piece, double scale);

    runtime::Engine& engine_;
    Workspace& workspace_;
    Problem problem_;
    double zero_point_;
    fft::Plan fft_;
    std::optional<dispatch::ReadyStage> deinterleave_;
    std::optional<dispatch::ReadyStage> interleave_;
    runtime::MemoryPtr factors_;
    runtime::MemoryPtr response_;
};

}  // namespace clsignal::derived
