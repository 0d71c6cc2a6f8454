// Reads the UDP datagrams of a pcap or pcapng capture, from a file or a pipe, through libpcap.
#include <pcap/pcap.h>
#include <stdio_ext.h>

#include <array>
#include <cstdio>
#include <exception>

#include "tool/difi/frames.hpp"
#include "tool/failure.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/recordings/mapped_frames.hpp"
#include "tool/signals.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

difi::Link link_of(pcap_t* capture, const std::string& name) {
    switch (const int type = pcap_datalink(capture)) {
        case DLT_EN10MB:
            return difi::Link::ethernet;
        case DLT_LINUX_SLL:
            return difi::Link::linux_cooked;
        case DLT_LINUX_SLL2:
            return difi::Link::linux_cooked_v2;
        case DLT_NULL:
        case DLT_LOOP:
            return difi::Link::loopback;
        case DLT_RAW:
        case DLT_IPV4:
        case DLT_IPV6:
            return difi::Link::raw_ip;
        default:
            fail(
                "{} was captured on a link of the type '{}', but only Ethernet, Linux cooked, loopback and raw IP are "
                "read",
                name, pcap_datalink_val_to_description_or_dlt(type));
    }
}

class PcapDatagrams final : public difi::Datagrams {
public:
    explicit PcapDatagrams(Opened file)
        : file_(std::move(file)), capture_(open_capture()), decoder_(link_of(capture_.get(), file_->name())) {
        name = file_->name();
        medium = file_->size() ? Medium::file : Medium::pipe;
        if (medium == Medium::file) {
            mapped_.emplace(*file_, static_cast<std::size_t>(pcap_snapshot(capture_.get())));
            mapped_offset_ = stream_offset();
        }
    }

    Status next(difi::Datagram& datagram) override {
        while (!has_ended_) {
            if (medium == Medium::pipe && !pipe_has_more()) {
                return Status::idle;
            }
            const std::optional<CapturedFrame> frame = mapped_ ? next_mapped_frame() : next_frame();
            has_ended_ = !frame;
            cut_frames_ += frame && frame->is_cut ? 1U : 0U;
            if (const std::optional<difi::Datagram> found = frame ? decoder_.decode(frame->bytes) : std::nullopt) {
                datagram = *found;
                return Status::ready;
            }
        }
        return Status::ended;
    }

    void report() const override {
        const difi::FrameCounts counts = decoder_.counts();
        if (cut_frames_ > 0) {
            notify("{} frames of {} were cut by the snap length; capture with tcpdump -s 0", cut_frames_, name);
        }
        if (counts.incomplete > 0) {
            notify(
                "{} datagrams of {} lack an IP fragment, and are dropped. A capture filter on a port misses every "
                "fragment but the first",
                counts.incomplete, name);
        }
        if (counts.not_udp > 0) {
            notify("{} frames of {} are not UDP, and are left out", counts.not_udp, name);
        }
    }

private:
    using Handle = std::unique_ptr<pcap_t, void (*)(pcap_t*)>;

    // libpcap reads a FILE. This one reads the InputFile, which may have looked ahead in a pipe, and which Ctrl-C ends.
    Handle open_capture() {
        const auto read = [](void* cookie, char* buffer, std::size_t size) -> ssize_t {
            auto& self = *static_cast<PcapDatagrams*>(cookie);
            try {
                const auto bytes = std::as_writable_bytes(std::span(buffer, size));
                const std::size_t count = self.file_->read_some(bytes);
                return static_cast<ssize_t>(count);
            } catch (...) {
                self.read_failure_ = std::current_exception();
                return -1;
            }
        };
        const auto seek = [](void* cookie, off64_t* offset, int whence) {
            InputFile& file = *static_cast<PcapDatagrams*>(cookie)->file_;
            const auto target = static_cast<std::uint64_t>(*offset) + (whence == SEEK_CUR ? file.position() : 0);
            *offset = static_cast<off64_t>(file.size() ? file.seek(target) : file.position());
            return whence != SEEK_END && static_cast<std::uint64_t>(*offset) == target ? 0 : -1;
        };
        FILE* const stream = fopencookie(this, "r", {read, nullptr, seek, nullptr});
        if (stream == nullptr) {
            fail_with_errno("cannot read {}", file_->name());
        }
        static_cast<void>(std::setvbuf(stream, stream_buffer_.data(), _IOFBF, stream_buffer_.size()));
        __fsetlocking(stream, FSETLOCKING_BYCALLER);
        std::array<char, PCAP_ERRBUF_SIZE> error{};
        Handle capture(pcap_fopen_offline(stream, error.data()), pcap_close);
        if (!capture) {
            static_cast<void>(std::fclose(stream));
            rethrow_read_failure();
            fail("{} is not a pcap or pcapng capture, which --difi needs: {}", file_->name(), shown(error.data(), 160));
        }
        return capture;
    }

    void rethrow_read_failure() const {
        if (read_failure_) {
            std::rethrow_exception(read_failure_);
        }
    }

    // The offset of the next byte that libpcap will read.
    [[nodiscard]] std::uint64_t stream_offset() const {
        return static_cast<std::uint64_t>(ftello(pcap_file(capture_.get())));
    }

    [[nodiscard]] bool pipe_has_more() const {
        return stream_offset() < file_->position() || file_->is_readable_within(std::chrono::milliseconds(10));
    }

    std::optional<CapturedFrame> next_mapped_frame() {
        if (const std::optional<CapturedFrame> frame =
                mapped_->is_usable() ? mapped_->take(mapped_offset_) : std::nullopt) {
            return frame;
        }
        if (mapped_offset_ != stream_offset() &&
            fseeko(pcap_file(capture_.get()), static_cast<off_t>(mapped_offset_), SEEK_SET) != 0) {
            fail("cannot read {} from byte {} on", name, mapped_offset_);
        }
        const std::optional<CapturedFrame> frame = next_frame();
        mapped_offset_ = stream_offset();
        return frame;
    }

    // A capture that was interrupted ends within a frame, and every frame before that one is good.
    std::optional<CapturedFrame> next_frame() {
        pcap_pkthdr* header = nullptr;
        const unsigned char* bytes = nullptr;
        const int result = pcap_next_ex(capture_.get(), &header, &bytes);
        if (result == 1) {
            return CapturedFrame{std::as_bytes(std::span(bytes, header->caplen)), header->caplen < header->len};
        }
        rethrow_read_failure();
        if (result == PCAP_ERROR && std::feof(pcap_file(capture_.get())) == 0) {
            fail("cannot read {}: {}", name, shown(pcap_geterr(capture_.get()), 160));
        }
        if (result == PCAP_ERROR && !stop_requested()) {
            notify("{} is cut short within its last frame, which is left out", name);
        }
        return std::nullopt;
    }

    Opened file_;
    std::vector<char> stream_buffer_ = std::vector<char>(1 << 17);
    std::exception_ptr read_failure_;
    Handle capture_;
    std::optional<MappedFrames> mapped_;
    std::uint64_t mapped_offset_ = 0;
    difi::FrameDecoder decoder_;
    std::uint64_t cut_frames_ = 0;
    bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<difi::Datagrams> read_pcap(Opened file) { return std::make_unique<PcapDatagrams>(std::move(file)); }

}  // namespace tool
