#include "tool/recordings/headers.hpp"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <vector>

#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/parsing/cells.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::size_t sdriq_header_bytes = 32;
constexpr std::size_t sdriq_checksum_at = 28;
constexpr std::size_t blue_header_bytes = 512;

// Returns the positive number before the unit, or 0.
double number_before(std::string_view word, std::string_view unit) {
    const bool has_digits = word.ends_with(unit) && !word.empty() && is_digit(word[0]);
    const double value = has_digits ? number_in(word.substr(0, word.size() - unit.size())).value_or(0) : 0;
    return value < 1e12 ? value : 0;
}

}  // namespace

bool has_sdriq_header(std::string_view start) {
    return start.size() >= sdriq_header_bytes &&
           crc32(0, reinterpret_cast<const Bytef*>(start.data()), sdriq_checksum_at) ==
               little_endian(start.substr(sdriq_checksum_at, 4));
}

// The header holds the rate, the centre frequency, a time stamp, the bits of a sample, a filler and a CRC-32.
RawLayout parse_sdriq_header(std::string_view start, const std::string& name) {
    if (!has_sdriq_header(start)) {
        fail("{} does not start with SDRangel's header, or that header is damaged: the checksum is wrong", name);
    }
    const std::uint64_t rate_hz = little_endian(start.substr(0, 4));
    const std::uint64_t bits = little_endian(start.substr(20, 4));
    if (rate_hz == 0 || (bits != 16 && bits != 24)) {
        fail("{} says that it has {}-bit samples at {} Hz, but SDRangel writes 16 or 24 bits", name, bits, rate_hz);
    }
    const Encoding encoding = bits == 16 ? Encoding{'i', 16, true} : Encoding{'i', 32, true, false, false, 8};
    return {{.encoding = encoding,
             .rate_hz = static_cast<double>(rate_hz),
             .centre_hz = static_cast<double>(little_endian(start.substr(4, 8)))},
            sdriq_header_bytes};
}

bool has_blue_header(std::string_view start) { return start.starts_with("BLUEEEEI") || start.starts_with("BLUEIEEE"); }

// "IEEE" means big-endian. The header and the data each state their own byte order.
RawLayout parse_blue_header(std::string_view start, const std::string& name) {
    if (!has_blue_header(start) || start.size() < blue_header_bytes) {
        fail("{} does not start with the {} bytes of a MIDAS Blue header", name, blue_header_bytes);
    }
    const auto field = [&](char kind, std::size_t bits, std::size_t offset) {
        return Encoding{kind, bits, false, start[4] == 'I'}.code_at(std::as_bytes(std::span(start)).data() + offset);
    };
    const bool is_detached = field('i', 32, 12) != 0;
    const double data_start = field('f', 64, 32);
    const double data_bytes = field('f', 64, 40);
    const double type = field('i', 32, 48);
    const std::string_view format = start.substr(52, 2);
    const double interval = field('f', 64, 264);
    const bool counts_seconds = field('i', 32, 272) == 1;
    const std::map<char, Encoding> parts{
        {'B', {'i', 8}}, {'I', {'i', 16}}, {'L', {'i', 32}}, {'F', {'f', 32}}, {'D', {'f', 64}}};
    if (is_detached || std::floor(type / 1000) != 1 || !starts_with_one_of(format, "SC") ||
        !parts.contains(format[1])) {
        fail(
            "{} is a MIDAS Blue file of type {} and format {}{}. Only type 1000 is read, in formats such as SF and CI, "
            "with its data attached; save the samples as a raw file",
            name, type, shown(format), is_detached ? " with detached data" : "");
    }
    if (!(data_start >= blue_header_bytes && data_start < 1e15 && data_bytes >= 0 && data_bytes < 1e15)) {
        fail("{} has a damaged header", name);
    }
    Description description{parts.at(format[1])};
    description.encoding.complex = format[0] == 'C';
    description.encoding.big_endian = start[8] == 'I' && description.encoding.bits > 8;
    description.frames = static_cast<std::uint64_t>(data_bytes) / description.frame_bytes();
    if (counts_seconds && interval > 1e-15 && interval < 1e15) {
        description.rate_hz = simplest_near(1 / interval, 1e-12);
    }
    return {description, static_cast<std::uint64_t>(data_start)};
}

std::optional<NamedFacts> facts_in_name(const std::string& path) {
    const std::string stem = std::filesystem::path(path).stem().string();
    std::vector<std::string_view> words;
    split_cells(stem, '_', words);
    std::optional<NamedFacts> facts;
    if (words.size() == 6 && words[0] == "gqrx" && words[5] == "fc" && lower_case(path).ends_with(".raw")) {
        facts = {"gqrx", Encoding{'f', 32, true}, number_before(words[4], ""), number_before(words[3], "")};
    } else if (words.size() >= 3) {
        facts = {"rtl_433", std::nullopt, simplest_near(1e3 * number_before(words.back(), "k"), 1e-14),
                 simplest_near(1e6 * number_before(words[words.size() - 2], "M"), 1e-14)};
    }
    // An RTL-SDR does not tune below 20 MHz, so a name such as from_2M_48k.cf32 means something else.
    const double lowest_centre_hz = facts && facts->program == "rtl_433" ? 20e6 : 0;
    return facts && facts->rate_hz > 0 && facts->centre_hz > lowest_centre_hz ? facts : std::nullopt;
}

}  // namespace tool
