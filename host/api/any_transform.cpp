#include "clsignal/any/transform.hpp"

#include <utility>

#include "call/array_front_end.hpp"

namespace clsignal {

AnyTransform::AnyTransform(std::unique_ptr<call::ArrayFrontEnd> front_end) : front_end_(std::move(front_end)) {}

std::size_t AnyTransform::forward(AnyConstSpan input, AnySpan output) {
    return front_end_->run(call::Direction::forward, input, output);
}

std::size_t AnyTransform::inverse(AnyConstSpan input, AnySpan output) {
    return front_end_->run(call::Direction::inverse, input, output);
}

Event AnyTransform::enqueue_forward(const AnyBuffer& input, const AnyBuffer& output, const std::vector<Event>& after) {
    return front_end_->enqueue(call::Direction::forward, input, output, after);
}

Event AnyTransform::enqueue_inverse(const AnyBuffer& input, const AnyBuffer& output, const std::vector<Event>& after) {
    return front_end_->enqueue(call::Direction::inverse, input, output, after);
}

void AnyTransform::set_kernel(AnyConstSpan kernel) { front_end_->op().set_kernel(kernel); }

TransformShape AnyTransform::shape() const {
    const auto [input, output] = front_end_->op().sides(call::Direction::forward);
    return {input.type, output.type, input.layout.stored_shape(), output.layout.stored_shape(),
            front_end_->op().has_inverse()};
}

std::size_t AnyTransform::output_size(std::size_t input_size) const {
    return front_end_->output_size(call::Direction::forward, input_size);
}

std::size_t AnyTransform::inverse_size(std::size_t input_size) const {
    return front_end_->output_size(call::Direction::inverse, input_size);
}

std::size_t AnyTransform::scratch_bytes() const { return front_end_->op().scratch_bytes(); }
std::vector<KernelChoice> AnyTransform::choices() const { return front_end_->op().choices(); }
std::string AnyTransform::describe() const { return front_end_->op().describe(); }

}  // namespace clsignal
