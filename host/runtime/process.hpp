// OpenCL runtimes do not survive fork(): their threads stay in the parent.
#pragma once

namespace clsignal::runtime {

/// Notes that this process uses OpenCL. Throws in a child that was forked after that.
void require_own_process();

bool in_forked_child() noexcept;

}  // namespace clsignal::runtime
