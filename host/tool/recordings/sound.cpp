// Reads every sound file that libsndfile opens.
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <exception>

#include "tool/failure.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/recordings/sound_log.hpp"
#include "tool/signals.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

// Lets libsndfile read an InputFile. While the header is parsed, a pipe is only looked at, so that seeks can go back.
class VirtualFile {
public:
    explicit VirtualFile(Opened file) : file_(std::move(file)) {
        const std::string signature = file_->read_at(0, 4);
        // Only these two kinds are read from start to end. Only FLAC's decoder accepts a short read.
        takes_short_reads_ = signature == "fLaC";
        if (!takes_short_reads_ && signature != ".snd") {
            file_->make_regular();
        }
    }

    SNDFILE* open(SF_INFO& info) {
        static SF_VIRTUAL_IO calls{
            [](void* self) { return static_cast<VirtualFile*>(self)->length(); },
            [](sf_count_t offset, int whence, void* self) {
                return static_cast<VirtualFile*>(self)->seek(offset, whence);
            },
            [](void* to, sf_count_t count, void* self) { return static_cast<VirtualFile*>(self)->read(to, count); },
            nullptr, [](void* self) { return static_cast<VirtualFile*>(self)->position_; }};
        SNDFILE* handle = sf_open_virtual(&calls, SFM_READ, &info, this);
        is_open_ = true;
        return handle;
    }

    /// An exception cannot pass through libsndfile, and so waits for this call.
    void rethrow_failure() const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

    [[nodiscard]] const InputFile& file() const { return *file_; }

private:
    [[nodiscard]] sf_count_t length() const { return static_cast<sf_count_t>(file_->size().value_or(INT64_MAX / 2)); }

    sf_count_t seek(sf_count_t offset, int whence) {
        const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position_ : length();
        position_ = std::clamp<sf_count_t>(offset, -base, INT64_MAX / 2 - base) + base;
        return position_;
    }

    sf_count_t read(void* to, sf_count_t count) try {
        const std::span buffer(static_cast<std::byte*>(to), static_cast<std::size_t>(count));
        const auto start = static_cast<std::uint64_t>(position_);
        if (is_open_) {
            file_->seek(start);
        }
        std::size_t filled = 0;
        for (std::size_t more = 1; more > 0 && filled < buffer.size() && !(takes_short_reads_ && filled > 0);) {
            more = file_->read_some_at(start + filled, buffer.subspan(filled));
            filled += more;
        }
        position_ += static_cast<sf_count_t>(filled);
        return static_cast<sf_count_t>(filled);
    } catch (...) {
        failure_ = std::current_exception();
        return 0;
    }

    Opened file_;
    bool takes_short_reads_ = false;
    bool is_open_ = false;
    sf_count_t position_ = 0;
    std::exception_ptr failure_;
};

class SoundSource final : public Source {
public:
    explicit SoundSource(Opened file) : file_(std::move(file)) {
        name = file_.file().name();
        SF_INFO info{};
        handle_.reset(file_.open(info));
        file_.rethrow_failure();
        if (!handle_) {
            fail("cannot read {} as a sound file: {}", name, sf_strerror(nullptr));
        }
        const int subtype = info.format & SF_FORMAT_SUBMASK;
        description = {.encoding = subtype == SF_FORMAT_PCM_16 ? Encoding{'i', 16}
                                                               : Encoding{'f', subtype == SF_FORMAT_DOUBLE ? 64U : 32U},
                       .channels = static_cast<std::size_t>(info.channels),
                       .rate_hz = info.samplerate};
        // An unknown length shows as a huge one.
        constexpr sf_count_t most_frames = sf_count_t{1} << 48U;
        format_name_ = name_of_format(info.format & SF_FORMAT_TYPEMASK);
        if (info.frames < most_frames) {
            description.frames = static_cast<std::uint64_t>(info.frames);
        }
        kind = fmt::format("a sound file: {}, {}", format_name_, name_of_format(subtype));
        origins = Origins::all("the header");
        origins.encoding = "libsndfile's decoder";
    }

    std::size_t read(std::span<std::byte> buffer) override {
        // libsndfile waits until it has all the frames that it is asked for.
        const double live_frames =
            std::ceil(*description.rate_hz * std::chrono::duration<double>(longest_wait_for_more).count());
        const auto room = static_cast<sf_count_t>(buffer.size() / description.frame_bytes());
        const sf_count_t wanted = file_.file().size() ? room : std::min(room, static_cast<sf_count_t>(live_frames));
        const std::size_t bits = description.encoding.bits;
        const sf_count_t frames =
            bits == 16   ? sf_readf_short(handle_.get(), reinterpret_cast<short*>(buffer.data()), wanted)
            : bits == 32 ? sf_readf_float(handle_.get(), reinterpret_cast<float*>(buffer.data()), wanted)
                         : sf_readf_double(handle_.get(), reinterpret_cast<double*>(buffer.data()), wanted);
        file_.rethrow_failure();
        decoded_ += static_cast<std::uint64_t>(frames);
        if (sf_error(handle_.get()) != SF_ERR_NO_ERROR && !stop_requested()) {
            fail("{} is damaged or cut short within its first {} samples: {}", name, decoded_ + 1,
                 sf_strerror(handle_.get()));
        }
        if (frames == 0 && !stop_requested()) {
            require_all_decoded();
        }
        return static_cast<std::size_t>(frames) * description.frame_bytes();
    }

private:
    static std::string name_of_format(int format) {
        SF_FORMAT_INFO info{format, nullptr, nullptr};
        sf_command(nullptr, SFC_GET_FORMAT_INFO, &info, sizeof info);
        return info.name == nullptr ? "unknown" : info.name;
    }

    void require_all_decoded() const {
        std::string log(1 << 14, '\0');
        const int length = sf_command(handle_.get(), SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size()));
        log.resize(static_cast<std::size_t>(length));
        if (const std::optional<std::string_view> warning =
                first_harmful_warning(log, description.frames.has_value())) {
            fail("{} is damaged or cut short: libsndfile notes '{}'", name, shown(*warning, 100));
        }
        // A header that was written to a pipe may state no samples. Only FLAC is then decoded to its end.
        if (decoded_ == 0 && !format_name_.starts_with("FLAC")) {
            fail("the header of {} states no samples; from a pipe, send WAV, AU or FLAC", name);
        }
        // MP3's length is an estimate.
        require_complete(name, decoded_, format_name_.starts_with("MPEG") ? 0 : description.frames.value_or(0));
    }

    VirtualFile file_;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
    std::string format_name_;
    std::uint64_t decoded_ = 0;
};

}  // namespace

std::unique_ptr<Source> read_sound(Opened file) { return std::make_unique<SoundSource>(std::move(file)); }

}  // namespace tool
