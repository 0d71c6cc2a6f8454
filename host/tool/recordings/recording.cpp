#include "tool/recordings/recording.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "tool/failure.hpp"
#include "tool/files.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::string_view udp_prefix = "udp://";

std::optional<Encoding> encoding_by_extension(const std::string& path) {
    const std::string extension = std::filesystem::path(path).extension().string();
    return extension.empty() ? std::nullopt : Encoding::named(extension.substr(1));
}

std::unique_ptr<Source> open_source(const std::string& path, const InputOptions& options) {
    const bool live = container_of(path) == Container::udp;
    if (options.sequenced && !live) {
        wrong_usage("--sequenced is for udp:// input");
    }
    const Container container = container_of(options.format.empty() ? path : "." + options.format);
    if (live || container == Container::raw) {
        const std::optional<Encoding> encoding =
            options.format.empty() ? encoding_by_extension(path) : Encoding::named(options.format);
        if (!encoding && options.format.empty()) {
            wrong_usage("cannot tell what samples {} holds; give --format {}", path == "-" ? "standard input" : path,
                        format_names);
        }
        if (!encoding) {
            wrong_usage("--format is '{}', but must be {}{}", options.format, format_names,
                        live ? "" : ", or wav, flac, npy or sigmf");
        }
        return live ? read_udp(path.substr(udp_prefix.size()), *encoding, options.sequenced)
                    : read_raw(path, *encoding);
    }
    if (container == Container::sigmf || container == Container::sigmf_archive) {
        return container == Container::sigmf ? read_sigmf(path) : read_sigmf_archive(path);
    }
    return container == Container::npy ? read_npy(path) : read_sound(path);
}

bool is_sound(Container container) {
    return container == Container::wav || container == Container::rf64 || container == Container::flac;
}

}  // namespace

Container container_of(const std::string& path) {
    using enum Container;
    const std::string lower = lower_case(path);
    if (lower.starts_with(udp_prefix)) {
        return udp;
    }
    for (const auto& [ending, container] : {std::pair(".npy", npy),
                                            {".sigmf-meta", sigmf},
                                            {".sigmf-data", sigmf},
                                            {".sigmf", sigmf_archive},
                                            {".sigmf.gz", sigmf_archive},
                                            {".sigmf.xz", sigmf_archive},
                                            {".sigmf.zip", sigmf_archive},
                                            {".wav", wav},
                                            {".wave", wav},
                                            {".rf64", rf64},
                                            {".flac", flac}}) {
        if (lower.ends_with(ending)) {
            return container;
        }
    }
    return raw;
}

Reader::Reader(const std::string& path, const InputOptions& options)
    : source_(open_source(path, options)), channel_(options.channel), limit_(options.frames) {
    Description& stored = source_->description;
    if (options.iq && (stored.encoding.complex || stored.channels % 2 != 0)) {
        wrong_usage("--iq takes pairs of real channels, but {} has {} {}", name(), stored.channels,
                    stored.encoding.complex ? "complex" : "real");
    }
    if (options.iq) {
        stored.encoding = stored.encoding.as_pairs();
        stored.channels /= 2;
    }
    if (channel_ && *channel_ >= stored.channels) {
        wrong_usage("--channel is {}, but {} has channels 0 to {}", *channel_, name(), stored.channels - 1);
    }
    if (options.rate_hz && stored.rate_hz && options.rate_hz != stored.rate_hz) {
        notify("{} says that its rate is {} Hz; taking --rate's {} Hz", name(), *stored.rate_hz, *options.rate_hz);
    }
    description_ = stored;
    description_.encoding = Encoding::of(stored.encoding.format());
    description_.channels = channel_ ? 1 : stored.channels;
    description_.rate_hz = options.rate_hz ? options.rate_hz : stored.rate_hz;
    if (limit_) {
        description_.frames = std::min(*limit_, stored.frames.value_or(*limit_));
    }
}

void Reader::require_distinct_from(const std::string& output_path) const {
    for (const std::string& output :
         container_of(output_path) == Container::sigmf ? sigmf_pair(output_path) : std::vector{output_path}) {
        for (const std::string& input : source_->files) {
            require_distinct(input, output);
        }
    }
}

