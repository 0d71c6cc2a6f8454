// Writes sound files, through libsndfile.
#include <sndfile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include "tool/failure.hpp"
#include "tool/output_file.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

struct SoundFormat {
    std::string_view extension;
    int format;
    std::string_view encodings;  ///< For a message.
};

constexpr std::string_view wav_encodings = "u8, i16, i24, i32, f32 and f64";
constexpr std::string_view aiff_encodings = "i8, i16, i24, i32, f32 and f64";
constexpr std::array sound_formats{
    SoundFormat{".wav", SF_FORMAT_WAV, wav_encodings},
    SoundFormat{".wave", SF_FORMAT_WAV, wav_encodings},
    SoundFormat{".rf64", SF_FORMAT_RF64, wav_encodings},
    SoundFormat{".w64", SF_FORMAT_W64, wav_encodings},
    SoundFormat{".flac", SF_FORMAT_FLAC, "up to 8 channels of i8, i16 or i24"},
    SoundFormat{".aiff", SF_FORMAT_AIFF, aiff_encodings},
    SoundFormat{".aif", SF_FORMAT_AIFF, aiff_encodings},
    SoundFormat{".caf", SF_FORMAT_CAF, aiff_encodings},
    SoundFormat{".au", SF_FORMAT_AU, aiff_encodings},
};

const SoundFormat* sound_format_of(const std::string& path) {
    const auto* found = std::ranges::find_if(sound_formats, [lower = lower_case(path)](const SoundFormat& entry) {
        return lower.ends_with(entry.extension);
    });
    return found == sound_formats.end() ? nullptr : found;
}

// The libsndfile subtypes that store uncompressed samples.
const std::map<int, Encoding>& plain_subtypes() {
    static const std::map<int, Encoding> table{{SF_FORMAT_PCM_U8, {'u', 8}},  {SF_FORMAT_PCM_S8, {'i', 8}},
                                               {SF_FORMAT_PCM_16, {'i', 16}}, {SF_FORMAT_PCM_24, {'i', 24}},
                                               {SF_FORMAT_PCM_32, {'i', 32}}, {SF_FORMAT_FLOAT, {'f', 32}},
                                               {SF_FORMAT_DOUBLE, {'f', 64}}};
    return table;
}

// What a length of 32 bits can state, less room for the header.
constexpr double longest_wav_bytes = 4e9;

SF_INFO info_for(const std::string& path, const Description& description) {
    const SoundFormat& kind = *sound_format_of(path);
    if (!description.rate_hz) {
        wrong_usage("{} needs a sample rate; give --rate", path);
    }
    const double rate_hz = std::round(*description.rate_hz);
    if (rate_hz < 1 || rate_hz > INT32_MAX) {
        wrong_usage("{} cannot have a rate of {} Hz", path, *description.rate_hz);
    }
    const bool fits =
        description.frames &&
        static_cast<double>(*description.frames) * static_cast<double>(description.frame_bytes()) < longest_wav_bytes;
    SF_INFO info{};
    info.samplerate = static_cast<int>(rate_hz);
    info.channels = static_cast<int>(description.channels * (description.encoding.complex ? 2 : 1));
    info.format = kind.format == SF_FORMAT_WAV && !fits ? SF_FORMAT_RF64 : kind.format;
    for (const auto& [subtype, encoding] : plain_subtypes()) {
        info.format |= encoding.as_pairs() == description.encoding.as_pairs() ? subtype : 0;
    }
    if (sf_format_check(&info) == SF_FALSE) {
        wrong_usage("{} cannot hold {} channels of {}: it takes {}", path, info.channels, description.encoding.name(),
                    kind.encodings);
    }
    if (rate_hz != *description.rate_hz) {
        notify("{} can only hold a whole rate, so it says {} Hz in place of {}", path, rate_hz, *description.rate_hz);
    }
    return info;
}

