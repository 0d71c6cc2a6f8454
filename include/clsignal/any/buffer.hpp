// Samples in device memory, with a type that is known only at run time.
#pragma once

#include <cstddef>
#include <utility>

#include "clsignal/any/span.hpp"
#include "clsignal/buffer.hpp"
#include "clsignal/context.hpp"
#include "clsignal/export.hpp"

namespace clsignal {

/// A handle to samples on a device. Copies and views share the memory and keep it alive.
class CLSIGNAL_API AnyBuffer {
public:
    /// Allocates `count` samples, with every byte zero.
    AnyBuffer(const Context& context, SampleType type, std::size_t count);

    /// Allocates a copy of `samples`.
    AnyBuffer(const Context& context, AnyConstSpan samples);

    /// Shares the memory of a typed buffer.
    template <Sample T>
    AnyBuffer(const Buffer<T>& buffer) : AnyBuffer(sample_type_of<T>, untyped(buffer)) {}

    /// Returns the type of the buffer's samples.
    [[nodiscard]] SampleType type() const noexcept { return type_; }

    /// Returns the number of samples.
    [[nodiscard]] std::size_t size() const noexcept { return raw_.memory ? raw_.size : 0; }

    /// Returns a view of `count` samples from sample `offset` on. The offset needs no alignment.
    [[nodiscard]] AnyBuffer view(std::size_t offset, std::size_t count) const {
        return {type_, raw_.view(offset, count)};
    }

    /// Returns the same memory as a typed buffer. Throws unless `T` is the buffer's sample type.
    template <Sample T>
    [[nodiscard]] Buffer<T> typed() const {
        return detail::typed<T>(raw_as(sample_type_of<T>));
    }

    /// Copies `samples` to the start of the buffer, after the work queued so far. Blocks.
    void upload(AnyConstSpan samples) const;

    /// Copies the whole buffer to the start of `samples`, after the work queued so far. Blocks.
    void download(AnySpan samples) const;

private:
    friend struct detail::Access;
    AnyBuffer(SampleType type, detail::RawBuffer raw) : type_(type), raw_(std::move(raw)) {}
    [[nodiscard]] detail::RawBuffer raw_as(SampleType type) const;

    SampleType type_;
    detail::RawBuffer raw_;
};

}  // namespace clsignal
