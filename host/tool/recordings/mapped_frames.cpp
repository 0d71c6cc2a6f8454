#include "tool/recordings/mapped_frames.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace tool {
namespace {

constexpr std::size_t window_spacing = 8 << 20;

template <class Unsigned = std::uint32_t>
Unsigned native_at(difi::Bytes bytes, std::size_t offset) {
    Unsigned value = 0;
    std::memcpy(&value, bytes.subspan(offset, sizeof value).data(), sizeof value);
    return value;
}

// Loads the pages in one call. Unlike a page fault, the call reports a failed read or a file that has shrunk.
bool populate([[maybe_unused]] std::span<std::byte> pages) {
#ifdef MADV_POPULATE_READ
    return madvise(pages.data(), pages.size(), MADV_POPULATE_READ) == 0;
#else
    return false;
#endif
}

}  // namespace

MappedFrames::MappedFrames(InputFile& file, std::size_t snap_length)
    : descriptor_(file.rewound_descriptor()),
      origin_(static_cast<std::uint64_t>(lseek(descriptor_, 0, SEEK_CUR))),
      end_(origin_ + *file.size()),
      snap_length_(snap_length) {
    const difi::Bytes header = bytes_from(0);
    if (header.size() < 12) {
        return;
    }
    const bool has_pcap_magic = native_at(header, 0) == 0xA1B2C3D4 || native_at(header, 0) == 0xA1B23C4D;
    const bool is_version_2_4 = native_at<std::uint16_t>(header, 4) == 2 && native_at<std::uint16_t>(header, 6) == 4;
    if (has_pcap_magic && is_version_2_4) {
        layout_ = Layout::pcap;
    } else if (native_at(header, 0) == 0x0A0D0D0A && native_at(header, 8) == 0x1A2B3C4D) {
        layout_ = Layout::pcapng;
    }
}

std::optional<CapturedFrame> MappedFrames::take(std::uint64_t& offset) {
    constexpr std::uint32_t enhanced_packet_block = 6;
    const difi::Bytes rest = bytes_from(offset);
    // Both layouts end a record's header with the captured length and the original length.
    const std::size_t header_bytes = layout_ == Layout::pcap ? 16 : 28;
    if (rest.size() < header_bytes) {
        return std::nullopt;
    }
    const std::size_t frame_bytes = native_at(rest, header_bytes - 8);
    const std::size_t record_bytes = layout_ == Layout::pcap ? header_bytes + frame_bytes : native_at(rest, 4);
    if (frame_bytes > snap_length_ || record_bytes > rest.size()) {
        return std::nullopt;
    }
    if (layout_ == Layout::pcapng &&
        (native_at(rest, 0) != enhanced_packet_block || record_bytes < header_bytes + frame_bytes + 4 ||
         record_bytes % 4 != 0 || native_at(rest, record_bytes - 4) != record_bytes)) {
        return std::nullopt;
    }
    offset += record_bytes;
    return CapturedFrame{rest.subspan(header_bytes, frame_bytes), frame_bytes < native_at(rest, header_bytes - 4)};
}

void MappedFrames::Unmap::operator()(std::byte* pages) const { munmap(pages, bytes); }

// Windows overlap, so that a record lies whole in the window in which it starts.
MappedFrames::Window MappedFrames::map_window(std::uint64_t index) const {
    constexpr std::size_t longest_record = 1 << 17;
    const std::uint64_t start = index * window_spacing;
    const std::size_t bytes = std::min<std::uint64_t>(window_spacing + longest_record, end_ - start);
    void* const pages = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, descriptor_, static_cast<off_t>(start));
    if (pages == MAP_FAILED) {
        return {};
    }
    Window window(static_cast<std::byte*>(pages), {bytes});
    return populate({window.get(), bytes}) ? std::move(window) : Window{};
}

// Returns the bytes from an offset to the end of its window.
difi::Bytes MappedFrames::bytes_from(std::uint64_t offset) {
    const std::uint64_t start = origin_ + offset;
    if (start >= end_) {
        return {};
    }
    if (!window_ || start / window_spacing != window_index_) {
        window_index_ = start / window_spacing;
        window_ = map_window(window_index_);
    }
    if (!window_) {
        layout_ = Layout::other;
        return {};
    }
    return std::span(window_.get(), window_.get_deleter().bytes).subspan(start % window_spacing);
}

}  // namespace tool
