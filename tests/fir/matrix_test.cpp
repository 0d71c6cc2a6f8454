// MatrixFir: each strategy against the definition, and then the public interface.
#include <limits>

#include "fir/harness.hpp"
#include "fir/strategies.hpp"
#include "runtime/access.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

using Filters = std::vector<std::vector<float>>;

fir::Problem matrix_of(fir::Problem problem, std::size_t outputs, std::size_t inputs,
                       Layout layout = Layout::interleaved) {
    problem.filters = outputs;
    problem.inputs = inputs;
    problem.layout = layout;
    problem.block_size = 300;
    return problem;
}

fir::Problem diagonal_of(fir::Problem problem, std::size_t channels, Layout layout = Layout::interleaved) {
    problem = matrix_of(problem, 1, 1, layout);
    problem.channels = channels;
    problem.diagonal = true;
    return problem;
}

std::vector<fir::Problem> matrix_problems() {
    using enum SampleType;
    return {matrix_of(fir_problem(f32, 70, false), 2, 2),
            diagonal_of(fir_problem(cf32, 45, true), 3, Layout::planar),
            matrix_of(fir_problem(ci16, 37, true, 3), 2, 3, Layout::planar),
            diagonal_of(fir_problem(i16, 50, true, 2), 2),
            matrix_of(fir_problem(f64, 20, true), 3, 2, Layout::planar),
            matrix_of(fir_problem(cf32, 33, false), 1, 6)};
}

std::vector<fir::Problem> beamformers() {
    using enum SampleType;
    return {matrix_of(fir_problem(cf32, 1, true), 4, 8),  matrix_of(fir_problem(ci16, 1, true), 19, 11),
            matrix_of(fir_problem(f32, 1, false), 3, 5),  matrix_of(fir_problem(cf64, 1, true), 5, 3, Layout::planar),
            matrix_of(fir_problem(i16, 1, true), 1, 300), matrix_of(fir_problem(cu8, 1, false), 7, 1)};
}

Filters noise_filters(std::size_t count, std::size_t taps, std::size_t seed) {
    Filters filters;
    while (filters.size() < count) {
        filters.push_back(noise<float>(taps, seed + filters.size()));
    }
    return filters;
}

// The interleaved output of a full matrix for interleaved input, without the tail.
Signal matrix_sum(const std::vector<float>& input, const Filters& filters, std::size_t inputs) {
    const std::size_t outputs = filters.size() / inputs;
    Signal output(input.size() / inputs * outputs);
    for (std::size_t at = 0; at < output.size(); ++at) {
        for (std::size_t i = 0; i < inputs; ++i) {
            const std::vector<float>& taps = filters[at % outputs * inputs + i];
            for (std::size_t k = 0; k < taps.size() && k <= at / outputs; ++k) {
                output[at] +=
                    static_cast<double>(taps[k]) * static_cast<double>(input[(at / outputs - k) * inputs + i]);
            }
        }
    }
    return output;
}

TEST_CASE("matrix fir: every strategy on the device") {
    const Context context = open_device();
    const runtime::DeviceFacts& facts = detail::Access::engine(context)->facts();
    std::size_t row = 0;
    for (const fir::Strategy& strategy : fir::strategies()) {
        std::vector<fir::Problem> taken = matrix_problems();
        std::erase_if(taken, [&](const fir::Problem& problem) { return strategy.candidates(problem, facts).empty(); });
        if (strategy.family != KernelFamily::native && !taken.empty()) {
            for_sample({taken.size(), row++, 6}, [&](std::size_t i) {
                check_stream(context, {taken[i], std::string(strategy.name), {}, 2500});
            });
        }
    }
}

TEST_CASE("matrix fir: beamformers on the device") {
    const Context context = open_device(KernelFamily::automatic, as_small_gpu);
    const std::vector<fir::Problem> problems = beamformers();
    for_sample({problems.size(), 0, 3}, [&](std::size_t i) {
        check_stream(context, {problems[i], "direct-matrix/lanes", {}, 700});
    });
    for_sample({problems.size(), 1, 3}, [&](std::size_t i) {
        check_stream(context, {problems[i], "weights/group", {}, 700});
    });
}

