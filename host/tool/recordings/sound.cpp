// WAV, RF64 and FLAC, through libsndfile.
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "tool/failure.hpp"
#include "tool/files.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/recordings/riff.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

using Handle = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

// The libsndfile subtypes that store uncompressed samples.
const std::map<int, Encoding>& plain_subtypes() {
    static const std::map<int, Encoding> table{{SF_FORMAT_PCM_U8, {'u', 8}},  {SF_FORMAT_PCM_S8, {'i', 8}},
                                               {SF_FORMAT_PCM_16, {'i', 16}}, {SF_FORMAT_PCM_24, {'i', 24}},
                                               {SF_FORMAT_PCM_32, {'i', 32}}, {SF_FORMAT_FLOAT, {'f', 32}},
                                               {SF_FORMAT_DOUBLE, {'f', 64}}};
    return table;
}

class SoundSource final : public Source {
public:
    explicit SoundSource(const std::string& path) : file_(path) {
        name = file_.name();
        files = {path};
        SF_INFO info{};
        handle_.reset(sf_open_fd(file_.descriptor(), SFM_READ, &info, SF_FALSE));
        if (!handle_) {
            fail("cannot read {} as a sound file: {}", name, sf_strerror(nullptr));
        }
        const int subtype = info.format & SF_FORMAT_SUBMASK;
        description = {.encoding = plain_subtypes().at(
                           subtype == SF_FORMAT_PCM_16 || subtype == SF_FORMAT_DOUBLE ? subtype : SF_FORMAT_FLOAT),
                       .channels = static_cast<std::size_t>(info.channels),
                       .rate_hz = info.samplerate};
        if (const std::optional<std::uint64_t> size = file_.size()) {
            description.frames =
                info.frames == SF_COUNT_MAX ? std::nullopt : std::optional(static_cast<std::uint64_t>(info.frames));
            const auto data = find_data_chunk(
                [this](std::uint64_t offset, std::size_t count) { return file_.read_at(offset, count); }, *size);
            if (data && plain_subtypes().contains(subtype)) {
                take_over(*data, plain_subtypes().at(subtype));
            }
        }
    }

    std::size_t read(std::span<std::byte> buffer) override {
        if (!handle_) {
            const std::size_t count = file_.read(buffer.first(std::min<std::uint64_t>(buffer.size(), left_)));
            left_ -= count;
            return count;
        }
        const auto wanted = static_cast<sf_count_t>(buffer.size() / description.frame_bytes());
        const std::size_t bits = description.encoding.bits;
        const sf_count_t frames =
            bits == 16   ? sf_readf_short(handle_.get(), reinterpret_cast<short*>(buffer.data()), wanted)
            : bits == 32 ? sf_readf_float(handle_.get(), reinterpret_cast<float*>(buffer.data()), wanted)
                         : sf_readf_double(handle_.get(), reinterpret_cast<double*>(buffer.data()), wanted);
        if (sf_error(handle_.get()) != SF_ERR_NO_ERROR) {
            fail("cannot read {}: {}", name, sf_strerror(handle_.get()));
        }
        decoded_ += static_cast<std::uint64_t>(frames);
        cut_short_ = frames == 0 && decoded_ < description.frames.value_or(0);
        return static_cast<std::size_t>(frames) * description.frame_bytes();
    }

    void report() const override {
        if (cut_short_) {
            notify("{} ends after {} of its {} frames", name, decoded_, description.frames.value_or(0));
        }
    }

private:
    // libsndfile trusts a wrong length in the header, so uncompressed samples are read directly from the file.
    void take_over(const DataChunk& data, const Encoding& encoding) {
        if (data.bytes != data.declared_bytes) {
            notify("{} says that it has {} bytes of samples, but it has {}, which are all read", name,
                   data.declared_bytes, data.bytes);
        }
        handle_.reset();
        file_.seek(data.start);
        left_ = data.bytes;
        description.encoding = encoding;
        description.frames = data.bytes / description.frame_bytes();
    }

    InputFile file_;
    Handle handle_{nullptr, sf_close};
    std::uint64_t left_ = 0;
    std::uint64_t decoded_ = 0;
    bool cut_short_ = false;
};

SF_INFO info_for(const std::string& path, Container container, const Description& description) {
    constexpr double longest_wav_bytes = 4e9;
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
    info.format = container == Container::flac          ? SF_FORMAT_FLAC
                  : container == Container::wav && fits ? SF_FORMAT_WAV
                                                        : SF_FORMAT_RF64;
    for (const auto& [subtype, encoding] : plain_subtypes()) {
        info.format |= encoding.as_pairs() == description.encoding.as_pairs() ? subtype : 0;
    }
    if (sf_format_check(&info) == SF_FALSE) {
        wrong_usage(
            "{} cannot hold {} channels of {}: WAV takes u8, i16, i24, i32, f32 and f64, and FLAC up to 8 channels of "
            "i8, i16 or i24",
            path, info.channels, description.encoding.name());
    }
    if (rate_hz != *description.rate_hz) {
        notify("{} can only hold a whole rate, so it says {} Hz in place of {}", path, rate_hz, *description.rate_hz);
    }
    return info;
}

class SoundSink final : public Sink {
public:
    SoundSink(const std::string& path, Container container, const Description& description)
        : info_(info_for(path, container, description)),
          file_(path),
          encoding_(description.encoding),
          compressed_(container == Container::flac) {
        file_.rewind();
        handle_.reset(sf_open_fd(file_.descriptor(), SFM_WRITE, &info_, SF_FALSE));
        if (!handle_) {
            fail("cannot write {}: {}", path, sf_strerror(nullptr));
        }
        sf_command(handle_.get(), SFC_RF64_AUTO_DOWNGRADE, nullptr, container == Container::wav ? SF_TRUE : SF_FALSE);
        // The samples are written as raw bytes, so libsndfile could not compute a PEAK chunk.
        sf_command(handle_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    }

    void write(std::span<const std::byte> bytes) override {
        const std::size_t part_bytes = encoding_.bits / 8;
        words_.assign(compressed_ ? bytes.size() / part_bytes : 0, 0);
        for (std::size_t i = 0; i < words_.size(); ++i) {
            std::memcpy(reinterpret_cast<std::byte*>(&words_[i] + 1) - part_bytes, &bytes[i * part_bytes], part_bytes);
        }
        const bool whole = compressed_
                               ? sf_write_int(handle_.get(), words_.data(), std::ssize(words_)) == std::ssize(words_)
                               : sf_write_raw(handle_.get(), bytes.data(), std::ssize(bytes)) == std::ssize(bytes);
        if (!whole) {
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
    SF_INFO info_;
    OutputFile file_;
    Encoding encoding_;
    bool compressed_;
    Handle handle_{nullptr, sf_close};
    std::vector<int> words_;
};

}  // namespace

std::unique_ptr<Source> read_sound(const std::string& path) { return std::make_unique<SoundSource>(path); }

std::unique_ptr<Sink> write_sound(const std::string& path, Container container, const Description& description) {
    return std::make_unique<SoundSink>(path, container, description);
}

}  // namespace tool
