// SampleType and AnyBuffer.
#include "clsignal/any/buffer.hpp"
#include "common/values.hpp"
#include "runtime/access.hpp"

namespace clsignal {

std::size_t sample_bytes(SampleType type) { return format_of(type).bytes(); }
std::string_view sample_name(SampleType type) { return format_of(type).name; }
SampleType computed_type_of(SampleType type) { return computed_type(type, format_of(type).parts); }
SampleType real_type_of(SampleType type) { return computed_type(type, 1); }
SampleType complex_type_of(SampleType type) { return computed_type(type, 2); }

AnyBuffer::AnyBuffer(const Context& context, SampleType type, std::size_t count)
    : AnyBuffer(type, context.make_buffer(nullptr, count, sample_bytes(type))) {}

AnyBuffer::AnyBuffer(const Context& context, AnyConstSpan samples) : type_(samples.type) {
    require_address("samples", samples.data, samples.size);
    raw_ = context.make_buffer(samples.data, samples.size, sample_bytes(type_));
}

detail::RawBuffer AnyBuffer::raw_as(SampleType type) const {
    require_type("buffer", type_, type);
    return {raw_.engine, raw_.memory, raw_.offset, size()};
}

// A buffer without a context is empty.
void AnyBuffer::upload(AnyConstSpan samples) const {
    require_type("samples", samples.type, type_);
    require_address("samples", samples.data, samples.size);
    if (raw_.engine) {
        detail::Access::context(raw_.engine).write(samples.data, samples.size, sample_bytes(type_), raw_);
    } else {
        require_within("the number of samples for an empty buffer", samples.size, 0, 0);
    }
}

void AnyBuffer::download(AnySpan samples) const {
    require_type("samples", samples.type, type_);
    require_address("samples", samples.data, samples.size);
    if (raw_.engine) {
        detail::Access::context(raw_.engine).read(raw_, samples.data, samples.size, sample_bytes(type_));
    }
}

}  // namespace clsignal
