// Frequencies and lists of taps as people write them.
#include "support/testing.hpp"
#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/tap_list.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("tool: frequencies") {
    CHECK(tool::parse_hz("2.4M", "") == 2.4e6);
    CHECK(tool::parse_hz("48k", "") == 48000);
    CHECK(tool::parse_hz("300kHz", "") == 3e5);
    CHECK(tool::parse_hz("1e3", "") == 1000);
    for (const char* text : {"", "M", "2m", "-5", "0", "nan", "inf", "1e308G", "2,4M", "48kk"}) {
        CHECK_THROWS_AS_MESSAGE(tool::parse_hz(text, "--rate"), tool::UsageError, text);
    }
}

TEST_CASE("tool: lists of taps") {
    for (const char* text : {"0.5\n-1\n2e-1\n", "0.5\r\n-1\r\n\r\n.2", "0.5\r-1\r0.2", "0.5,-1,0.2", "+0.5 -1\t0.2",
                             "0.5; -1; 0.2;", "\xEF\xBB\xBF[0.5, -1, 0.2]", "[ 0.5 -1.\n  0.2]", "0.5, -1,\n0.2\n",
                             "# low-pass\n0.5 # first\n-1\n0.2", "0.5\u00A0\n\u22121\n\"0.2\""}) {
        INFO(std::string(text));
        CHECK(tool::parse_tap_list(text, "f") == Signal{0.5, -1, 0.2});
    }
    CHECK(tool::parse_tap_list("1,2,3", "f") == Signal{1, 2, 3});
    CHECK(tool::parse_tap_list("[(1+2j), -3j, 1e-1-2i]", "f") == Signal{{1, 2}, {0, -3}, {0.1, -2}});
}

TEST_CASE("tool: a doubtful list of taps is refused with its line") {
    const auto refused = [](const std::string& text, const std::string& cause) {
        std::string message;
        try {
            tool::parse_tap_list(text, "taps.txt");
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        CHECK_MESSAGE(contains(message, cause), text, " gave: ", message);
    };
    refused("1\n2\nO.5\n", "taps.txt, line 3: 'O.5'");
    refused("taps\n1\n", "line 1: 'taps'");
    refused("1\r\nnan\r\n", "line 2: 'nan'");
    refused("1e999", "line 1");
    refused("0,5\n0,25\n", "line 1: '0,5' may hold decimal commas");
    refused("0,5;0,25", "decimal commas");
    refused("0 0.5\n1 0.25\n", "line 1: several values");
    refused("0.5,,0.25", "missing");
    refused(",0.5", "missing");
    refused("1\n(0.5)", "line 2: '(0.5)'");
    refused("1.5,#N/A,2", "'#N/A'");
    refused("1 -2j", "without spaces");
    refused("\x1b[31m", "'\\x1b'");
    refused(std::string("1\0\n\0", 4), "not UTF-8");
}

}  // namespace
}  // namespace clsignal::test
