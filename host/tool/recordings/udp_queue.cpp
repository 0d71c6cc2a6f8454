// Receives datagrams on a thread of its own, into a bounded queue.
// A stream that describes itself must be received before its job can be built, and must not be lost meanwhile.
#include "tool/failure.hpp"
#include "tool/recordings/containers.hpp"

#ifdef __linux__
#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>

#include "tool/recordings/udp_socket.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

class UdpQueue final : public difi::Datagrams {
public:
    explicit UdpQueue(const std::string& address) : socket_(address) {
        name = socket_.name();
        medium = Medium::socket;
        // The queue grows while the job is built, and at several Gbit/s the receiver has no time for page faults.
        spare_.assign(prepared_chunks, {std::vector<std::byte>(chunk_bytes), std::vector<std::uint32_t>(256)});
        socket_.listen();
        receiver_ = std::async(std::launch::async, [this] { receive_all(); });
    }
    UdpQueue(const UdpQueue&) = delete;
    UdpQueue(UdpQueue&&) = delete;
    UdpQueue& operator=(const UdpQueue&) = delete;
    UdpQueue& operator=(UdpQueue&&) = delete;
    ~UdpQueue() override { is_closing_ = true; }

    Status next(difi::Datagram& datagram) override {
        if (taken_ == current_.ends.size()) {
            // The receiver's end is looked at first, so that its last datagrams are in the queue by then.
            const bool has_ended = receiver_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
            if (!take_chunk()) {
                if (has_ended) {
                    receiver_.get();
                }
                return has_ended ? Status::ended : Status::idle;
            }
        }
        const std::size_t start = taken_ == 0 ? 0 : current_.ends[taken_ - 1];
        datagram = {std::span(current_.bytes).subspan(start, current_.ends[taken_] - start), socket_.port()};
        ++taken_;
        return Status::ready;
    }

    void report() const override {
        notify("{} datagrams received, {} dropped by the socket", received_.load(), socket_.dropped());
    }

private:
    static constexpr std::size_t chunk_bytes = 1 << 18;
    static constexpr std::size_t most_chunks = (256 << 20) / chunk_bytes;
    static constexpr std::size_t prepared_chunks = (96 << 20) / chunk_bytes;
    static constexpr std::chrono::milliseconds longest_wait{5};

    // Datagrams, back to back.
    struct Chunk {
        std::vector<std::byte> bytes;
        std::vector<std::uint32_t> ends;

        [[nodiscard]] bool has_room_for(std::size_t length) const {
            return bytes.size() + length + sizeof(std::uint32_t) * (ends.size() + 1) <= chunk_bytes;
        }
    };

    // Waits briefly for a full chunk, and otherwise takes the chunk that is being filled.
    bool take_chunk() {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, longest_wait, [this] { return queue_.size() > 1; });
        if (queue_.empty()) {
            return false;
        }
        spare_.push_back(std::exchange(current_, std::move(queue_.front())));
        queue_.pop_front();
        taken_ = 0;
        changed_.notify_all();
        return true;
    }

    void receive_all() {
        std::array<iovec, UdpSocket::batch> pieces{};
        std::array<mmsghdr, UdpSocket::batch> messages{};
        for (std::size_t i = 0; i < messages.size(); ++i) {
            pieces[i] = {&slots_[i * UdpSocket::longest_datagram], UdpSocket::longest_datagram};
            messages[i].msg_hdr.msg_iov = &pieces[i];
            messages[i].msg_hdr.msg_iovlen = 1;
        }
        while (!is_closing_ && !socket_.has_ended()) {
            const std::size_t count = socket_.receive(messages);
            received_ += count;
            for (std::size_t i = 0; i < count; ++i) {
                enqueue(std::span(slots_).subspan(i * UdpSocket::longest_datagram, messages[i].msg_len));
            }
        }
    }

    // While the queue is full, the socket's buffer fills, and the socket then counts what it drops.
    void enqueue(difi::Bytes datagram) {
        std::unique_lock lock(mutex_);
        if (queue_.empty() || !queue_.back().has_room_for(datagram.size())) {
            while (queue_.size() == most_chunks && !is_closing_) {
                changed_.wait_for(lock, longest_wait);
            }
            Chunk& chunk = queue_.emplace_back();
            if (!spare_.empty()) {
                chunk = std::move(spare_.back());
                spare_.pop_back();
            }
            chunk.bytes.clear();
            chunk.bytes.reserve(chunk_bytes);
            chunk.ends.clear();
            if (queue_.size() == 2) {
                changed_.notify_all();
            }
        }
        Chunk& chunk = queue_.back();
        chunk.bytes.insert(chunk.bytes.end(), datagram.begin(), datagram.end());
        chunk.ends.push_back(static_cast<std::uint32_t>(chunk.bytes.size()));
    }

    UdpSocket socket_;
    std::vector<std::byte> slots_ = std::vector<std::byte>(UdpSocket::batch * UdpSocket::longest_datagram);
    std::mutex mutex_;  ///< Guards queue_ and spare_.
    std::condition_variable changed_;
    std::deque<Chunk> queue_;
    std::vector<Chunk> spare_;
    Chunk current_;
    std::size_t taken_ = 0;
    std::atomic<std::uint64_t> received_ = 0;
    std::atomic<bool> is_closing_ = false;
    std::shared_future<void> receiver_;  // Last, since destroying this waits for the thread, which uses the rest.
};

}  // namespace

std::unique_ptr<difi::Datagrams> receive_udp(const std::string& address) { return std::make_unique<UdpQueue>(address); }

}  // namespace tool
#else
std::unique_ptr<tool::difi::Datagrams> tool::receive_udp(const std::string& /*address*/) {
    fail("reading from UDP needs Linux");
}
#endif
