#include "tool/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "tool/failure.hpp"
#include "tool/input_file.hpp"
#include "tool/signals.hpp"

namespace tool {
namespace {

using Status = struct stat;

// The file that a write to `path` would reach, even through a link to a file that does not exist yet.
std::filesystem::path behind_links(std::filesystem::path path) {
    while (std::filesystem::is_symlink(path)) {
        path = path.parent_path() / std::filesystem::read_symlink(path);
    }
    return path;
}

mode_t mode_for_new_files() {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

std::filesystem::path folder_of(const std::string& path) { return std::filesystem::absolute(path).parent_path(); }

}  // namespace

void require_distinct(const std::string& input_path, const std::string& output_path) {
    const auto status_of = [](const std::string& path, int standard) {
        Status status{};
        static_cast<void>(path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status));
        return status;
    };
    const Status input = status_of(input_path, STDIN_FILENO);
    const Status output = status_of(output_path, STDOUT_FILENO);
    if (S_ISREG(input.st_mode) && input.st_dev == output.st_dev && input.st_ino == output.st_ino) {
        wrong_usage("the output is the same file as {}", input_path == "-" ? standard_input_name : input_path);
    }
}

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
    Status existing{};
    const bool exists = path != "-" && stat(path.c_str(), &existing) == 0;
    if (path == "-" || (exists && !S_ISREG(existing.st_mode))) {
        descriptor_ = path == "-" ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (!path.empty() && (exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT)) {
        target_ = behind_links(path).string();
        open_hidden();
    }
    if (descriptor_ < 0) {
        fail_with_errno("cannot write {}", name_);
    }
    if (is_regular()) {
        fchmod(descriptor_, exists ? existing.st_mode & 0777U : mode_for_new_files());
    }
}

// NFS and FAT have no files without a name, and only /proc can name such a file later.
void OutputFile::open_hidden() {
    if (access("/proc/self/fd", X_OK) == 0) {
        descriptor_ = open(folder_of(target_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    }
    if (descriptor_ >= 0) {
        return;
    }
    hidden_path_ = (folder_of(target_) / ".clsignal-XXXXXX").string();
    descriptor_ = mkostemp(hidden_path_.data(), O_CLOEXEC);
    if (descriptor_ >= 0) {
        list_unfinished(hidden_path_.c_str());
    }
}

// linkat() cannot replace a file, so the file first gets a hidden name, which rename() then moves.
void OutputFile::close_under_hidden_name() {
    if (is_regular() && hidden_path_.empty()) {
        Status status{};
        fstat(descriptor_, &status);
        hidden_path_ = (folder_of(target_) / fmt::format(".clsignal-{}", status.st_ino)).string();
        const std::string open_file = fmt::format("/proc/self/fd/{}", descriptor_);
        if (linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, hidden_path_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
            fail_with_errno("cannot write {}", name_);
        }
        list_unfinished(hidden_path_.c_str());
    }
    if (close(std::exchange(descriptor_, -1)) != 0) {
        fail_with_errno("cannot write {}", name_);
    }
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
    if (unlist_unfinished(hidden_path_.c_str())) {
        unlink(hidden_path_.c_str());
    }
}

void OutputFile::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno == EPIPE) {
            // The pipe's reader has gone. The OpenCL compiler may have caught SIGPIPE, so the signal is raised again.
            end_by_signal(SIGPIPE);
        }
        if (count < 0 && errno != EINTR) {
            fail_with_errno("cannot write {}", name_);
        }
        bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
}

void OutputFile::rewind() {
    if (lseek(descriptor_, 0, SEEK_SET) < 0) {
        fail("{} is a pipe, but this kind of file gets its header last; write raw samples there", name_);
    }
}

std::size_t OutputFile::read_back(std::span<std::byte> buffer) {
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count < 0) {
        fail_with_errno("cannot write {}", name_);
    }
    return static_cast<std::size_t>(count);
}

void OutputFile::commit_all(std::initializer_list<OutputFile*> files) {
    for (OutputFile* file : files) {
        file->close_under_hidden_name();
    }
    set_committing(true);
    for (const OutputFile* file : files) {
        if (file->is_regular() && std::rename(file->hidden_path_.c_str(), file->target_.c_str()) != 0) {
            fail_with_errno("cannot write {}", file->name_);
        }
        unlist_unfinished(file->hidden_path_.c_str());
    }
    set_committing(false);
}

}  // namespace tool
