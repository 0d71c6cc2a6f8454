// The resampler at any ratio, and the quality levels. The definition is the continuous tone that the input samples.
#include <cmath>
#include <numbers>
#include <tuple>

#include "api/handles.hpp"
#include "multirate/interpolator.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

constexpr double audio_ratio = 48'000.144 / 44'100;

cf64 tone_at(double frequency, double time) {
    return std::polar(1.0, 2 * std::numbers::pi * std::remainder(frequency * time, 1));
}

template <class T>
std::vector<T> tone_of(double frequency, std::size_t frames) {
    std::vector<T> tone(frames);
    for (std::size_t n = 0; n < frames; ++n) {
        tone[n] = static_cast<T>(tone_at(frequency, static_cast<double>(n)));
    }
    return tone;
}

struct Response {
    double gain_error;
    double spurs_db;  // all the power that is not the tone
};

// Resamples a complex tone of amplitude 1. A tone beyond the band should vanish, so all of its output is spurs.
template <class T>
Response response_to(Resampler<T>& resampler, double frequency) {
    const AnyStream& stream = resampler.any();
    const double ratio = stream.rate_ratio();
    const std::size_t settled = stream.history();
    const std::size_t frames = 2 * settled + static_cast<std::size_t>(std::max(20.0, 150 / ratio));
    const Signal output = run_whole(resampler, tone_of<T>(frequency, frames));
    Signal gains;
    for (std::size_t j = 0; j < output.size(); ++j) {
        const double time = static_cast<double>(j) / ratio;
        if (time >= static_cast<double>(settled) && time < static_cast<double>(frames - settled)) {
            gains.push_back(output[j] / tone_at(frequency, time - stream.delay()));
        }
    }
    const auto count = static_cast<double>(gains.size());
    cf64 gain;
    for (const cf64 one : gains) {
        gain += std::abs(frequency) < ratio / 2 ? one / count : 0;
    }
    double power = 0;
    for (const cf64 one : gains) {
        power += std::norm(one - gain) / count;
    }
    return {std::abs(gain - 1.0), 10 * std::log10(power)};
}

template <class T>
void check_tones(Resampler<T>& resampler, double pass_band, double attenuation_db) {
    const double ratio = resampler.any().rate_ratio();
    const double band = std::min(1.0, ratio) / 2;
    for (const double part : {0.013, -0.55, pass_band, -0.985, 1.0001, -1.02, 1.9, 3.1, -7.05}) {
        if (std::abs(part * band) < 0.5) {
            INFO("ratio ", ratio, ", a tone at ", part, " of the band");
            const Response response = response_to(resampler, part * band);
            CHECK(response.spurs_db < -attenuation_db);
            CHECK((std::abs(part) > pass_band || response.gain_error < 3 * std::pow(10, -attenuation_db / 20)));
        }
    }
}

TEST_CASE("any ratio: flat over 90% of the band with spurs 100 dB down, in every family") {
    const auto check = [](const Context& context) {
        Resampler<cf32> resampler(context, {.ratio = audio_ratio});
        check_no_fallback(resampler.choices());
        check_tones(resampler, 0.9, 100);
    };
    for_each_instruction_set(check);
    for (const KernelFamily family : families) {
        check(open_device(family));
    }
}

TEST_CASE("any ratio: small and large ratios, over the whole range of drift") {
    const Context context("native");
    for (const double ratio : {1.0, 1 / audio_ratio, 0.7, 0.55, 0.4, 0.3, 0.26, 0.02, 1000.0}) {
        Resampler<cf32> resampler(context, {.remove_delay = ratio < 0.5, .ratio = ratio});
        for (const double drift : {0.99, 1.01}) {
            resampler.set_ratio(ratio * drift);
            check_tones(resampler, 0.9, 100);
        }
    }
    Resampler<cf32> slow(context, {.ratio = 1e-4, .quality = ResamplerQuality::low});
    CHECK(slow.choices().size() == 5);
    CHECK(response_to(slow, 0.4e-4).gain_error < 3e-3);
    Resampler<cf32> wide(context, {.ratio = 0.8, .max_drift = 0.5});
    wide.set_ratio(0.4);
    check_tones(wide, 0.9, 100);
}

TEST_CASE("any ratio: each quality keeps its promise, also for up and down") {
    using enum ResamplerQuality;
    const Context context("native");
    for (const auto& [quality, pass_band, attenuation_db] :
         {std::tuple{low, 0.8, 60.0}, {medium, 0.85, 80.0}, {high, 0.9, 100.0}, {best, 0.95, 140.0}}) {
        for (ResamplerOptions options :
             {ResamplerOptions{.ratio = audio_ratio}, {.ratio = 0.11}, {.up = 4, .down = 6}}) {
            options.quality = quality;
            Resampler<cf64> resampler(context, options);
            check_tones(resampler, pass_band, attenuation_db);
        }
    }
}

