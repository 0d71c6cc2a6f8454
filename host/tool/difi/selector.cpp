#include "tool/difi/selector.hpp"

#include <algorithm>
#include <charconv>

#include "tool/failure.hpp"
#include "tool/text.hpp"

namespace tool::difi {
namespace {

constexpr std::size_t most_listed_streams = 64;
constexpr std::size_t most_announced_streams = 4;

template <class Unsigned>
std::optional<Unsigned> whole_number_in(std::string_view text) {
    const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    text.remove_prefix(is_hexadecimal ? 2 : 0);
    Unsigned value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, is_hexadecimal ? 16 : 10);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

StreamChoice parse_stream_choice(std::string_view text) {
    const std::size_t at = text.find('@');
    const std::optional<std::uint32_t> id = whole_number_in<std::uint32_t>(text.substr(0, at));
    const std::optional<std::uint16_t> port =
        at == none ? std::nullopt : whole_number_in<std::uint16_t>(text.substr(at + 1));
    if (!id || (at != none && !port)) {
        wrong_usage("--difi-stream is '{}', but must be a 32-bit identifier such as 7 or 0x1F, or ID@PORT",
                    shown(text));
    }
    return {*id, port};
}

bool Selector::accepts(const Packet& packet, std::uint16_t port) {
    const StreamKey key{packet.stream_id, port};
    switch (packet.kind) {
        case Packet::Kind::data:
            note_data_of(key);
            of_other_streams_ += key == selected_ ? 0U : 1U;
            return key == selected_;
        case Packet::Kind::context:
            if (!selected_ && fits_choice(key) &&
                (early_contexts_.size() < most_listed_streams || early_contexts_.contains(key))) {
                early_contexts_[key] = packet;
            }
            return key == selected_;
        case Packet::Kind::truncated:
            ++truncated_;
            return false;
        case Packet::Kind::oversize:
            ++oversize_;
            return false;
        case Packet::Kind::foreign:
            if (++foreign_ == 1 && !selected_ && source_.medium == Datagrams::Medium::socket) {
                notify("{} receives datagrams that are not DIFI, and drops them", source_.name);
            }
            return false;
        default:
            return false;
    }
}

bool Selector::fits_choice(const StreamKey& key) const {
    return !choice_ || (choice_->id == key.id && choice_->port.value_or(key.port) == key.port);
}

void Selector::note_data_of(const StreamKey& key) {
    if (fits_choice(key)) {
        selected_ = selected_.value_or(key);
        is_ambiguous_ = is_ambiguous_ || key != selected_;
    }
    if (data_packets_.size() == most_listed_streams && !data_packets_.contains(key)) {
        return;
    }
    const bool is_new = ++data_packets_[key] == 1;
    if (!is_new || key == selected_ || source_.medium != Datagrams::Medium::socket ||
        data_packets_.size() > most_announced_streams) {
        return;
    }
    if (choice_) {
        notify("{} receives stream {}, which --difi-stream leaves out", source_.name, key.id);
    } else {
        notify("{} also receives stream {}; following stream {}, which came first. --difi-stream chooses another",
               source_.name, key.id, selected_->id);
    }
}

const Packet* Selector::early_context() const {
    const auto found = selected_ ? early_contexts_.find(*selected_) : early_contexts_.end();
    return found == early_contexts_.end() ? nullptr : &found->second;
}

std::string Selector::stream_list() const {
    const bool ports_differ = std::ranges::any_of(
        data_packets_, [&](const auto& stream) { return stream.first.port != data_packets_.begin()->first.port; });
    std::string list;
    for (const auto& [key, packets] : data_packets_) {
        list += fmt::format("{}{}{} ({} packets)", list.empty() ? "" : ", ", key.id,
                            ports_differ ? fmt::format("@{}", key.port) : "", packets);
    }
    return data_packets_.size() == most_listed_streams ? list + ", and perhaps more" : list;
}

std::string Selector::dropped_text() const {
    return fmt::format("{} truncated, {} oversize, {} foreign, {} of other streams", truncated_, oversize_, foreign_,
                       of_other_streams_);
}

}  // namespace tool::difi
