#include "tool/recordings/reader.hpp"

#include <algorithm>
#include <cstring>

#include "tool/failure.hpp"
#include "tool/output_file.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/recordings/overrides.hpp"
#include "tool/recordings/sigmf_metadata.hpp"
#include "tool/signals.hpp"
#include "tool/text.hpp"

namespace tool {

void require_complete(const std::string& name, std::uint64_t frames_read, std::uint64_t frames_stated) {
    if (frames_read < frames_stated && !stop_requested()) {
        fail("{} is cut short: it ends after {} of its {} samples. To read only those, give --samples {}", name,
             frames_read, frames_stated, frames_read);
    }
}

double rate_of(const Description& description, const std::string& name) {
    if (!description.rate_hz) {
        wrong_usage("frequencies and times need the sample rate, which {} does not hold; give --rate", name);
    }
    return *description.rate_hz;
}

Reader::Reader(const std::string& path, const InputOptions& options)
    : source_(open_source(path, options)), channel_(options.channel), limit_(options.frames) {
    const Description& stored = source_->description;
    Origins& origins = source_->origins;
    if (options.iq || source_->pairs_are_iq) {
        pair_channels(!source_->pairs_are_iq);
    }
    if (channel_ && *channel_ >= stored.channels) {
        wrong_usage("--channel is {}, but {} has channels 0 to {}", *channel_, name(), stored.channels - 1);
    }
    if (options.rate_hz && stored.rate_hz && options.rate_hz != stored.rate_hz) {
        notify_of_given_rate(name(), *stored.rate_hz, *options.rate_hz);
    }
    description_ = stored;
    description_.encoding = Encoding::of(stored.encoding.format());
    if (channel_) {
        description_.channels = 1;
        origins.channels = fmt::format("--channel {}, of {} channels", *channel_, stored.channels);
    }
    if (channel_ && !stored.channel_names.empty()) {
        description_.channel_names = {stored.channel_names[*channel_]};
    }
    if (options.rate_hz) {
        description_.rate_hz = options.rate_hz;
        origins.rate = "--rate";
    }
    if (options.centre_hz) {
        set_centre(*options.centre_hz);
    }
    if (limit_ && *limit_ < stored.frames.value_or(UINT64_MAX)) {
        description_.frames = limit_;
        origins.frames = "--samples";
    }
}

void Reader::set_centre(double centre_hz) {
    if (description_.centre_hz && description_.centre_hz != centre_hz) {
        notify_of_given_centre(name(), *description_.centre_hz, centre_hz);
    }
    if (description_.sigmf) {
        description_.sigmf = recentred(*description_.sigmf, centre_hz);
    }
    description_.centre_hz = centre_hz;
    source_->origins.centre = "--center-frequency";
}

void Reader::count_frames() {
    if (const std::optional<std::uint64_t> frames = description_.frames ? std::nullopt : source_->count_frames()) {
        description_.frames = frames;
    }
}

void Reader::pair_channels(bool by_option) {
    Description& stored = source_->description;
    if (stored.encoding.complex || stored.channels % 2 != 0) {
        wrong_usage("--iq takes pairs of real channels, but {} has {} {}", name(), stored.channels,
                    stored.encoding.complex ? "complex" : "real");
    }
    stored.encoding = stored.encoding.as_pairs();
    stored.channels /= 2;
    stored.channel_names.clear();
    if (by_option) {
        source_->origins.encoding += ", and --iq";
        source_->origins.channels += ", and --iq";
    }
}

void Reader::require_distinct_from(const std::string& output_path) const {
    for (const std::string& output : files_of(output_path)) {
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
        if (stop_requested() && frames_read_ == 0) {
            fail("stopped before {} gave any sample, so nothing is written", name());
        }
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

}  // namespace tool
