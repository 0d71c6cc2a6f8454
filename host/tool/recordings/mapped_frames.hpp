// Reads a capture's ordinary frames where they lie in the page cache, since libpcap would copy each frame twice.
// An ordinary frame is an intact packet record in this machine's byte order.
// Everything else is left to libpcap: headers, other blocks, the other byte order, and damage.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "tool/difi/datagrams.hpp"
#include "tool/input_file.hpp"

namespace tool {

struct CapturedFrame {
    difi::Bytes bytes;
    bool is_cut;  ///< By the snap length.
};

class MappedFrames {
public:
    /// `file` is a regular file that libpcap has accepted, with that snap length.
    MappedFrames(InputFile& file, std::size_t snap_length);

    /// If an ordinary frame's record starts at `offset`, returns the frame and moves `offset` past the record.
    /// The frame is valid until the next call.
    std::optional<CapturedFrame> take(std::uint64_t& offset);

    /// False if this file's frames must all go through libpcap.
    [[nodiscard]] bool is_usable() const { return layout_ != Layout::other; }

private:
    enum class Layout { pcap, pcapng, other };

    struct Unmap {
        std::size_t bytes;
        void operator()(std::byte* pages) const;
    };
    // Null if the window could not be mapped.
    using Window = std::unique_ptr<std::byte, Unmap>;

    [[nodiscard]] Window map_window(std::uint64_t index) const;
    difi::Bytes bytes_from(std::uint64_t offset);

    int descriptor_;
    std::uint64_t origin_;
    std::uint64_t end_;
    std::size_t snap_length_;
    Layout layout_ = Layout::other;
    Window window_;
    std::uint64_t window_index_ = 0;
};

}  // namespace tool
