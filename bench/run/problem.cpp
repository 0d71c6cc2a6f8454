#include "run/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "tool/failure.hpp"
#include "tool/formats.hpp"

namespace bench {

Problem::Problem(const std::string& text) : text_(text) {
    std::istringstream rest(text);
    std::getline(rest, operator_, ':');
    for (std::string pair; std::getline(rest, pair, ',');) {
        const std::size_t equals = pair.find('=');
        if (equals == std::string::npos || !values_.emplace(pair.substr(0, equals), pair.substr(equals + 1)).second) {
            tool::wrong_usage("in '{}', '{}' must be KEY=VALUE with a key that is given once", text, pair);
        }
    }
}

const std::string* Problem::find(const std::string& key) {
    known_.insert(key);
    const auto entry = values_.find(key);
    return entry == values_.end() ? nullptr : &entry->second;
}

std::size_t Problem::number(const std::string& key, std::size_t otherwise) {
    constexpr std::size_t largest = 1 << 30;
    const std::string* value = find(key);
    if (value == nullptr) {
        return otherwise;
    }
    std::size_t result = 0;
    const char* end = value->data() + value->size();
    if (std::from_chars(value->data(), end, result).ptr != end || result == 0 || result > largest) {
        tool::wrong_usage("in '{}', {} must be a whole number from 1 to {}", text_, key, largest);
    }
    return result;
}

std::size_t Problem::choice(const std::string& key, std::initializer_list<std::string_view> names) {
    const std::string* value = find(key);
    const auto* name = value == nullptr ? names.begin() : std::ranges::find(names, *value);
    if (name == names.end()) {
        tool::wrong_usage("in '{}', {} must be one of {}", text_, key, fmt::join(names, ", "));
    }
    return static_cast<std::size_t>(name - names.begin());
}

clsignal::SampleType Problem::sample_type() {
    const std::string key = "type";
    const std::string* value = find(key);
    const std::optional<tool::Format> named = tool::format_named(value == nullptr ? "cf32" : *value);
    if (!named) {
        tool::wrong_usage("in '{}', {} must be f32, cf32, f64, cf64, i16, ci16, ci8 or cu8", text_, key);
    }
    return std::visit([]<class T>(std::type_identity<T>) { return clsignal::sample_type_of<T>; }, *named);
}

void Problem::reject(const std::string& reason) const { tool::wrong_usage("in '{}', {}", text_, reason); }

void Problem::require_all_used() const {
    for (const auto& [key, value] : values_) {
        if (!known_.contains(key)) {
            tool::wrong_usage("in '{}', '{}' is none of the keys {}", text_, key, fmt::join(known_, ", "));
        }
    }
}

}  // namespace bench
