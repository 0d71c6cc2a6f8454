// A problem as it is named on the command line, such as "fir:taps=257,type=cu8".
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "catalogue/catalogue.hpp"

namespace bench {

class Problem final : public clsignal::catalogue::Settings {
public:
    explicit Problem(const std::string& text);

    [[nodiscard]] const std::string& operator_name() const { return operator_; }

    std::size_t number(const std::string& key, std::size_t otherwise) override;
    std::size_t choice(const std::string& key, std::initializer_list<std::string_view> names) override;
    clsignal::SampleType sample_type() override;
    void require_all_used() const override;
    void reject(const std::string& reason) const override;

private:
    const std::string* find(const std::string& key);

    std::string text_;
    std::string operator_;
    std::map<std::string, std::string> values_;
    std::set<std::string> known_;
};

}  // namespace bench
