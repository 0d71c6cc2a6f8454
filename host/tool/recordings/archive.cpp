#include "tool/recordings/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <clocale>
#include <ctime>

#include "tool/failure.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::size_t archive_block_bytes = 1 << 20;

// libarchive translates the members' names to the locale's character set, which is ASCII unless a locale is set.
template <class Call>
auto with_utf8_names(const Call& call) {
    static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const auto before = uselocale(utf8);
    const auto result = call();
    uselocale(before);
    return result;
}

// Such a name keeps its bytes, so the warning is harmless.
bool only_warns_of_a_name(archive* handle, int status) {
    const char* text = archive_error_string(handle);
    const std::string warning = lower_case(text == nullptr ? "" : text);
    return status == ARCHIVE_WARN && warning.find("name") != none &&
           (warning.find("convert") != none || warning.find("translate") != none);
}

}  // namespace

ArchiveReader::ArchiveReader(std::shared_ptr<InputFile> file, bool verify)
    : file_(std::move(file)),
      verify_(verify),
      block_(archive_block_bytes),
      gzip_(nullptr, gzclose),
      xz_(nullptr, archive_read_free),
      archive_(archive_read_new(), archive_read_free) {
    archive_read_support_format_tar(archive_.get());
    archive_read_support_format_zip(archive_.get());
    const int descriptor = file_->rewound_descriptor();
    open_decompressor();
    const auto supply = [](archive* /*unused*/, void* self, const void** block) -> la_ssize_t {
        *block = static_cast<ArchiveReader*>(self)->block_.data();
        return static_cast<ArchiveReader*>(self)->decompress();
    };
    check(with_utf8_names([&] {
        return gzip_ || xz_ ? archive_read_open(archive_.get(), this, nullptr, supply, nullptr)
                            : archive_read_open_fd(archive_.get(), descriptor, archive_block_bytes);
    }));
}

// libarchive's own filters never check gzip's CRC, and stop at the tar's end, before xz's checksum.
void ArchiveReader::open_decompressor() {
    const std::string start = file_->read_at(0, 6);
    if (start.starts_with("\x1F\x8B")) {
        gzip_.reset(gzdopen(dup(file_->rewound_descriptor()), "rb"));
        gzbuffer(gzip_.get(), archive_block_bytes / 8);
    } else if (start.starts_with("\3757zXZ")) {
        xz_.reset(archive_read_new());
        archive_read_support_filter_xz(xz_.get());
        archive_read_support_format_raw(xz_.get());
        archive_entry* whole = nullptr;
        if (archive_read_open_fd(xz_.get(), file_->rewound_descriptor(), archive_block_bytes) != ARCHIVE_OK ||
            archive_read_next_header(xz_.get(), &whole) != ARCHIVE_OK) {
            archive_copy_error(archive_.get(), xz_.get());
            check(ARCHIVE_FATAL);
        }
    }
}

std::ptrdiff_t ArchiveReader::decompress() {
    if (xz_) {
        const la_ssize_t count = archive_read_data(xz_.get(), block_.data(), block_.size());
        if (count < 0) {
            archive_copy_error(archive_.get(), xz_.get());
        }
        return count < 0 ? -1 : count;
    }
    const int count = gzread(gzip_.get(), block_.data(), static_cast<unsigned>(block_.size()));
    int status = Z_OK;
    gzerror(gzip_.get(), &status);
    if (status != Z_OK) {
        archive_set_error(archive_.get(), EILSEQ, "the gzip data is damaged or cut short");
    }
    return status == Z_OK ? count : -1;
}

// A zip archive has a CRC for each member, which libarchive checks at the member's end.
void ArchiveReader::verify_member() {
    const bool is_zip = (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
    std::array<std::byte, 1 << 14> rest{};
    while (is_zip && read(rest) > 0) {
    }
}

std::optional<std::string> ArchiveReader::next() {
    constexpr std::size_t most_members = 100'000;
    for (;;) {
        if (verify_ && members_ > 0) {
            verify_member();
        }
        const int status = with_utf8_names([&] { return archive_read_next_header(archive_.get(), &entry_); });
        if (status == ARCHIVE_EOF) {
            break;
        }
        check(only_warns_of_a_name(archive_.get(), status) ? ARCHIVE_OK : status);
        if (++members_ > most_members) {
            fail("{} has more members than the limit of {}", file_->name(), most_members);
        }
        const char* name = with_utf8_names([&] { return archive_entry_pathname(entry_); });
        if (archive_entry_filetype(entry_) == AE_IFREG && name != nullptr) {
            return name;
        }
    }
    while (verify_ && (gzip_ || xz_) && check(decompress()) > 0) {
    }
    return std::nullopt;
}

std::optional<std::uint64_t> ArchiveReader::size() const {
    return archive_entry_size_is_set(entry_) != 0
               ? std::optional(static_cast<std::uint64_t>(archive_entry_size(entry_)))
               : std::nullopt;
}

std::size_t ArchiveReader::read(std::span<std::byte> buffer) {
    return static_cast<std::size_t>(check(archive_read_data(archive_.get(), buffer.data(), buffer.size())));
}

std::ptrdiff_t ArchiveReader::check(std::ptrdiff_t status) const {
    if (status < ARCHIVE_OK) {
        const char* cause = archive_error_string(archive_.get());
        fail("cannot read {} as a SigMF archive: {}", file_->name(),
             shown(trimmed(cause == nullptr ? "it is damaged" : cause, " \n"), 160));
    }
    return status;
}

ArchiveWriter::ArchiveWriter(OutputFile& file) : file_(file), archive_(archive_write_new(), archive_write_free) {
    require(archive_write_set_format_pax_restricted(archive_.get()) == ARCHIVE_OK);
    require(archive_write_open_fd(archive_.get(), file.descriptor()) == ARCHIVE_OK);
}

void ArchiveWriter::require(bool succeeded) const {
    if (!succeeded) {
        errno = archive_errno(archive_.get());
        fail_with_errno("cannot write {}", file_.name());
    }
}

void ArchiveWriter::begin(const std::string& name, unsigned type, std::uint64_t bytes) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_filetype(entry.get(), type);
    archive_entry_set_perm(entry.get(), type == AE_IFDIR ? 0755 : 0644);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(bytes));
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    const int status = with_utf8_names([&] { return archive_write_header(archive_.get(), entry.get()); });
    require(status == ARCHIVE_OK || only_warns_of_a_name(archive_.get(), status));
}

void ArchiveWriter::add_folder(const std::string& name) { begin(name, AE_IFDIR, 0); }

void ArchiveWriter::add_file(const std::string& name, std::uint64_t bytes, const ReadBytes& read) {
    begin(name, AE_IFREG, bytes);
    std::vector<std::byte> piece(archive_block_bytes);
    while (const std::size_t count = read(piece)) {
        require(archive_write_data(archive_.get(), piece.data(), count) == static_cast<la_ssize_t>(count));
    }
}

void ArchiveWriter::close() { require(archive_write_close(archive_.get()) == ARCHIVE_OK); }

}  // namespace tool
