#include "tool/difi/stream.hpp"

#include <chrono>
#include <cmath>
#include <deque>

#include "tool/difi/block_filler.hpp"
#include "tool/difi/capture_log.hpp"
#include "tool/difi/selector.hpp"
#include "tool/failure.hpp"
#include "tool/input_file.hpp"
#include "tool/numbers.hpp"
#include "tool/recordings/overrides.hpp"
#include "tool/signals.hpp"
#include "tool/text.hpp"

namespace tool::difi {
namespace {

using SteadyClock = std::chrono::steady_clock;
using Status = Datagrams::Status;
using Medium = Datagrams::Medium;

// How long data packets are kept while the first context packet is awaited. The time counts only for a live source.
struct Patience {
    std::size_t bytes;
    std::chrono::milliseconds time;
};
constexpr Patience for_needed_context{256 << 20, std::chrono::milliseconds(5000)};
constexpr Patience for_optional_context{16 << 20, std::chrono::milliseconds(200)};

// After this much silence from a live source, no packet is held for the sake of the next one.
constexpr std::chrono::seconds longest_hold{1};

class StreamSource final : public Source {
public:
    StreamSource(std::unique_ptr<Datagrams> datagrams, InputOptions options, std::optional<std::uint64_t> file_bytes)
        : datagrams_(std::move(datagrams)),
          options_(std::move(options)),
          selector_(*datagrams_, options_.difi_stream),
          log_(options_.centre_hz) {
        name = datagrams_->name;
        await_context();
        require_format();
        bits_ = options_.difi_bits ? *options_.difi_bits : *stated_.bits;
        const double rate_hz = options_.rate_hz ? *options_.rate_hz : *stated_.rate_hz;
        timeline_.emplace(
            rate_hz, unpacked_sample_bytes(bits_),
            [this](const DataPacket& packet, const Continuity& continuity) { deliver(packet, continuity); });
        describe(rate_hz, file_bytes);
        if (first_context_) {
            stated_ = {};
            take_context(*first_context_);
        }
    }

    std::size_t read(std::span<std::byte> buffer) override {
        const bool is_live = datagrams_->medium != Medium::file;
        filler_.start(buffer);
        std::optional<SteadyClock::time_point> deadline;
        while (filler_.room() > 0 && !has_ended_) {
            advance();
            if (is_live && filler_.room() < buffer.size()) {
                const auto now = SteadyClock::now();
                deadline = deadline.value_or(now + longest_wait_for_more);
                if (now >= *deadline) {
                    break;
                }
            }
        }
        has_given_samples_ = true;
        return buffer.size() - filler_.room();
    }

    std::optional<std::uint64_t> count_frames() override {
        if (datagrams_->medium != Medium::file) {
            return std::nullopt;
        }
        only_counts_ = true;
        while (!has_ended_) {
            advance();
        }
        report();
        return timeline_->position();
    }

    void report() const override {
        const TimelineCounts& counts = timeline_->counts();
        datagrams_->report();
        notify(
            "{} data packets used, {} lost and filled with zeros ({} samples), {} wild timestamps, {} restarts, {} "
            "changes of frequency",
            counts.placed, counts.lost, counts.lost_samples, counts.wild, counts.restarts, log_.retunes());
        notify("packets dropped: {} late, {} repeated, {}", counts.late, counts.repeated, selector_.dropped_text());
        if (log_.is_full()) {
            notify("the times and frequencies from sample {} on are not recorded, since the limit is {} captures",
                   log_.captures()->back().first_frame, CaptureLog::most_captures);
        }
    }

private:
    struct Kept {
        Packet packet;
        std::vector<std::byte> payload;
    };
    struct FormatChange {
        Timestamp time;
        std::string text;
    };

    // Returns `ready` only with a packet of the stream. `idle` also stands for a datagram that was dropped.
    Status receive(Packet& packet) {
        Datagram datagram;
        const Status status = datagrams_->next(datagram);
        source_is_idle_ = status == Status::idle;
        if (status != Status::ready) {
            return status;
        }
        packet = parse_packet(datagram.payload);
        if (selector_.accepts(packet, datagram.port)) {
            return Status::ready;
        }
        return selector_.is_ambiguous() && datagrams_->medium != Medium::socket ? refuse_ambiguity() : Status::idle;
    }

