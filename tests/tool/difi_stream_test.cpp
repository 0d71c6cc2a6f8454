// How a DIFI stream's packets become samples and captures, with loss, disorder and wrong timestamps.
#include "fuzz/listed_datagrams.hpp"
#include "support/testing.hpp"
#include "tool/difi/stream.hpp"
#include "tool/difi_packets.hpp"
#include "tool/failure.hpp"
#include "tool/text.hpp"

namespace clsignal::test::packets {
namespace {

using Medium = tool::difi::Datagrams::Medium;

struct Received {
    std::string samples;
    std::string notices;
    std::string failure;
    tool::Description description;

    [[nodiscard]] bool says(const std::string& part) const { return contains(notices, part); }
    [[nodiscard]] std::vector<std::uint64_t> capture_starts() const {
        std::vector<std::uint64_t> starts;
        for (const tool::Capture& capture : *description.captures) {
            starts.push_back(capture.first_frame);
        }
        return starts;
    }
    /// In microseconds after the sender's usual start.
    [[nodiscard]] double capture_time(std::size_t index) const {
        const tool::UtcTime time = description.captures->at(index).time.value();
        return std::round(1e6 * (static_cast<double>(time.posix_seconds - 1'700'000'000) + time.fraction));
    }
};

Received received(const List& datagrams, const tool::InputOptions& options = {}, Medium medium = Medium::file) {
    std::vector<std::string> notices;
    const tool::NoticeCollector collector(notices);
    const auto source = tool::difi::read_stream(std::make_unique<ListedDatagrams>(datagrams, medium), options);
    Received result;
    std::string block(412, '?');
    while (const std::size_t count = source->read(std::as_writable_bytes(std::span(block)))) {
        result.samples.append(block, 0, count);
        block.assign(block.size(), '?');
    }
    source->report();
    for (const std::string& notice : notices) {
        result.notices += notice + '\n';
    }
    result.failure = std::exchange(tool::deferred_failure(), "");
    result.description = source->description;
    return result;
}

void check_order(const std::vector<int>& sent, const std::vector<int>& expected, const std::string& report) {
    const Sender sender;
    const Received result = received(sender.stream(sent));
    INFO(result.notices);
    CHECK(result.samples == sender.samples_of(expected));
    CHECK(result.says(report));
    CHECK(result.says(" 0 wild timestamps, 0 restarts"));
}

std::vector<int> zeros(std::size_t packets) {
    std::vector<int> numbers(packets, -1);
    return numbers;
}

TEST_CASE("difi: lost packets become zeros, and late and repeated packets are dropped" * tag::asan) {
    check_order({0, 1, 3, 4}, {0, 1, -1, 3, 4}, "4 data packets used, 1 lost and filled with zeros (40 samples)");
    check_order({0, 2, 4, 6}, {0, -1, 2, -1, 4, -1, 6}, "3 lost");
    check_order({0, 1, 18, 19}, joined<int>({{0, 1}, zeros(16), {18, 19}}), "16 lost");
    check_order({0, 1, 1000}, joined<int>({{0, 1}, zeros(998), {1000}}), "998 lost");
    check_order({0, 1, 3, 2, 4}, {0, 1, -1, 3, 4}, "1 late, 0 repeated");
    check_order({0, 1, 3, 2}, {0, 1, -1, 3}, "1 late, 0 repeated");
    check_order({1, 0, 2, 3}, {1, 2, 3}, "1 late, 0 repeated");
    check_order({0, 0, 1, 1, 2, 0, 1, 3, 2}, {0, 1, 2, 3}, "0 late, 5 repeated");
    check_order({0, 1, 3, 3, 4}, {0, 1, -1, 3, 4}, "0 late, 1 repeated");
    check_order({0, 1, 5, 2, 3, 4, 6, 7}, {0, 1, 2, 3, 4, -1, 6, 7}, "1 late");
    // A packet that is 16 behind has the count that is expected next.
    check_order(joined<int>({from_to(0, 20), {4, 20, 21}}), from_to(0, 22), "0 late, 1 repeated");
    check_order(joined<int>({{0, 1}, from_to(22, 30), from_to(2, 22), {30, 31}}),
                joined<int>({{0, 1}, zeros(20), from_to(22, 32)}), "20 late, 0 repeated");
}

TEST_CASE("difi: random loss is filled exactly under jitter, for every depth and kind of timestamp" * tag::asan) {
    for (unsigned bits = 4; bits <= 16; ++bits) {
        Random random = seeded(bits);
        const Sender sender{.bits = bits, .samples = between(random, 8, 60), .time_kinds = 0xD + bits % 3};
        const double jitter = sender.time_kinds == 0xE ? 0.1 : 0;
        List datagrams = sender.stream({0, 1});
        std::vector<int> expected{0, 1};
        for (int number = 2; number < 120; ++number) {
            const bool is_lost = number < 117 && between(random, 0, 3) == 0;
            expected.push_back(is_lost ? -1 : number);
            if (!is_lost) {
                datagrams.push_back(sender.data(number, jitter * (static_cast<double>(between(random, 0, 18)) - 9)));
            }
        }
        const Received result = received(datagrams);
        CHECK_MESSAGE(result.samples == sender.samples_of(expected), bits, " bits: ", result.notices);
        CHECK(result.says(" 0 wild timestamps, 0 restarts"));
    }
}

TEST_CASE("difi: packets may differ in length, and a sender may itself skip samples" * tag::asan) {
    const Sender sender;
    const Received result =
        received({sender.context(), sender.data_at(0, 0, 0, 30), sender.data_at(1, 30, 30, 31),
                  sender.data_at(3, 93, 93, 31), sender.data_at(4, 124, 124, 50), sender.data_at(5, 180, 180, 9),
                  sender.data_at(6, 189, 189, 9), sender.data_at(8, 215, 215, 3)});
    CHECK(result.samples == sender.unpacked(0, 61) + std::string(4 * 32, '\0') + sender.unpacked(93, 81) +
                                std::string(4 * 6, '\0') + sender.unpacked(180, 18) + std::string(4 * 17, '\0') +
                                sender.unpacked(215, 3));
}

TEST_CASE("difi: one wild timestamp changes no sample and no time, wherever and however wild" * tag::asan) {
    const Sender sender;
    const std::vector<int> all = from_to(0, 6);
    for (const double error : {5.0, 17.0, 40.0, 80.0, 640.0, 1234.5, 1e6, 1.28e6, 3e9}) {
        for (const int wild : all) {
            for (const double sign : {1, -1}) {
                // With no packet after it, a packet that is exactly 16 behind is no different from a late one.
                if (wild == all.back() && sign * error == -16 * 40) {
                    continue;
                }
                List datagrams = sender.stream(all);
                datagrams[static_cast<std::size_t>(wild) + 1] = sender.data(wild, sign * error);
                const Received result = received(datagrams);
                INFO("packet ", wild, " is off by ", sign * error, ": ", result.notices);
                CHECK(result.samples == sender.samples_of(all));
                CHECK(result.says(" 1 wild timestamps, 0 restarts"));
                CHECK(result.capture_starts().size() == 1);
                CHECK(result.capture_time(0) == 0);
            }
        }
    }
}

TEST_CASE("difi: a wild timestamp beside a loss, and a stray packet" * tag::asan) {
    const Sender s;
    CHECK(received({s.context(), s.data(0), s.data(1), s.data(2, 7777), s.data(4), s.data(5)}).samples ==
          s.samples_of({0, 1, 2, -1, 4, 5}));
    CHECK(received({s.context(), s.data(0), s.data(1), s.data(3), s.data(4, 7777), s.data(5), s.data(6)}).samples ==
          s.samples_of({0, 1, -1, 3, 4, 5, 6}));
    CHECK(received({s.context(), s.data(0), s.data(1), s.data(2, 999), s.data(3, -555), s.data(4)}).samples ==
          s.samples_of({0, 1, 2, 3, 4}));
    for (const std::string& stray : {s.data(5000), s.data(2, 1e5), s.data(1, 1e5), s.data(9, -1e9), s.data(9, 1e9)}) {
        for (const std::vector<int>& rest : {std::vector{2}, std::vector{2, 3, 4}}) {
            const Received result = received(joined<std::string>({s.stream({0, 1}), {stray}, s.stream(rest)}));
            CHECK_MESSAGE(result.samples == s.samples_of(joined<int>({{0, 1}, rest})), result.notices);
        }
    }
}

TEST_CASE("difi: a short run of wild or early packets fills nothing" * tag::asan) {
    const Sender s;
    for (const double error : {640.0, 1234.5, 1.28e6}) {
        const List wild{s.data(5, error), s.data(6, error), s.data(7, error)};
        const Received result =
            received(joined<std::string>({s.stream(from_to(0, 5)), wild, s.stream(from_to(8, 20))}));
        CHECK_MESSAGE(result.samples == s.samples_of(from_to(0, 20)), result.notices);
        CHECK(result.says(" 3 wild timestamps, 0 restarts"));
    }
    check_order(joined<int>({from_to(0, 5), {30, 31}, from_to(5, 30), from_to(32, 40)}),
                joined<int>({from_to(0, 30), zeros(2), from_to(32, 40)}), "2 late");
    // The first timestamp is 1600 packets early, which the count cannot contradict, and the second packet is lost.
    const Received first = received(joined<std::string>({{s.context(), s.data(0, -64'000)}, s.stream(from_to(2, 9))}));
    CHECK(first.samples == s.samples_of(joined<int>({{0}, from_to(2, 9)})));
}

TEST_CASE("difi: a restarted sender's context applies to its own samples only" * tag::asan) {
    const Sender s;
    const List before = joined<std::string>({s.stream(from_to(0, 100)), {s.context(100'000'000, 3990, 1)}});
    const auto restarted_as = [&](const Sender& sender) {
        List after = sender.stream(from_to(0, 50));
        after.front() = sender.context(200);
        return received(joined<std::string>({before, after}));
    };
    const Received retuned = restarted_as(s);
    REQUIRE(retuned.capture_starts() == std::vector<std::uint64_t>{0, 4000});
    CHECK(retuned.description.captures->at(0).centre_hz == 100'000'000);
    CHECK(retuned.description.captures->at(1).centre_hz == 200);
    for (const Sender& changed : {Sender{.bits = 8}, Sender{.rate_hz = 2'000'000}}) {
        const Received result = restarted_as(changed);
        CHECK(result.samples == s.samples_of(from_to(0, 100)));
        CHECK(result.failure.ends_with("so the recording ends after 4000 samples"));
    }
}

TEST_CASE("difi: a context packet with a wild timestamp hides no later change" * tag::asan) {
    const Sender s;
    for (const std::uint64_t wild_hz : {100'000'000U, 7U}) {
        const Received result = received({s.context(), s.data(0), s.data(1), s.context(wild_hz, 5e5, 1), s.data(2),
                                          s.context(300, 120, 3), s.data(3), s.data(4), s.context(400, 160, 4)});
        REQUIRE(result.capture_starts() == std::vector<std::uint64_t>{0, 120, 160});
        CHECK(result.description.captures->at(1).centre_hz == 300);
    }
    const Sender narrow{.bits = 8};
    const Received result =
        received({s.context(), s.data(0), s.data(1), narrow.context(1, 5e5, 1), narrow.data(2), narrow.data(3)});
    CHECK(result.samples == s.samples_of({0, 1}));
    CHECK(contains(result.failure, "depth from 12 to 8 bits"));
}

TEST_CASE("difi: a sender that restarts or steps its clock is followed, in a new capture" * tag::asan) {
    const Sender sender;
    // The longest gap that is filled is 65,536 packets.
    for (const double step : {1e9, 65'537 * 40.0, -1e9, -100.0, -80.0, -7.0}) {
        for (const int first : {50, 0}) {
            List datagrams = sender.stream(from_to(0, 50));
            for (int number = first; number < first + 40; ++number) {
                datagrams.push_back(sender.data(number, (50 - first) * 40 + step));
            }
            const Received result = received(datagrams);
            INFO("a step of ", step, " to packet ", first, ": ", result.notices);
            // With a new count, two packets back in time are no different from two repeated packets.
            const int kept = first == 0 && step == -80 ? 2 : first;
            CHECK(result.samples == sender.samples_of(joined<int>({from_to(0, 50), from_to(kept, first + 40)})));
            if (kept == first) {
                CHECK(result.capture_starts() == std::vector<std::uint64_t>{0, 2000});
                CHECK(result.capture_time(1) == 2000 + step);
            }
        }
    }
    const std::vector<int> twice = joined<int>({from_to(0, 50), from_to(0, 50)});
    CHECK(received(sender.stream(twice)).samples == sender.samples_of(twice));
}

TEST_CASE("difi: a gap of more than 64 MiB is not filled" * tag::asan) {
    const Sender sender{.samples = 512};
    const auto length_with = [&](int lost) {
        std::vector<std::string> notices;
        const tool::NoticeCollector collector(notices);
        auto datagrams = std::make_unique<ListedDatagrams>(sender.stream({0, 1, 2 + lost, 3 + lost}));
        return tool::difi::read_stream(std::move(datagrams), {})->count_frames();
    };
    CHECK(length_with(32'768) == 512 * (32'768 + 4));
    CHECK(length_with(32'769) == 512 * 4);
}

TEST_CASE("difi: timestamps that are coarse, constant or for another rate fill nothing" * tag::asan) {
    const Sender sender{.samples = 200};
    const std::vector<int> all = from_to(0, 100);
    const auto with_errors = [&](const std::function<double(int)>& error) {
        List datagrams{sender.context()};
        for (const int number : all) {
            datagrams.push_back(sender.data(number, error(number)));
        }
        const Received result = received(datagrams);
        CHECK_MESSAGE(result.samples == sender.samples_of(all), result.notices);
        return result.says("from sample 0 on, the timestamps of the list do not fit 12 bits at 1 MHz");
    };
    CHECK_FALSE(with_errors([](int number) { return number * number * 37 % 41; }));
    for (const double slope : {-200, -100, 200}) {
        CHECK(with_errors([slope](int number) { return slope * number; }));
    }
}

TEST_CASE("difi: options win over context packets, and stand in for them" * tag::asan) {
    const Sender sender;
    const List data{sender.data(0), sender.data(1), sender.data(3), sender.data(4)};
    const std::string expected = sender.samples_of({0, 1, -1, 3, 4});
    CHECK(received(joined<std::string>({data, {sender.context()}})).samples == expected);
    CHECK(received(data, {.rate_hz = 1e6, .difi_bits = 12}).samples == expected);
    CHECK_THROWS_WITH(received(data), doctest::Contains("give --rate and --difi-bits"));
    CHECK_THROWS_WITH(received(data, {.rate_hz = 1e6}), doctest::Contains("give --difi-bits"));
    const List misstated = joined<std::string>({{Sender{.bits = 32, .rate_hz = 5000}.context()}, data});
    CHECK_THROWS_WITH(received(misstated), doctest::Contains("do not state signed I and Q of 4 to 16 bits"));
    CHECK(received(misstated, {.rate_hz = 1e6, .difi_bits = 12}).samples == expected);
    const Received nominal =
        received(joined<std::string>({{Sender{.bits = 8}.context()}, data}), {.rate_hz = 2e6, .difi_bits = 12});
    CHECK(nominal.samples == expected);
    CHECK(nominal.description.rate_hz == 2e6);
    CHECK(nominal.says("its rate is 1000000 Hz; taking --rate's 2000000 Hz"));
    CHECK(nominal.says("its depth is 8 bits; taking --difi-bits' 12"));
}

TEST_CASE("difi: the wait for a context packet is bounded") {
    struct Endless final : tool::difi::Datagrams {
        Status next(tool::difi::Datagram& datagram) override {
            datagram = {bytes_in(packet)};
            return Status::ready;
        }
        std::string packet = Sender{.samples = 20'000}.data(0);
    };
    CHECK_THROWS_WITH(tool::difi::read_stream(std::make_unique<Endless>(), {}), doctest::Contains("within 256 MiB"));
}

TEST_CASE("difi: a retune starts a capture at its sample, whether it is announced early or late" * tag::asan) {
    const Sender s;
    const List datagrams{s.data(0),
                         s.context(100, 5e4, 0),
                         s.context(200, 100, 1),
                         s.data(1),
                         s.data(2),
                         s.data(3),
                         s.data(4),
                         s.context(300, 160, 3),
                         s.context(200, 150, 2),
                         s.context(300, 170, 4),
                         s.data(5),
                         s.context(400, 1e12, 5),
                         s.data(6),
                         s.context(500, 9999, 6)};
    const Received result = received(datagrams);
    REQUIRE(result.capture_starts() == std::vector<std::uint64_t>{0, 100, 160, 240});
    for (std::size_t i = 0; i < 4; ++i) {
        CHECK(result.description.captures->at(i).centre_hz == 100 * (i + 1));
        CHECK(result.capture_time(i) == result.capture_starts()[i]);
    }
    CHECK(received(datagrams, {.centre_hz = 5000}).description.captures->back().centre_hz == 5300);
}

TEST_CASE("difi: the list of captures is bounded, and its last entry states nothing that may be wrong") {
    const Sender sender{.bits = 8, .samples = 2};
    List datagrams;
    for (int number = 0; number < 100'010; ++number) {
        const auto count = static_cast<unsigned>(number);
        datagrams.push_back(sender.context(count, 2.0 * number, count));
        datagrams.push_back(sender.data(number));
    }
    const Received result = received(datagrams);
    REQUIRE(result.description.captures->size() == 100'000);
    CHECK(result.description.captures->at(99'998).centre_hz == 99'998);
    CHECK_FALSE(result.description.captures->back().centre_hz);
    CHECK(result.says("from sample 199998 on are not recorded"));
}

TEST_CASE("difi: dates from each epoch" * tag::asan) {
    const auto first_capture = [](std::uint64_t start_s, std::uint64_t time_kinds) {
        return received(Sender{.start_s = start_s, .time_kinds = time_kinds}.stream({3, 4}));
    };
    CHECK(first_capture(1'700'000'000, 0x6).capture_time(0) == 120);
    CHECK(first_capture(1'700'000'000, 0xD).capture_time(0) == 120);
    // GPS week 2288, on Tuesday at 22:13:38.
    CHECK(first_capture(2288 * 604'800 + 2 * 86'400 + 80'018, 0xA).capture_time(0) == 120);
    CHECK_FALSE(first_capture(1'700'000'000, 0xF).description.captures->front().time);
    CHECK_FALSE(first_capture(100'000, 0xA).description.captures->front().time);
}

TEST_CASE("difi: a change of rate or depth ends the recording at the change" * tag::asan) {
    const Sender old;
    for (const Sender& changed : {Sender{.bits = 8}, Sender{.rate_hz = 2'000'000}}) {
        const int first = changed.bits == 8 ? 3 : 6;
        const List after{changed.data(first), changed.data(first + 1)};
        const std::string notice = changed.context(1, 40.0 * first, 1);
        for (const List& middle : {List{old.data(2), notice}, List{notice, old.data(2)}}) {
            const Received result = received(joined<std::string>({old.stream({0, 1}), middle, after}));
            CHECK(result.samples == old.samples_of({0, 1, 2}));
            CHECK(result.failure.ends_with("so the recording ends after 120 samples"));
        }
    }
    const Sender narrow{.bits = 6, .samples = 80};
    const Received late =
        received(joined<std::string>({old.stream({0, 1}), {narrow.data(1), narrow.context(1, 80, 1), narrow.data(2)}}));
    CHECK(contains(late.failure, "depth from 12 to 6 bits"));
    CHECK(contains(late.failure, "Its last 40 samples"));
}

TEST_CASE("difi: of several streams, a capture needs a choice, and a socket follows the first" * tag::asan) {
    const Sender a{.id = 7};
    const Sender b{.bits = 8, .id = 9};
    const List datagrams{b.context(), a.context(), a.data(0), b.data(0), b.data(1), a.data(1), b.data(2)};
    CHECK_THROWS_WITH(received(datagrams), doctest::Contains("7 (2 packets), 9 (3 packets); choose one"));
    CHECK_THROWS_WITH(received(datagrams, {.difi_stream = tool::StreamChoice{8}}), doctest::Contains("are 7 (2"));
    CHECK(received(datagrams, {.difi_stream = tool::StreamChoice{9}}).samples == b.samples_of({0, 1, 2}));
    const Received live = received(datagrams, {}, Medium::socket);
    CHECK(live.samples == a.samples_of({0, 1}));
    CHECK(live.says("also receives stream 9; following stream 7"));
    CHECK(live.says("3 of other streams"));
    const List late = joined<std::string>({a.stream(from_to(0, 30)), {b.data(0)}});
    CHECK_THROWS_AS(received(late), tool::UsageError);
    const Received piped = received(late, {}, Medium::pipe);
    CHECK(piped.samples == a.samples_of(from_to(0, 30)));
    CHECK(contains(piped.failure, "several DIFI streams"));
}

}  // namespace
}  // namespace clsignal::test::packets
