// The readers and the writers of each container.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tool/difi/datagrams.hpp"
#include "tool/input_file.hpp"
#include "tool/recordings/headers.hpp"
#include "tool/recordings/recording.hpp"

namespace tool {

/// Chooses the reader, by --format, by the file's name, or by the file's first bytes.
std::unique_ptr<Source> open_source(const std::string& path, const InputOptions& options);

using Opened = std::unique_ptr<InputFile>;

/// Reads samples that follow each other from `layout.start` on. `before_reading` runs before the first read.
std::unique_ptr<Source> read_raw(Opened file, const RawLayout& layout,
                                 std::function<void(InputFile&)> before_reading = {});
std::unique_ptr<Sink> write_raw(const std::string& path);

std::unique_ptr<Source> read_npy(Opened file, const InputOptions& options);
std::unique_ptr<Sink> write_npy(const std::string& path, const Description& description);

/// read_wav() reads uncompressed WAV itself, and passes every other sound file to read_sound(), which is libsndfile.
std::unique_ptr<Source> read_wav(Opened file, const InputOptions& options);
std::unique_ptr<Source> read_sound(Opened file);

bool is_written_as_sound(const std::string& path);
std::string written_sound_extensions();
/// Returns the encoding in which this kind of sound file holds samples of type `computed`, unless the user chooses.
Encoding usual_sound_encoding(const std::string& path, const Encoding& computed);
std::unique_ptr<Sink> write_sound(const std::string& path, const Description& description);

/// CSV and TSV.
std::unique_ptr<Source> read_table(Opened file, const InputOptions& options);
std::unique_ptr<Sink> write_table(const std::string& path, const Description& description, char delimiter);

/// Returns the files that a path stands for: both files of a SigMF pair, and otherwise the one file.
std::vector<std::string> files_of(const std::string& path);
std::unique_ptr<Source> read_sigmf(const std::string& path);
std::unique_ptr<Source> read_sigmf_archive(Opened opened);
std::unique_ptr<Sink> write_sigmf(const std::string& path, const Description& description, const Mapping& mapping);

/// The socket is bound at the first read, and Ctrl-C then ends the stream.
std::unique_ptr<Source> read_udp(const std::string& address, const Description& samples, bool sequenced);

/// The two sources of DIFI packets. receive_udp() binds the socket at once.
std::unique_ptr<difi::Datagrams> receive_udp(const std::string& address);
std::unique_ptr<difi::Datagrams> read_pcap(Opened file);

}  // namespace tool
