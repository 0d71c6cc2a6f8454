// The bounded cache of built programs.
#include <thread>

#include "runtime/engine.hpp"
#include "support/testing.hpp"

namespace clsignal::test {
namespace {

std::shared_ptr<runtime::Engine> engine_that_caches(std::size_t programs) {
    runtime::Settings settings = runtime::read_settings({});
    settings.cached_programs = programs;
    return runtime::open_first({select(runtime::discover(), runtime::environment("CLSIGNAL_DEVICE"), "").front()},
                               settings);
}

// Each variant is a program of its own. The kernel computes x * x + 1.
runtime::KernelPtr probe_variant(runtime::Engine& engine, std::size_t variant) {
    return engine.kernel(runtime::Program{.file = "common/probe.cl"}.define("VARIANT", variant), "probe", 1);
}

TEST_CASE("runtime: the least recently used program is evicted, and its kernels still run") {
    const auto engine = engine_that_caches(2);
    probe_variant(*engine, 0);
    const runtime::KernelPtr held = probe_variant(*engine, 1);
    probe_variant(*engine, 0);
    probe_variant(*engine, 2);
    probe_variant(*engine, 0);
    CHECK(engine->programs_built() == 3);

    std::uint32_t answer = 0;
    const runtime::MemoryPtr memory = engine->allocate(sizeof answer, "the answer");
    engine->launch(*held, std::vector<runtime::Argument>{memory.get(), std::uint32_t{7}}, 1);
    engine->wait(engine->read(*memory, 0, &answer, sizeof answer));
    CHECK(answer == 50);

    probe_variant(*engine, 1);
    CHECK(engine->programs_built() == 4);
}

TEST_CASE("runtime: contexts on one device share its programs, for as long as one of them lives" * tag::asan) {
    auto first = engine_that_caches(8);
    auto second = engine_that_caches(8);
    probe_variant(*first, 0);
    first.reset();
    probe_variant(*second, 0);
    CHECK(second->programs_built() == 0);
    second.reset();
    const auto third = engine_that_caches(8);
    probe_variant(*third, 0);
    CHECK(third->programs_built() == 1);
}

TEST_CASE("runtime: threads share one build of a program") {
    const auto engine = engine_that_caches(1);
    probe_variant(*engine, 0);
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads) {
        thread = std::thread([&] { probe_variant(*engine, 1); });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    CHECK(engine->programs_built() == 2);
}

}  // namespace
}  // namespace clsignal::test
