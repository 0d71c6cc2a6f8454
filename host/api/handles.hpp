// From an operator to the public handle that holds it.
#pragma once

#include <memory>
#include <utility>

#include "call/array_front_end.hpp"
#include "call/callable.hpp"
#include "clsignal/any/stream.hpp"
#include "clsignal/any/transform.hpp"
#include "runtime/access.hpp"
#include "stream/front_end.hpp"

namespace clsignal::api {

inline runtime::Engine& engine_of(const Context& context) { return *detail::Access::engine(context); }

inline AnyStream as_stream(runtime::Engine& engine, std::unique_ptr<stream::Operator> op) {
    return detail::Access::handle<AnyStream>(std::make_unique<stream::FrontEnd>(engine, std::move(op)));
}

inline AnyTransform as_transform(runtime::Engine& engine, std::unique_ptr<call::ArrayOperator> op) {
    return detail::Access::handle<AnyTransform>(std::make_unique<call::ArrayFrontEnd>(engine, std::move(op)));
}

template <class Core, class... Arguments>
std::unique_ptr<call::Callable<Core>> make_callable(const Context& context, const Arguments&... arguments) {
    return std::make_unique<call::Callable<Core>>(engine_of(context), arguments...);
}

}  // namespace clsignal::api
