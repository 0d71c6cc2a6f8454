// Picks the packets of one stream out of a source's datagrams, and counts the other datagrams.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "tool/difi/packet.hpp"
#include "tool/recordings/recording.hpp"

namespace tool::difi {

/// Reads ID or ID@PORT, where the identifier is decimal, or hexadecimal after 0x.
StreamChoice parse_stream_choice(std::string_view text);

/// Senders often leave the identifier at 0, so the destination port tells streams apart too.
struct StreamKey {
    std::uint32_t id = 0;
    std::uint16_t port = 0;

    bool operator==(const StreamKey&) const = default;
    bool operator<(const StreamKey& other) const { return id != other.id ? id < other.id : port < other.port; }
};

class Selector {
public:
    Selector(const Datagrams& source, const std::optional<StreamChoice>& choice) : source_(source), choice_(choice) {}

    /// Whether the packet is a data or context packet of the stream. The first data packet that fits the choice
    /// selects the stream.
    bool accepts(const Packet& packet, std::uint16_t port);

    [[nodiscard]] const std::optional<StreamKey>& selected() const { return selected_; }
    /// Returns the selected stream's last context packet from before its first data packet.
    [[nodiscard]] const Packet* early_context() const;
    /// Whether a second stream has fitted the choice.
    [[nodiscard]] bool is_ambiguous() const { return is_ambiguous_; }

    /// Such as "0 (100 packets), 7 (3 packets)", with each stream as --difi-stream names it. Empty if there is none.
    [[nodiscard]] std::string stream_list() const;
    /// Such as "1 truncated, 0 oversize, 2 foreign, 0 of other streams".
    [[nodiscard]] std::string dropped_text() const;

private:
    [[nodiscard]] bool fits_choice(const StreamKey& key) const;
    void note_data_of(const StreamKey& key);

    const Datagrams& source_;
    std::optional<StreamChoice> choice_;
    std::optional<StreamKey> selected_;
    bool is_ambiguous_ = false;
    std::map<StreamKey, std::uint64_t> data_packets_;
    std::map<StreamKey, Packet> early_contexts_;
    std::uint64_t truncated_ = 0;
    std::uint64_t oversize_ = 0;
    std::uint64_t foreign_ = 0;
    std::uint64_t of_other_streams_ = 0;
};

}  // namespace tool::difi
