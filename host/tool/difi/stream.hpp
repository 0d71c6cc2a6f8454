// Reads one DIFI stream as a recording.
#pragma once

#include <memory>

#include "tool/difi/datagrams.hpp"
#include "tool/recordings/recording.hpp"

namespace tool::difi {

/// Reads datagrams until the rate and the depth are known, and keeps the data packets among them for the first read.
/// `file_bytes` is the size of a capture, from which the recording's length is estimated.
std::unique_ptr<Source> read_stream(std::unique_ptr<Datagrams> datagrams, const InputOptions& options,
                                    std::optional<std::uint64_t> file_bytes = {});

}  // namespace tool::difi
