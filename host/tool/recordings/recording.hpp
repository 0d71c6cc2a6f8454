// Recordings of every kind, read and written as streams of frames.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tool/recordings/encoding.hpp"

namespace tool {

struct SigmfMetadata;

struct Description {
    Encoding encoding{};
    std::size_t channels = 1;
    std::optional<double> rate_hz{};
    std::optional<double> centre_hz{};
    std::optional<std::uint64_t> frames{};
    std::shared_ptr<const SigmfMetadata> sigmf{};

    [[nodiscard]] std::size_t frame_bytes() const { return channels * encoding.bytes(); }
};

inline constexpr std::size_t max_channels = 1 << 16;

/// Gives a recording's samples as they are stored, in pieces of any length.
class Source {
public:
    Source() = default;
    Source(const Source&) = delete;
    Source(Source&&) = delete;
    Source& operator=(const Source&) = delete;
    Source& operator=(Source&&) = delete;
    virtual ~Source() = default;

    /// Returns 0 only at the end.
    virtual std::size_t read(std::span<std::byte> buffer) = 0;
    /// Reports any problems that occurred during reading, such as lost datagrams.
    virtual void report() const {}

    Description description{};
    std::string name{};
    std::vector<std::string> files{};  ///< Every file that the source reads, so that no output overwrites one.
};

/// Takes a recording's frames. Nothing replaces an existing file before commit().
class Sink {
public:
    Sink() = default;
    Sink(const Sink&) = delete;
    Sink(Sink&&) = delete;
    Sink& operator=(const Sink&) = delete;
    Sink& operator=(Sink&&) = delete;
    virtual ~Sink() = default;

    /// Writes whole frames, in the encoding that the sink was opened with.
    virtual void write(std::span<const std::byte> bytes) = 0;
    virtual void commit() = 0;
};

/// The rate change and the frequency shift between an input and its output.
struct Mapping {
    std::size_t up = 1;
    std::size_t down = 1;
    double shift_hz = 0;  ///< The input frequency that is moved to 0 Hz.
};

enum class Container { raw, npy, sigmf, sigmf_archive, wav, rf64, flac, udp };

/// Returns the container that the path's extension names, in any letter case.
Container container_of(const std::string& path);

struct InputOptions {
    std::string format{};  ///< An encoding or a container, if the file's name gives neither.
    std::optional<double> rate_hz{};
    bool iq = false;
    bool sequenced = false;
    std::optional<std::uint64_t> frames{};  ///< The most frames to read.
    std::optional<std::size_t> channel{};   ///< The only channel to read.
};

/// Reads a recording as whole frames of one of the library's sample types.
class Reader {
public:
    Reader(const std::string& path, const InputOptions& options);

    /// Describes the samples that read() returns.
    [[nodiscard]] const Description& description() const { return description_; }
    [[nodiscard]] Format format() const { return description_.encoding.format(); }
    [[nodiscard]] const std::string& name() const { return source_->name; }
    [[nodiscard]] std::uint64_t frames_read() const { return frames_read_; }

    /// Refuses an output that would be written over this recording.
    void require_distinct_from(const std::string& output_path) const;

    /// Fills `buffer`, or only part of it if a live source is slow. Returns the byte count, which is 0 only at the end.
    /// At the end, a partial last frame and any lost data are reported.
    std::size_t read(std::span<std::byte> buffer);

private:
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

/// Encodes floating-point samples and writes them to a recording.
class Writer {
public:
    /// The description's encoding is that of the computed samples.
    /// `format` or the path's extension may choose another encoding for the file.
    Writer(const std::string& path, const std::string& format, Description description, const Mapping& mapping);

    /// Returns the encoding that `format` or the path's extension names, if any. Refuses an unknown encoding.
    static std::optional<Encoding> given_encoding(const std::string& path, const std::string& format);

    void write(const Parts& parts) { sink_->write(encoding_.encode(parts, buffer_, clipped_)); }
    /// Gives the file its final name, and reports any clipping.
    void commit();

private:
    Encoding encoding_;
    std::unique_ptr<Sink> sink_;
    std::vector<std::byte> buffer_;
    std::size_t clipped_ = 0;
};

}  // namespace tool
