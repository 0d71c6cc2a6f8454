// Raw recordings, which have no header.
#include "tool/files.hpp"
#include "tool/recordings/containers.hpp"

namespace tool {
namespace {

struct RawSource final : Source {
    explicit RawSource(const std::string& path) : file(path) {}
    std::size_t read(std::span<std::byte> buffer) override { return file.read(buffer); }

    InputFile file;
};

struct RawSink final : Sink {
    explicit RawSink(const std::string& path) : file(path) {}
    void write(std::span<const std::byte> bytes) override { file.write(bytes); }
    void commit() override { file.commit(); }

    OutputFile file;
};

}  // namespace

std::unique_ptr<Source> read_raw(const std::string& path, const Encoding& encoding) {
    auto source = std::make_unique<RawSource>(path);
    source->name = source->file.name();
    source->files = {path};
    source->description.encoding = encoding;
    if (const std::optional<std::uint64_t> size = source->file.size()) {
        source->description.frames = *size / encoding.bytes();
    }
    return source;
}

std::unique_ptr<Sink> write_raw(const std::string& path) { return std::make_unique<RawSink>(path); }

}  // namespace tool
