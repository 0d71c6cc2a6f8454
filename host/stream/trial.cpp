#include "stream/trial.hpp"

#include <algorithm>

#include "dispatch/fixture.hpp"
#include "stream/front_end.hpp"

namespace clsignal::stream {

dispatch::Trial make_trial(runtime::Engine& engine, const TrialPlan& plan) {
    const std::size_t most = dispatch::Fixture::most_samples(engine);
    std::size_t frames = plan.usual_frames + plan.memory;
    while (frames > 1 && std::max(frames * plan.input_streams, plan.outputs(frames) * plan.output_streams) > most) {
        frames /= 2;
    }
    const std::size_t outputs = plan.outputs(frames);
    const bool planar = plan.layout == Layout::planar;
    const auto input = dispatch::Samples::noise(plan.input, frames * plan.input_streams, 2);
    std::vector<Signal> signals(plan.input_streams);
    for (std::size_t channel = 0; channel < signals.size(); ++channel) {
        signals[channel] = [&, channel](std::ptrdiff_t position) {
            const auto frame = static_cast<std::size_t>(position);
            return frame >= frames ? 0
                                   : input[planar ? channel * frames + frame : frame * plan.input_streams + channel];
        };
    }
    const auto answer_at = [&](std::size_t index) {
        const std::size_t stream = planar ? index / outputs : index % plan.output_streams;
        const std::size_t frame = planar ? index % outputs : index / plan.output_streams;
        if (plan.answer_from_all) {
            return plan.answer_from_all(signals, stream, frame);
        }
        const std::size_t branches = plan.output_streams / plan.input_streams;
        return plan.answer(signals[stream / branches], stream % branches, frame);
    };
    const auto fixture = std::make_shared<dispatch::Fixture>(
        engine, input, dispatch::Answer{plan.output, outputs * plan.output_streams, answer_at, plan.products});

    return [=, &engine](const dispatch::Candidate& candidate) {
        const std::shared_ptr<Operator> op = plan.make(only(candidate));
        const auto submit = [=, family = candidate.family](std::size_t first, std::size_t count,
                                                           std::size_t first_output) {
            auto [from, to] = fixture->views(family);
            from.pitch = planar ? frames : 1;
            to.pitch = planar ? outputs : 1;
            return op->submit(from.advanced(first * (planar ? 1 : plan.input_streams)), count,
                              to.advanced(first_output * (planar ? 1 : plan.output_streams)), {});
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
            const std::size_t input_size = units * shape.input_channels;
            return dispatch::time_host_call(shape.input_type, input_size, shape.output_type,
                                            stream.max_output_size(input_size),
                                            [&](AnyConstSpan from, AnySpan to) { stream.process(from, to); });
        };
        return timed_candidate;
    };
}

}  // namespace clsignal::stream
