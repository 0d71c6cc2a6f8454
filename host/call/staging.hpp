// Host calls on a device that cannot work in the user's memory.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <vector>

#include "call/host_region.hpp"
#include "runtime/host_link.hpp"
#include "runtime/scratch.hpp"

namespace clsignal::call {

/// Copies each piece of a call to device memory, in which the rows of a region are packed, and copies the output back.
///
/// On a discrete device, the copies pass through pinned memory, and a long call is split into pieces that overlap.
/// While the device computes one piece, the next piece is uploaded and the previous piece is downloaded.
/// Each operand of a piece takes one transfer, however many rows the operand has.
class Staging {
public:
    explicit Staging(runtime::Engine& engine) : engine_(engine) {}

    /// Allocates the memory for a usual call with operands of these sizes.
    void reserve(std::initializer_list<std::size_t> operand_bytes, runtime::HostLink& link);

    /// The calling thread's commands must go to the link's queue. After an exception, the link must be drained.
    void run(const Request& request, runtime::HostLink& link);

private:
    /// The pieces that can be under way at once. Each has a slot of memory, on the device and in the link.
    static constexpr std::size_t slots = 3;

    /// How a piece reaches the device.
    enum class Route {
        direct,      ///< The driver copies the user's memory, in the queue of the kernels.
        pinned,      ///< Through pinned memory, in the queue of the kernels.
        overlapped,  ///< Through pinned memory, in the link's transfer queues.
    };

    struct StagedPiece {
        std::size_t first;
        std::size_t count;
        std::vector<HostRegion> regions;
        Route route = Route::direct;
        std::size_t slot = 0;
        std::vector<runtime::CompletionPtr> commands{};
    };

    [[nodiscard]] bool is_discrete() const { return !engine_.facts().device.shares_host_memory; }
    [[nodiscard]] std::size_t piece_limit() const;
    [[nodiscard]] std::size_t units_per_piece(const Request& request) const;
    [[nodiscard]] StagedPiece piece_at(const Request& request, std::size_t first, std::size_t most_units) const;
    const runtime::Memory* device_side(std::size_t slot, std::size_t operand, std::size_t bytes);
    static std::byte* pinned_side(runtime::HostLink& link, std::size_t slot, std::size_t operand, std::size_t bytes);

    std::vector<View> upload(StagedPiece& piece, runtime::HostLink& link);
    void download(StagedPiece& piece, const std::vector<View>& views, runtime::HostLink& link);
    /// Waits for the piece, and copies the piece's output from pinned memory to the user's memory.
    void finish(const StagedPiece& piece, runtime::HostLink& link);

    runtime::Engine& engine_;
    std::array<std::vector<runtime::Scratch>, slots> device_memory_;  ///< For each slot, and then for each operand.
};

}  // namespace clsignal::call
