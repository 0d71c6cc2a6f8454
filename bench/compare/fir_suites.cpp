// The filter rows.
#include <fmt/core.h>

#include "common/measure.hpp"
#include "compare/cufft.hpp"
#include "compare/fir_task.hpp"
#include "compare/suites.hpp"

namespace compare {
namespace {

using Filter = clsignal::Fir<cf32>;

std::shared_ptr<Filter> make_filter(const clsignal::Context& context, const FirTask& task) {
    const clsignal::FirOptions options{.block_size = task.samples};
    return task.complex_taps ? std::make_shared<Filter>(context, task.taps, options)
                             : std::make_shared<Filter>(context, task.real_taps(), options);
}

Entry on_device(const clsignal::Context& context, FirTask& task) {
    const auto filter = make_filter(context, task);
    const auto input = context.upload(std::span(task.input(), task.samples));
    const auto output = context.allocate<cf32>(task.samples);
    const auto run = [=] { filter->enqueue(input, output).done.wait(); };
    return buffer_entry(bench::plan_of(filter->choices()), run, context, output,
                        std::span(task.output).first(task.samples));
}

Entry on_host(const clsignal::Context& context, FirTask& task) {
    return task.host_entry("", [&task, filter = make_filter(context, task)] {
        filter->process({task.input(), task.samples}, task.output);
    });
}

Contest contest_for(const Arena& arena, FirTask& task, const std::string& group) {
    Contest contest{.group = group,
                    .label = fmt::format("{} taps", task.taps.size()),
                    .samples = task.samples,
                    .error = [&task](std::span<const std::byte> result) { return task.error(result); }};
    contest.rivals = {{"clsignal", {[&] { return on_device(arena.context, task); }}},
                      {"clsignal, host spans", {[&] { return on_host(arena.context, task); }}},
                      copy_limit(arena.raw, task.samples * sizeof(cf32))};
#ifdef HAVE_LIQUID
    contest.rivals.push_back(liquid_filter(task));
#endif
    return contest;
}

void long_filter_row(const Arena& arena, std::size_t taps) {
    FirTask task(taps, true, arena.samples, arena.threads);
    Contest contest = contest_for(arena, task, "cf32, complex taps");
    for (const HostPeer& peer : host_peers()) {
        contest.rivals.push_back(host_overlap_save(task, peer));
    }
    for (const DevicePeer& peer : device_peers()) {
        contest.rivals.push_back(device_overlap_save(task, arena.raw, peer));
    }
    add_cufft_overlap_save(contest, task, arena.context.device());
    arena.hold(contest);
}

void short_filter_row(const Arena& arena, std::size_t taps) {
    FirTask task(taps, false, arena.samples, arena.threads);
    Contest contest = contest_for(arena, task, "cf32, real taps");
    contest.rivals.push_back(arithmetic_limit(arena.raw, 2 * taps * task.samples));
#ifdef HAVE_VOLK
    contest.rivals.push_back(volk_direct(task));
#endif
    arena.hold(contest);
}

}  // namespace

std::vector<Suite> fir_suites() {
    return {{"fir-long", {64, 128, 256, 512, 1024, 2048, 4096}, long_filter_row},
            {"fir-short", {16, 24, 32, 40, 48}, short_filter_row}};
}

}  // namespace compare
