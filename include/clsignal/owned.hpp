// The pointer through which a public operator owns its implementation.
#pragma once

#include <memory>

#include "clsignal/error.hpp"

namespace clsignal::call {
template <class Core>
struct Callable;
}

namespace clsignal::detail {

/// A unique_ptr whose owner can be moved and destroyed where `T` is incomplete.
template <class T>
class Owned {
public:
    explicit Owned(std::unique_ptr<T> object)
        : object_(object.release(), [](T* owned) { std::default_delete<T>()(owned); }) {}

    T* operator->() const {
        if (!object_) {
            throw Error(ErrorCode::invalid_argument, "this operator has been moved from");
        }
        return object_.get();
    }
    T& operator*() const { return *operator->(); }

private:
    std::unique_ptr<T, void (*)(T*)> object_;
};

}  // namespace clsignal::detail
