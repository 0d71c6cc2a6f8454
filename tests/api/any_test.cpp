// The checks and the queries of AnyBuffer, AnyStream and AnyTransform.
#include <cstring>

#include "support/streams.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("any: a buffer keeps its type" * tag::asan) {
    const Context context = open_device();
    const AnyBuffer buffer(context, std::vector<float>{1, 2, 3, 4});
    CHECK(buffer.type() == SampleType::f32);
    buffer.view(2, 2).upload(std::array{7.0F});
    CHECK(context.download(buffer.view(1, 3).typed<float>()) == std::vector<float>{2, 7, 4});
    std::vector<cf32> zeros(3, 1);
    AnyBuffer(context, SampleType::cf32, 3).download(zeros);
    CHECK(zeros == std::vector<cf32>(3));

    check_refused({"f32", "cf32"}, [&] { static_cast<void>(buffer.typed<cf32>()); });
    check_refused({"f64", "f32"}, [&] { buffer.upload(std::array{1.0}); });
    check_refused({"cf32", "f32"}, [&] { buffer.download(zeros); });
    check_refused({"room for 4"}, [&] { buffer.upload(std::vector<float>(5)); });
    check_refused({"null address"}, [&] { buffer.upload({SampleType::f32, nullptr, 1}); });
}

TEST_CASE("any: a stream refuses operands and taps of other types, and then goes on unchanged" * tag::asan) {
    const Context context = open_device();
    AnyStream fir = make_fir(context, SampleType::f32, SampleType::f32, std::array{1.0, -1.0});
    std::vector<float> output(2);
    std::vector<cf32> complex_output(2);
    fir.process(std::array{1.0F}, output);

    check_refused({"input has f64 samples"}, [&] { fir.process(std::array{1.0}, output); });
    check_refused({"output has cf32 samples"}, [&] { fir.process(std::array{1.0F}, complex_output); });
    check_refused({"output has cf32 samples"}, [&] { fir.flush(complex_output); });
    check_refused({"input has i16 samples"}, [&] {
        fir.enqueue({context, SampleType::i16, 2}, {context, SampleType::f32, 2});
    });
    check_refused({"input", "null address"}, [&] { fir.process({SampleType::f32, nullptr, 2}, output); });
    check_refused({"taps has i16 values"}, [&] { fir.set_taps(std::array<std::int16_t, 2>{1, 1}); });
    check_refused({"taps has complex values"}, [&] { fir.set_taps(std::array{cf32(0, 1)}); });
    check_refused({"no step that shifts"}, [&] { fir.set_frequencies(std::array{0.1}); });

    CHECK(fir.process(std::array{3.0F, 7.0F}, output) == 2);
    CHECK(output == std::vector<float>{2, 4});
}

TEST_CASE("any: an operator refuses the changes that it does not have" * tag::asan) {
    const Context context = open_device();
    const std::array taps{1.0F, 2.0F};
    AnyStream resampler = make_resampler(context, SampleType::cf32, taps, {.up = 2});
    check_refused({"complex"}, [&] {
        make_resampler(context, SampleType::f32, taps, {}).set_taps(std::array{cf32(0, 1), cf32(1, 0)});
    });
    check_refused({"fade is 5"}, [&] { resampler.set_taps(taps, {.fade = 5}); });
    check_refused({"no frequency"}, [&] { resampler.set_frequencies(std::array{0.1}); });
    check_refused({"no taps"},
                  [&] { make_stft(context, SampleType::cf32, SampleType::cf32, {.size = 8}).set_taps(taps); });
    check_refused({"only a convolution"},
                  [&] { make_fft(context, SampleType::cf32, SampleType::cf32, {.shape = {8}}).set_kernel(taps); });
    check_refused({"floating-point"}, [&] { detail::frequency_response(std::array<std::int16_t, 1>{1}, {}); });
    check_refused({"data holds ci16"}, [&] {
        make_fft(context, SampleType::cf32, SampleType::cf32,
                 {.shape = {8}, .data = AnyBuffer(context, SampleType::ci16, 4)});
    });
}

