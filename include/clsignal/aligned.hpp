// Page-aligned host memory, which some runtimes need before they use a caller's span without copying it.
#pragma once

#include <cstddef>
#include <limits>
#include <new>
#include <vector>

namespace clsignal {

template <class T>
class AlignedAllocator {
public:
    using value_type = T;

    AlignedAllocator() = default;
    template <class U>
    AlignedAllocator(const AlignedAllocator<U>& /*other*/) noexcept {}

    [[nodiscard]] T* allocate(std::size_t count) {
        if (count > (std::numeric_limits<std::size_t>::max() - page) / sizeof(T)) {
            throw std::bad_array_new_length();
        }
        return static_cast<T*>(::operator new (count * sizeof(T), std::align_val_t{page}));
    }

    void deallocate(T* memory, std::size_t /*count*/) noexcept { ::operator delete (memory, std::align_val_t{page}); }

    friend bool operator==(const AlignedAllocator& /*a*/, const AlignedAllocator& /*b*/) noexcept { return true; }

private:
    static constexpr std::size_t page = 4096;
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

}  // namespace clsignal
