#include "call/request.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "common/fail.hpp"
#include "math/integers.hpp"
#include "runtime/access.hpp"
#include "runtime/memory.hpp"

namespace clsignal::call {
namespace {

// The bytes that a whole call uses of one operand.
struct ByteRange {
    const void* allocation = nullptr;  // null on the host
    std::uintptr_t start = 0;
    std::size_t bytes = 0;

    [[nodiscard]] bool overlaps(const ByteRange& other) const {
        const bool is_lower = start <= other.start;
        const std::size_t gap = is_lower ? other.start - start : start - other.start;
        return allocation == other.allocation && bytes > 0 && other.bytes > 0 && gap < (is_lower ? bytes : other.bytes);
    }
};

ByteRange validated_range(const runtime::Engine& engine, const Use& use, std::size_t units) {
    const Operand& operand = use.operand;
    const Region region = use.region(0, units);
    const std::size_t needed = std::max(region.extent(), region.elements());
    if (needed > operand.size) {
        refuse("{} has room for {} elements, but this call makes {}", operand.name, operand.size, needed);
    }
    const std::size_t bytes = math::saturating_product(region.extent(), operand.element_bytes);
    if (!operand.buffer) {
        require_address(operand.name, operand.host, operand.size);
        return {nullptr, std::bit_cast<std::uintptr_t>(operand.host), bytes};
    }
    detail::require_own(engine, *operand.buffer, operand.name);
    if (!operand.buffer->memory) {
        return {};
    }
    const runtime::MemoryFacts memory = runtime::facts_of(*operand.buffer->memory);
    if (use.written && memory.read_only) {
        refuse("{} is a view of read-only memory", operand.name);
    }
    return {memory.allocation, memory.origin_bytes + operand.buffer->offset * operand.element_bytes, bytes};
}

void validate_overlap(const Request& request, const Use& use, const Use& other, bool same_start) {
    if (!request.validate_in_place) {
        refuse("{} overlaps {}, and this operator cannot work in place", use.operand.name, other.operand.name);
    }
    if (!same_start) {
        refuse("{} overlaps {}, but they do not start at the same place", use.operand.name, other.operand.name);
    }
    request.validate_in_place();
}

}  // namespace

void require_device_path(std::size_t crossover) {
    if (crossover == always_native) {
        fail(ErrorCode::unsupported, "the native family is forced, and takes spans but no buffers");
    }
}

void validate(const runtime::Engine& engine, const Request& request) {
    std::vector<ByteRange> earlier;
    earlier.reserve(request.operands.size());
    for (const Use& use : request.operands) {
        const ByteRange range = validated_range(engine, use, request.units);
        for (std::size_t i = 0; i < earlier.size(); ++i) {
            const Use& other = request.operands[i];
            if ((use.written || other.written) && range.overlaps(earlier[i])) {
                validate_overlap(request, use, other, range.start == earlier[i].start);
            }
        }
        earlier.push_back(range);
    }
}

}  // namespace clsignal::call
