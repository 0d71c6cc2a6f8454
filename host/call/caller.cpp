#include "call/caller.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "math/integers.hpp"
#include "runtime/access.hpp"
#include "runtime/quirks.hpp"

namespace clsignal::call {
namespace {

constexpr std::size_t staging_limit_bytes = 64 << 20;
// Enough for the operands of a caller that alternates between two sets of spans.
constexpr std::size_t most_kept_buffers = 8;

// One operand's region for a piece of a host call.
struct HostRegion {
    HostRegion(const Use& use, std::size_t first, std::size_t count)
        : region(use.region(first, count)),
          element_bytes(use.operand.element_bytes),
          written(use.written),
          // Only an output is written to, and an output comes from a mutable span.
          start(static_cast<std::byte*>(const_cast<void*>(use.operand.host)) + region.offset * element_bytes) {}

    [[nodiscard]] std::size_t extent_bytes() const { return region.extent() * element_bytes; }
    [[nodiscard]] std::size_t row_bytes() const { return region.length * element_bytes; }
    [[nodiscard]] std::size_t packed_bytes() const { return region.rows * row_bytes(); }
    [[nodiscard]] std::size_t rows() const { return region.length == 0 ? 0 : region.rows; }
    [[nodiscard]] std::byte* row(std::size_t number) const { return start + number * region.pitch * element_bytes; }

    Region region;
    std::size_t element_bytes;
    bool written;
    std::byte* start;
};

std::vector<HostRegion> regions_of(const Request& request, std::size_t first, std::size_t count) {
    std::vector<HostRegion> regions;
    regions.reserve(request.operands.size());
    for (const Use& use : request.operands) {
        regions.emplace_back(use, first, count);
    }
    return regions;
}

std::size_t packed_bytes_of(const std::vector<HostRegion>& regions) {
    std::size_t bytes = 0;
    for (const HostRegion& region : regions) {
        bytes += region.packed_bytes();
    }
    return bytes;
}

// A piece of planar data spans nearly the whole operand, so splitting cannot make it fit one allocation.
bool can_borrow(const Device& device, const Request& request) {
    return device.shares_host_memory && std::ranges::all_of(request.operands, [&](const Use& use) {
               const HostRegion whole(use, 0, request.units);
               const bool aligned = std::bit_cast<std::uintptr_t>(whole.start) % use.operand.alignment == 0;
               return aligned && (whole.rows() <= 1 || whole.extent_bytes() <= device.max_allocation_bytes);
           });
}

// The most units from `first` on that go to the device at once.
std::size_t piece_size(const Device& device, const Request& request, std::size_t first, bool borrowed) {
    const auto largest_bytes = [&](std::size_t count) {
        std::size_t bytes = 0;
        for (const Use& use : request.operands) {
            const HostRegion piece(use, first, count);
            bytes = std::max(bytes, borrowed ? piece.extent_bytes() : piece.packed_bytes());
        }
        return bytes;
    };
    std::size_t limit = device.max_allocation_bytes;
    if (!borrowed) {
        // One of a batch of interleaved arrays spans nearly as much memory as all of them.
        limit = std::min(limit, std::max(staging_limit_bytes, 2 * largest_bytes(1)));
    }
    const std::size_t remaining = request.units - first;
    if (largest_bytes(remaining) <= limit) {
        return remaining;
    }
    return math::least_where(1, remaining, [&](std::size_t count) { return largest_bytes(count + 1) > limit; });
}

}  // namespace

Caller::Caller(runtime::Engine& engine)
    : engine_(engine.shared_from_this()),
      zero_copy_alignment_(runtime::zero_copy_alignment(engine.facts().device)),
      poller_(engine) {}

void Caller::reserve(std::initializer_list<std::size_t> operand_bytes) {
    const Device& device = engine_->facts().device;
    if (device.shares_host_memory) {
        return;
    }
    const std::size_t limit = std::min<std::size_t>(staging_limit_bytes, device.max_allocation_bytes);
    staging_.clear();
    for (const std::size_t bytes : operand_bytes) {
        staging_.emplace_back().reserve(*engine_, std::min(bytes, limit));
    }
}

Event Caller::run(const Request& request, const std::vector<Event>& after) {
    validate(*engine_, request);
    if (request.operands.front().operand.buffer) {
        return run_on_device(request, after);
    }
    try {
        run_on_host(request);
    } catch (...) {
        engine_->drain();
        throw;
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
    return detail::Access::event(engine_, request.submit({views, 0, request.units, wait_list}));
}

void Caller::run_on_host(const Request& request) {
    const Device& device = engine_->facts().device;
    const bool borrowed = can_borrow(device, request);
    for (std::size_t first = 0; first < request.units;) {
        const std::size_t count = piece_size(device, request, first, borrowed);
        if (borrowed) {
            run_borrowed(request, first, count);
        } else {
            run_staged(request, first, count);
        }
        first += count;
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
    for (std::size_t i = 0; i < regions.size(); ++i) {
        if (regions[i].written && memories[i]) {
            // A zero-copy output is complete when the queue's last command is.
            commands.push_back(is_zero_copy(regions[i].start)
                                   ? engine_->last_command()
                                   : engine_->read(*memories[i], 0, regions[i].start, regions[i].extent_bytes()));
        }
    }
    wait_for_all(commands, packed_bytes_of(regions));
}

// In staging memory, the rows of a region are packed.
void Caller::run_staged(const Request& request, std::size_t first, std::size_t count) {
    const std::vector<HostRegion> regions = regions_of(request, first, count);
    staging_.resize(std::max(staging_.size(), regions.size()));
    std::vector<View> views;
    for (std::size_t i = 0; i < regions.size(); ++i) {
        const HostRegion& own = regions[i];
        const runtime::Memory* memory = staging_[i].reserve(*engine_, own.packed_bytes());
        const bool needs_upload = !own.written || own.region.has_gaps;
        for (std::size_t row = 0; needs_upload && row < own.rows(); ++row) {
            engine_->write(*memory, row * own.row_bytes(), own.row(row), own.row_bytes());
        }
        views.push_back({memory, 0, own.rows() > 1 ? own.region.length : own.region.pitch});
    }
    std::vector<runtime::CompletionPtr> commands{request.submit({views, first, count, {}})};
    for (std::size_t i = 0; i < regions.size(); ++i) {
        const HostRegion& own = regions[i];
        for (std::size_t row = 0; own.written && row < own.rows(); ++row) {
            commands.push_back(engine_->read(*views[i].memory, row * own.row_bytes(), own.row(row), own.row_bytes()));
        }
    }
    wait_for_all(commands, packed_bytes_of(regions));
}

// The last command finishes last, so waiting for it first puts the thread to sleep only once.
void Caller::wait_for_all(const std::vector<runtime::CompletionPtr>& commands, std::size_t operand_bytes) {
    poller_.poll(*engine_, commands.back(), operand_bytes);
    for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
        engine_->wait(*command);
    }
}

}  // namespace clsignal::call
