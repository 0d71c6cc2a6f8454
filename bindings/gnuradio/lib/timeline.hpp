// The relation between the numbers of a block's input items and of its output items.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace gr::clsignal {

class timeline {
public:
    /// `rate` is the output items for each input item. 0 means one output item for the whole stream.
    explicit timeline(double rate) : rate_(rate) {}

    [[nodiscard]] double rate() const { return rate_; }

    /// The output item that carries the tags of input item `input`.
    [[nodiscard]] std::uint64_t tagged_output(std::uint64_t input) const { return whole(scaled(input) + 0.5L); }

    /// The output items that may leave after `inputs` input items. No later tag can fall on one of these items.
    [[nodiscard]] std::uint64_t outputs_due(std::uint64_t inputs) const { return whole(scaled(inputs)); }

    /// The output items that last as long as `inputs` input items.
    [[nodiscard]] std::uint64_t duration(std::uint64_t inputs) const {
        return std::max<std::uint64_t>(whole(std::ceil(scaled(inputs))), inputs > 0 ? 1 : 0);
    }

    /// The most input items, up to `limit`, that give no more than `outputs` output items.
    [[nodiscard]] std::size_t inputs_for(std::size_t outputs, std::size_t limit) const {
        const double inputs = static_cast<double>(outputs) / rate_ * (1 + rounding_error);
        return inputs < static_cast<double>(limit) ? static_cast<std::size_t>(inputs) : limit;
    }

private:
    // A rate such as 1/3 is rounded, and a chain's rate is a product of several.
    static constexpr double rounding_error = 2e-15;

    static std::uint64_t whole(long double items) { return static_cast<std::uint64_t>(items); }

    // A product within rounding of a whole or a half number is that number.
    [[nodiscard]] long double scaled(std::uint64_t items) const {
        const long double product = static_cast<long double>(items) * rate_;
        const long double nearest_half = static_cast<long double>(whole(2 * product + 0.5L)) / 2;
        return std::abs(product - nearest_half) <= rounding_error * product ? nearest_half : product;
    }

    double rate_;
};

}  // namespace gr::clsignal
