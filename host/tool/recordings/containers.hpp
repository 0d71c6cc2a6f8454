// The file formats of recordings. Each format has a source file of its name.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tool/recordings/recording.hpp"

namespace tool {

std::unique_ptr<Source> read_raw(const std::string& path, const Encoding& encoding);
std::unique_ptr<Sink> write_raw(const std::string& path);

std::unique_ptr<Source> read_npy(const std::string& path);
std::unique_ptr<Sink> write_npy(const std::string& path, const Description& description);

/// WAV, RF64 and FLAC.
std::unique_ptr<Source> read_sound(const std::string& path);
std::unique_ptr<Sink> write_sound(const std::string& path, Container container, const Description& description);

/// Returns the paths of the metadata and of the data, given either one.
std::vector<std::string> sigmf_pair(const std::string& path);
std::unique_ptr<Source> read_sigmf(const std::string& path);
std::unique_ptr<Source> read_sigmf_archive(const std::string& path);
std::unique_ptr<Sink> write_sigmf(const std::string& path, const Description& description, const Mapping& mapping);

/// The socket is bound at the first read, and Ctrl-C then ends the stream.
std::unique_ptr<Source> read_udp(const std::string& address, const Encoding& encoding, bool sequenced);

}  // namespace tool
