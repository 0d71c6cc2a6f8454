// Writes a stream of frames as a recording of any kind.
#pragma once

#include "tool/recordings/recording.hpp"

namespace tool {

/// Encodes floating-point samples and writes them to a recording.
class Writer {
public:
    /// The description's encoding is that of the computed samples.
    /// `format` or the path's extension may choose another encoding for the file.
    Writer(const std::string& path, const std::string& format, Description description, const Mapping& mapping);

    /// Returns the encoding that `format` or the path's extension names, if any. Refuses an unknown encoding.
    static std::optional<Encoding> given_encoding(const std::string& path, const std::string& format);

    void write(const Parts& parts);
    /// Gives the file its final name, and reports samples that are beyond full scale or not finite.
    void commit();

private:
    Encoding encoding_;
    std::unique_ptr<Sink> sink_;
    std::vector<std::byte> buffer_;
    std::size_t clipped_ = 0;
    bool has_non_finite_ = false;
    std::optional<double> peak_;  ///< Only a sound file of floats has its peak measured.
};

}  // namespace tool
