// --difi and --center-frequency, run from a shell on captures, pipes and loopback.
#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>

#include "runtime/settings.hpp"
#include "support/workspace.hpp"
#include "tool/difi_packets.hpp"

namespace clsignal::test::packets {
namespace {

// Sends each datagram to a command that listens on 127.0.0.1, and returns what the command said.
// The pauses keep the datagrams within the smallest usual receive buffer.
std::string replay(const Workspace& workspace, const std::string& arguments, const List& datagrams,
                   const std::string& ending) {
    for (std::size_t i = 0; i < datagrams.size(); ++i) {
        workspace.write("datagram" + std::to_string(1000 + i), datagrams[i]);
    }
    const std::string script = ": > log; timeout 60 clsignal run udp://127.0.0.1:0 --difi --device native " +
                               arguments + R"( 2> log &
        until port=$(grep -oP '127.0.0.1:\K\d+' log); do kill -0 $!; sleep 0.02; done
        for file in datagram*; do
            cat "$file" > "/dev/udp/127.0.0.1/$port"; [[ $file != *[05] ]] || sleep 0.01
        done
        )" + ending + "; wait $!; cat log; rm datagram*";
    return workspace.succeed(script).out;
}

TEST_CASE("difi: every kind of capture gives the same samples, from a file and from a pipe" * tag::asan) {
    const Workspace workspace;
    const Sender sender;
    const List datagrams = joined<std::string>({{sender.data(0), sender.data(1)}, sender.stream({3, 4, 5})});
    const auto framed = [&](const std::string& link_header, bool is_ipv6) {
        List frames;
        for (const std::string& datagram : datagrams) {
            frames.push_back(link_header + (is_ipv6 ? ipv6(udp(datagram)) : ipv4(udp(datagram))));
        }
        return frames;
    };
    const List captures{pcap(frames_of(datagrams)),
                        pcap(frames_of(datagrams), 1, 65'535, big),
                        pcapng(frames_of(datagrams)),
                        pcap(framed(std::string(14, '\0') + big(0x0800, 2), false), 113),
                        pcap(framed(big(0x86DD, 2) + std::string(18, '\0'), true), 276),
                        pcap(framed(little(2, 4), false), 0),
                        pcap(framed("", true), 101)};
    for (const std::string& capture : captures) {
        workspace.write("in", capture);
        workspace.succeed("clsignal run in file.ci16 --difi; cat in | clsignal run - piped.ci16 --difi");
        CHECK(workspace.text("file.ci16") == sender.samples_of({0, 1, -1, 3, 4, 5}));
        CHECK(workspace.text("piped.ci16") == workspace.text("file.ci16"));
    }
    const auto facts = nlohmann::json::parse(workspace.succeed("clsignal info in --difi --json").out);
    CHECK(facts.at("format") == "ci16");
    CHECK(facts.at("samples") == 240);
    CHECK(facts.at("rate_hz") == 1e6);
    CHECK(facts.at("center_frequency_hz") == 1e8);
    CHECK(contains(workspace.succeed("clsignal spectrum in - --difi --size 16").out, "\n99500000,"));
}

TEST_CASE("difi: a capture of many megabytes is read without a seam") {
    const Workspace workspace;
    const Sender sender{.bits = 16, .samples = 2000};
    const std::string payload = sender.packed(0, 2000);
    List datagrams{sender.context()};
    std::string expected;
    for (std::uint64_t number = 0; number < 2200; ++number) {
        const std::string prologue = sender.data_at(number, 2000.0 * static_cast<double>(number), 0, 0);
        datagrams.push_back(prologue.substr(0, 2) + big(2007, 2) + prologue.substr(4) + payload);
        expected += number == 0 ? sender.unpacked(0, 2000) : expected.substr(0, 8000);
    }
    workspace.write("in.pcapng", pcapng(frames_of(datagrams)));
    workspace.succeed("clsignal run in.pcapng out.ci16 --difi --device native");
    const bool is_exact = workspace.text("out.ci16") == expected;
    CHECK(is_exact);
}

TEST_CASE("difi: cut and damaged captures, and wrong options" * tag::asan) {
    const Workspace workspace;
    const Sender sender;
    const List frames = frames_of(sender.stream({0, 1, 2}));
    for (const std::string& whole : {pcap(frames), pcapng(frames)}) {
        workspace.write("cut.pcap", whole.substr(0, whole.size() - 30));
        CHECK(contains(workspace.succeed("clsignal run cut.pcap out.ci16 --difi").err, "cut short within its last"));
        CHECK(workspace.text("out.ci16") == sender.samples_of({0, 1}));
    }
    workspace.write("snapped.pcap", pcap(frames, 1, 160));
    workspace.check_fails("clsignal info snapped.pcap --difi", 1, "3 frames of snapped.pcap were cut by the snap");
    workspace.write("damaged.pcap", pcap(frames) + std::string(99, '\x7F'));
    workspace.check_fails("clsignal run damaged.pcap new.ci16 --difi", 1, "cannot read damaged.pcap");
    workspace.write("wifi.pcap", pcap(frames, 105));
    workspace.check_fails("clsignal info wifi.pcap --difi", 1, "802.11");
    workspace.write("two.pcap", pcap(joined<std::string>({frames, frames_of(sender.stream({7}), 4992)})));
    workspace.check_fails("clsignal info two.pcap --difi", 2, "0@4991 (3 packets), 0@4992 (1 packets)");
    workspace.succeed("clsignal run two.pcap out.ci16 --difi --difi-stream 0x0@4992");
    CHECK(workspace.text("out.ci16") == sender.samples_of({7}));
    workspace.check_fails("clsignal info two.pcap", 1, "give --difi");
    workspace.check_fails("clsignal info out.ci16 --difi", 1, "not a pcap or pcapng capture");
    workspace.check_fails("clsignal info two.pcap --difi-bits 8", 2, "requires --difi");
    workspace.check_fails("clsignal info two.pcap --difi --difi-bits 17", 2, "--difi-bits");
    workspace.check_fails("clsignal info two.pcap --difi --difi-stream 4294967296", 2, "32-bit identifier");
    workspace.check_fails("clsignal info two.pcap --difi --format ci8", 2, "--format does not go with --difi");
    workspace.check_fails("clsignal run two.pcap two.pcap --difi --difi-stream 0@4991 --out-format ci8", 2,
                          "same file");
    CHECK_FALSE(std::filesystem::exists(workspace.path("new.ci16")));
}

TEST_CASE("difi: times and retunes become SigMF captures, through a shift and a decimation" * tag::asan) {
    const Workspace workspace;
    const Sender s;
    workspace.write("in.pcap", pcap(frames_of({s.data(0), s.context(), s.data(1), s.context(200'000'000, 85, 1),
                                               s.data(2), s.data(3, 6e7), s.data(4, 6e7),
                                               Sender{.bits = 8}.context(1, 6e7 + 200, 2), s.data(5, 6e7)})));
    workspace.check_fails("clsignal run in.pcap out.sigmf-meta --difi shift:1k lowpass:40k decimate:10", 1,
                          "changes its depth from 12 to 8 bits, so the recording ends after 200 samples");
    CHECK(workspace.text("out.sigmf-data").size() == 20 * sizeof(cf32));
    CHECK(nlohmann::json::parse(workspace.text("out.sigmf-meta")).at("captures") == nlohmann::json::parse(R"([
        {"core:sample_start": 0, "core:frequency": 100001000, "core:datetime": "2023-11-14T22:13:20.000000Z"},
        {"core:sample_start": 9, "core:frequency": 200001000, "core:datetime": "2023-11-14T22:13:20.000090Z"},
        {"core:sample_start": 12, "core:frequency": 200001000, "core:datetime": "2023-11-14T22:14:20.000120Z"}])"));
}

TEST_CASE("tool: --center-frequency gives any input a centre, and moves a SigMF recording's frequencies" * tag::asan) {
    const Workspace workspace;
    workspace.write("in.sigmf-data", std::vector<cf32>(8));
    workspace.write("in.sigmf-meta", std::string(R"({"global": {"core:datatype": "cf32_le"},
        "captures": [{"core:sample_start": 0, "core:frequency": 100}, {"core:sample_start": 4, "core:frequency": 130}],
        "annotations": [{"core:sample_start": 0, "core:freq_lower_edge": 90}]})"));
    const Outcome outcome = workspace.succeed(R"(clsignal run in.sigmf-meta moved.sigmf-meta --center-frequency 1k
        clsignal run - raw.sigmf-meta --format cf32 --rate 1k --center-frequency 2.4G shift:100 < in.sigmf-data)");
    CHECK(contains(outcome.err, "its centre is 100 Hz; taking --center-frequency's 1000 Hz"));
    const auto moved = nlohmann::json::parse(workspace.text("moved.sigmf-meta"));
    CHECK(moved.at("captures").at(0).at("core:frequency") == 1000);
    CHECK(moved.at("captures").at(1).at("core:frequency") == 1030);
    CHECK(moved.at("annotations").at(0).at("core:freq_lower_edge") == 990);
    CHECK(nlohmann::json::parse(workspace.text("raw.sigmf-meta")).at("captures").at(0).at("core:frequency") ==
          2'400'000'100);
}

TEST_CASE("difi: over loopback, bad datagrams are counted, and Ctrl-C keeps the recording" * tag::asan) {
    const Workspace workspace;
    const Sender s;
    const std::string log = replay(
        workspace, "out.ci16",
        {s.data(0), "not a DIFI packet", s.data(1), s.data(2).substr(0, 50), s.data(3), s.data(4) + "more",
         Sender{.id = 1}.data(4), s.data(5), s.context(), s.data(6), s.data(4), s.data(6), s.data(7, 1e5), s.data(8)},
        "kill -INT $!");
    CHECK(workspace.text("out.ci16") == s.samples_of({0, 1, -1, 3, -1, 5, 6, 7, 8}));
    CHECK(contains(log, "14 datagrams received, 0 dropped by the socket"));
    CHECK(contains(log, "7 data packets used, 2 lost and filled with zeros (80 samples), 1 wild timestamps"));
    CHECK(contains(log, "1 late, 1 repeated, 1 truncated, 1 oversize, 1 foreign, 1 of other streams"));
    const Outcome limit = workspace.run("cat /proc/sys/net/core/rmem_max");
    if (limit.status == 0) {
        const long granted = std::min(std::stol(limit.out), 64L << 20);
        CHECK(contains(log, "the receive buffer is " + std::to_string(granted) + " bytes"));
        CHECK(contains(log, "sysctl -w net.core.rmem_max") == (granted < 64L << 20));
    }
}

TEST_CASE("difi: a live source's samples come out while the source is still open") {
    const Workspace workspace;
    const Sender sender;
    workspace.write("in.pcap", pcap(frames_of(sender.stream({0, 1, 3}))));
    workspace.succeed(R"(mkfifo pipe; exec 3<> pipe; cat in.pcap >&3
        timeout -s KILL 60 clsignal run pipe out.ci16 --difi --samples 160)");
    CHECK(workspace.text("out.ci16") == sender.samples_of({0, 1, -1, 3}));
}

TEST_CASE("difi: the consortium's two captures, from the file and replayed over loopback") {
    if (runtime::environment("CLSIGNAL_TEST_DATA").empty()) {
        MESSAGE("skipped: CLSIGNAL_TEST_DATA is not set");
        return;
    }
    struct Listed {
        std::string name;
        double full_scale, rate_hz, centre_hz;
        std::size_t samples;
        Signal first;
        cf64 sum;
    };
    const std::vector<Listed> captures{
        {"Example1_1Msps_8bits", 128, 1e6, 1950e6, 72'000, {{-13, 28}, {-14, 25}, {-8, 17}}, {1235, 4400}},
        {"Example2_100Msps_12bits",
         2048,
         1e8,
         1300e6,
         297'600,
         {{924, 49}, {566, -194}, {-93, -618}},
         {451'678, -48'755}}};
    for (const Listed& listed : captures) {
        const Workspace workspace;
        workspace.succeed("ln -s \"$CLSIGNAL_TEST_DATA/difi/" + listed.name +
                          ".pcapng\" in.pcapng; clsignal run in.pcapng file.sigmf-meta --difi");
        Signal codes = workspace.samples("file.sigmf-data", SampleType::cf32);
        for (cf64& code : codes) {
            code *= listed.full_scale;
        }
        REQUIRE(codes.size() == listed.samples);
        CHECK(Signal(codes.begin(), codes.begin() + 3) == listed.first);
        CHECK(std::accumulate(codes.begin(), codes.end(), cf64()) == listed.sum);
        const auto metadata = nlohmann::json::parse(workspace.text("file.sigmf-meta"));
        CHECK(metadata.at("global").at("core:sample_rate") == listed.rate_hz);
        CHECK(metadata.at("captures").size() == 1);
        CHECK(metadata.at("captures").at(0).at("core:frequency") == listed.centre_hz);

        // Each record has 16 bytes of its own, and 42 of Ethernet, IP and UDP.
        const std::string file = workspace.text("in.pcapng");
        List payloads;
        for (std::size_t at = 24; at < file.size(); at += 16 + 42 + payloads.back().size()) {
            std::uint32_t length = 0;
            std::memcpy(&length, &file[at + 8], sizeof length);
            payloads.push_back(file.substr(at + 16 + 42, length - 42));
        }
        CHECK(
            contains(replay(workspace, "live.sigmf-meta", payloads, "kill -INT $!"), "100 data packets used, 0 lost"));
        workspace.succeed("cmp file.sigmf-data live.sigmf-data; cmp file.sigmf-meta live.sigmf-meta");
    }
}

}  // namespace
}  // namespace clsignal::test::packets