// The interpolator alone, against the windowed sinc that its polynomials stand for.
void check_interpolator(const Context& context, multirate::Interpolation problem) {
    constexpr std::size_t frames = 3000;
    constexpr double offset = 2.25;
    problem.usual_frames = frames;
    INFO(problem.describe());
    runtime::Engine& engine = *detail::Access::engine(context);
    const auto step = static_cast<stream::FixedPoint>(std::ldexp(problem.step, 64));
    const stream::FractionalClock clock(step, step, static_cast<stream::FixedPoint>(std::ldexp(offset, 64)),
                                        problem.kernel.taps);
    AnyStream stream = api::as_stream(
        engine, std::make_unique<multirate::Interpolator>(engine, problem, clock, dispatch::Constraints{}));
    const auto outputs_before = [&](std::size_t frame) {
        return static_cast<std::size_t>(std::max(0.0, std::ceil((static_cast<double>(frame) - offset) / problem.step)));
    };
    StreamRun run(context, stream, frames);
    run.feed(0, frames, outputs_before);
    run.flush();
    const double half = static_cast<double>(problem.kernel.taps) / 2;
    const double beta = std::numbers::pi * std::sqrt(half * half / 4 - 1);
    std::vector<Signal> expected(problem.channels, Signal(outputs_before(frames + problem.kernel.taps - 1)));
    for (std::size_t j = 0; j < expected[0].size(); ++j) {
        const double time = offset + static_cast<double>(j) * problem.step - half;
        for (auto n = static_cast<std::size_t>(std::max(0.0, std::floor(time - half) + 1));
             n < frames && static_cast<double>(n) <= time + half; ++n) {
            const double distance = time - static_cast<double>(n);
            const double angle = std::numbers::pi * distance;
            const double weight = (angle == 0 ? 1 : std::sin(angle) / angle) *
                                  std::cyl_bessel_i(0, beta * std::sqrt(1 - std::pow(distance / half, 2))) /
                                  std::cyl_bessel_i(0, beta);
            for (std::size_t channel = 0; channel < problem.channels; ++channel) {
                expected[channel][j] += weight * run.inputs[channel].values[n];
            }
        }
    }
    for (std::size_t channel = 0; channel < problem.channels; ++channel) {
        CHECK(relative_error(run.outputs[channel], expected[channel]) < (problem.kernel.degree == 3 ? 3e-8 : 3e-6));
    }
}

TEST_CASE("any ratio: the interpolator in random chunks, on every path") {
    using enum SampleType;
    const std::vector<multirate::Interpolation> problems{
        {.input = f32, .step = 2 / audio_ratio},
        {.input = cf32, .step = std::numbers::e, .channels = 18},
        {.input = cf64, .kernel = {24, 3}, .step = std::numbers::pi / 4, .channels = 3, .layout = Layout::planar},
        {.input = f32, .kernel = {12, 2}, .step = std::numbers::sqrt3, .channels = 2}};
    for (const multirate::Interpolation& problem : problems) {
        for_each_instruction_set([&](const Context& context) { check_interpolator(context, problem); });
    }
    for_sample({problems.size(), 0}, [&](std::size_t i) { check_interpolator(open_mixed(400), problems[i]); });
    for_sample({problems.size(), 1},
               [&](std::size_t i) { check_interpolator(open_device(KernelFamily::group, as_small_gpu), problems[i]); });
}

// Each channel must equal one native call on that channel alone.
void check_chunked(const Context& context, SampleType input, ResamplerOptions options) {
    constexpr std::size_t frames = 6000;
    AnyStream stream = make_resampler(context, input, options);
    INFO(stream.describe());
    options.channels = 1;
    AnyStream alone = make_resampler(Context("native"), input, options);
    StreamRun run(context, stream, frames);
    run.feed(0, frames, [&](std::size_t n) { return alone.output_size(n); });
    run.flush();
    for (std::size_t channel = 0; channel < run.inputs.size(); ++channel) {
        Signal expected = process_stored(alone, run.inputs[channel].stored);
        std::ranges::copy(tail_of(alone), std::back_inserter(expected));
        CHECK(static_cast<double>(expected.size()) >= frames * stream.rate_ratio());
        CHECK(relative_error(run.outputs[channel], expected) < 2e-6);
    }
}

TEST_CASE("any ratio: channels, layouts and integers give the same output however they are chunked" * tag::asan) {
    const std::vector<std::pair<SampleType, ResamplerOptions>> cases{
        {SampleType::i16, {.channels = 20, .remove_delay = true, .ratio = audio_ratio}},
        {SampleType::cu8, {.channels = 2, .layout = Layout::planar, .zero_point = 128, .ratio = 0.07}}};
    for (const auto& [input, options] : cases) {
        check_chunked(Context("native"), input, options);
    }
    for_sample({cases.size()}, [&](std::size_t i) { check_chunked(open_mixed(700), cases[i].first, cases[i].second); });
}

