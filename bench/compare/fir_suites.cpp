// The filter rows.
#include <fmt/core.h>

#include <algorithm>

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
    const auto run = [=] { filter->enqueue(input, output); };
    return buffer_entry(bench::plan_of(filter->choices()), run, context, output,
                        std::span(task.output).first(task.samples));
}

Entry on_host(const clsignal::Context& context, FirTask& task) {
    const auto filter = make_filter(context, task);
    return task.host_entry(bench::plan_of(filter->choices()), [&task, filter] {
        filter->process({task.input(), task.samples}, task.output);
    });
}

// The peers that have a filter of their own follow the `first` rivals.
Contest filter_contest(FirTask& task, const std::string& group, std::vector<Rival> first) {
    Contest contest{.group = group,
                    .label = fmt::format("{} taps", task.taps.size()),
                    .samples = task.samples,
                    .error = [&task](std::span<const std::byte> result) { return task.error(result); },
                    .rivals = std::move(first)};
#ifdef HAVE_IPP
    contest.rivals.push_back(ipp_filter(task));
#endif
#ifdef HAVE_LIQUID
    contest.rivals.push_back(liquid_filter(task));
#endif
    return contest;
}

Contest contest_for(const Arena& arena, FirTask& task, const std::string& group) {
    const std::size_t bytes = task.samples * sizeof(cf32);
    std::vector<Rival> first{{"clsignal", {[&] { return on_device(arena.context, task); }}},
                             {"clsignal, host spans", {[&] { return on_host(arena.context, task); }}},
                             copy_limit(arena.raw(), bytes)};
    if (!arena.context.device().shares_host_memory) {
        first.push_back(bus_limit(arena.raw(), bytes, bytes));
    }
    return filter_contest(task, group, std::move(first));
}

// Overlap-save round each peer's FFT. A peer that also has a filter of its own is listed twice.
void add_overlap_save_peers(Contest& contest, FirTask& task, std::size_t size_count) {
    for (const HostPeer& peer : host_peers()) {
        Rival rival = host_overlap_save(task, peer, size_count);
        if (std::ranges::count(contest.rivals, peer.name, &Rival::name) > 0) {
            rival.name += "-overlap-save";
        }
        contest.rivals.push_back(std::move(rival));
    }
}

void long_filter_row(const Arena& arena, std::size_t taps) {
    FirTask task(taps, true, arena.samples, arena.threads);
    Contest contest = contest_for(arena, task, "cf32, complex taps");
    add_overlap_save_peers(contest, task, 6);
    for (const DevicePeer& peer : device_peers()) {
        contest.rivals.push_back(device_overlap_save(task, arena.raw(), peer));
    }
    if (arena.cuda != nullptr) {
        add_cufft_overlap_save(contest, *arena.cuda, task);
    }
    arena.hold(contest);
}

void short_filter_row(const Arena& arena, std::size_t taps) {
    FirTask task(taps, false, arena.samples, arena.threads);
    Contest contest = contest_for(arena, task, "cf32, real taps");
    contest.rivals.push_back(arithmetic_limit(arena.raw(), 2 * taps * task.samples));
#ifdef HAVE_VOLK
    contest.rivals.push_back(volk_direct(task));
#endif
    arena.hold(contest);
}

}  // namespace

void host_fir_row(const Arena& arena, std::size_t taps) {
    FirTask task(taps, false, arena.samples, arena.threads);
    Contest contest = filter_contest(task, "", {{"clsignal", {[&] { return on_host(arena.context, task); }}}});
    add_overlap_save_peers(contest, task, 4);
    arena.hold(contest);
}

std::vector<Suite> fir_suites() {
    return {{"fir-long", {64, 128, 256, 512, 1024, 2048, 4096}, long_filter_row},
            {"fir-short", {16, 24, 32, 40, 48}, short_filter_row}};
}

}  // namespace compare
