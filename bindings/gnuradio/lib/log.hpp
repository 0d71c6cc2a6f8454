// A block's log.
#pragma once

#include <gnuradio/logger.h>

namespace gr::clsignal {

/// The methods of GNU Radio 3.10.5's logger do not compile as C++20, so messages go to the spdlog logger inside it.
inline spdlog::logger& log_of(const gr::logger_ptr& logger) { return *logger->d_logger; }

}  // namespace gr::clsignal
