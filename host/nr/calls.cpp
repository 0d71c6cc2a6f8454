#include "nr/calls.hpp"

namespace clsignal::nr::core {

std::size_t units_in(std::string_view name, std::size_t size, std::size_t unit, std::string_view of_what) {
    if (size % unit != 0) {
        refuse("{} has a length of {}, which is not a whole number of {} of {}", name, size, of_what, unit);
    }
    return size / unit;
}

void require_size(std::string_view name, std::size_t size, std::size_t expected, std::string_view because) {
    if (size != expected) {
        refuse("{} has a length of {}, but {} makes it {}", name, size, because, expected);
    }
}

void require_room(std::string_view name, std::size_t room, std::size_t needed) {
    if (room < needed) {
        refuse("{} has room for {}, but this call writes {}", name, room, needed);
    }
}

Place DeviceCall::admit(Operand operand, bool written, bool in_place) {
    require_own(engine_, operand.buffer, operand.name);
    if (written) {
        require_writable(engine_, operand.buffer);
        for (const Operand& other : operands_) {
            const auto [own, others] =
                addresses_of(operand.buffer, operand.element_bytes, other.buffer, other.element_bytes);
            if (overlap({own, operand.buffer.size * operand.element_bytes},
                        {others, other.buffer.size * other.element_bytes}) &&
                !(in_place && own == others)) {
                refuse("{} overlaps {}", operand.name, other.name);
            }
        }
    }
    const detail::RawBuffer& buffer = operands_.emplace_back(std::move(operand)).buffer;
    return {buffer.memory.get(), buffer.offset};
}

// After a failure, nothing may still be using the spans.
HostCall::~HostCall() {
    if (!loans_.empty()) {
        engine_.drain();
    }
}

detail::RawBuffer HostCall::lend(const void* values, void* written, std::size_t count, std::size_t element_bytes) {
    const std::size_t bytes = count * element_bytes;
    if (bytes == 0) {
        return {};
    }
    runtime::MemoryPtr memory;
    if (element_bytes == sizeof(cf32) && !is_aligned(values, element_bytes)) {
        memory = engine_.allocate(bytes, "a copy of a span", written == nullptr ? values : nullptr);
    } else {
        memory = written == nullptr ? engine_.borrow_input(values, bytes) : engine_.borrow_output(written, bytes);
    }
    loans_.push_back({memory, written, bytes});
    return {engine_.shared_from_this(), memory, 0, count};
}

void HostCall::finish(const Event& computed) {
    std::vector<runtime::CompletionPtr> reads;
    for (const Loan& loan : loans_) {
        if (loan.written != nullptr) {
            reads.push_back(engine_.read(*loan.memory, 0, loan.written, loan.bytes));
        }
    }
    for (auto read = reads.rbegin(); read != reads.rend(); ++read) {
        engine_.wait(*read);
    }
    computed.wait();
    loans_.clear();
}

}  // namespace clsignal::nr::core
