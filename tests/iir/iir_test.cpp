// Iir against its definition, for every strategy, sample type and layout.
#include "iir/recursion.hpp"

namespace clsignal::test {
namespace {

struct IirCase {
    SampleType input;
    std::size_t sections;
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;
    std::size_t frames = 3000;
};

// The first section remembers thousands of frames, so that states are carried over many spans.
Sections equaliser(std::size_t count) {
    Sections sections = peaking(0.004, 9, 4);
    while (sections.size() < count) {
        const auto place = static_cast<double>(sections.size());
        sections = sections + peaking(0.45 * place / static_cast<double>(count), sections.size() % 2 == 0 ? 4 : -4, 2);
    }
    return sections;
}

void check_iir(const Context& context, const IirCase& test, const Sections& sections) {
    AnyStream filter = make_iir(context, test.input, sections, {.channels = test.channels, .layout = test.layout});
    INFO(filter.describe());
    StreamRun run(context, filter, test.frames);
    run.feed(0, test.frames, [](std::size_t frames) { return frames; });
    run.flush();
    for (std::size_t channel = 0; channel < test.channels; ++channel) {
        CHECK(relative_error(run.outputs[channel], Recursion(sections)(run.inputs[channel].values)) <
              (format_of(test.input).is_double() ? 1e-13 : 2e-6));
    }
}

void check_iir(const Context& context, const IirCase& test) { check_iir(context, test, equaliser(test.sections)); }

constexpr std::array iir_cases{IirCase{SampleType::f32, 4},
                               IirCase{SampleType::f32, 2, 64, Layout::interleaved, 2100},
                               IirCase{SampleType::cf32, 1, 3},
                               IirCase{SampleType::f64, 2, 5, Layout::planar},
                               IirCase{SampleType::cu8, 2, 19, Layout::planar, 2100},
                               IirCase{SampleType::cf64, 1, 37, Layout::interleaved, 2100},
                               IirCase{SampleType::i16, 9, 13},
                               IirCase{SampleType::ci16, 2},
                               IirCase{SampleType::ci8, 1, 75, Layout::interleaved, 2100},
                               IirCase{SampleType::f32, 64}};

TEST_CASE("iir: the native loops match the definition on each instruction set" * tag::asan) {
    for_each_instruction_set([](const Context& context) {
        for (IirCase test : iir_cases) {
            test.frames = test.channels > 8 ? 150 : 1300;
            check_iir(context, test);
        }
    });
}

TEST_CASE("iir: the kernels match the definition") {
    for (std::size_t row = 0; row < families.size(); ++row) {
        for_sample({iir_cases.size(), row, 5},
                   [&](std::size_t index) { check_iir(open_device(families.at(row)), iir_cases.at(index)); });
    }
}

TEST_CASE("iir: short and long memories stay within their buffers" * tag::simulated) {
    for (const KernelFamily family : families) {
        const Context context = open_device(family);
        check_iir(context, {SampleType::ci8, 1, 3, Layout::planar, 2200});
        check_iir(context, {SampleType::ci8, 1, 3, Layout::planar, 2200}, butterworth_lowpass(2, 0.2));
    }
}

TEST_CASE("iir: a stream keeps one state while it changes path") { check_iir(open_mixed(100), {SampleType::f32, 4}); }

TEST_CASE("iir: narrow vectors, small groups and a limit on loops give the same output" * tag::wide) {
    check_iir(open_device(KernelFamily::lanes, [](runtime::DeviceFacts& facts) { facts.vector_bytes = 16; }),
              {SampleType::cf32, 2});
    check_iir(open_device(KernelFamily::group, [](runtime::DeviceFacts& facts) { facts.max_group_size = 1; }),
              {SampleType::f32, 1});
    const auto one_unit_with_short_loops = [](runtime::DeviceFacts& facts) {
        facts.device.compute_units = 1;
        facts.max_loop_steps = 2000;
    };
    check_iir(open_device(KernelFamily::group, one_unit_with_short_loops),
              {SampleType::f32, 3, 1, Layout::interleaved, 200'000});
}

TEST_CASE("iir: a NaN spoils its own channel from its own frame on, until a reset") {
    constexpr std::size_t frames = 20'000;
    constexpr std::size_t fault = 4321;
    const Sections sections = butterworth_lowpass(4, 0.2);
    const std::vector<float> clean = noise<float>(2 * frames, 1);
    std::vector<float> input = clean;
    input[2 * fault + 1] = std::numeric_limits<float>::quiet_NaN();
    on_every_path([&](const Context& context) {
        Iir<float> filter(context, sections, {.channels = 2});
        const Signal expected = filtered(filter, clean);
        filter.reset();
        const Signal output = filtered(filter, input);
        const Signal later = filtered(filter, clean);
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < output.size(); ++i) {
            const bool is_spoilt = i % 2 == 1 && i / 2 >= fault;
            wrong += (is_spoilt ? std::isnan(output[i].real()) : output[i] == expected[i]) ? 0U : 1U;
            wrong += std::isnan(later[i].real()) == (i % 2 == 1) ? 0U : 1U;
        }
        CHECK(wrong == 0);
        filter.reset();
        CHECK(filtered(filter, clean) == expected);
    });
}

}  // namespace
}  // namespace clsignal::test