TEST_CASE("any: samples and taps may lie at any address" * tag::asan) {
    const std::array values{1.0, 2.0, 4.0};
    Bytes odd(1 + sizeof values);
    std::memcpy(&odd[1], values.data(), sizeof values);
    const AnyConstSpan misaligned(SampleType::f64, &odd[1], values.size());
    std::array<double, 3> output{};
    make_fir(open_device(), SampleType::f64, SampleType::f64, misaligned).process(misaligned, output);
    CHECK(output == std::array{1.0, 4.0, 12.0});
}

TEST_CASE("any: a transform gives its shape, and checks the types of each direction" * tag::wide * tag::asan) {
    const Context context = open_device();
    AnyTransform fft = make_fft(context, SampleType::f32, SampleType::cf32, {.shape = {4}});
    const TransformShape shape = fft.shape();
    CHECK(shape.input == Shape{4});
    CHECK(shape.output == Shape{3});
    CHECK(shape.has_inverse);
    REQUIRE(fft.choices().size() == 2);
    CHECK(fft.choices().front().strategy.starts_with("fft/"));

    std::vector<float> samples{1, 2, 3, 4};
    std::vector<cf32> bins(fft.output_size(samples.size()));
    check_refused({"input has cf32 samples"}, [&] { fft.forward(bins, bins); });
    check_refused({"input has f32 samples"}, [&] { fft.inverse(samples, samples); });
    CHECK(fft.forward(samples, bins) == 3);
    CHECK(relative_error(widen(bins), {10, {-2, 2}, -2}) < 1e-6);

    AnyTransform convolution = make_convolution(context, SampleType::f32, std::array{1.0F, 1.0F}, {.shape = {4}});
    CHECK(convolution.shape().output == Shape{5});
    CHECK_FALSE(convolution.shape().has_inverse);
    check_refused({"no inverse"}, [&] { static_cast<void>(convolution.inverse_size(5)); });
    check_refused({"need a real kernel"}, [&] { convolution.set_kernel(std::array{cf32(0, 1), cf32(1, 0)}); });
}

TEST_CASE("any: a stream's shape tells channels from bins" * tag::wide * tag::asan) {
    const Context context = open_device();
    const auto channels_and_bins = [](const auto& stream) {
        const StreamShape shape = stream.any().shape();
        return std::array{shape.input_channels, shape.output_channels, shape.bins};
    };
    using Counts = std::array<std::size_t, 3>;
    CHECK(channels_and_bins(Channelizer<cf32>(context, {1, 1, 1, 1}, {.channels = 4})) == Counts{1, 4, 1});
    CHECK(channels_and_bins(Stft<float>(context, {.size = 8})) == Counts{1, 1, 5});
    CHECK(channels_and_bins(Welch<cf32>(context, {.size = 8})) == Counts{1, 1, 8});
    CHECK(channels_and_bins(DownConverter<cf32>(context, {1}, {.frequencies = {0.1, 0.2, 0.3}, .channels = 2})) ==
          Counts{2, 6, 1});
    CHECK(channels_and_bins(chain<cf32>(context).fft(8).power().filter({0.5, 0.5}).build({64})) == Counts{1, 1, 8});
}

TEST_CASE("any: a choice gives the strategy and its parameters as data") {
    const OverlapSave<cf32> filter(open_device(KernelFamily::lanes), noise<float>(100, 1), {.fft_size = 1024});
    REQUIRE(filter.choices().size() == 1);
    const KernelChoice choice = filter.choices().front();
    CHECK(choice.strategy == "overlap-save/lanes");
    CHECK(choice.family == KernelFamily::lanes);
    CHECK(choice.parameters.at("fft_size") == 1024);
    CHECK_FALSE(choice.fallback);
    CHECK(choice.tuned_for.empty());
}

}  // namespace
}  // namespace clsignal::test
