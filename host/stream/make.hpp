// From an operator to the handle that the public classes hold, and back.
#pragma once

#include <memory>
#include <utility>

#include "runtime/access.hpp"
#include "stream/driver.hpp"

namespace clsignal::stream {

inline detail::RawStream as_stream(const Context& context, std::unique_ptr<Operator> op) {
    return detail::RawStream(std::make_unique<Driver>(detail::Access::engine(context), std::move(op)));
}

template <class Op>
Op& operator_of(detail::RawStream& stream) {
    return dynamic_cast<Op&>(stream.driver().op());
}

}  // namespace clsignal::stream
