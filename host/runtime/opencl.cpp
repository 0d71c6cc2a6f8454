#include "runtime/opencl.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "common/fail.hpp"

namespace clsignal::runtime {

std::string status_text(cl_int status) {
#define NAMED(code) std::pair<cl_int, std::string_view>(code, #code)
    static constexpr std::array names{
        NAMED(CL_DEVICE_NOT_FOUND),
        NAMED(CL_DEVICE_NOT_AVAILABLE),
        NAMED(CL_COMPILER_NOT_AVAILABLE),
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        NAMED(CL_OUT_OF_RESOURCES),
        NAMED(CL_OUT_OF_HOST_MEMORY),
        NAMED(CL_BUILD_PROGRAM_FAILURE),
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        NAMED(CL_INVALID_VALUE),
        NAMED(CL_INVALID_PLATFORM),
        NAMED(CL_INVALID_DEVICE),
        NAMED(CL_INVALID_CONTEXT),
        NAMED(CL_INVALID_COMMAND_QUEUE),
        NAMED(CL_INVALID_MEM_OBJECT),
        NAMED(CL_INVALID_BUILD_OPTIONS),
        NAMED(CL_INVALID_KERNEL_NAME),
        NAMED(CL_INVALID_ARG_INDEX),
        NAMED(CL_INVALID_ARG_SIZE),
        NAMED(CL_INVALID_KERNEL_ARGS),
        NAMED(CL_INVALID_WORK_GROUP_SIZE),
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
        NAMED(CL_INVALID_OPERATION),
        NAMED(CL_INVALID_BUFFER_SIZE),
    };
#undef NAMED
    const auto* entry = std::ranges::find(names, status, &std::pair<cl_int, std::string_view>::first);
    return fmt::format("{} ({})", entry == names.end() ? "OpenCL status" : entry->second, status);
}

void check(cl_int status, std::string_view device, std::string_view action) {
    if (status == CL_SUCCESS) {
        return;
    }
    const bool memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
    fail(memory ? ErrorCode::out_of_memory : ErrorCode::device_failure, "{} could not {}: {}", device, action,
         status_text(status));
}

}  // namespace clsignal::runtime