    // Reads on to complete the list. A recording from a pipe cannot be repeated, so what it has given is kept.
    Status refuse_ambiguity() {
        constexpr std::size_t most_from_pipe = 4096;
        Datagram datagram;
        for (std::size_t i = 0; datagrams_->medium == Medium::file || i < most_from_pipe; ++i) {
            if (datagrams_->next(datagram) != Status::ready) {
                break;
            }
            selector_.accepts(parse_packet(datagram.payload), datagram.port);
        }
        const std::string cause = fmt::format("{} holds several DIFI streams: {}; choose one with --difi-stream", name,
                                              selector_.stream_list());
        if (datagrams_->medium == Medium::file || !has_given_samples_) {
            wrong_usage("{}", cause);
        }
        fail_after_finishing(cause + ". The recording ends where the second stream starts");
        return Status::ended;
    }

    void await_context() {
        // A capture is read this far in any case, so that a second stream shows before any work starts.
        const std::size_t fewest_packets = datagrams_->medium == Medium::socket ? 1 : 16;
        const Patience patience = options_.rate_hz && options_.difi_bits ? for_optional_context : for_needed_context;
        std::optional<SteadyClock::time_point> deadline;
        for (std::size_t bytes = 0; bytes <= patience.bytes;) {
            Packet packet;
            const Status status = receive(packet);
            if (status == Status::ended) {
                source_has_ended_ = true;
                return;
            }
            if (status == Status::ready) {
                bytes += sizeof(Kept) + packet.payload.size();
                keep(packet);
                deadline = deadline.value_or(SteadyClock::now() + patience.time);
            }
            const bool is_complete = first_context_ && has_format();
            const bool is_overdue = datagrams_->medium != Medium::file && deadline && SteadyClock::now() > *deadline;
            if (is_overdue || (is_complete && (kept_.size() >= fewest_packets || source_is_idle_))) {
                return;
            }
        }
    }

    void keep(const Packet& packet) {
        const Packet* context = kept_.empty() ? selector_.early_context() : &packet;
        if (context != nullptr && context->kind == Packet::Kind::context && !(first_context_ && has_format())) {
            first_context_ = *context;
            stated_ = context->context;
        }
        Kept& kept = kept_.emplace_back(Kept{packet, {packet.payload.begin(), packet.payload.end()}});
        kept.packet.payload = kept.payload;
    }

    [[nodiscard]] bool has_format() const {
        return (options_.rate_hz || stated_.rate_hz) && (options_.difi_bits || stated_.bits);
    }

    void require_format() const {
        if (selector_.selected() && has_format()) {
            return;
        }
        datagrams_->report();
        if (!selector_.selected() && !selector_.stream_list().empty()) {
            wrong_usage("{} does not hold the stream that --difi-stream names; its streams are {}", name,
                        selector_.stream_list());
        }
        if (!selector_.selected() && stop_requested()) {
            fail("stopped before {} gave any sample, so nothing is written; packets dropped: {}", name,
                 selector_.dropped_text());
        }
        if (!selector_.selected()) {
            fail("{} holds no DIFI data packet; packets dropped: {}", name, selector_.dropped_text());
        }
        const bool lacks_rate = !options_.rate_hz && !stated_.rate_hz;
        const bool lacks_bits = !options_.difi_bits && !stated_.bits;
        const std::string_view needed = !lacks_bits ? "--rate" : !lacks_rate ? "--difi-bits" : "--rate and --difi-bits";
        if (first_context_) {
            fail("the context packets of {} do not state {}; if they are wrong, give {}", name,
                 lacks_bits ? "signed I and Q of 4 to 16 bits" : "a rate above zero", needed);
        }
        const std::string bound = fmt::format(" within {} MiB or {} s of its first data packet",
                                              for_needed_context.bytes >> 20U, for_needed_context.time.count() / 1000);
        wrong_usage("{} has no context packet for stream {}{}; give {}", name, selector_.selected()->id,
                    source_has_ended_ ? "" : bound, needed);
    }

