// OpenCL runtimes do not survive fork(): their threads stay in the parent.
#pragma once

namespace clsignal::runtime {

/// Records that this process uses OpenCL. Throws in a child process that was forked after the first such call.
void require_own_process();

bool in_forked_child() noexcept;

}  // namespace clsignal::runtime
