// libFuzzer's entry, for `./dev fuzz`.
#include <cstdint>

#include "fuzz/parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    clsignal::test::feed_parser({reinterpret_cast<const char*>(data), size});
    return 0;
}
