// The verbs that every streaming operator shares.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clsignal/buffer.hpp"
#include "clsignal/event.hpp"
#include "clsignal/export.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

namespace stream {
class Driver;
}

namespace detail {

/// Stream without its sample types.
class CLSIGNAL_API RawStream {
public:
    explicit RawStream(std::unique_ptr<stream::Driver> driver);
    RawStream(const RawStream&) = delete;
    RawStream(RawStream&& other) noexcept;
    RawStream& operator=(const RawStream&) = delete;
    RawStream& operator=(RawStream&& other) noexcept;
    ~RawStream();

    std::size_t process(const void* input, std::size_t input_size, void* output, std::size_t room);
    std::size_t flush(void* output, std::size_t room);
    Queued enqueue(const RawBuffer& input, const RawBuffer& output, const std::vector<Event>& after);
    Queued enqueue_flush(const RawBuffer& output, const std::vector<Event>& after);
    void reset();
    [[nodiscard]] std::size_t output_size(std::size_t input_size) const;
    [[nodiscard]] std::size_t tail_size() const;
    [[nodiscard]] std::string describe() const;

    [[nodiscard]] stream::Driver& driver() const;

private:
    std::unique_ptr<stream::Driver> driver_;
};

/// Sizes count samples over all channels. However the input is cut into calls, the output is the same stream, to
/// rounding. A refused call changes nothing. Streams are move-only and serve one thread at a time.
template <class In, class Out>
class Stream {
public:
    /// Takes all of `input`, writes output_size(input.size()) samples, and returns that count. Blocks.
    std::size_t process(std::span<const In> input, std::span<Out> output) {
        return raw_.process(input.data(), input.size(), output.data(), output.size());
    }

    /// Writes the tail_size() samples that would follow if the input fell silent, returns that count, and resets.
    std::size_t flush(std::span<Out> output) { return raw_.flush(output.data(), output.size()); }

    /// process() on the device, once the events in `after` are complete. Does not block.
    Queued enqueue(const Buffer<In>& input, const Buffer<Out>& output, const std::vector<Event>& after = {}) {
        return raw_.enqueue(untyped(input), untyped(output), after);
    }

    /// flush() on the device. Does not block.
    Queued enqueue_flush(const Buffer<Out>& output, const std::vector<Event>& after = {}) {
        return raw_.enqueue_flush(untyped(output), after);
    }

    /// Starts a new stream. After a failure on the device, calls are refused until this one.
    void reset() { raw_.reset(); }

    /// Exactly what the next call writes for this much input.
    [[nodiscard]] std::size_t output_size(std::size_t input_size) const { return raw_.output_size(input_size); }

    /// Exactly what flush() would write now.
    [[nodiscard]] std::size_t tail_size() const { return raw_.tail_size(); }

    /// What runs, on which device, and why it was chosen. For people: the wording may change.
    [[nodiscard]] std::string describe() const { return raw_.describe(); }

protected:
    explicit Stream(RawStream stream) : raw_(std::move(stream)) {}
    RawStream& raw() { return raw_; }

private:
    friend RawStream& untyped(Stream& stream) { return stream.raw_; }

    RawStream raw_;
};

}  // namespace detail
}  // namespace clsignal
