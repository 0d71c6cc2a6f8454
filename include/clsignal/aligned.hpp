// Page-aligned host memory, which some runtimes need before they use a caller's span without copying it.
#pragma once

#include <cstddef>
#include <limits>
#include <new>
#include <vector>

namespace clsignal {

/// A standard allocator that aligns memory to 4096 bytes.
/// A device that shares the host's memory can use such memory without a copy.
template <class T>
class AlignedAllocator {
public:
    using value_type = T;

    AlignedAllocator() = default;
    template <class U>
    AlignedAllocator(const AlignedAllocator<U>& /*other*/) noexcept {}

    /// Allocates room for `count` elements. Throws std::bad_alloc on failure.
    [[nodiscard]] T* allocate(std::size_t count) {
        if (count > (std::numeric_limits<std::size_t>::max() - page) / sizeof(T)) {
            throw std::bad_array_new_length();
        }
        return static_cast<T*>(::operator new (count * sizeof(T), std::align_val_t{page}));
    }

    /// Frees memory that allocate() returned.
    void deallocate(T* memory, std::size_t /*count*/) noexcept { ::operator delete (memory, std::align_val_t{page}); }

    friend bool operator==(const AlignedAllocator& /*a*/, const AlignedAllocator& /*b*/) noexcept { return true; }

private:
    static constexpr std::size_t page = 4096;
};

/// A std::vector whose elements start on a 4096-byte boundary.
template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

}  // namespace clsignal
