// The log callback of ContextOptions.
#include <stdexcept>
#include <thread>

#include "child_process.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("runtime: the log callback gets the device, the builds and the choices, on the caller's thread") {
    const ScopedVariable off("CLSIGNAL_LOG", "0");
    std::vector<std::string> messages;
    const auto record = [&, caller = std::this_thread::get_id()](std::string_view message) {
        CHECK(std::this_thread::get_id() == caller);
        messages.emplace_back(message);
    };
    const Context context("", {.log = record});
    const Fir<float> fir(context, {1, -1});
    REQUIRE(messages.size() == 3);
    CHECK(messages[0].starts_with("using " + context.device().name));
    CHECK(contains(messages[1], ".cl in "));
    CHECK(messages[2] == fir.describe());
}

TEST_CASE("runtime: the log callback takes the place of standard error") {
    if (!is_child_process()) {
        const std::string printed = rerun_in_child("export CLSIGNAL_LOG=1").err;
        CHECK(contains(printed, "clsignal: using "));
        CHECK(printed.find("using ") == printed.rfind("using "));
        return;
    }
    std::size_t calls = 0;
    const Context with_callback("", {.log = [&](std::string_view) { ++calls; }});
    const Context without_callback;
    CHECK(calls == 1);
}

TEST_CASE("runtime: an exception from the log callback changes nothing") {
    std::size_t calls = 0;
    const auto throwing = [&](std::string_view) {
        // The dispatcher would take an Error for a kernel's failure.
        if (++calls % 2 == 0) {
            throw Error(ErrorCode::unsupported, "from the callback");
        }
        throw std::logic_error("from the callback");
    };
    Fir<float> fir(Context("", {.log = throwing}), {1, -1});
    check_no_fallback(fir.choices());
    std::vector<float> output(3);
    fir.process(std::vector<float>{1, 2, 4}, output);
    CHECK(output == std::vector<float>{1, 1, 2});

    const std::size_t before = calls;
    fir.set_taps({1, 1, 0});
    CHECK(calls > before);
    fir.process(std::vector<float>{8, 16, 32}, output);
    CHECK(output == std::vector<float>{12, 24, 48});
}

}  // namespace
}  // namespace clsignal::test