TEST_CASE("any ratio: a new ratio in every call bends the time axis with no click, and builds nothing") {
    constexpr double frequency = 0.31;
    constexpr std::size_t block = 211;
    const std::vector<cf32> input = tone_of<cf32>(frequency, 20 * block);
    for (const KernelFamily family : every_family) {
        const Context context = open_device(family);
        Resampler<cf32> resampler(context, {.ratio = audio_ratio});
        const std::size_t programs = detail::Access::engine(context)->programs_built();
        std::vector<cf32> output(resampler.max_output_size(block));
        Random random = seeded(1);
        double time = -resampler.any().delay();
        double worst = 0;
        for (std::size_t start = 0; start < input.size(); start += block) {
            const double ratio = audio_ratio * (0.99 + 0.005 * static_cast<double>(between(random, 0, 4)));
            resampler.set_ratio(ratio);
            const std::size_t count = resampler.process(std::span(input).subspan(start, block), output);
            for (std::size_t j = 0; j < count; ++j, time += 1 / ratio) {
                worst = std::max(worst, time > 100 ? std::abs(cf64(output[j]) - tone_at(frequency, time)) : 0);
            }
            CHECK(resampler.tail_size() <= resampler.any().max_tail_size());
        }
        CHECK(worst < 1e-5);
        CHECK(detail::Access::engine(context)->programs_built() == programs);
    }
}

TEST_CASE("any ratio: the position is exact, however far into a recording the stream starts" * tag::asan) {
    const Context context("native");
    // In 2^60 frames, this ratio gives a whole number of outputs. So the stream repeats there.
    constexpr double ratio = 1 + 0x1p-30 + 0x1p-52;
    constexpr std::uint64_t far = std::uint64_t{1} << 60;
    Resampler<float> resampler(context, {.ratio = ratio});
    resampler.any().start_at(far);
    const auto surplus = static_cast<std::int64_t>(resampler.any().output_position() - far) - (1 << 30) - (1 << 8);
    CHECK((surplus == 0 || surplus == 1));

    const std::vector<float> input = noise<float>(9000, 1);
    Resampler<float> slower(context, {.remove_delay = true, .ratio = 0.1234});
    const Signal whole = run_whole(slower, input);
    constexpr std::size_t start = 3001;
    const std::size_t settled = start + slower.any().history();
    std::vector<float> unsettled(slower.max_output_size(settled - start));
    slower.any().start_at(start);
    slower.process(std::span(input).subspan(start, settled - start), unsettled);
    const auto first = static_cast<std::ptrdiff_t>(slower.any().output_position());
    CHECK(relative_error(run_whole(slower, {input.begin() + static_cast<std::ptrdiff_t>(settled), input.end()}),
                         {whole.begin() + first, whole.end()}) < 1e-6);
}

TEST_CASE("any ratio: limits and refusals" * tag::asan) {
    const Context context("native");
    const auto check = [&](const std::string& cause, const ResamplerOptions& options) {
        check_refused({cause}, [&] { Resampler<float>(context, options); });
    };
    check("ratio is 0", {.ratio = 0});
    check("ratio is 65537", {.ratio = 65'537});
    check("ratio is nan", {.ratio = std::nan("")});
    check("up and down must stay 1", {.up = 2, .ratio = 1.5});
    check("max_drift is 0.6", {.ratio = 1.5, .max_drift = 0.6});
    check("max_drift is set", {.up = 2, .max_drift = 0.1});
    check("channels is 0", {.channels = 0, .ratio = 1.5});
    check("zero_point", {.zero_point = 128, .ratio = 1.5});
    check("set ratio in their place", {.up = 4097, .quality = ResamplerQuality::low});
    check_refused({"ratio is set", "excludes taps"}, [&] { Resampler<float>(context, {1}, {.ratio = 2}); });
    check_refused({"quality is set"}, [&] { Resampler<float>(context, {1}, {.quality = ResamplerQuality::low}); });
    check_refused({"made with a ratio"}, [&] { Resampler<float>(context, {.up = 2}).set_ratio(2); });

    Resampler<float> resampler(context, {.ratio = 2});
    check_refused({"ratio is 2.03", "1.98 to 2.02"}, [&] { resampler.set_ratio(2.03); });
    check_refused({"ratio is nan"}, [&] { resampler.set_ratio(std::nan("")); });
    check_refused({"no taps"}, [&] { resampler.set_taps({1}); });
    check_refused({"position"}, [&] { resampler.any().start_at(std::uint64_t{1} << 62); });
    CHECK(resampler.output_size(1000) == 2000);
    CHECK(Resampler<float>(context, {.ratio = 0x1p16}).output_size(3) == 3 << 16);
    CHECK(Resampler<float>(context, {.ratio = 0x1p-16}).output_size(std::size_t{1} << 36) == 1 << 20);
}

}  // namespace
}  // namespace clsignal::test
