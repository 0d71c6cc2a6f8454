// Tuning and the self-test as users run them.
#include "support/workspace.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("bench: eight processes tune at once, and their records serve a copy of the folder") {
    const Workspace workspace;
    const Outcome outcome = workspace.succeed(R"(export CLSIGNAL_TUNING_DIR=$PWD/tuning
        printf 'fft:size=8,batch=%s\n' 1000 1000 1000 1000 1001 1002 1003 1004 |
            xargs -P 8 -I P clsignal-bench tune P --budget 0.2 > tuned
        cp -r tuning copy; export CLSIGNAL_TUNING_DIR=$PWD/copy
        clsignal-bench show | grep -c 'x  complex transforms of 8 points'
        clsignal-bench show fft:size=8,batch=1003 | grep -c batches
        clsignal-bench run fft:size=8,batch=1003 --json --beside-untuned | grep -cE 'description.*tun(ed|ing)'
        grep -c batches tuned)");
    CHECK(outcome.out == "5\n1\n1\n5\n");
    workspace.check_fails("clsignal-bench tune fft:size=8 --budget 0.1 --json", 1, "cannot write /dev/null/tuning");
}

TEST_CASE("bench: a search that is killed is taken up again") {
    const Workspace workspace;
    const Outcome outcome = workspace.succeed(R"(export CLSIGNAL_TUNING_DIR=$PWD/tuning
        clsignal-bench tune fir:taps=8,block=4096 --budget 100 > /dev/null &
        until [[ $(cat tuning/*/*.search 2> /dev/null | grep -c starts) -ge 2 ]]; do sleep 0.01; done
        kill -9 $!; wait || true
        CLSIGNAL_LOG=1 clsignal-bench tune fir:taps=8,block=4096 --budget 0.5
        ls tuning/*)");
    CHECK(contains(outcome.out, "x  8 real taps, cf32 to cf32, in calls of 4096"));
    CHECK(contains(outcome.out, "-frames4096-taps8.v1.json"));
    CHECK_FALSE(contains(outcome.out, ".search"));
}

TEST_CASE("tuning: CLSIGNAL_TUNE=1 searches when an operator is planned" * tag::asan) {
    const Workspace workspace;
    const ScopedVariable folder("CLSIGNAL_TUNING_DIR", workspace.path("").string());
    const ScopedVariable tune("CLSIGNAL_TUNE", "1");
    const Context context("", {.tuning = {.seconds = 0.01}});
    Convolution<float> convolution(context, std::vector<float>{1, -1}, {.shape = {3}, .batch = 2});
    std::vector<float> output(4);
    convolution.process(std::vector<float>{1, 2, 4}, output);
    CHECK(relative_error(widen(output), {1, 1, 2, -4}) < 1e-6);
    CHECK(contains(tuning_records(context).at(0).problem, "real filters of"));
    CHECK(contains(convolution.describe(), "which tuning confirmed"));
}

}  // namespace
}  // namespace clsignal::test