class SoundSink final : public Sink {
public:
    SoundSink(const std::string& path, const Description& description)
        : info_(info_for(path, description)),
          format_(info_.format & SF_FORMAT_TYPEMASK),
          file_(path),
          encoding_(description.encoding) {
        file_.rewind();
        handle_.reset(sf_open_fd(file_.descriptor(), SFM_WRITE, &info_, SF_FALSE));
        if (!handle_) {
            fail("cannot write {}: {}", path, sf_strerror(nullptr));
        }
        // libsndfile cannot compute a PEAK chunk from raw bytes.
        // RF64 has no such chunk, but gets one from this very command in libsndfile 1.2.
        if (format_ == SF_FORMAT_WAV) {
            sf_command(handle_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
        }
        if (format_ == SF_FORMAT_RF64 && sound_format_of(path)->format == SF_FORMAT_WAV) {
            sf_command(handle_.get(), SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
        }
    }

    void write(std::span<const std::byte> bytes) override {
        written_bytes_ += static_cast<double>(bytes.size());
        if ((format_ == SF_FORMAT_AIFF || format_ == SF_FORMAT_AU) && written_bytes_ > longest_wav_bytes / 2) {
            fail("{} cannot hold more than 2 GB; write .wav, .w64 or .caf", file_.name());
        }
        const bool is_wav = format_ == SF_FORMAT_WAV || format_ == SF_FORMAT_RF64 || format_ == SF_FORMAT_W64;
        if (is_wav ? sf_write_raw(handle_.get(), bytes.data(), std::ssize(bytes)) != std::ssize(bytes)
                   : !write_converted(bytes)) {
            fail("cannot write {}: {}", file_.name(), sf_strerror(handle_.get()));
        }
    }

    // libsndfile does not report a write that fails while it closes, so only errno tells.
    void commit() override {
        sf_command(handle_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
        errno = 0;
        if (sf_close(handle_.release()) != 0 || errno == ENOSPC || errno == EFBIG || errno == EDQUOT || errno == EIO) {
            fail_with_errno("cannot write {}", file_.name());
        }
        file_.commit();
    }

private:
    // libsndfile takes an integer in the top bytes of an int. Returns whether all was written.
    bool write_converted(std::span<const std::byte> bytes) {
        const std::size_t part_bytes = encoding_.bits / 8;
        const auto parts = static_cast<sf_count_t>(bytes.size() / part_bytes);
        if (encoding_.kind == 'f') {
            return parts ==
                   (encoding_.bits == 32
                        ? sf_write_float(handle_.get(), reinterpret_cast<const float*>(bytes.data()), parts)
                        : sf_write_double(handle_.get(), reinterpret_cast<const double*>(bytes.data()), parts));
        }
        words_.assign(bytes.size() / part_bytes, 0);
        for (std::size_t i = 0; i < words_.size(); ++i) {
            std::memcpy(reinterpret_cast<std::byte*>(&words_[i] + 1) - part_bytes, &bytes[i * part_bytes], part_bytes);
            words_[i] ^= encoding_.kind == 'u' ? INT32_MIN : 0;
        }
        return parts == sf_write_int(handle_.get(), words_.data(), parts);
    }

    SF_INFO info_;
    int format_;
    OutputFile file_;
    Encoding encoding_;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
    std::vector<int> words_;
    double written_bytes_ = 0;
};

}  // namespace

bool is_written_as_sound(const std::string& path) { return sound_format_of(path) != nullptr; }

std::string written_sound_extensions() {
    std::string list;
    for (const SoundFormat& entry : sound_formats) {
        list += fmt::format("{}{}", list.empty() ? "" : ", ", entry.extension);
    }
    return list;
}

Encoding usual_sound_encoding(const std::string& path, const Encoding& computed) {
    return sound_format_of(path)->format == SF_FORMAT_FLAC ? Encoding{'i', 24, computed.complex} : computed;
}

std::unique_ptr<Sink> write_sound(const std::string& path, const Description& description) {
    return std::make_unique<SoundSink>(path, description);
}

}  // namespace tool
