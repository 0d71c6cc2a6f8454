#include "clsignal/any/stream.hpp"

#include <utility>

#include "stream/front_end.hpp"
#include "stream/oscillators.hpp"

namespace clsignal {

AnyStream::AnyStream(std::unique_ptr<stream::FrontEnd> front_end) : front_end_(std::move(front_end)) {}

std::size_t AnyStream::process(AnyConstSpan input, AnySpan output) { return front_end_->process(input, output); }

std::size_t AnyStream::flush(AnySpan output) { return front_end_->flush(output); }

Queued AnyStream::enqueue(const AnyBuffer& input, const AnyBuffer& output, const std::vector<Event>& after) {
    return front_end_->enqueue(input, output, after);
}

Queued AnyStream::enqueue_flush(const AnyBuffer& output, const std::vector<Event>& after) {
    return front_end_->enqueue_flush(output, after);
}

void AnyStream::reset() { start_at(0); }

void AnyStream::start_at(std::uint64_t position) { front_end_->start_at(position); }

void AnyStream::set_taps(AnyConstSpan taps, const TapChange& change) { front_end_->op()->set_taps({&taps, 1}, change); }

void AnyStream::set_taps(const std::vector<AnyConstSpan>& filters, const TapChange& change) {
    front_end_->op()->set_taps(filters, change);
}

void AnyStream::set_frequencies(std::span<const double> frequencies) {
    front_end_->op()->retune(stream::phase_steps_for(frequencies));
}

void AnyStream::set_sections(std::span<const Section> sections) { front_end_->op()->set_sections(sections); }
std::vector<cf64> AnyStream::state() { return front_end_->state(); }
void AnyStream::set_state(std::span<const cf64> state) { front_end_->op()->set_state(state); }
void AnyStream::set_ratio(double ratio) { front_end_->op()->set_ratio(ratio); }

StreamShape AnyStream::shape() const { return front_end_->op()->shape(); }
double AnyStream::rate_ratio() const { return front_end_->op()->timing().rate_ratio; }
double AnyStream::delay() const { return front_end_->op()->timing().delay; }
std::size_t AnyStream::history() const { return front_end_->op()->timing().history; }
std::uint64_t AnyStream::output_position() const { return front_end_->output_position(); }
std::size_t AnyStream::output_size(std::size_t input_size) const { return front_end_->output_size(input_size); }
std::size_t AnyStream::input_size_for(std::size_t output_size) const { return front_end_->input_size_for(output_size); }
std::size_t AnyStream::tail_size() const { return tail_size_after(0); }
std::size_t AnyStream::tail_size_after(std::size_t input_size) const { return front_end_->tail_size_after(input_size); }
std::size_t AnyStream::max_output_size(std::size_t input_size) const { return front_end_->max_output_size(input_size); }
std::size_t AnyStream::max_tail_size() const { return front_end_->max_tail_size(); }
std::vector<KernelChoice> AnyStream::choices() const { return front_end_->op()->choices(); }
std::string AnyStream::describe() const { return front_end_->op()->describe(); }

}  // namespace clsignal
