// The trial of an Extension, and its problems for the self-test.
#include "dispatch/fixture.hpp"
#include "fft/edges.hpp"
#include "native/array.hpp"

namespace clsignal::fft {
namespace {

using FrameValue = std::function<std::complex<double>(std::ptrdiff_t)>;

// The definition of the edge modes, which steps back towards the block until the frame lies inside.
std::complex<double> value_beyond(const FrameValue& inside, std::ptrdiff_t frame, std::ptrdiff_t length, Edges edges) {
    if (frame >= 0 && frame < length) {
        return inside(frame);
    }
    const std::ptrdiff_t end = frame < 0 ? 0 : length - 1;
    if (edges == Edges::zeros) {
        return 0;
    }
    if (edges == Edges::constant || length == 1) {
        return inside(end);
    }
    if (edges == Edges::wrap) {
        return value_beyond(inside, frame < 0 ? frame + length : frame - length, length, edges);
    }
    const std::complex<double> mirrored = value_beyond(inside, 2 * end - frame, length, edges);
    return edges == Edges::even ? mirrored : 2.0 * inside(end) - mirrored;
}

}  // namespace

// A baseline that is to be restored is zero.
dispatch::Trial trial_for(runtime::Engine& engine, const ExtensionProblem& problem) {
    constexpr std::size_t blocks = 2;
    const std::size_t width = problem.frame_samples;
    const std::size_t count = problem.output_frames();
    const auto input = dispatch::Samples::noise(problem.input, blocks * problem.length * width, 1);
    const auto answer = [&](std::size_t i) {
        const FrameValue inside = [&](std::ptrdiff_t frame) {
            return input[(i / width / count * problem.length + static_cast<std::size_t>(frame)) * width + i % width];
        };
        const auto output_frame = [&](std::size_t n) {
            const auto place = static_cast<std::ptrdiff_t>(problem.reversed ? count - 1 - n : n);
            return value_beyond(inside, place - problem.before, static_cast<std::ptrdiff_t>(problem.length),
                                problem.edges);
        };
        const bool removes = problem.baseline == Baseline::remove || problem.baseline == Baseline::remove_again;
        return output_frame(i / width % count) - (removes ? output_frame(0) : 0);
    };
    const auto fixture = std::make_shared<dispatch::Fixture>(
        engine, input, dispatch::Answer{problem.output(), blocks * count * width, answer, 1});
    const auto on_host =
        std::make_shared<native::Array<std::byte>>(2 * blocks * width * format_of(problem.output()).bytes());
    const runtime::MemoryPtr on_device =
        engine.has_device() ? engine.allocate(on_host->size(), "a trial's baselines", on_host->data()) : nullptr;
    return [=, &engine](const dispatch::Candidate& candidate) {
        const auto extension = std::make_shared<Extension>(engine, problem, 127.5, dispatch::only(candidate));
        const auto run = [=, family = candidate.family] {
            const auto [from, to] = fixture->views(family);
            return extension->submit(from, blocks, to,
                                     to.is_native ? call::View::on_host(on_host->data()) : call::View{on_device.get()});
        };
        return fixture->enter(run, run, candidate.family);
    };
}

std::vector<dispatch::Task> extension_self_test_tasks() {
    return {extension_task({.input = SampleType::i16,
                            .length = 40,
                            .frame_samples = 3,
                            .before = 50,
                            .after = 7,
                            .edges = Edges::odd,
                            .reversed = true,
                            .baseline = Baseline::remove})};
}

}  // namespace clsignal::fft
