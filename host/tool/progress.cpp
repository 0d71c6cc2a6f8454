#include "tool/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace tool {
namespace {

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string bar(double fraction, double seconds) {
    constexpr std::size_t cells = 20;
    const std::string filled(static_cast<std::size_t>(fraction * cells), '#');
    const long left = fraction > 0 ? std::lround(std::min(seconds * (1 - fraction) / fraction, 1e7)) : 0;
    return fmt::format("[{:.<{}}] {:3.0f}%  {}", filled, cells, 100 * fraction,
                       fraction > 0 ? fmt::format("{}:{:02} left  ", left / 60, left % 60) : "");
}

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

double ProgressBar::seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void ProgressBar::show(std::optional<double> fraction, std::string_view text) {
    if (!on_terminal_ || (drawn_ && seconds() - drawn_at_ < 0.1)) {
        return;
    }
    drawn_ = true;
    drawn_at_ = seconds();
    const std::string line = (fraction ? bar(std::clamp(*fraction, 0.0, 1.0), drawn_at_) : "").append(text);
    static_cast<void>(std::fprintf(stderr, "\r%s\x1b[K", line.substr(0, terminal_columns() - 1).c_str()));
}

void ProgressBar::clear() {
    if (drawn_) {
        static_cast<void>(std::fputs("\r\x1b[K", stderr));
        drawn_ = false;
    }
}

}  // namespace tool
