#include "tool/recordings/npy.hpp"

#include <algorithm>
#include <charconv>

#include "tool/failure.hpp"
#include "tool/files.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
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

class NpySource final : public Source {
public:
    explicit NpySource(const std::string& path) : file_(path) {
        name = file_.name();
        files = {path};
        const NpyHeader header = read_npy_header([this](std::size_t count) { return file_.take(count); }, name);
        const std::vector<std::uint64_t> shape = header.squeezed();
        if (header.encoding.kind == 'i' && header.encoding.bits == 64) {
            fail("{} holds 64-bit integers, which have no usual full scale; save it as floats, or as int16", name);
        }
        if (shape.size() > 2 ||
            (shape.size() == 2 && (header.fortran_order || shape[1] > max_channels || shape[1] == 0))) {
            fail("{} must have one axis, or frames by at most {} channels in C order", name, max_channels);
        }
        description = {.encoding = header.encoding,
                       .channels = shape.size() == 2 ? shape[1] : 1,
                       .frames = shape.empty() ? 1 : shape[0]};
        if (description.frames > UINT64_MAX / description.frame_bytes()) {
            fail("{} has a shape that no file can hold", name);
        }
        left_ = *description.frames * description.frame_bytes();
    }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::size_t count = file_.read(buffer.first(std::min<std::uint64_t>(buffer.size(), left_)));
        left_ -= count;
        cut_short_ = count == 0 && left_ > 0;
        return count;
    }

    void report() const override {
        if (cut_short_) {
            notify("{} ends {} bytes before its header says", name, left_);
        }
    }

private:
    InputFile file_;
    std::uint64_t left_ = 0;
    bool cut_short_ = false;
};

// The header has a fixed length, so that the count of frames can be put in at the end.
class NpySink final : public Sink {
public:
    NpySink(const std::string& path, Description description) : file_(path), description_(std::move(description)) {
        const Encoding& encoding = description_.encoding;
        if ((encoding.complex && encoding.kind != 'f') || encoding.bits == 24) {
            wrong_usage("NumPy has no type for {} samples", encoding.name());
        }
        write_header();
    }

    void write(std::span<const std::byte> bytes) override {
        file_.write(bytes);
        frames_ += bytes.size() / description_.frame_bytes();
    }

    void commit() override {
        write_header();
        file_.commit();
    }

private:
    void write_header() {
        const Encoding& encoding = description_.encoding;
        const std::string fields =
            fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({},{}), }}",
                        encoding.big_endian ? '>' : '<', encoding.complex ? 'c' : encoding.kind, encoding.bytes(),
                        frames_, description_.channels > 1 ? fmt::format(" {}", description_.channels) : "");
        file_.rewind();
        file_.write(fmt::format("{}\x01{}\x76{}{:<117}\n", magic, '\0', '\0', fields));
    }

    OutputFile file_;
    Description description_;
    std::uint64_t frames_ = 0;
};

}  // namespace

std::vector<std::uint64_t> NpyHeader::squeezed() const {
    std::vector<std::uint64_t> lengths = shape;
    std::erase(lengths, 1);
    return lengths;
}

NpyHeader read_npy_header(const std::function<std::string(std::size_t)>& take, const std::string& name) {
    const std::string start = take(magic.size() + 2);
    if (!start.starts_with(magic) || start.size() < magic.size() + 2) {
        fail("{} is not a .npy file", name);
    }
    std::string length_bytes = take(start[magic.size()] == 1 ? 2 : 4);
    length_bytes.resize(4);
    const auto length =
        static_cast<std::size_t>(Encoding{'u', 32}.code_at(std::as_bytes(std::span(length_bytes)).data()));
    if (length > longest_header) {
        fail("{} has a header of {} bytes, but the limit is {}", name, length, longest_header);
    }
    const std::string text = take(length);
    NpyHeader header{.encoding = encoding_from(value_of(text, "descr"), name),
                     .fortran_order = value_of(text, "fortran_order").starts_with("True")};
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

std::unique_ptr<Source> read_npy(const std::string& path) { return std::make_unique<NpySource>(path); }

std::unique_ptr<Sink> write_npy(const std::string& path, const Description& description) {
    return std::make_unique<NpySink>(path, description);
}

}  // namespace tool
