// Reads a recording of any kind as a stream of frames.
#pragma once

#include <algorithm>

#include "tool/recordings/recording.hpp"

namespace tool {

/// Refuses a recording that has no rate.
double rate_of(const Description& description, const std::string& name);

/// Reads a recording as whole frames of one of the library's sample types.
class Reader {
public:
    Reader(const std::string& path, const InputOptions& options);

    /// Describes the samples that read() returns.
    [[nodiscard]] const Description& description() const { return description_; }
    [[nodiscard]] const Origins& origins() const { return source_->origins; }
    [[nodiscard]] const std::string& kind() const { return source_->kind; }
    [[nodiscard]] const Encoding& stored_encoding() const { return source_->description.encoding; }
    [[nodiscard]] Format format() const { return description_.encoding.format(); }
    [[nodiscard]] const std::string& name() const { return source_->name; }
    [[nodiscard]] std::uint64_t frames_read() const { return frames_read_; }

    /// Makes the recording end after this many frames, at the latest.
    void stop_after(std::uint64_t frames) { limit_ = std::min(frames, limit_.value_or(frames)); }

    /// Completes the description with a length that only a pass over the file shows. Nothing can be read afterwards.
    void count_frames();

    /// Refuses an output that would be written over this recording.
    void require_distinct_from(const std::string& output_path) const;

    /// Fills `buffer`, or only part of it if a live source is slow. Returns the byte count, which is 0 only at the end.
    /// At the end, a partial last frame and any lost data are reported.
    std::size_t read(std::span<std::byte> buffer);

private:
    void set_centre(double centre_hz);
    void pair_channels(bool by_option);
    std::size_t read_stored(std::span<std::byte> buffer);

    std::unique_ptr<Source> source_;
    Description description_;
    std::optional<std::size_t> channel_;
    std::optional<std::uint64_t> limit_;
    std::uint64_t frames_read_ = 0;
    bool ended_ = false;
    std::vector<std::byte> stored_;
    std::vector<std::byte> leftover_;
};

}  // namespace tool
