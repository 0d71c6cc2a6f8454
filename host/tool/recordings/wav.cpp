// Reads uncompressed WAV. libsndfile would trust a wrong length, and would stop after the first data chunk.
#include <algorithm>

#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/recordings/riff.hpp"
#include "tool/recordings/sound_log.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

class WavSource final : public Source {
public:
    WavSource(Opened file, const WavHeader& header) : file_(std::move(file)), run_(header.first_run) {
        name = file_->name();
        kind = header.is_from_kiwi ? "a WAV file of KiwiSDR" : "a WAV file";
        description = {*header.encoding, header.channels, header.rate_hz, header.centre_hz};
        origins = Origins::all("the header");
        origins.centre = "the auxi chunk";
        origins.frames = "the data chunks, as far as they hold samples";
        pairs_are_iq = header.is_from_kiwi && header.channels == 2;
        stated_bytes_ = run_->bytes;
        if (file_->size()) {
            description.frames = count_sample_bytes() / description.frame_bytes();
        }
        file_->seek(run_->start);
    }

    std::size_t read(std::span<std::byte> buffer) override {
        std::size_t filled = 0;
        // A pipe gives one run at a time, since the next chunk may not have been written yet.
        while (run_ && filled < buffer.size() && (filled == 0 || file_->size())) {
            const std::uint64_t left = run_->end() - file_->position();
            if (left == 0) {
                start_next_run();
                continue;
            }
            const std::size_t count = file_->read(buffer.subspan(filled, std::min(buffer.size() - filled, left)));
            filled += count;
            ended_ = count == 0;
            run_ = ended_ ? std::nullopt : run_;
        }
        given_bytes_ += filled;
        return filled;
    }

    // Every sample that the file holds has been read, so a wrong length is harmless. Most pipes have a wrong length.
    void report() const override {
        const bool is_placeholder = stated_bytes_ == 0 || stated_bytes_ >= smallest_placeholder_length;
        if (ended_ && given_bytes_ != stated_bytes_ && (file_->size() || !is_placeholder)) {
            notify("{} says that it has {} bytes of samples, but it has {}, which are all read", name, stated_bytes_,
                   given_bytes_);
        }
    }

private:
    [[nodiscard]] std::uint64_t count_sample_bytes() const {
        const std::uint64_t size = *file_->size();
        std::uint64_t bytes = 0;
        for (auto run = run_; run && run->start < size; run = run_after(reading_at(*file_), *run, name)) {
            bytes += std::min(run->bytes, size - run->start);
        }
        return bytes;
    }

    void start_next_run() {
        run_ = run_after(reading_at(*file_), *run_, name);
        if (run_) {
            file_->seek(run_->start);
            stated_bytes_ += run_->is_stated ? run_->bytes : 0;
        }
    }

    Opened file_;
    std::optional<SampleRun> run_;
    std::uint64_t stated_bytes_ = 0;
    std::uint64_t given_bytes_ = 0;
    bool ended_ = false;  ///< Whether the file ended within a run.
};

// libsndfile reads only the first run.
void require_one_run(InputFile& file, const WavHeader& header) {
    file.make_regular();
    if (header.first_run.end() < file.size() && run_after(reading_at(file), header.first_run, file.name())) {
        fail("{} has more compressed samples than its header says; sox --ignore-length can copy them all", file.name());
    }
}

}  // namespace

std::unique_ptr<Source> read_wav(Opened file, const InputOptions& options) {
    const std::optional<WavHeader> header = read_wav_header(reading_at(*file));
    if (header && !header->encoding) {
        require_one_run(*file, *header);
    }
    if (!header || !header->encoding) {
        return read_sound(std::move(file));
    }
    if (header->centre_hz && header->channels == 2 && !options.iq && !options.channel) {
        notify("{} is a radio's recording, centred on {}; give --iq to take its two channels as I and Q", file->name(),
               hz_text(*header->centre_hz));
    }
    return std::make_unique<WavSource>(std::move(file), *header);
}

}  // namespace tool
