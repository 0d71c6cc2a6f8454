#include "tool/recordings/npy_header.hpp"

#include <algorithm>
#include <charconv>

#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::size_t longest_header = 1 << 16;

// What follows the key and its colon, or nothing.
std::string_view value_of(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    return colon == std::string_view::npos ? "" : trimmed(header.substr(colon + 1));
}

Encoding encoding_from(std::string_view value, const std::string& name) {
    const std::string_view type =
        value.substr(std::min<std::size_t>(1, value.size()), value.find_first_of("'\"", 1) - 1);
    for (const std::string_view known : {"f4", "f8", "c8", "c16", "i1", "i2", "i4", "i8", "u1", "u2", "u4"}) {
        if (type.find_first_of("<>|=") == 0 && type.substr(1) == known) {
            const bool complex = known[0] == 'c';
            const std::size_t bits = std::stoul(std::string(known.substr(1))) * (complex ? 4 : 8);
            return {complex ? 'f' : known[0], bits, complex, type[0] == '>' && bits > 8};
        }
    }
    fail("{} holds the type {}, but must hold integers, or real or complex numbers of single or double precision", name,
         shown(value.substr(0, value.find(','))));
}

}  // namespace

std::vector<std::uint64_t> NpyHeader::squeezed() const {
    std::vector<std::uint64_t> lengths = shape;
    std::erase(lengths, 1);
    return lengths;
}

NpyHeader read_npy_header(const ReadAt& read_at, const std::string& name) {
    const std::string start = read_at(0, npy_magic.size() + 2);
    if (!start.starts_with(npy_magic) || start.size() < npy_magic.size() + 2) {
        fail("{} is not a .npy file", name);
    }
    const std::size_t length_bytes = start[npy_magic.size()] == 1 ? 2 : 4;
    const std::size_t length = little_endian(read_at(start.size(), length_bytes));
    if (length > longest_header) {
        fail("{} has a header of {} bytes, but the limit is {}", name, length, longest_header);
    }
    const std::string text = read_at(start.size() + length_bytes, length);
    NpyHeader header{.encoding = encoding_from(value_of(text, "descr"), name),
                     .fortran_order = value_of(text, "fortran_order").starts_with("True"),
                     .bytes = start.size() + length_bytes + length};
    std::string_view shape = value_of(text, "shape");
    bool valid = text.size() == length && shape.starts_with('(') && shape.find(')') != std::string_view::npos;
    for (shape = trimmed(shape.substr(0, shape.find(')')), "( ,L"); valid && !shape.empty();
         shape = trimmed(shape, " ,L")) {
        const auto [end, error] =
            std::from_chars(shape.data(), shape.data() + shape.size(), header.shape.emplace_back());
        valid = error == std::errc{};
        shape.remove_prefix(static_cast<std::size_t>(end - shape.data()));
    }
    if (!valid) {
        fail("{} has a damaged header", name);
    }
    return header;
}

}  // namespace tool
