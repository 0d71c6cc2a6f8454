#include "tool/scratch_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "tool/failure.hpp"

namespace tool {
namespace {

[[noreturn]] void fail_on_scratch_file() {
    fail_with_errno("cannot use a temporary file (the variable TMPDIR names its folder)");
}

}  // namespace

// std::tmpfile() would ignore TMPDIR.
ScratchFile::ScratchFile() {
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(ignored);
    std::string path = (folder / "clsignal-XXXXXX").string();
    file_.reset(folder.empty() ? nullptr : fdopen(mkostemp(path.data(), O_CLOEXEC), "w+"));
    if (!file_) {
        fail_on_scratch_file();
    }
    unlink(path.c_str());
}

void ScratchFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = pwrite(descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0) {
            fail_on_scratch_file();
        }
        bytes = bytes.subspan(static_cast<std::size_t>(count));
        offset += static_cast<std::uint64_t>(count);
    }
}

void ScratchFile::read_at(std::uint64_t offset, std::span<std::byte> buffer) const {
    if (pread(descriptor(), buffer.data(), buffer.size(), static_cast<off_t>(offset)) != std::ssize(buffer)) {
        fail_on_scratch_file();
    }
}

}  // namespace tool
