#include "tool/steps/step.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::string_view key_letters = "abcdefghijklmnopqrstuvwxyz-_";

bool starts_with_key(std::string_view text) {
    const std::size_t end = text.find_first_not_of(key_letters);
    return end != none && end > 0 && text[end] == '=';
}

}  // namespace

Step Step::parse(const std::string& text) {
    const std::size_t name_end = std::min(text.size(), text.find_first_of(":,="));
    Step step{text.substr(0, name_end), {}, text};
    if (name_end < text.size() && text[name_end] == '=') {
        wrong_usage("'{}' is not a step; write NAME:VALUE, and join each KEY=VALUE to its step with a comma", text);
    }
    for (std::string_view rest = std::string_view(text).substr(name_end); !rest.empty();) {
        rest.remove_prefix(1);
        std::size_t end = rest.find(',');
        while (end != none && !starts_with_key(rest.substr(end + 1))) {
            end = rest.find(',', end + 1);
        }
        const std::string_view piece = rest.substr(0, end);
        if (const std::size_t comma = piece.rfind(',');
            comma != none && piece.find_first_not_of(key_letters, comma + 1) == none) {
            wrong_usage("'{}' in the step '{}' needs a value, as in {}=yes", piece.substr(comma + 1), text,
                        piece.substr(comma + 1));
        }
        const std::string key = starts_with_key(piece) ? std::string(piece.substr(0, piece.find('='))) : main_value;
        if (!step.values.emplace(key, piece.substr(key.empty() ? 0 : key.size() + 1)).second) {
            wrong_usage("the step '{}' gives {} twice", text, key);
        }
        rest.remove_prefix(piece.size());
    }
    return step;
}

Step Step::from_option(const std::string& name, const std::string& value, const std::string& option) {
    return {name, {{main_value, value}}, option};
}

std::string Step::label(const std::string& key) const {
    if (text.starts_with("--")) {
        return key.empty() ? text : "--" + key;
    }
    return fmt::format("{} in the step '{}'", key.empty() ? "the value" : key, text);
}

std::string Step::switch_for(const std::string& key) const {
    return text.starts_with("--") ? "--" + key : key + "=yes";
}

bool Step::is_on(const std::string& key) const { return choice(key, {"no", "yes"}) == 1; }

const std::string& Step::word(const std::string& key) const {
    if (!has(key)) {
        wrong_usage("{} is missing", label(key));
    }
    return values.at(key);
}

std::size_t Step::count(const std::string& key, std::size_t least, std::size_t most,
                        std::optional<std::size_t> otherwise) const {
    if (!has(key) && otherwise) {
        return *otherwise;
    }
    const double number = number_in(word(key)).value_or(-1);
    if (!(number >= static_cast<double>(least) && number <= static_cast<double>(most) &&
          number == std::floor(number))) {
        wrong_usage("{} is '{}', but must be a whole number from {} to {}", label(key), word(key), least, most);
    }
    return static_cast<std::size_t>(number);
}

double Step::positive(const std::string& key, double otherwise) const {
    const double number = has(key) ? number_in(word(key)).value_or(0) : otherwise;
    if (!(number > 0 && std::isfinite(number))) {
        wrong_usage("{} is '{}', but must be a positive number", label(key), word(key));
    }
    return number;
}

std::size_t Step::choice(const std::string& key, const std::vector<std::string_view>& names) const {
    const auto found = has(key) ? std::ranges::find(names, word(key)) : names.begin();
    if (found == names.end()) {
        wrong_usage("{} is '{}', but must be one of: {}", label(key), word(key), fmt::join(names, ", "));
    }
    return static_cast<std::size_t>(found - names.begin());
}

void Step::exclude(const std::vector<std::string>& keys, std::string_view reason) const {
    for (const std::string& key : keys) {
        if (has(key)) {
            wrong_usage("{} does not go with {}", label(key), reason);
        }
    }
}

}  // namespace tool
