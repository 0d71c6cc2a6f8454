#include <nlohmann/json.hpp>

#include "support/workspace.hpp"

namespace clsignal::test {
namespace {

nlohmann::json link_points(const Workspace& workspace, const std::string& options) {
    return nlohmann::json::parse(workspace.succeed("clsignal nr link --json " + options).out).at("points");
}

TEST_CASE("link: the decoder loses no more blocks than srsRAN's") {
    const auto points = link_points({}, "--lifting-size 384 --iterations 10 --snr 1:1.1:0.1 --blocks 1600");
    CHECK(points.at(0).at("block_error_rate") <= 0.067);
    CHECK(points.at(1).at("block_error_rate") <= 0.005);
    // No code of this rate works below -0.5 dB.
    CHECK(link_points({}, "--lifting-size 384 --snr=-0.6 --blocks 20").at(0).at("errors") == 20);
}

TEST_CASE("link: throughput rises with the SNR and with retransmissions, and a seed repeats" * tag::wide) {
    const Workspace workspace;
    const std::string carrier = "--scs 15 --resource-blocks 52 --mcs 16 --blocks 20 ";
    const auto points = link_points(workspace, carrier + "--snr 6:12:6 --plot link.svg");
    CHECK((points.at(0).at("errors") == 20 && points.at(0).at("throughput_mbit_s") == 0));
    CHECK((points.at(1).at("errors") == 0 && points.at(1).at("throughput_mbit_s") == 17.424));
    CHECK(contains(workspace.text("link.svg"), "<svg"));
    CHECK(link_points(workspace, carrier + "--snr 6 --transmissions 2").at(0).at("throughput_mbit_s") == 17.424 / 2);
    const auto faded = link_points(workspace, carrier + "--snr 12 --channel multipath");
    CHECK((faded.at(0).at("errors") > 0 && faded.at(0).at("errors") < 20));
    CHECK(link_points(workspace, carrier + "--snr 12 --channel multipath") == faded);
}

TEST_CASE("link: the PBCH is read at -3 dB, and not at -15 dB") {
    const auto points = link_points({}, "--pbch --snr=-15:-3:12 --blocks 50");
    CHECK((points.at(0).at("errors") == 50 && points.at(1).at("errors") == 0));
}

TEST_CASE("link: wrong options are refused by name") {
    const Workspace workspace;
    for (const char* snr : {"abc", "1:2", "1:", "2:1:1", "1:2:0", "nan", "0:100:0.001"}) {
        workspace.check_fails(std::string("clsignal nr link --snr ") + snr, 2, "--snr");
    }
    workspace.check_fails("clsignal nr link --snr 1 --lifting-size 17", 2, "--lifting-size");
    workspace.check_fails("clsignal nr link --snr 1 --lifting-size 16 --mcs 3", 2, "excludes");
    workspace.check_fails("clsignal nr link --snr 1 --pbch --mcs 3", 2, "excludes");
    workspace.check_fails("clsignal nr link --snr 1 --plot none/link.png", 1, "none/link.png");
}

}  // namespace
}  // namespace clsignal::test
