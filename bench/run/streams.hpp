// The workload of any stream.
#pragma once

#include <memory>

#include "common/measure.hpp"
#include "run/problem.hpp"

namespace bench {

template <class In, class Out, class Stream>
Workload stream_workload(const clsignal::Context& context, const std::shared_ptr<Stream>& stream, std::size_t samples) {
    // A call may give a frame more than the first does.
    const std::size_t room = stream->output_size(samples) + stream->output_size(4 * samples) / 2 + (1 << 16);
    const auto input = std::make_shared<clsignal::AlignedVector<In>>(noise<In>(samples, 2));
    const auto output = std::make_shared<clsignal::AlignedVector<Out>>(room);
    return {stream->describe(), samples,
            [stream, from = context.upload(*input), to = context.allocate<Out>(room)] {
                stream->enqueue(from, to).done.wait();
            },
            [stream, input, output] { stream->process(*input, *output); }};
}

}  // namespace bench
