// One step of a job as the user wrote it: NAME[:VALUE][,KEY=VALUE...].
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tool {

/// The VALUE of NAME:VALUE has no key in the text, and is stored under this empty key.
inline const std::string main_value;

struct Step {
    std::string name;
    std::map<std::string, std::string> values{};
    /// What messages call the step: its text, or the option from which a command has made the step.
    std::string text{};

    /// Splits the text, and checks nothing but its form. A comma starts a key only if KEY= follows.
    static Step parse(const std::string& text);
    /// Makes the step for a command's option. Messages then call each key by the option of that name.
    static Step from_option(const std::string& name, const std::string& value, const std::string& option);

    /// What a message calls the value of `key`.
    [[nodiscard]] std::string label(const std::string& key = main_value) const;
    /// How the user would turn `key` on, as in "zero-phase=yes" or "--zero-phase".
    [[nodiscard]] std::string switch_for(const std::string& key) const;

    [[nodiscard]] bool has(const std::string& key) const { return values.contains(key); }
    [[nodiscard]] bool is_on(const std::string& key) const;
    /// Each of these calls refuses a value of the wrong form, and a missing value unless there is a default.
    [[nodiscard]] const std::string& word(const std::string& key = main_value) const;
    [[nodiscard]] std::size_t count(const std::string& key, std::size_t least, std::size_t most,
                                    std::optional<std::size_t> otherwise = {}) const;
    [[nodiscard]] double positive(const std::string& key, double otherwise) const;
    /// Returns the index of the value among `names`, or 0 if the key is not given.
    [[nodiscard]] std::size_t choice(const std::string& key, const std::vector<std::string_view>& names) const;

    /// Refuses any of `keys`, which do not go with what `reason` describes.
    void exclude(const std::vector<std::string>& keys, std::string_view reason) const;
};

}  // namespace tool
