// Statuses and their messages.
#include <new>
#include <stdexcept>
#include <string>

#include "api/c/arguments.hpp"
#include "clsignal/version.hpp"

namespace clsignal::c {
namespace {

thread_local std::string last_message;

clsignal_status remember(clsignal_status status, const char* message) noexcept {
    try {
        last_message = message;
    } catch (const std::bad_alloc&) {
        last_message.clear();
    }
    return status;
}

}  // namespace

clsignal_status status_of_exception() noexcept {
    static_assert(CLSIGNAL_DEVICE_FAILURE == 1 + static_cast<int>(ErrorCode::device_failure));
    try {
        throw;
    } catch (const Error& error) {
        return remember(1 + static_cast<int>(error.code()), error.what());
    } catch (const std::bad_alloc&) {
        return remember(CLSIGNAL_OUT_OF_MEMORY, "the host is out of memory");
    } catch (const std::length_error&) {
        return remember(CLSIGNAL_OUT_OF_MEMORY, "an array is too long for the host's memory");
    } catch (const std::exception& error) {
        return remember(CLSIGNAL_INTERNAL_ERROR, error.what());
    } catch (...) {
        return remember(CLSIGNAL_INTERNAL_ERROR, "an unknown exception was thrown");
    }
}

}  // namespace clsignal::c

using namespace clsignal;
using namespace clsignal::c;

const char* clsignal_last_error() { return last_message.c_str(); }

int clsignal_version() { return CLSIGNAL_VERSION_NUMBER; }

clsignal_status clsignal_sample_bytes(clsignal_type type, size_t* bytes) {
    return answer(bytes, "bytes", [&] { return sample_bytes(type_from(type)); });
}
