// Host calls on a discrete card, as the test driver sees them.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <future>
#include <set>
#include <thread>

#include "card/log.hpp"
#include "clsignal/interop.hpp"

namespace clsignal::test::card {
namespace {

std::set<const void*> queues_of(const Log& log, Action action) {
    std::set<const void*> queues;
    for (const Call& call : log.of(action)) {
        queues.insert(call.queue);
    }
    return queues;
}

TEST_CASE("card: a planar call takes at most sixteen transfers, all from kept pinned memory" * tag::on_card) {
    const DryRun dry;
    Channelizer<cf32> channelizer(open_card(), std::vector<float>(12 * 1024, 1),
                                  {.channels = 1024, .layout = Layout::planar, .block_size = 1 << 22});
    const std::vector<cf32> input(1 << 22);
    std::vector<cf32> output(channelizer.max_output_size(input.size()));
    for (int call = 0; call < 2; ++call) {
        const Log log([&] { channelizer.process(input, output); });
        CHECK(log.transfers() <= 16);
        CHECK(log.count(Action::allocate) + log.count(Action::borrow) == 0);
        CHECK(std::ranges::count(log.all(), true, &Call::is_pinned) == log.transfers());
    }
}

TEST_CASE("card: the upload, the kernel and the download of successive pieces can overlap" * tag::on_card) {
    const DryRun dry;
    Fft<cf32> fft(open_card(), {.shape = {1024}});
    std::vector<cf32> samples(1 << 22);
    const Log log([&] { fft.forward(samples, samples); });
    std::set<const void*> queues;
    for (const Action action : {Action::upload, Action::launch, Action::download}) {
        CHECK(log.count(action) == 8);
        queues.merge(queues_of(log, action));
    }
    CHECK(queues.size() == 3);
    const auto first_wait = std::ranges::find(log.all(), Action::wait, &Call::action);
    CHECK(std::ranges::count(log.all().begin(), first_wait, Action::download, &Call::action) == 3);
}

TEST_CASE("card: a thread's host call does not wait for another thread's" * tag::on_card) {
    const Context context = open_device();
    Fir<float> slow(context, {2});
    Fir<float> quick(context, {3});
    cl_context handle = nullptr;
    clGetCommandQueueInfo(interop::native(context), CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&handle),
                          nullptr);
    cl_event gate = clCreateUserEvent(handle, nullptr);
    const std::vector<float> ones(1000, 1);
    const auto last_output = [&ones](Fir<float>* fir) {
        std::vector<float> output(ones.size());
        fir->process(ones, output);
        return output.back();
    };

    state().gate = gate;
    std::future<float> held = std::async(std::launch::async, last_output, &slow);
    while (state().gate != nullptr) {
        std::this_thread::yield();
    }
    std::future<float> free = std::async(std::launch::async, last_output, &quick);
    CHECK(free.wait_for(std::chrono::seconds(60)) == std::future_status::ready);
    CHECK(held.wait_for(std::chrono::seconds(0)) == std::future_status::timeout);
    clSetUserEventStatus(gate, CL_COMPLETE);
    CHECK(held.get() == 2);
    CHECK(free.get() == 3);
    clReleaseEvent(gate);
}

TEST_CASE("card: a second context builds nothing that the first has built" * tag::on_card) {
    const DryRun dry;
    const Fft<cf32> first(open_card(), {.shape = {256}});
    CHECK(Log([] { const Fft<cf32> second(open_card(), {.shape = {256}}); }).count(Action::build) == 0);
}

}  // namespace
}  // namespace clsignal::test::card
