// What the entry points of every operator family return. docs/architecture.md says which folders may include which.
//
// Each make_ function throws an error that names a bad option or sample type.
// Each _tasks function gives the self-test a few small problems that between them reach all the strategies.
#pragma once

#include <memory>
#include <vector>

#include "call/array_operator.hpp"
#include "dispatch/task.hpp"
#include "stream/operator.hpp"

namespace clsignal {

using StreamPtr = std::unique_ptr<stream::Operator>;
using ArrayOperatorPtr = std::unique_ptr<call::ArrayOperator>;

}  // namespace clsignal
