// How the test drivers answer one of OpenCL's clGet...Info calls.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace clsignal::test {

/// The last three arguments of the call. Each method returns CL_SUCCESS.
struct InfoAnswer {
    std::size_t room;
    void* to;
    std::size_t* size;

    [[nodiscard]] std::int32_t bytes(const void* from, std::size_t count) const {
        if (size != nullptr) {
            *size = count;
        }
        if (to != nullptr) {
            std::memcpy(to, from, std::min(room, count));
        }
        return 0;
    }
    [[nodiscard]] std::int32_t text(std::string_view literal) const {
        return bytes(literal.data(), literal.size() + 1);
    }
    /// A narrower type gets the number's low bytes, which suits a little-endian host.
    [[nodiscard]] std::int32_t number(std::uint64_t value) const { return bytes(&value, sizeof value); }
};

}  // namespace clsignal::test
