#include "dispatch/fixture.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "clsignal/aligned.hpp"

namespace clsignal::dispatch {
namespace {

template <class Part>
double part_at(const std::byte* at) {
    Part part{};
    std::memcpy(&part, at, sizeof part);
    return part;
}

double value_of(const SampleFormat& format, const std::byte* at) {
    if (!format.is_integer) {
        return format.is_double() ? part_at<double>(at) : part_at<float>(at);
    }
    if (format.is_unsigned) {
        return (part_at<std::uint8_t>(at) - 127.5) / 128;
    }
    return format.part_bytes == 1 ? part_at<std::int8_t>(at) / 128 : part_at<std::int16_t>(at) / 32768;
}

// Bytes of this value make a NaN in either precision.
constexpr std::byte unwritten{0xFF};

struct Distance {
    double difference = 0;
    double energy = 0;

    void add(std::complex<double> actual, std::complex<double> expected) {
        difference += std::norm(actual - expected);
        energy += std::norm(expected);
    }
    [[nodiscard]] double relative() const { return difference == 0 ? 0 : std::sqrt(difference / energy); }
};

// On a GPU a usual call is about as short as one wait, so several calls are queued and share a wait.
double seconds_per_call(runtime::Engine& engine, const std::function<runtime::CompletionPtr()>& call) {
    constexpr double shortest_seconds = 1e-3;
    const auto timed = [&](std::size_t calls) {
        const Stopwatch stopwatch;
        runtime::CompletionPtr done;
        for (std::size_t i = 0; i < calls; ++i) {
            done = call();
        }
        if (done) {
            engine.wait(done);
        }
        return stopwatch.seconds() / static_cast<double>(calls);
    };
    const double alone = timed(1);
    return engine.facts().is_gpu() && alone < shortest_seconds ? timed(16) : alone;
}

}  // namespace

Samples Samples::noise(SampleType type, std::size_t count, unsigned seed) {
    const SampleFormat& format = format_of(type);
    std::minstd_rand random(seed);
    Samples samples{type, std::vector<std::byte>(count * format.bytes())};
    for (std::size_t at = 0; at < samples.bytes.size(); at += format.part_bytes) {
        const auto code = static_cast<std::uint32_t>(random() >> 8U);
        const double wide = code / 0x1p22 - 1;
        const auto narrow = static_cast<float>(wide);
        const void* part = format.is_double() ? static_cast<const void*>(&wide) : &narrow;
        std::memcpy(&samples.bytes[at], format.is_integer ? &code : part, format.part_bytes);
    }
    return samples;
}

std::complex<double> Samples::operator[](std::size_t i) const {
    const SampleFormat& format = format_of(type);
    const std::byte* at = &bytes[i * format.bytes()];
    return {value_of(format, at), format.parts == 2 ? value_of(format, at + format.part_bytes) : 0};
}

std::vector<std::complex<double>> Samples::values() const {
    std::vector<std::complex<double>> all(size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] = (*this)[i];
    }
    return all;
}

double time_host_call(SampleType input, std::size_t input_size, SampleType output, std::size_t output_size,
                      const std::function<void(AnyConstSpan, AnySpan)>& call) {
    const AlignedVector<std::byte> from(input_size * format_of(input).bytes());
    AlignedVector<std::byte> to(output_size * format_of(output).bytes());
    call({input, from.data(), input_size}, {output, to.data(), output_size});
    const Stopwatch stopwatch;
    call({input, from.data(), input_size}, {output, to.data(), output_size});
    return stopwatch.seconds();
}

