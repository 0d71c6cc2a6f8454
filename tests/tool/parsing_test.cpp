// Frequencies and lists of taps as people write them.
#include "support/testing.hpp"
#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/taps/taps.hpp"

namespace clsignal::test {
namespace {

Signal taps_in(const std::string& text) { return tool::parse_tap_text(text, "f").responses.at(0); }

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
    for (const char* text :
         {"0.5\n-1\n2e-1\n",
          "0.5\r\n-1\r\n\r\n.2",
          "0.5\r-1\r0.2",
          "0.5,-1,0.2",
          "+0.5 -1\t0.2",
          "0.5; -1; 0.2;",
          "\xEF\xBB\xBF[0.5, -1, 0.2]",
          "[ 0.5 -1.\n  0.2]",
          "0.5, -1,\n0.2\n",
          "# low-pass\n0.5 # first\n-1\n0.2",
          "0.5\u00A0\n\u22121\n\"0.2\"",
          "My low-pass\n\ntaps\n0.5\n,,\n-1\n0.2\n",
          "0,5\n-1\n0,2\n",
          "0,5;-1;0,2",
          "0,5\t-1,0\t0,2",
          "\"0,5\",\"-1\",\"0,2\"",
          "0.5,,\n-1,,\n0.2,,\n",
          "h = [0.5; -1; 0.2];",
          "h =\n\n   0.5000  -1.0000   0.2000\n",
          "% taps\n[0.5 -1 ...\n 0.2]'",
          "static const float h[3] = {0.5f, -1.0f, 0.2f}; // c",
          "array([ 0.5, -1. ,  0.2], dtype=float32)",
          "[np.float64(0.5), np.float64(-1.0), np.float64(0.2)]",
          "(0.5, -1, 0.2)",
          "[[0.5]\n [-1.]\n [0.2]]",
          "# Created by Octave\n# name: h\n# type: matrix\n# rows: 1\n# columns: 3\n 0.5 -1 0.2\n\n\n",
          "restype,fir\r\nfs,32000.0\r\nfilttype,lpf\r\nntaps,3\r\ntaps,0.5,-1,0.2\r\n"}) {
        INFO(std::string(text));
        CHECK(taps_in(text) == Signal{0.5, -1, 0.2});
    }
    CHECK(taps_in("1,2,3") == Signal{1, 2, 3});
    CHECK(taps_in(std::string("\xFF\xFE"
                              "1\0\r\0\n\0\x12\x22"
                              "2\0",
                              12)) == Signal{1, -2});
    CHECK(taps_in(std::string("\0"
                              "1\0 \0"
                              "2",
                              6)) == Signal{1, 2});
    for (const char* text :
         {"[(1+2j), -3j, 1e-1-2i]", "1.0000 + 2.0000i   0.0000 - 3.0000i   0.1000 - 2.0000i",
          "[1. +2.j 0. -3.j 0.1-2.j]", " (1+2j)\n (0-3j)\n (0.1-2j)", "real,imag\n1,2\n0,-3\n0.1,-2",
          "taps,(1+2j),-3j,(0.1-2j)",
          "# name: h\n# type: complex matrix\n# rows: 3\n# columns: 1\n (1,2)\n (0,-3)\n (0.1,-2)\n"}) {
        INFO(std::string(text));
        CHECK(taps_in(text) == Signal{{1, 2}, {0, -3}, {0.1, -2}});
    }
}

TEST_CASE("tool: a doubtful list of taps is refused with its line") {
    const auto refused = [](const std::string& text, const std::string& cause) {
        std::string message;
        try {
            tool::parse_tap_text(text, "taps.txt");
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        CHECK_MESSAGE(contains(message, cause), text, " gave: ", message);
    };
    refused("1\n2\nO.5\n", "taps.txt, line 3: 'O.5'");
    refused("tap\nabout 0.125\n1\n", "line 2: 'about 0.125'");
    refused("0.5,\"1,250.75\",2\n", "line 1: a value in quotes");
    refused("0,5;1 250,75;2\n", "line 1: only a space");
    refused("0.5x\n1\n", "line 1: '0.5x'");
    refused("O.5\n1\n", "line 1: 'O.5'");
    refused("NaN\n1\n", "line 1: 'NaN'");
    refused("1\ntaps\n2", "line 2: 'taps'");
    refused("1\r\nnan\r\n", "line 2: 'nan'");
    refused("1e999", "line 1");
    refused("0,5", "line 1: '0,5' may hold decimal commas");
    refused("0,1\n1,2\n2,1\n", "decimal commas");
    refused("1,000\n2,500\n", "decimal commas");
    refused("0,5, 0,25", "decimal commas");
    refused("0,05,0,25", "'05'");
    refused("[1 2; 3 4]", "several rows");
    refused("[0.1 0.2 ... 0.3]", "'...'");
    refused("[0.1, 0.2,\n0.3", "not closed");
    refused("1.0e-03 *\n1 2", "'*'");
    refused("restype,iir\nb,1,2", "no rows 'b' and 'a'");
    refused("# name: h\n# type: matrix\n# rows: 2\n# columns: 2\n 1 2\n 3 4", "line 4: Octave's file must hold one");
    refused("0 0.5\n1 0.25\n", "line 1: several values");
    refused("0.5,,0.25", "missing");
    refused(",0.5", "missing");
    refused("1\n(0.5)", "line 2: '(0.5)'");
    refused("1.5,#N/A,2", "'#N/A'");
    refused("1 -2j", "as 1+2j");
    refused("\x1b[31m", "'\\x1b[31m'");
    refused(std::string("12\0\0", 4), "not UTF-8");
}

}  // namespace
}  // namespace clsignal::test