TEST_CASE("matrix fir: every native strategy" * tag::asan) {
    check_natively(matrix_problems(), 500);
    check_natively(beamformers(), 100);
    check_stream(
        Context("native"),
        {matrix_of(fir_problem(SampleType::f32, 2100, false), 2, 2), "partitioned/native", {{"partition", 32}}, 2500});
}

TEST_CASE("matrix fir: streams that change path at random" * tag::wide) {
    const std::array problems{matrix_of(fir_problem(SampleType::f32, 700, false), 2, 3),
                              diagonal_of(fir_problem(SampleType::cf32, 300, true), 2)};
    for_sample({2 * problems.size(), 0, 2}, [&](std::size_t i) {
        check_stream(open_mixed(300),
                     {.problem = problems.at(i % 2), .frames = 2500, .method = i < 2 ? "partitioned" : "overlap-save"});
    });
}

// Small enough for Oclgrind, which also runs them.
TEST_CASE("matrix fir: small cases" * tag::simulated) {
    const Context context = open_device(KernelFamily::automatic, as_small_gpu);
    check_stream(context, {matrix_of(fir_problem(SampleType::f32, 5, false), 3, 3), "direct-matrix/lanes", {}, 200});
    check_stream(context, {matrix_of(fir_problem(SampleType::cf32, 1, true, 2), 9, 10), "weights/group", {}, 60});
}

TEST_CASE("matrix fir: flat weights are in output-major order, and can be steered") {
    MatrixFir<float> mixer(Context("native"), {1, 2, 3, 10, 20, 30}, {.inputs = 3});
    CHECK(mixer.any().shape().output_channels == 2);
    const std::vector<float> frames{1, 0, 0, 0, 1, 1};
    CHECK(run_whole(mixer, frames) == Signal{1, 10, 5, 50});
    mixer.set_taps({0, 0, 1, 1, 0, 0});
    CHECK(run_whole(mixer, frames) == Signal{0, 1, 1, 0});

    MatrixFir<float> panner(Context("native"), {1, 2}, {.outputs = 2});
    CHECK(run_whole(panner, std::vector<float>{1, 10}) == Signal{1, 2, 10, 20});
    MatrixFir<float> single(Context("native"), {1, 2}, {.outputs = 1, .method = FirMethod::direct});
    CHECK(run_whole(single, std::vector<float>{1, 10}) == Signal{1, 12, 20});

    MatrixFir<float> delays(Context("native"), Filters{{2}, {0, 3}}, {.inputs = 2, .diagonal = true});
    CHECK(run_whole(delays, std::vector<float>{1, 1}) == Signal{2, 0, 0, 3});
}

TEST_CASE("matrix fir: new taps fade in, in a matrix and in a partitioned bank" * tag::asan) {
    constexpr std::size_t frames = 900;
    constexpr std::size_t change_at = 301;
    constexpr std::size_t fade = 400;
    const auto check_fade = [&](auto filter, const Filters& before, const Filters& after, std::size_t inputs) {
        const std::vector<float> input = noise<float>(frames * inputs, 1);
        std::vector<float> output(frames * 2);
        filter.process(std::span(input).first(change_at * inputs), output);
        filter.set_taps(after, {.fade = fade});
        filter.process(std::span(input).subspan(change_at * inputs), std::span(output).subspan(change_at * 2));
        Signal expected = matrix_sum(input, before, inputs);
        const Signal target = matrix_sum(input, after, inputs);
        for (std::size_t at = change_at * 2; at < expected.size(); ++at) {
            const std::size_t faded = std::min(fade, at / 2 - change_at + 1);
            expected[at] += static_cast<double>(faded) / fade * (target[at] - expected[at]);
        }
        CHECK(relative_error(widen(output), expected) <= 2e-6);
    };
    const Filters matrix = noise_filters(6, 150, 2);
    const Filters bank = noise_filters(2, 150, 10);
    for_sample({2 * families.size(), 0, 4}, [&](std::size_t i) {
        for (const Context& context : {open_device(families.at(i % 2)), Context("native")}) {
            if (i < 2) {
                const MatrixFirOptions options{.inputs = 3, .block_size = 32, .method = FirMethod::partitioned};
                check_fade(MatrixFir<float>(context, matrix, options), matrix, noise_filters(6, 150, 20), 3);
            } else {
                const OverlapSaveOptions options{.block_size = 32, .method = FirMethod::partitioned};
                check_fade(OverlapSave<float>(context, bank, options), bank, noise_filters(2, 150, 30), 1);
            }
        }
    });
}

