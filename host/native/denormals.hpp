// Denormal numbers slow a CPU down a hundredfold, so a decaying signal would miss its deadlines.
#pragma once

#include <cstdint>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace clsignal::native {

/// Makes the calling thread treat denormal numbers as zero, as the OpenCL kernels do, until the end of a scope.
/// Within the scope, rounding is to nearest and no exception traps, whatever the caller has set.
class DenormalsAreZero {
public:
    DenormalsAreZero() { write(own_mode); }
    DenormalsAreZero(const DenormalsAreZero&) = delete;
    DenormalsAreZero(DenormalsAreZero&&) = delete;
    DenormalsAreZero& operator=(const DenormalsAreZero&) = delete;
    DenormalsAreZero& operator=(DenormalsAreZero&&) = delete;
    ~DenormalsAreZero() { write(callers_mode_); }

private:
#if defined(__SSE2__)
    using Mode = unsigned;
    static constexpr Mode own_mode = 0x9FC0;  // MXCSR's default, with "flush to zero" and "denormals are zero"
    static Mode read() { return _mm_getcsr(); }
    static void write(Mode mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
    using Mode = std::uint64_t;
    static constexpr Mode own_mode = 1U << 24U;  // FPCR's "flush to zero"
    static Mode read() {
        Mode mode = 0;
        asm volatile("mrs %0, fpcr" : "=r"(mode));
        return mode;
    }
    static void write(Mode mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
    using Mode = unsigned;
    static constexpr Mode own_mode = 0;
    static Mode read() { return 0; }
    static void write(Mode /*mode*/) {}
#endif

    Mode callers_mode_ = read();
};

}  // namespace clsignal::native
