#include "tool/parsing/lines.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::size_t longest_byte_order_mark = 4;

// Without a byte-order mark, the zero byte of the first character marks UTF-16.
const char* charset_of(std::string_view start) {
    UErrorCode status = U_ZERO_ERROR;
    const char* marked = ucnv_detectUnicodeSignature(start.data(), static_cast<int>(start.size()), nullptr, &status);
    const std::size_t zero = start.find('\0');
    return marked != nullptr ? marked : zero == 0 ? "UTF-16BE" : zero == 1 ? "UTF-16LE" : "UTF-8";
}

char16_t plain_equivalent(char16_t letter) {
    constexpr std::u16string_view blanks = u"\uFEFF\u00A0\u202F\x1A";
    return letter == u'\u2212' ? u'-' : blanks.find(letter) != none ? u' ' : letter;
}

std::size_t find_line_end(std::string_view text, std::size_t from) {
    const auto* end = std::find_if(text.data() + from, text.data() + text.size(),
                                   [](char letter) { return letter == '\n' || letter == '\r'; });
    return end == text.data() + text.size() ? none : static_cast<std::size_t>(end - text.data());
}

}  // namespace

LineReader::LineReader(ReadBytes read, std::string name, std::size_t longest_line)
    : read_(std::move(read)), name_(std::move(name)), longest_line_(longest_line), converter_(nullptr, ucnv_close) {}

void LineReader::decode_more() {
    std::array<char, 1 << 14> bytes{};
    std::size_t filled = 0;
    while (!ended_ && filled < (converter_ ? 1 : longest_byte_order_mark)) {
        const std::size_t count = read_(std::as_writable_bytes(std::span(bytes)).subspan(filled));
        ended_ = count == 0;
        filled += count;
    }
    UErrorCode status = U_ZERO_ERROR;
    if (!converter_) {
        converter_.reset(ucnv_open(charset_of({bytes.data(), filled}), &status));
    }
    std::array<char16_t, 2 * bytes.size()> letters{};
    const char* from = bytes.data();
    char16_t* end = letters.data();
    ucnv_toUnicode(converter_.get(), &end, end + letters.size(), &from, from + filled, nullptr,
                   static_cast<UBool>(ended_), &status);
    if (status > U_ZERO_ERROR || std::find(letters.data(), end, u'\0') != end) {
        fail("{} is not UTF-8 or UTF-16 text", name_);
    }
    std::transform(letters.data(), end, letters.data(), plain_equivalent);
    icu::UnicodeString(letters.data(), static_cast<int>(end - letters.data())).toUTF8String(text_);
}

bool LineReader::has_line() const {
    const bool rest_of_crlf = line_end_ == '\r' && text_[start_] == '\n';
    return find_line_end(text_, start_ + (rest_of_crlf ? 1 : 0)) != none;
}

std::optional<Line> LineReader::next() {
    std::size_t end = find_line_end(text_, start_);
    while (end == none && !ended_ && text_.size() - start_ <= longest_line_) {
        text_.erase(0, std::exchange(start_, 0));
        const std::size_t searched = text_.size();
        decode_more();
        end = find_line_end(text_, searched);
    }
    const std::string_view text = std::string_view(text_).substr(start_, end - start_);
    if (text.size() > longest_line_) {
        refuse_line(name_, {number_ + 1, text}, "the line is longer than the limit of {} MiB", longest_line_ >> 20U);
    }
    if (end == none && text.empty()) {
        return std::nullopt;
    }
    const char previous_end = std::exchange(line_end_, end == none ? '\0' : text_[end]);
    start_ = end == none ? text_.size() : end + 1;
    if (previous_end == '\r' && line_end_ == '\n' && text.empty()) {
        return next();
    }
    return Line{++number_, text};
}

}  // namespace tool