    void describe(double rate_hz, std::optional<std::uint64_t> file_bytes) {
        const std::string from_context = "a context packet";
        kind = fmt::format("DIFI stream {}, with {} bits, in {}", selector_.selected()->id, bits_,
                           datagrams_->medium == Medium::socket ? "UDP datagrams" : "a capture of network packets");
        description.encoding = {'i', 4 * unpacked_sample_bytes(bits_), true};
        description.rate_hz = rate_hz;
        description.captures = log_.captures();
        if (first_context_) {
            description.centre_hz = stated_.centre_hz;
        }
        if (file_bytes) {
            description.estimated_frames = *file_bytes / bits_ * 4;
        }
        origins = {options_.difi_bits ? "--difi-bits" : from_context, "DIFI, whose streams have one channel",
                   from_context, from_context, "the data packets, and the gaps between them"};
    }

    // Takes one packet, or waits briefly for one.
    void advance() {
        if (!kept_.empty()) {
            take(kept_.front().packet);
            kept_.pop_front();
            return;
        }
        Packet packet;
        const Status status = source_has_ended_ ? Status::ended : receive(packet);
        if (status == Status::ready) {
            take(packet);
        } else if (status == Status::ended) {
            finish();
        } else if (source_is_idle_) {
            const auto now = SteadyClock::now();
            silent_since_ = silent_since_.value_or(now);
            if (now - *silent_since_ > longest_hold) {
                timeline_->flush();
            }
        }
    }

    void finish() {
        timeline_->flush();
        log_.finish(*timeline_);
        has_ended_ = true;
    }

    void take(const Packet& packet) {
        ++arrivals_;
        if (packet.kind == Packet::Kind::context) {
            take_context(packet);
            return;
        }
        silent_since_.reset();
        const DataPacket data{packet.time, packet.count, packet.payload_bits / (2 * bits_), packet.payload, arrivals_};
        if (change_ && !precedes_change(data)) {
            end_at_change(data);
        } else if (data.samples > 0) {
            timeline_->push(data);
            warn_of_disagreement();
        }
    }

    void deliver(const DataPacket& packet, const Continuity& continuity) {
        log_.note_packet(*timeline_, packet, continuity);
        if (!only_counts_) {
            filler_.add(continuity.lost_samples, packet, bits_);
        }
    }

    void warn_of_disagreement() {
        const std::optional<std::uint64_t> sample = timeline_->disagrees_from();
        if (sample && !std::exchange(has_warned_of_timestamps_, true)) {
            notify(
                "from sample {} on, the timestamps of {} do not fit {} bits at {}. The depth or the rate may be "
                "wrong, and loss cannot be measured",
                *sample, name, bits_, hz_text(*description.rate_hz));
        }
    }

    // A context packet that a newer one has overtaken must not undo the newer one.
    // Further back than the network reorders, a packet is from a restarted sender, or the newer timestamp was wild.
    [[nodiscard]] bool is_overtaken(const Packet& context) const {
        if (!last_context_ || count_step(last_context_->count, context.count) == 1) {
            return false;
        }
        const double reach = timeline_->reordering_samples();
        const double behind_last = samples_between(context.time, last_context_->time, *description.rate_hz);
        return behind_last > 0 && behind_last <= reach && timeline_->distance_to(context.time) >= -reach;
    }

    void take_context(const Packet& packet) {
        if (change_ || is_overtaken(packet)) {
            return;
        }
        const Context& context = packet.context;
        const bool is_first = !last_context_;
        last_context_ = packet;
        if (context.rate_hz && stated_.rate_hz && context.rate_hz != stated_.rate_hz) {
            change_ = {packet.time,
                       fmt::format("rate from {} to {}", hz_text(*stated_.rate_hz), hz_text(*context.rate_hz))};
            return;
        }
        if (context.bits && stated_.bits && context.bits != stated_.bits) {
            change_ = {packet.time, fmt::format("depth from {} to {} bits", *stated_.bits, *context.bits)};
            return;
        }
        compare_with_options(context);
        if (is_first) {
            first_centre_hz_ = context.centre_hz;
        }
        // Reader reports a disagreement with the first context packet, if that came before the description was made.
        if (is_first && !first_context_ && options_.centre_hz && options_.centre_hz != context.centre_hz) {
            notify_of_given_centre(name, context.centre_hz, *options_.centre_hz);
        }
        const double centre_hz =
            options_.centre_hz ? *options_.centre_hz + (context.centre_hz - first_centre_hz_) : context.centre_hz;
        log_.note_frequency(*timeline_, centre_hz, packet.time, arrivals_);
    }

