#include "fir/harness.hpp"

#include <algorithm>
#include <memory>

#include "fir/filter.hpp"
#include "runtime/access.hpp"
#include "stream/driver.hpp"
#include "support/guarded.hpp"

namespace clsignal::test {
namespace {

class Run {
public:
    Run(const Context& context, const FirCase& test)
        : context_(context), problem_(test.problem), random_(seeded(problem_.taps + test.frames)) {
        const bool wide = format_of(problem_.input).is_double();
        const SampleType real_type = wide ? SampleType::f64 : SampleType::f32;
        const SampleType complex_type = wide ? SampleType::cf64 : SampleType::cf32;
        bank_ = {.longest = problem_.taps, .is_complex = problem_.complex_taps};
        while (bank_.filters.size() < problem_.filters) {
            bank_.filters.push_back(
                white_noise(problem_.complex_taps ? complex_type : real_type, problem_.taps, random_).values);
        }
        while (inputs_.size() < problem_.channels) {
            inputs_.push_back(white_noise(problem_.input, test.frames, random_));
        }
        outputs_.resize(problem_.channels * problem_.filters);
        const auto& engine = detail::Access::engine(context);
        const dispatch::Constraints forced{.strategy = test.strategy, .parameters = test.parameters};
        driver_ = std::make_unique<stream::Driver>(
            engine, std::make_unique<fir::Filter>(*engine, problem_, bank_, forced, 127.5));
    }

    // One chunk is long enough for whole segments and tiles; the others are empty, tiny or anything.
    void feed_all(std::size_t frames) {
        std::vector<std::size_t> chunks{0, 1, frames / 2};
        for (std::size_t left = frames - 1 - frames / 2; left > 0; left -= chunks.back()) {
            chunks.push_back(std::min(left, between(random_, 0, between(random_, 0, 1) == 0 ? 9 : frames / 4)));
        }
        std::ranges::shuffle(chunks, random_);
        std::size_t start = 0;
        for (const std::size_t chunk : chunks) {
            feed(start, chunk);
            start += chunk;
            REQUIRE(outputs_[0].size() == (start + problem_.decimation - 1) / problem_.decimation);
        }
        collect(driver_->tail_size(), [&](Guarded& output, std::size_t room, bool on_device) {
            return on_device ? driver_->enqueue_flush(output.to_device(context_), {}).count
                             : driver_->flush(output.data(), room);
        });
    }

    void check_outputs() const {
        const std::string description = driver_->op().describe();
        CAPTURE(description);
        CHECK_FALSE(contains(description, "fallback"));
        for (std::size_t stream = 0; stream < outputs_.size(); ++stream) {
            CAPTURE(stream);
            const Signal expected = direct_sum(inputs_[stream / problem_.filters].values,
                                               bank_.filters[stream % problem_.filters], problem_.decimation);
            CHECK(relative_error(outputs_[stream], expected) <= (format_of(problem_.input).is_double() ? 4e-15 : 2e-6));
        }
    }

private:
    [[nodiscard]] std::size_t index_of(std::size_t stream, std::size_t frame, std::size_t streams,
                                       std::size_t size) const {
        return problem_.layout == Layout::planar ? stream * (size / streams) + frame : frame * streams + stream;
    }

    void feed(std::size_t start, std::size_t frames) {
        const std::size_t bytes = format_of(problem_.input).bytes();
        const std::size_t size = frames * problem_.channels;
        Guarded input(size, bytes, random_);
        for (std::size_t channel = 0; channel < problem_.channels; ++channel) {
            for (std::size_t frame = 0; frame < frames; ++frame) {
                std::copy_n(&inputs_[channel].stored[(start + frame) * bytes], bytes,
                            input.sample(index_of(channel, frame, problem_.channels, size)).begin());
            }
        }
        collect(driver_->output_size(size), [&](Guarded& output, std::size_t room, bool on_device) {
            return on_device ? driver_->enqueue(input.to_device(context_), output.to_device(context_), {}).count
                             : driver_->process(input.data(), size, output.data(), room);
        });
    }

    void collect(std::size_t count, const std::function<std::size_t(Guarded&, std::size_t, bool)>& call) {
        const std::size_t streams = outputs_.size();
        const std::size_t room = count + between(random_, 0, 2 * streams);
        Guarded output(room, format_of(problem_.output).bytes(), random_);
        const bool on_device = between(random_, 0, 1) == 0;
        REQUIRE(call(output, room, on_device) == count);
        if (on_device) {
            output.from_device(context_);
        }
        for (std::size_t stream = 0; stream < streams; ++stream) {
            for (std::size_t frame = 0; frame < count / streams; ++frame) {
                outputs_[stream].push_back(output.take(problem_.output, index_of(stream, frame, streams, room)));
            }
        }
        REQUIRE(output.only_canaries());
    }

    Context context_;
    fir::Problem problem_;
    Random random_;
    fir::Bank bank_;
    std::vector<Samples> inputs_;
    std::vector<Signal> outputs_;
    std::unique_ptr<stream::Driver> driver_;
};

}  // namespace

Signal direct_sum(const Signal& input, const Signal& taps, std::size_t decimation) {
    Signal output;
    for (std::size_t n = 0; n + 1 < input.size() + taps.size(); n += decimation) {
        long double re = 0;
        long double im = 0;
        for (std::size_t k = n < input.size() ? 0 : n + 1 - input.size(); k < taps.size() && k <= n; ++k) {
            const std::complex<long double> x = input[n - k];
            re += taps[k].real() * x.real() - taps[k].imag() * x.imag();
            im += taps[k].real() * x.imag() + taps[k].imag() * x.real();
        }
        output.emplace_back(re, im);
    }
    return output;
}

void check_stream(const Context& context, const FirCase& test) {
    INFO(test.strategy, " for ", test.problem.describe());
    Run run(context, test);
    run.feed_all(test.frames);
    run.check_outputs();
}

fir::Problem fir_problem(SampleType input, std::size_t taps, bool complex_taps, std::size_t decimation) {
    const SampleFormat& format = format_of(input);
    const SampleType real_type = format.is_double() ? SampleType::f64 : SampleType::f32;
    const SampleType complex_type = format.is_double() ? SampleType::cf64 : SampleType::cf32;
    return {.input = input,
            .output = complex_taps || format.parts == 2 ? complex_type : real_type,
            .taps = taps,
            .complex_taps = complex_taps,
            .decimation = decimation,
            .block_size = 3000};
}

}  // namespace clsignal::test
