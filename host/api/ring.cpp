// The handle behind Ring.
#include "clsignal/ring.hpp"

#include <utility>

#include "api/handles.hpp"
#include "pipeline/ring.hpp"

namespace clsignal::detail {

RawRing::RawRing(AnyStream& stream, Sink sink, const RingOptions& options)
    : state_(std::make_unique<pipeline::RingState>(Access::front_end(stream), std::move(sink), options)) {}

std::pair<void*, std::size_t> RawRing::acquire(bool wait) { return state_->acquire(wait); }
void RawRing::commit(std::size_t count) { state_->commit(count); }
void RawRing::drain() { state_->drain(); }
void RawRing::flush() { state_->flush(); }

}  // namespace clsignal::detail