    void compare_with_options(const Context& context) {
        if (context.rate_hz && !stated_.rate_hz) {
            stated_.rate_hz = context.rate_hz;
            if (context.rate_hz != description.rate_hz) {
                notify_of_given_rate(name, *context.rate_hz, *description.rate_hz);
                timeline_->set_candidate_rate(*context.rate_hz);
            }
        }
        if (context.bits && !stated_.bits) {
            stated_.bits = context.bits;
            if (context.bits != bits_) {
                notify("{} says that its depth is {} bits; taking --difi-bits' {}", name, *context.bits, bits_);
            }
        }
        if ((!context.rate_hz || !context.bits) && !std::exchange(has_warned_of_context_, true)) {
            notify(
                "a context packet of {} states a rate or a sample format that DIFI does not have; keeping {} bits "
                "at {}",
                name, bits_, hz_text(*description.rate_hz));
        }
    }

    // A context packet may announce a change a little ahead of its samples. A packet's middle is safe from jitter.
    // A change that lies far ahead may have a wild timestamp, and a packet in the past may be a restarted sender's.
    [[nodiscard]] bool precedes_change(const DataPacket& packet) const {
        const std::optional<double> start = timeline_->distance_to(packet.time);
        const std::optional<double> change = timeline_->distance_to(change_->time);
        if (!start || !change || *change > timeline_->reordering_samples()) {
            return false;
        }
        const double middle = *start + static_cast<double>(packet.samples) / 2;
        return middle > 0 && middle < *change;
    }

    // `next` is the first packet that is left out. Any packets between the change and `next` were misread.
    void end_at_change(const DataPacket& next) {
        const std::optional<double> change = timeline_->distance_to(change_->time);
        if (change && *change <= timeline_->reordering_samples()) {
            timeline_->discard_held([this](const DataPacket& packet) { return !precedes_change(packet); });
        }
        finish();
        const double since_change = samples_between(change_->time, next.time, *description.rate_hz);
        const double overrun = std::min(-std::round(timeline_->distance_to(change_->time).value_or(0)),
                                        static_cast<double>(timeline_->position()));
        const bool has_misread = overrun > 1 && since_change > 2;
        const std::string warning = fmt::format(
            ". Its last {} samples came before the context packet with the change, and were read in the old format",
            overrun);
        fail_after_finishing(fmt::format("{} changes its {}, so the recording ends after {} samples{}", name,
                                         change_->text, timeline_->position(), has_misread ? warning : ""));
    }

    std::unique_ptr<Datagrams> datagrams_;
    InputOptions options_;
    Selector selector_;
    std::deque<Kept> kept_;  ///< The packets that came while the first context packet was awaited.
    std::optional<Packet> first_context_;
    std::optional<Packet> last_context_;
    Context stated_;  ///< The rate and the depth by the context packets, whatever the options say.
    double first_centre_hz_ = 0;
    std::optional<FormatChange> change_;
    unsigned bits_ = 0;
    std::optional<Timeline> timeline_;
    CaptureLog log_;
    BlockFiller filler_;
    std::uint64_t arrivals_ = 0;
    std::optional<SteadyClock::time_point> silent_since_;
    bool source_is_idle_ = false;
    bool source_has_ended_ = false;
    bool has_ended_ = false;
    bool has_given_samples_ = false;
    bool only_counts_ = false;
    bool has_warned_of_timestamps_ = false;
    bool has_warned_of_context_ = false;
};

}  // namespace

std::unique_ptr<Source> read_stream(std::unique_ptr<Datagrams> datagrams, const InputOptions& options,
                                    std::optional<std::uint64_t> file_bytes) {
    return std::make_unique<StreamSource>(std::move(datagrams), options, file_bytes);
}

}  // namespace tool::difi