TEST_CASE("matrix fir: long banks and matrices in short blocks are partitioned by the library's own choice") {
    const Filters filters(4, std::vector<float>(40'000, 1));
    const auto method_of = [](const auto& filter) { return filter.choices().front().strategy; };
    const Context native("native");
    CHECK(method_of(MatrixFir<float>(native, filters, {.inputs = 2, .block_size = 256})) == "partitioned/native");
    CHECK(method_of(OverlapSave<float>(native, filters, {.block_size = 256})) == "partitioned/native");
    CHECK(method_of(OverlapSave<float>(native, {1, 2, 3}, {.block_size = 256})) == "overlap-save/native");
    CHECK(method_of(OverlapSave<float>(native, filters)) == "overlap-save/native");
    for_sample({families.size()}, [&](std::size_t i) {
        CHECK(contains(method_of(OverlapSave<float>(open_device(families.at(i)), filters, {.block_size = 256})),
                       "partitioned"));
    });
}

TEST_CASE("matrix fir: limits and refusals") {
    const Context context("native");
    const Filters four(4, {1, 2});
    const auto refuses = [&](const std::vector<std::string>& parts, const auto& filters,
                             const MatrixFirOptions& options) {
        check_refused(parts, [&] { MatrixFir<float>(context, filters, options); });
    };
    refuses({"inputs is 0"}, four, {.inputs = 0});
    refuses({"inputs is 1025", "1024"}, four, {.inputs = 1025});
    refuses({"outputs is 1025", "1024"}, Filters(1025, {1}), {});
    refuses({"inputs times outputs", "65536"}, four, {.inputs = 512, .outputs = 512});
    refuses({"number of filters is 65537"}, Filters(65537, {1}), {});
    refuses({"number of filters is 4", "multiple of inputs, 3"}, four, {.inputs = 3});
    refuses({"number of filters is 4", "matrix has 6"}, four, {.inputs = 2, .outputs = 3});
    refuses({"5 weights", "4 filters"}, std::vector<float>(5), {.inputs = 2, .outputs = 2});
    refuses({"ambiguous", "outputs to 3"}, std::vector<float>(3), {});
    refuses({"outputs is 2", "diagonal"}, four, {.inputs = 4, .outputs = 2, .diagonal = true});
    refuses({"filters[1]"}, Filters{{1}, {std::numeric_limits<float>::infinity()}}, {.inputs = 2});
    Filters uneven(1024, {1});
    uneven.back().resize(32769);
    refuses({"1024 filters of up to 32769 taps", "33554432"}, uneven, {.inputs = 32});
    check_refused({"fft_size", "partitioned"},
                  [&] { OverlapSave<float>(context, four, {.fft_size = 64, .method = FirMethod::partitioned}); });

    MatrixFir<float> matrix(context, four, {.inputs = 2});
    check_refused({"number of filters is 3", "matrix has 4"}, [&] { matrix.set_taps(Filters(3, {1})); });
    CHECK(run_whole(matrix, std::vector<float>{1, 2}) == Signal{3, 3, 6, 6});

    MatrixFir<float> largest(context, std::vector<float>(65536, 1), {.inputs = 1024});
    CHECK(run_whole(largest, std::vector<float>(1024, 1)) == Signal(64, 1024));
}

}  // namespace
}  // namespace clsignal::test
