#include "stream/trial.hpp"

#include <algorithm>
#include <vector>

#include "dispatch/fixture.hpp"
#include "stream/front_end.hpp"

namespace clsignal::stream {
namespace {

std::vector<Signal> channels_of(const dispatch::Samples& input, const TrialPlan& plan) {
    const std::size_t length = input.size() / plan.input_streams;
    std::vector<Signal> channels;
    channels.reserve(plan.input_streams);
    for (std::size_t channel = 0; channel < plan.input_streams; ++channel) {
        channels.emplace_back([&input, &plan, length, channel](std::ptrdiff_t position) {
            const auto n = static_cast<std::size_t>(position);
            const std::size_t bins = plan.input_bins;
            const std::size_t interleaved = (n / bins * plan.input_streams + channel) * bins + n % bins;
            return n >= length ? 0 : input[plan.layout == Layout::planar ? channel * length + n : interleaved];
        });
    }
    return channels;
}

}  // namespace

dispatch::Trial make_trial(runtime::Engine& engine, const TrialPlan& plan) {
    const std::size_t most = dispatch::Fixture::most_samples(engine);
    const std::size_t input_frame_size = plan.input_streams * plan.input_bins;
    std::size_t frames = plan.usual_frames + plan.memory;
    while (frames > 1 && std::max(frames * input_frame_size, plan.outputs(frames) * plan.output_streams) > most) {
        frames /= 2;
    }
    const std::size_t outputs = plan.outputs(frames);
    const bool planar = plan.layout == Layout::planar;
    const auto input = dispatch::Samples::noise(plan.input, frames * input_frame_size, 2);
    const std::vector<Signal> channels = channels_of(input, plan);
    const auto answer_at = [&](std::size_t index) {
        const std::size_t bins = plan.output_bins;
        const std::size_t stream = planar ? index / bins / outputs * bins + index % bins : index % plan.output_streams;
        const std::size_t frame = planar ? index / bins % outputs : index / plan.output_streams;
        if (plan.answer_from_all) {
            return plan.answer_from_all(channels, stream, frame);
        }
        const std::size_t branches = plan.output_streams / plan.input_streams;
        return plan.answer(channels[stream / branches], stream % branches, frame);
    };
    const auto fixture = std::make_shared<dispatch::Fixture>(
        engine, input, dispatch::Answer{plan.output, outputs * plan.output_streams, answer_at, plan.products});

    return [=, &engine](const dispatch::Candidate& candidate) {
        const std::shared_ptr<Operator> op = plan.make(only(candidate));
        const auto submit = [=, family = candidate.family](std::size_t first, std::size_t count,
                                                           std::size_t first_output) {
            auto [from, to] = fixture->views(family);
            from.pitch = planar ? frames * plan.input_bins : 1;
            to.pitch = planar ? outputs * plan.output_bins : 1;
            return op->submit(from.advanced(first * (planar ? plan.input_bins : input_frame_size)), count,
                              to.advanced(first_output * (planar ? plan.output_bins : plan.output_streams)), {});
        };
        const auto in_two_calls = [&] {
            const std::size_t split = frames / 3;
            if (split > 0) {
                submit(0, split, 0);
            }
            return submit(split, frames - split, plan.outputs(split));
        };
        // Timed calls continue the stream, as a user's calls do. The stream restarts if the output would not fit.
        const auto usual_call = [=, count = std::min(frames, plan.usual_frames)] {
            if (op->output_frames(count) > outputs) {
                op->start_at(0);
            }
            return submit(0, count, 0);
        };
        dispatch::TimedCandidate timed_candidate = fixture->enter(in_two_calls, usual_call, candidate.family);
        timed_candidate.time_host_call = [&engine, op](std::size_t units) {
            FrontEnd stream(engine, op);
            const StreamShape shape = op->shape();
            const std::size_t input_size = units * shape.input_frame_size();
            return dispatch::time_host_call(shape.input_type, input_size, shape.output_type,
                                            stream.max_output_size(input_size),
                                            [&](AnyConstSpan from, AnySpan to) { stream.process(from, to); });
        };
        return timed_candidate;
    };
}

}  // namespace clsignal::stream
