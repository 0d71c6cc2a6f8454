#include "runtime/process.hpp"

#include <pthread.h>

#include <atomic>

#include "common/fail.hpp"

namespace clsignal::runtime {
namespace {

std::atomic<bool>& forked() {
    static std::atomic<bool> flag = false;
    return flag;
}

}  // namespace

void require_own_process() {
    [[maybe_unused]] static const int watching = pthread_atfork(nullptr, nullptr, [] { forked() = true; });
    if (forked()) {
        fail(ErrorCode::unsupported,
             "OpenCL does not work in a process forked after its first use: fork before using clsignal, or exec");
    }
}

bool in_forked_child() noexcept { return forked(); }

}  // namespace clsignal::runtime
