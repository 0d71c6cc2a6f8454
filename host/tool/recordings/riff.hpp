// The chunks of a WAV or RF64 file. The walk only goes forwards, so that a pipe and a file give the same samples.
// A recorder that was interrupted, that wrote to a pipe or that went past 4 GiB leaves a length that is zero, stale,
// made up or wrapped. So a data chunk's length is trusted only if valid chunks, or the end of the file, follow.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tool/input_file.hpp"
#include "tool/recordings/encoding.hpp"

namespace tool {

/// A run of bytes that are all samples, unless the file ends first.
struct SampleRun {
    std::uint64_t start = 0;
    std::uint64_t bytes = 0;
    bool is_stated = true;  ///< False for the samples that follow a length which is too short.

    [[nodiscard]] std::uint64_t end() const { return start + bytes; }
};

struct WavHeader {
    std::optional<Encoding> encoding{};  ///< Unset if the samples are compressed, or are packed in an unusual way.
    std::size_t channels = 0;
    double rate_hz = 0;
    std::optional<double> centre_hz{};  ///< From the auxi chunk of an SDR program.
    bool is_from_kiwi = false;
    SampleRun first_run{};
};

/// Returns nothing if the file has another format, or has no data chunk.
std::optional<WavHeader> read_wav_header(const ReadAt& read_at);

/// Returns the samples that follow `run`, in the same chunk or in a later data chunk. Reads only from the run's end on.
std::optional<SampleRun> run_after(const ReadAt& read_at, const SampleRun& run, const std::string& name);

}  // namespace tool
