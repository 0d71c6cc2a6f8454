// Compiled programs on disk.
#include "runtime/binary_cache.hpp"

#include "common/storage.hpp"
#include "support/workspace.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("binary cache: it is bounded, and drops what has gone unused" * tag::asan) {
    const Workspace workspace;
    const runtime::BinaryCache cache{workspace.path(""), 2500};
    const std::string binary(1000, '\0');
    cache.store("first", binary + "1");
    cache.store("second", binary + "2");
    for (const std::string& file : workspace.files()) {
        last_write_time(workspace.path(file), last_write_time(workspace.path(file)) - std::chrono::minutes(1));
    }
    CHECK(cache.load("first") == binary + "1");
    cache.store("third", binary + "3");
    CHECK(cache.load("first") == binary + "1");
    CHECK(cache.load("third") == binary + "3");
    CHECK_FALSE(cache.load("second"));
    CHECK(stable_hash("foobar") == "85944171f73967e8");
}

TEST_CASE("binary cache: a second run loads, and damage or a missing folder only costs a build" * tag::asan) {
    const Workspace workspace;
    workspace.write("in.f32", std::vector<float>{1, 2, 4});
    workspace.write("taps", std::string("1 -1"));
    const auto log_after = [&](const std::string& preparation) {
        std::string log = workspace
                              .succeed("export CLSIGNAL_CACHE_DIR=cache CLSIGNAL_BINARY_CACHE=1 CLSIGNAL_LOG=1\n" +
                                       preparation + "\nclsignal filter in.f32 out.f32 --taps taps --device cpu")
                              .err;
        CHECK(workspace.samples("out.f32", SampleType::f32) == Signal{1, 1, 2});
        return log;
    };
    CHECK(contains(log_after(""), "built fir/"));
    CHECK(contains(log_after(""), "loaded fir/"));
    CHECK(contains(log_after("truncate -s -1000 cache/programs/*"), "built fir/"));
    CHECK(contains(log_after("sed -i '$s/$/garbage/' cache/programs/*"), "built fir/"));
    CHECK(contains(log_after("export CLSIGNAL_CACHE_DIR=/proc/none"), "built fir/"));
    CHECK(contains(log_after("export CLSIGNAL_BINARY_CACHE=0"), "built fir/"));
}

}  // namespace
}  // namespace clsignal::test