Fixture::Fixture(runtime::Engine& engine, const Samples& input, const Answer& answer)
    : engine_(engine),
      type_(answer.type),
      size_(answer.size),
      offset_of_(answer.offset_of),
      is_decibels_(answer.is_decibels),
      bytes_(std::max(answer.size, answer.extent) * format_of(answer.type).bytes()),
      host_input_(input),
      host_output_{type_, std::vector<std::byte>(bytes_)} {
    if (engine.has_device()) {
        input_ = engine.allocate(input.bytes.size(), "a trial's input", input.bytes.data());
        output_ = engine.allocate(bytes_, "a trial's output");
    }
    constexpr std::size_t affordable_products = 1 << 24;
    constexpr std::size_t fewest = 6;
    const std::size_t count = std::clamp<std::size_t>(affordable_products / answer.products, fewest, 1 << 16);
    std::minstd_rand random(1);
    for (std::size_t i = 0; i < std::min(count, answer.size); ++i) {
        std::size_t index = i;
        if (count < answer.size && i >= count / 4) {
            index = i < count / 2 ? answer.size - 1 - (i - count / 4) : random() % answer.size;
        }
        known_.emplace_back(index, answer.at(index));
    }
}

std::array<call::View, 2> Fixture::views(KernelFamily family) const {
    if (family == KernelFamily::native) {
        return {call::View::on_host(host_input_.bytes.data()), call::View::on_host(host_output_.bytes.data())};
    }
    return {call::View{input()}, call::View{output()}};
}

std::size_t Fixture::most_samples(const runtime::Engine& engine) {
    return std::min<std::size_t>(1 << 24, engine.facts().device.max_allocation_bytes / sizeof(cf64));
}

std::optional<Samples> Fixture::elements_of(Samples output) const {
    if (!offset_of_) {
        return output;
    }
    const std::size_t sample_bytes = format_of(type_).bytes();
    Samples elements{type_, std::vector<std::byte>(size_ * sample_bytes)};
    for (std::size_t i = 0; i < size_; ++i) {
        std::byte* stored = &output.bytes[offset_of_(i) * sample_bytes];
        std::copy_n(stored, sample_bytes, &elements.bytes[i * sample_bytes]);
        std::fill_n(stored, sample_bytes, unwritten);
    }
    if (std::ranges::count(output.bytes, unwritten) != std::ssize(output.bytes)) {
        return std::nullopt;
    }
    return elements;
}

double Fixture::error_of(const Samples& output) const {
    const auto linear = [this](std::complex<double> value) {
        return is_decibels_ ? std::complex(std::pow(10, value.real() / 20)) : value;
    };
    Distance from_answer;
    for (const auto& [index, value] : known_) {
        from_answer.add(linear(output[index]), value);
    }
    // Compared with itself, an output shows only its NaNs.
    Distance from_verified;
    const Samples& reference = verified_ ? *verified_ : output;
    for (std::size_t i = 0; known_.size() < output.size() && i < output.size(); ++i) {
        from_verified.add(linear(output[i]), linear(reference[i]));
    }
    const double elsewhere = from_verified.relative();
    return std::isnan(elsewhere) ? elsewhere : std::max(from_answer.relative(), elsewhere);
}

TimedCandidate Fixture::enter(const std::function<runtime::CompletionPtr()>& first_call,
                              const std::function<runtime::CompletionPtr()>& usual_call, KernelFamily family) {
    if (family == KernelFamily::native) {
        std::ranges::fill(host_output_.bytes, unwritten);
        first_call();
    } else {
        engine_.clear(*output_, bytes_, std::to_integer<std::uint8_t>(unwritten));
        engine_.wait(first_call());
        engine_.wait(engine_.read(*output_, 0, host_output_.bytes.data(), bytes_));
    }
    std::optional<Samples> elements = elements_of(host_output_);
    // The tolerance is wider than the promised accuracy, since a few samples are a rough measure, and the answer has
    // its own rounding.
    TimedCandidate timed_candidate{
        .error = elements ? error_of(*elements) : std::numeric_limits<double>::infinity(),
        .tolerance = format_of(type_).is_double() ? 1e-12 : 4e-6,
        .time = [&engine = engine_, usual_call] { return seconds_per_call(engine, usual_call); }};
    if (!verified_ && timed_candidate.is_right()) {
        verified_ = std::move(elements);
    }
    return timed_candidate;
}

}  // namespace clsignal::dispatch
