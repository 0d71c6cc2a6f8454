// SigMF recordings, as a pair of files or as an archive. An archive is read without being unpacked.
#include <algorithm>
#include <filesystem>

#include "tool/failure.hpp"
#include "tool/output_file.hpp"
#include "tool/recordings/archive.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/recordings/kinds.hpp"
#include "tool/recordings/sigmf_metadata.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

namespace fs = std::filesystem;

// Returns the paths of the metadata and of the data, given either one.
std::vector<std::string> sigmf_pair(const std::string& path) {
    const std::string start = path.substr(0, path.size() - 4);
    const bool capitals = path.ends_with('A');
    std::vector pair{start + (capitals ? "META" : "meta"), start + (capitals ? "DATA" : "data")};
    pair[lower_case(path).ends_with("meta") ? 0 : 1] = path;
    return pair;
}

// The data's bytes without its headers and its trailer.
class SigmfSource final : public Source {
public:
    SigmfSource(ParsedSigmf parsed, const std::string& path, ReadBytes read_data,
                std::optional<std::uint64_t> data_bytes)
        : headers_(std::move(parsed.layout.headers)),
          read_data_(std::move(read_data)),
          is_sized_(data_bytes.has_value()) {
        name = path;
        description = std::move(parsed.description);
        origins = {"core:datatype", "core:num_channels, or 1 without it", "core:sample_rate",
                   "core:frequency of the first capture", "the size of the data"};
        for (const std::string& extension : parsed.required_extensions) {
            notify("{} requires the SigMF extension '{}', which is not applied; its fields are only carried over", name,
                   shown(extension));
        }
        if (!data_bytes && parsed.layout.trailing_bytes > 0) {
            fail("{} has trailing bytes, so its data must be a regular file", name);
        }
        if (data_bytes && *data_bytes < parsed.layout.trailing_bytes) {
            fail("{} has {} trailing bytes, but only {} bytes of data", name, parsed.layout.trailing_bytes,
                 *data_bytes);
        }
        left_ = data_bytes.value_or(UINT64_MAX) - parsed.layout.trailing_bytes;
        std::uint64_t sample_bytes = left_;
        for (const SigmfLayout::Header& header : headers_) {
            sample_bytes -= std::min(header.bytes, sample_bytes - std::min(sample_bytes, header.after_bytes));
        }
        description.frames = data_bytes ? std::optional(sample_bytes / description.frame_bytes()) : std::nullopt;
    }

    std::size_t read(std::span<std::byte> buffer) override {
        std::size_t filled = 0;
        for (std::size_t count = 1; count > 0 && filled < buffer.size();) {
            for (; next_ < headers_.size() && headers_[next_].bytes == 0; ++next_) {
            }
            const bool at_header = next_ < headers_.size() && headers_[next_].after_bytes == given_;
            const std::uint64_t stretch = at_header                 ? headers_[next_].bytes
                                          : next_ < headers_.size() ? headers_[next_].after_bytes - given_
                                                                    : left_;
            count =
                read_data_(buffer.subspan(filled, std::min<std::uint64_t>({buffer.size() - filled, stretch, left_})));
            left_ -= count;
            if (count == 0 && filled == 0 && is_sized_ && left_ > 0) {
                fail("{} is cut short: its data ends {} bytes before its stated size", name, left_);
            }
            if (at_header) {
                headers_[next_].bytes -= count;
            } else {
                given_ += count;
                filled += count;
            }
        }
        return filled;
    }

private:
    std::vector<SigmfLayout::Header> headers_;
    ReadBytes read_data_;
    bool is_sized_;
    std::size_t next_ = 0;
    std::uint64_t given_ = 0;
    std::uint64_t left_ = 0;
};

class SigmfSink final : public Sink {
public:
    SigmfSink(const std::string& path, Description description, const Mapping& mapping)
        : archived_(container_of(path) == Container::sigmf_archive),
          description_(std::move(description)),
          mapping_(mapping),
          stem_(fs::path(path).stem().string()),
          data_(archived_ ? path : sigmf_pair(path)[1]),
          rest_(archived_ ? path : sigmf_pair(path)[0]) {
        if (archived_ && (!data_.is_regular() || !lower_case(path).ends_with(".sigmf"))) {
            wrong_usage("an archive is written only as a regular file that ends in .sigmf, which {} is not", path);
        }
        if (description_.encoding.bits == 24) {
            wrong_usage("SigMF has no type for {} samples", description_.encoding.name());
        }
    }

