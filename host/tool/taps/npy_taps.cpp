// Taps in a .npy file.
#include <algorithm>

#include "tool/failure.hpp"
#include "tool/recordings/npy.hpp"
#include "tool/taps/taps.hpp"

namespace tool {

Taps parse_npy_taps(std::string_view bytes, const std::string& name) {
    const auto take = [&bytes](std::size_t count) {
        std::string taken(bytes.substr(0, count));
        bytes.remove_prefix(taken.size());
        return taken;
    };
    const NpyHeader header = read_npy_header(take, name);
    const std::vector<std::uint64_t> shape = header.squeezed();
    if (shape.size() > 1) {
        fail("{} has {} axes, but taps must have one", name, shape.size());
    }
    const std::uint64_t count = shape.empty() ? 1 : shape[0];
    if (count > std::min(bytes.size() / header.encoding.bytes(), most_values)) {
        fail("{} ends before its {} taps do, or they are more than {}", name, count, most_values);
    }
    Taps taps(count);
    for (std::size_t i = 0; i < count; ++i) {
        taps[i] = header.encoding.codes_at(std::as_bytes(std::span(bytes)).data() + i * header.encoding.bytes());
    }
    return taps;
}

}  // namespace tool
