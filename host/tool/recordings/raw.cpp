// Samples that follow each other without a gap, in a raw file or after a header.
#include <algorithm>

#include "tool/failure.hpp"
#include "tool/output_file.hpp"
#include "tool/recordings/containers.hpp"

namespace tool {
namespace {

class RawSource final : public Source {
public:
    // A regular file is checked at once. A pipe is checked at the first read, so that nothing waits for a radio.
    RawSource(Opened file, const RawLayout& layout, std::function<void(InputFile&)> before_reading)
        : file_(std::move(file)),
          start_(layout.start),
          frame_bytes_(layout.description.frame_bytes()),
          stated_frames_(layout.description.frames),
          before_reading_(std::move(before_reading)) {
        name = file_->name();
        description = layout.description;
        if (file_->size()) {
            begin();
            description.frames = stated_frames_.value_or((*file_->size() - start_) / frame_bytes_);
        }
    }

    std::size_t read(std::span<std::byte> buffer) override {
        begin();
        const std::uint64_t given = file_->position() - start_;
        const std::uint64_t left = stated_frames_ ? *stated_frames_ * frame_bytes_ - given : UINT64_MAX;
        const std::size_t count = file_->read(buffer.first(std::min<std::uint64_t>(buffer.size(), left)));
        if (count == 0) {
            require_complete(name, given / frame_bytes_, stated_frames_.value_or(0));
        }
        return count;
    }

private:
    void begin() {
        if (std::exchange(begun_, true)) {
            return;
        }
        if (before_reading_) {
            before_reading_(*file_);
        }
        if (const std::uint64_t reached = file_->seek(start_); reached < start_) {
            fail("{} has {} bytes, but its samples should start after {}", name, reached, start_);
        }
    }

    Opened file_;
    std::uint64_t start_;
    std::size_t frame_bytes_;
    std::optional<std::uint64_t> stated_frames_;
    std::function<void(InputFile&)> before_reading_;
    bool begun_ = false;
};

struct RawSink final : Sink {
    explicit RawSink(const std::string& path) : file(path) {}
    void write(std::span<const std::byte> bytes) override { file.write(bytes); }
    void commit() override { file.commit(); }

    OutputFile file;
};

}  // namespace

std::unique_ptr<Source> read_raw(Opened file, const RawLayout& layout, std::function<void(InputFile&)> before_reading) {
    return std::make_unique<RawSource>(std::move(file), layout, std::move(before_reading));
}

std::unique_ptr<Sink> write_raw(const std::string& path) { return std::make_unique<RawSink>(path); }

}  // namespace tool