    void write(std::span<const std::byte> bytes) override {
        data_.write(bytes);
        bytes_ += bytes.size();
    }

    void commit() override {
        const std::string metadata = sigmf_text(description_, mapping_, bytes_ / description_.frame_bytes());
        if (archived_) {
            // A tar file gives each member's size first, so the samples have gone to a file that is never committed.
            data_.rewind();
            ArchiveWriter archive(rest_);
            archive.add_folder(stem_);
            archive.add_file(fmt::format("{0}/{0}.sigmf-meta", stem_), metadata.size(), reading(metadata));
            archive.add_file(fmt::format("{0}/{0}.sigmf-data", stem_), bytes_,
                             [this](std::span<std::byte> buffer) { return data_.read_back(buffer); });
            archive.close();
            rest_.commit();
        } else {
            rest_.write(metadata);
            OutputFile::commit_all({&data_, &rest_});
        }
    }

private:
    bool archived_;
    Description description_;
    Mapping mapping_;
    std::string stem_;
    OutputFile data_;
    OutputFile rest_;
    std::uint64_t bytes_ = 0;
};

}  // namespace

std::vector<std::string> files_of(const std::string& path) {
    return container_of(path) == Container::sigmf ? sigmf_pair(path) : std::vector{path};
}

std::unique_ptr<Source> read_sigmf(const std::string& path) {
    std::vector<std::string> files = sigmf_pair(path);
    ParsedSigmf parsed = parse_sigmf(read_whole(files[0], longest_sigmf_metadata), files[0]);
    if (!parsed.layout.dataset.empty()) {
        const fs::path folder = fs::absolute(files[0]).parent_path();
        files[1] = (fs::path(files[0]).parent_path() / parsed.layout.dataset).string();
        if (fs::exists(files[1]) &&
            (fs::canonical(files[1]).parent_path() != fs::canonical(folder) || !fs::is_regular_file(files[1]))) {
            fail("{}: core:dataset is '{}', which is not a regular file in the recording's own folder", files[0],
                 shown(parsed.layout.dataset));
        }
    }
    const auto data = std::make_shared<InputFile>(files[1]);
    auto source = std::make_unique<SigmfSource>(
        std::move(parsed), path, [data](std::span<std::byte> buffer) { return data->read(buffer); }, data->size());
    source->kind = "a SigMF recording";
    source->files = files;
    return source;
}

std::unique_ptr<Source> read_sigmf_archive(Opened opened) {
    // The archive is read twice: once for the metadata and the checksums, and once for the samples.
    opened->make_regular();
    const std::shared_ptr<InputFile> file = std::move(opened);
    const std::string& path = file->name();
    std::string member;
    std::string metadata;
    for (ArchiveReader archive(file, true); const std::optional<std::string> name = archive.next();) {
        // macOS adds a hidden "._" companion to each file.
        if (!lower_case(*name).ends_with(".sigmf-meta") || fs::path(*name).filename().string().starts_with("._")) {
            continue;
        }
        if (!member.empty()) {
            fail("{} holds several recordings, among them {} and {}; unpack it, and name one", path, shown(member),
                 shown(*name));
        }
        member = *name;
        metadata = read_whole([&](std::span<std::byte> buffer) { return archive.read(buffer); },
                              "the metadata in " + path, longest_sigmf_metadata);
    }
    if (member.empty()) {
        fail("{} holds no .sigmf-meta file", path);
    }
    ParsedSigmf parsed = parse_sigmf(metadata, path);
    const std::string data = parsed.layout.dataset.empty()
                                 ? sigmf_pair(member)[1]
                                 : fs::path(member).replace_filename(parsed.layout.dataset).string();
    const auto archive = std::make_shared<ArchiveReader>(file, false);
    for (std::optional<std::string> name; name != data;) {
        if (name = archive->next(); !name) {
            fail("{} does not hold {}", path, shown(data, 160));
        }
    }
    return std::make_unique<SigmfSource>(
        std::move(parsed), path, [archive](std::span<std::byte> buffer) { return archive->read(buffer); },
        archive->size());
}

std::unique_ptr<Sink> write_sigmf(const std::string& path, const Description& description, const Mapping& mapping) {
    return std::make_unique<SigmfSink>(path, description, mapping);
}

}  // namespace tool
