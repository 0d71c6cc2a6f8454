// The samples that wait for the rest of their frame, in the input's own type and layout.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "spectrum/framing.hpp"
#include "spectrum/row_copier.hpp"
#include "stream/history.hpp"

namespace clsignal::spectrum {

/// Interleaved channels share one row of a stream::History, and planar channels have a row each.
/// All counts are for one channel.
class Backlog {
public:
    Backlog(runtime::Engine& engine, SampleType input, const Framing& framing, std::size_t capacity);

    /// `room` is the most samples in one append().
    void prepare_native_path(std::size_t room) { history_ = history_.with_host_rows(room * step_); }
    void prepare_device_path(std::shared_ptr<RowCopier> copier) { copier_ = std::move(copier); }
    void move_to_path(bool is_native);

    [[nodiscard]] std::size_t held() const { return history_.held() / step_; }
    [[nodiscard]] call::View oldest() const;

    runtime::CompletionPtr append(const call::View& input, std::size_t samples);
    runtime::CompletionPtr drop_oldest(std::size_t samples);
    void clear() { history_.clear(); }

private:
    /// Writes the next history on the device: the held samples but the oldest `dropped`, and then the `added` input.
    runtime::CompletionPtr rewrite_rows(std::size_t dropped, const call::View& input, std::size_t added);

    runtime::Engine& engine_;
    SampleType type_;
    std::size_t rows_;
    std::size_t step_;  ///< The channels in one row.
    stream::History history_;
    std::shared_ptr<RowCopier> copier_;
    bool is_native_ = false;
};

}  // namespace clsignal::spectrum
