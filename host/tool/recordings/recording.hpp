// What recordings of every kind have in common: a description, a source of frames, and a sink for frames.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tool/recordings/captures.hpp"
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
    std::vector<std::string> channel_names{};  ///< One for each channel, or none.
    /// The times and frequencies of a stream that states them as it goes. The list is complete when the input has
    /// ended.
    std::shared_ptr<const Captures> captures{};
    /// A guess at the length of a file whose frames are not counted before they are read.
    std::optional<std::uint64_t> estimated_frames{};

    [[nodiscard]] std::optional<std::uint64_t> likely_frames() const { return frames ? frames : estimated_frames; }
    [[nodiscard]] std::size_t frame_bytes() const { return channels * encoding.bytes(); }
};

/// Where each fact of a Description came from, such as "the header" or "--rate".
struct Origins {
    std::string encoding{};
    std::string channels{};
    std::string rate{};
    std::string centre{};
    std::string frames{};

    static Origins all(const std::string& origin) { return {origin, origin, origin, origin, origin}; }
};

inline constexpr std::size_t max_channels = 1 << 16;

/// Names a DIFI stream.
struct StreamChoice {
    std::uint32_t id = 0;
    std::optional<std::uint16_t> port{};  ///< The destination port.
};

/// What the user says about an input.
struct InputOptions {
    std::string format{};  ///< An encoding or a kind of file, if the file's name gives neither.
    std::optional<double> rate_hz{};
    bool iq = false;
    bool sequenced = false;
    std::optional<std::uint64_t> frames{};  ///< The most frames to read.
    std::optional<std::size_t> channel{};   ///< The only channel to read.
    std::optional<std::size_t> channels{};  ///< How many channels a raw file or a table has.
    std::optional<std::uint64_t> skip_bytes{};
    std::optional<int> time_axis{};
    std::optional<std::size_t> time_column{};  ///< A table's first column is 1. 0 means that there is no such column.
    std::optional<double> centre_hz{};
    bool difi = false;
    std::optional<unsigned> difi_bits{};
    std::optional<StreamChoice> difi_stream{};
};

/// Gives a recording's samples as they are stored, in pieces of any length.
class Source {
public:
    Source() = default;
    Source(const Source&) = delete;
    Source(Source&&) = delete;
    Source& operator=(const Source&) = delete;
    Source& operator=(Source&&) = delete;
    virtual ~Source() = default;

    /// `buffer` has room for a frame. Returns 0 only at the end. Fails if samples are missing or damaged.
    virtual std::size_t read(std::span<std::byte> buffer) = 0;
    /// Reports what happened during reading, such as lost datagrams.
    virtual void report() const {}
    /// Reads a file to its end to find a length that the description lacks. Nothing can be read afterwards.
    virtual std::optional<std::uint64_t> count_frames() { return std::nullopt; }

    Description description{};
    Origins origins{};
    std::string kind{};  ///< Such as "a WAV file".
    std::string name{};
    std::vector<std::string> files{};  ///< Every file that the source reads, so that no output overwrites one.
    bool pairs_are_iq = false;         ///< Whether the file says that its pairs of channels are I and Q.
};

/// Fails for an input that ends before its header says, unless the user has stopped that input.
void require_complete(const std::string& name, std::uint64_t frames_read, std::uint64_t frames_stated);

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
    double up = 1;
    double down = 1;
    double shift_hz = 0;            ///< The input frequency that is moved to 0 Hz.
    bool keeps_frequencies = true;  ///< False after demodulation, where the input's frequencies lose their meaning.
};

}  // namespace tool