std::size_t Reader::read_stored(std::span<std::byte> buffer) {
    const std::size_t frame_bytes = source_->description.frame_bytes();
    std::ranges::copy(leftover_, buffer.begin());
    std::size_t filled = leftover_.size();
    while (filled < frame_bytes) {
        const std::size_t count = source_->read(buffer.subspan(filled));
        if (count == 0 && filled > 0) {
            notify("{} ends with {} of the {} bytes of a {}, which are left out", name(), filled, frame_bytes,
                   source_->description.channels > 1 ? "frame" : "sample");
        }
        if (count == 0) {
            return 0;
        }
        filled += count;
    }
    const std::span<std::byte> rest = buffer.subspan(filled - filled % frame_bytes, filled % frame_bytes);
    leftover_.assign(rest.begin(), rest.end());
    return filled / frame_bytes;
}

std::size_t Reader::read(std::span<std::byte> buffer) {
    const Description& stored = source_->description;
    const std::size_t most_stored = std::max<std::size_t>(1, (std::size_t{1} << 26) / stored.frame_bytes());
    std::size_t frames =
        std::min({buffer.size() / description_.frame_bytes(), limit_.value_or(UINT64_MAX) - frames_read_, most_stored});
    const bool in_place = stored.encoding.is_native() && !channel_;
    stored_.resize(in_place ? 0 : frames * stored.frame_bytes());
    frames = frames == 0 || ended_ ? 0 : read_stored(in_place ? buffer.first(frames * stored.frame_bytes()) : stored_);
    if (frames == 0 && !std::exchange(ended_, true)) {
        source_->report();
    }
    const std::size_t sample_bytes = stored.encoding.bytes();
    for (std::size_t frame = 0; channel_ && frame < frames; ++frame) {
        std::memmove(&stored_[frame * sample_bytes], &stored_[(frame * stored.channels + *channel_) * sample_bytes],
                     sample_bytes);
    }
    if (!in_place) {
        const auto kept = std::span(stored_).first(frames * description_.channels * sample_bytes);
        stored.encoding.is_native() ? void(std::ranges::copy(kept, buffer.begin()))
                                    : stored.encoding.decode(kept, buffer.data());
    }
    frames_read_ += frames;
    return frames * description_.frame_bytes();
}

std::optional<Encoding> Writer::given_encoding(const std::string& path, const std::string& format) {
    const Container container = container_of(path);
    const std::optional<Encoding> encoding = format.empty() ? encoding_by_extension(path) : Encoding::named(format);
    if (container == Container::udp) {
        wrong_usage("only IN can be a udp:// address");
    }
    if (!encoding && !format.empty()) {
        wrong_usage("--out-format is '{}', but must be {}", format, format_names);
    }
    if (!encoding && container == Container::raw && std::filesystem::path(path).has_extension()) {
        wrong_usage("cannot tell what samples {} should hold; for a raw file, give --out-format {}", path,
                    format_names);
    }
    return encoding;
}

Writer::Writer(const std::string& path, const std::string& format, Description description, const Mapping& mapping) {
    const Container container = container_of(path);
    const bool complex = description.encoding.complex;
    encoding_ = given_encoding(path, format)
                    .value_or(container == Container::flac ? Encoding{'i', 24, complex} : description.encoding);
    // A sound file holds complex samples as pairs of channels.
    if (encoding_.complex != complex && !is_sound(container)) {
        wrong_usage("the result is {}, so it cannot be written as {}", complex ? "complex" : "real", encoding_.name());
    }
    encoding_.complex = complex;
    encoding_ = complex && is_sound(container) ? encoding_.as_pairs() : encoding_;
    description.encoding = encoding_;
    if (is_sound(container)) {
        sink_ = write_sound(path, container, description);
    } else if (container == Container::raw || container == Container::npy) {
        sink_ = container == Container::raw ? write_raw(path) : write_npy(path, description);
    } else {
        sink_ = write_sigmf(path, description, mapping);
    }
}

void Writer::commit() {
    sink_->commit();
    if (clipped_ > 0) {
        notify("{} samples were clipped to fit {}", clipped_, encoding_.name());
    }
}

}  // namespace tool
