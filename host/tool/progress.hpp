// A progress bar on standard error. The bar only appears on a terminal.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace tool {

class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar(ProgressBar&&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ProgressBar& operator=(ProgressBar&&) = delete;
    ~ProgressBar() { clear(); }

    /// Redraws at most ten times a second. Without a fraction there is no bar and no time left, only the text.
    void show(std::optional<double> fraction, std::string_view text);
    /// Erases the bar, so that other output can follow.
    void clear();

    [[nodiscard]] double seconds() const;

private:
    bool on_terminal_;
    bool drawn_ = false;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    double drawn_at_ = 0;
};

}  // namespace tool
