// What is checked in a call on the device, and how a call on the host becomes one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "common/addresses.hpp"
#include "common/fail.hpp"
#include "fft/plan.hpp"
#include "runtime/access.hpp"

namespace clsignal::nr::core {

using fft::Place;

/// Refuses a size that is not a whole number of `unit`, and returns that number.
std::size_t units_in(std::string_view name, std::size_t size, std::size_t unit, std::string_view of_what);
void require_size(std::string_view name, std::size_t size, std::size_t expected, std::string_view because);
void require_room(std::string_view name, std::size_t room, std::size_t needed);

class DeviceCall {
public:
    DeviceCall(runtime::Engine& engine, const std::vector<Event>& after)
        : engine_(engine), after_(detail::Access::wait_list(engine, after)) {}

    template <class T>
    Place input(std::string_view name, const Buffer<T>& buffer) {
        return admit({name, untyped(buffer), sizeof(T)}, false, false);
    }

    /// `count` elements will be written. It may not overlap an earlier operand, unless `in_place` and exactly.
    template <class T>
    Place output(std::string_view name, const Buffer<T>& buffer, std::size_t count, bool in_place = false) {
        require_room(name, buffer.size(), count);
        return admit({name, untyped(buffer.view(0, count)), sizeof(T)}, true, in_place);
    }

    /// `submit` queues the work, and returns its end.
    template <class Submit>
    Event run(const Submit& submit) {
        if (!after_.empty()) {
            engine_.mark(after_);
        }
        return detail::Access::event(engine_.shared_from_this(), submit());
    }

private:
    struct Operand {
        std::string_view name;
        detail::RawBuffer buffer;
        std::size_t element_bytes;
    };

    Place admit(Operand operand, bool written, bool in_place);

    runtime::Engine& engine_;
    std::vector<runtime::CompletionPtr> after_;
    std::vector<Operand> operands_;
};

/// Lends the caller's spans to the device, which uses them where they lie if it can.
class HostCall {
public:
    explicit HostCall(runtime::Engine& engine) : engine_(engine) {}
    HostCall(const HostCall&) = delete;
    HostCall(HostCall&&) = delete;
    HostCall& operator=(const HostCall&) = delete;
    HostCall& operator=(HostCall&&) = delete;
    ~HostCall();

    template <class T>
    Buffer<T> input(std::span<const T> values) {
        return detail::typed<T>(lend(values.data(), nullptr, values.size(), sizeof(T)));
    }

    template <class T>
    Buffer<T> output(std::span<T> values) {
        return detail::typed<T>(lend(values.data(), values.data(), values.size(), sizeof(T)));
    }

    /// Blocks until the outputs are in their spans.
    void finish(const Event& computed);

private:
    struct Loan {
        runtime::MemoryPtr memory;
        void* written;
        std::size_t bytes;
    };

    detail::RawBuffer lend(const void* values, void* written, std::size_t count, std::size_t element_bytes);

    runtime::Engine& engine_;
    std::vector<Loan> loans_;
};

/// The part of a host call's `output` that `count` elements take. Refuses one that is too short or overlaps `input`.
template <class Out, class In>
std::span<Out> room_for(std::string_view name, std::span<Out> output, std::size_t count, std::span<const In> input) {
    require_room(name, output.size(), count);
    if (overlap(host_range(input.data(), input.size_bytes()), host_range(output.data(), count * sizeof(Out)))) {
        refuse("{} overlaps the input", name);
    }
    return output.first(count);
}

/// Calls `piece(first, count)` on runs of a host call's `units`, each of which fits one allocation.
template <class Piece>
void in_pieces(const runtime::Engine& engine, std::size_t units, std::size_t unit_bytes, const Piece& piece) {
    const std::size_t most = std::max<std::size_t>(
        1, std::min<std::size_t>(engine.facts().device.max_allocation_bytes, 256 << 20) / unit_bytes);
    for (std::size_t first = 0; first < units; first += most) {
        piece(first, std::min(most, units - first));
    }
}

}  // namespace clsignal::nr::core
