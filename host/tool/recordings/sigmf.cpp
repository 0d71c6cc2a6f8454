// SigMF recordings, as a pair of files or as an archive. An archive is read without being unpacked.
#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <filesystem>

#include "tool/failure.hpp"
#include "tool/files.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/recordings/sigmf_metadata.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

namespace fs = std::filesystem;

using ReadBytes = std::function<std::size_t(std::span<std::byte>)>;

// The data's bytes without its headers and its trailer.
class SigmfSource final : public Source {
public:
    SigmfSource(ParsedSigmf parsed, const std::string& path, ReadBytes read_data,
                std::optional<std::uint64_t> data_bytes)
        : headers_(std::move(parsed.layout.headers)), read_data_(std::move(read_data)) {
        name = path;
        description = std::move(parsed.description);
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
    std::size_t next_ = 0;
    std::uint64_t given_ = 0;
    std::uint64_t left_ = 0;
};

class ArchiveReader {
public:
    explicit ArchiveReader(const std::string& path) : file_(path) {
        if (!file_.size()) {
            fail("{} is read twice, so it must be a regular file", file_.name());
        }
        archive_read_support_format_tar(archive_.get());
        archive_read_support_format_zip(archive_.get());
        archive_read_support_filter_gzip(archive_.get());
        archive_read_support_filter_xz(archive_.get());
        file_.seek(0);
        check(archive_read_open_fd(archive_.get(), file_.descriptor(), 1 << 20));
    }

    /// The name of the next regular file, or nothing at the end.
    std::optional<std::string> next() {
        constexpr std::size_t most_members = 100'000;
        while (check(archive_read_next_header(archive_.get(), &entry_)) != ARCHIVE_EOF) {
            if (++members_ > most_members) {
                fail("{} has more members than the limit of {}", file_.name(), most_members);
            }
            const char* name = archive_entry_pathname(entry_);
            if (archive_entry_filetype(entry_) == AE_IFREG && name != nullptr) {
                return name;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<std::uint64_t> size() const {
        return archive_entry_size_is_set(entry_) != 0
                   ? std::optional(static_cast<std::uint64_t>(archive_entry_size(entry_)))
                   : std::nullopt;
    }

    std::size_t read(std::span<std::byte> buffer) {
        return static_cast<std::size_t>(
            std::max<la_ssize_t>(0, check(archive_read_data(archive_.get(), buffer.data(), buffer.size()))));
    }

private:
    la_ssize_t check(la_ssize_t status) const {
        if (status < ARCHIVE_WARN) {
            const char* cause = archive_error_string(archive_.get());
            fail("cannot read {} as a SigMF archive: {}", file_.name(),
                 shown(cause == nullptr ? "it is damaged" : cause, 160));
        }
        return status;
    }

    InputFile file_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
    archive_entry* entry_ = nullptr;
    std::size_t members_ = 0;
};

// A tar file gives each member's size before its contents, so the samples are first written to a temporary file.
void pack(OutputFile& to, const std::string& stem, const std::string& metadata, const OutputFile& samples,
          std::uint64_t bytes) {
    const std::unique_ptr<archive, int (*)(archive*)> tar(archive_write_new(), archive_write_free);
    const auto check = [&](la_ssize_t status) {
        if (status < ARCHIVE_WARN) {
            errno = archive_errno(tar.get());
            fail_with_errno("cannot write {}", to.name());
        }
    };
    const auto begin = [&](const std::string& name, unsigned type, std::uint64_t size) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_filetype(entry.get(), type);
        archive_entry_set_perm(entry.get(), type == AE_IFDIR ? 0755 : 0644);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(size));
        archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
        check(archive_write_header(tar.get(), entry.get()));
    };
    check(archive_write_set_format_pax_restricted(tar.get()));
    check(archive_write_open_fd(tar.get(), to.descriptor()));
    begin(stem, AE_IFDIR, 0);
    begin(fmt::format("{0}/{0}.sigmf-meta", stem), AE_IFREG, metadata.size());
    check(archive_write_data(tar.get(), metadata.data(), metadata.size()));
    begin(fmt::format("{0}/{0}.sigmf-data", stem), AE_IFREG, bytes);
    InputFile written(samples.temporary_path());
    for (std::string piece = written.take(1 << 20); !piece.empty(); piece = written.take(1 << 20)) {
        check(archive_write_data(tar.get(), piece.data(), piece.size()));
    }
    check(archive_write_close(tar.get()));
}

class SigmfSink final : public Sink {
public:
    SigmfSink(const std::string& path, Description description, const Mapping& mapping)
        : archived_(container_of(path) == Container::sigmf_archive),
          description_(std::move(description)),
          mapping_(mapping),
          stem_(fs::path(path).stem().string()),
          data_(archived_ ? path : sigmf_pair(path)[1]),
          rest_(archived_ ? path : sigmf_pair(path)[0]) {
        if (archived_ && (data_.temporary_path().empty() || !lower_case(path).ends_with(".sigmf"))) {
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
            pack(rest_, stem_, metadata, data_, bytes_);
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

std::vector<std::string> sigmf_pair(const std::string& path) {
    const std::string start = path.substr(0, path.size() - 4);
    const bool capitals = path.ends_with('A');
    std::vector pair{start + (capitals ? "META" : "meta"), start + (capitals ? "DATA" : "data")};
    pair[lower_case(path).ends_with("meta") ? 0 : 1] = path;
    return pair;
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
    source->files = files;
    return source;
}

std::unique_ptr<Source> read_sigmf_archive(const std::string& path) {
    std::string member;
    std::string metadata;
    for (ArchiveReader archive(path); const std::optional<std::string> name = archive.next();) {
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
    const auto archive = std::make_shared<ArchiveReader>(path);
    for (std::optional<std::string> name; name != data;) {
        if (name = archive->next(); !name) {
            fail("{} does not hold {}", path, shown(data, 160));
        }
    }
    auto source = std::make_unique<SigmfSource>(
        std::move(parsed), path, [archive](std::span<std::byte> buffer) { return archive->read(buffer); },
        archive->size());
    source->files = {path};
    return source;
}

std::unique_ptr<Sink> write_sigmf(const std::string& path, const Description& description, const Mapping& mapping) {
    return std::make_unique<SigmfSink>(path, description, mapping);
}

}  // namespace tool
