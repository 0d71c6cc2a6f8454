#include "call/caller.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "runtime/access.hpp"
#include "runtime/call_scope.hpp"
#include "runtime/quirks.hpp"

namespace clsignal::call {
namespace {

// Enough for the operands of a caller that alternates between two sets of spans.
constexpr std::size_t most_kept_buffers = 8;

// A piece of planar data spans nearly the whole operand, so splitting cannot make it fit one allocation.
bool can_borrow(const Device& device, const Request& request) {
    return std::ranges::all_of(request.operands, [&](const Use& use) {
        const HostRegion whole(use, 0, request.units);
        const auto address = std::bit_cast<std::uintptr_t>(whole.start);
        return runtime::should_borrow(device, address, whole.extent_bytes()) && address % use.operand.alignment == 0 &&
               (whole.rows() <= 1 || whole.extent_bytes() <= device.max_allocation_bytes);
    });
}

}  // namespace

Caller::Caller(runtime::Engine& engine)
    : engine_(engine.shared_from_this()),
      staging_(engine),
      zero_copy_alignment_(runtime::zero_copy_alignment(engine.facts().device)),
      poller_(engine) {}

void Caller::reserve(std::initializer_list<std::size_t> operand_bytes) {
    if (!engine_->facts().device.shares_host_memory) {
        staging_.reserve(operand_bytes, *engine_->lend_link());
    }
}

Event Caller::run(const Request& request, const std::vector<Event>& after) {
    validate(*engine_, request);
    if (request.operands.front().operand.buffer) {
        return run_on_device(request, after);
    }
    if (request.units > 0) {
        run_on_host(request);
    }
    return {};
}

Event Caller::run_on_device(const Request& request, const std::vector<Event>& after) {
    const std::vector<runtime::CompletionPtr> wait_list = detail::Access::wait_list(*engine_, after);
    if (request.units == 0) {
        return detail::Access::event(engine_, engine_->mark(wait_list));
    }
    std::vector<View> views;
    views.reserve(request.operands.size());
    for (const Use& use : request.operands) {
        const detail::RawBuffer& buffer = use.operand.buffer.value();
        views.push_back({buffer.memory.get(), buffer.offset, use.region(0, request.units).pitch});
    }
    const runtime::CallScope scope(*engine_, engine_->queue());
    runtime::CompletionPtr done = request.submit({views, 0, request.units, wait_list});
    engine_->flush();
    return detail::Access::event(engine_, std::move(done));
}

void Caller::run_on_host(const Request& request) {
    const Device& device = engine_->facts().device;
    engine_->wait_for_device_calls();
    const std::shared_ptr<runtime::HostLink> link = engine_->lend_link();
    const runtime::CallScope scope(*engine_, link->kernels());
    try {
        if (!can_borrow(device, request)) {
            staging_.run(request, *link);
            return;
        }
        for (std::size_t first = 0, count = 0; first < request.units; first += count) {
            count = units_within(request, first, request.units - first, device.max_allocation_bytes,
                                 &HostRegion::extent_bytes);
            run_borrowed(request, first, count);
        }
    } catch (...) {
        link->drain();
        throw;
    }
}

bool Caller::is_zero_copy(const std::byte* start) const {
    return zero_copy_alignment_ > 0 && std::bit_cast<std::uintptr_t>(start) % zero_copy_alignment_ == 0;
}

// A buffer object that may hold a copy is never kept, since the copy would be stale at the next call.
runtime::MemoryPtr Caller::borrow(std::byte* start, std::size_t bytes, bool written) {
    for (const Borrowed& kept : borrowed_) {
        if (kept.start == start && kept.bytes == bytes && kept.written == written) {
            return kept.memory;
        }
    }
    runtime::MemoryPtr memory = written ? engine_->borrow_output(start, bytes) : engine_->borrow_input(start, bytes);
    if (memory && is_zero_copy(start)) {
        if (borrowed_.size() == most_kept_buffers) {
            borrowed_.erase(borrowed_.begin());
        }
        borrowed_.push_back({start, bytes, written, memory});
    }
    return memory;
}

void Caller::run_borrowed(const Request& request, std::size_t first, std::size_t count) {
    const std::vector<HostRegion> regions = regions_of(request, first, count);
    std::vector<runtime::MemoryPtr> memories(regions.size());
    std::vector<View> views(regions.size());
    // Outputs come last in a request, and are borrowed first. An input at an output's address shares its buffer object.
    for (std::size_t i = regions.size(); i-- > 0;) {
        const HostRegion& own = regions[i];
        std::size_t bytes = own.extent_bytes();
        for (std::size_t j = 0; j < regions.size() && own.extent_bytes() > 0; ++j) {
            if (regions[j].start == own.start) {
                bytes = std::max(bytes, regions[j].extent_bytes());
                memories[i] = memories[j] ? memories[j] : memories[i];
            }
        }
        if (!memories[i]) {
            memories[i] = borrow(own.start, bytes, own.written);
        }
        views[i] = {memories[i].get(), 0, own.region.pitch};
    }
    std::vector<runtime::CompletionPtr> commands{request.submit({views, first, count, {}})};
    std::size_t operand_bytes = 0;
    for (std::size_t i = 0; i < regions.size(); ++i) {
        operand_bytes += regions[i].packed_bytes();
        if (regions[i].written && memories[i] && !is_zero_copy(regions[i].start)) {
            commands.push_back(engine_->read(*memories[i], 0, regions[i].start, regions[i].extent_bytes()));
        }
    }
    // The call's work, and with it a zero-copy output, is complete when the queue's last command is.
    commands.push_back(engine_->last_command());
    engine_->flush();
    poller_.poll(*engine_, commands.back(), operand_bytes);
    engine_->wait_for_all(commands);
}

}  // namespace clsignal::call
