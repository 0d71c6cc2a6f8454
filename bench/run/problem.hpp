// A problem as it is named on the command line, such as "fir:taps=257,type=cu8".
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clsignal/context.hpp"
#include "tool/formats.hpp"

namespace bench {

class Problem {
public:
    explicit Problem(const std::string& text);

    [[nodiscard]] const std::string& operator_name() const { return operator_; }

    std::size_t number(const std::string& key, std::size_t otherwise);
    /// The index of the value among `names`; 0 if it is not given.
    std::size_t choice(const std::string& key, std::initializer_list<std::string_view> names);
    tool::Format format(const std::string& key);

    /// Refuses any key that has not been asked for.
    void require_all_used() const;

private:
    const std::string* find(const std::string& key);

    std::string text_;
    std::string operator_;
    std::map<std::string, std::string> values_;
    std::set<std::string> known_;
};

struct Workload {
    std::string description{};
    std::size_t samples = 0;  ///< Of input, per call.
    std::function<void()> on_device{};
    std::function<void()> on_host{};
};

struct Operator {
    std::string_view name;
    std::string_view keys;  ///< For --help.
    std::vector<std::string> standard_problems;
    Workload (*prepare)(const clsignal::Context&, Problem&);
};

Operator fir_operator();
Operator fft_operator();
std::vector<Operator> multirate_operators();
std::vector<Operator> nr_operators();

}  // namespace bench
