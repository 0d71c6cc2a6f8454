// The SoX resampler library at its "high quality", on one thread.
#include <soxr.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "compare/any_ratio_task.hpp"

namespace compare {
namespace {

void require_no_soxr_error(soxr_error_t error) {
    if (error != nullptr) {
        throw std::runtime_error(error);
    }
}

// A call gives soxr `piece` frames at a time. Short pieces keep soxr's own buffers in the cache.
Entry soxr_entry(AnyRatioTask& task, std::size_t piece) {
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
    const soxr_runtime_spec_t one_thread = soxr_runtime_spec(1);
    soxr_error_t error = nullptr;
    const std::shared_ptr<soxr> resampler(
        soxr_create(AnyRatioTask::input_rate_hz, task.output_rate_hz, static_cast<unsigned>(task.channels), &error,
                    nullptr, &quality, &one_thread),
        soxr_delete);
    require_no_soxr_error(error);
    const auto run = [&task, piece, resampler] {
        std::size_t written = 0;
        for (std::size_t read = 0; read < task.frames; read += piece) {
            std::size_t count = 0;
            require_no_soxr_error(soxr_process(
                resampler.get(), &task.input[read * task.channels], std::min(piece, task.frames - read), nullptr,
                &task.output[written * task.channels], task.output.size() / task.channels - written, &count));
            written += count;
        }
    };
    return host_entry(fmt::format("HQ, one thread, in pieces of {}", piece), run,
                      std::as_writable_bytes(std::span(task.output)));
}

}  // namespace

Rival soxr_resampler(AnyRatioTask& task) {
    Rival rival{"soxr"};
    for (const std::size_t piece : {1024U, 8192U, 65'536U}) {
        rival.settings.emplace_back([&task, piece] { return soxr_entry(task, piece); });
    }
    return rival;
}

}  // namespace compare
