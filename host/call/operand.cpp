#include "call/operand.hpp"

#include "common/fail.hpp"
#include "common/values.hpp"
#include "math/integers.hpp"
#include "runtime/access.hpp"

namespace clsignal::call {

Operand::Operand(std::string_view argument, AnyConstSpan samples, SampleType expected)
    : name(argument),
      size(samples.size),
      element_bytes(format_of(expected).bytes()),
      alignment(element_bytes),
      host(samples.data) {
    require_type(name, samples.type, expected);
}

Operand::Operand(std::string_view argument, const AnyBuffer& samples, SampleType expected)
    : name(argument),
      size(samples.size()),
      element_bytes(format_of(expected).bytes()),
      buffer(detail::Access::raw(samples)) {
    require_type(name, samples.type(), expected);
}

std::size_t Operand::whole_units(std::size_t unit, std::string_view units) const {
    if (size % unit != 0) {
        refuse("{} has a length of {}, which is not a whole number of {} of {}", name, size, units, unit);
    }
    return size / unit;
}

void Operand::require_size(std::size_t expected, std::string_view because) const {
    if (size != expected) {
        refuse("{} has a length of {}, but {} makes it {}", name, size, because, expected);
    }
}

std::size_t Region::extent() const { return length == 0 ? 0 : math::saturating_sum((rows - 1) * pitch, length); }

std::size_t Region::elements() const { return math::saturating_product(rows, length); }

RegionOf per_unit(std::size_t elements) {
    return [elements](std::size_t first, std::size_t count) { return Region{first * elements, count * elements}; };
}

}  // namespace clsignal::call
