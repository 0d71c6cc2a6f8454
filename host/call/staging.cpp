#include "call/staging.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::call {
namespace {

// With eight pieces, the bus idles in each direction for about an eighth of the call.
constexpr std::size_t wanted_pieces = 8;
// A shorter transfer is dominated by its fixed cost of about 10 microseconds.
constexpr std::size_t shortest_piece_bytes = 1 << 20;
// The limit of one operand of a piece bounds the pinned memory.
constexpr std::size_t longest_piece_bytes = 16 << 20;

std::size_t pieces_for(std::size_t bytes) {
    return std::clamp<std::size_t>(bytes / shortest_piece_bytes, 1, wanted_pieces);
}

// The gaps of an output are uploaded too, since the download overwrites them.
bool needs_upload(const HostRegion& own) { return own.rows() > 0 && (!own.written || own.region.has_gaps); }
bool needs_download(const HostRegion& own) { return own.rows() > 0 && own.written; }

runtime::HostRows rows_of(const HostRegion& own) { return {own.start, own.rows(), own.row_bytes(), own.pitch_bytes()}; }

// Whether the gaps of an output hold the earlier piece's output, which must then reach the user's memory first.
bool interleaves_with(const std::vector<HostRegion>& regions, const std::vector<HostRegion>& earlier) {
    for (std::size_t i = 0; i < regions.size(); ++i) {
        const HostRegion& own = regions[i];
        if (own.written && own.region.has_gaps && own.start < earlier[i].start + earlier[i].extent_bytes()) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::size_t Staging::piece_limit() const {
    return std::min<std::size_t>(longest_piece_bytes, engine_.facts().device.max_allocation_bytes);
}

void Staging::reserve(std::initializer_list<std::size_t> operand_bytes, runtime::HostLink& link) {
    const std::size_t pieces = pieces_for(std::max(operand_bytes));
    std::size_t operand = 0;
    for (const std::size_t bytes : operand_bytes) {
        // Pieces are whole units of work, so a piece may be a little larger than its even share.
        const std::size_t share = bytes / pieces;
        const std::size_t piece_bytes = std::min({share + share / 8, bytes, piece_limit()});
        for (std::size_t slot = 0; piece_bytes > 0 && slot < std::min(pieces, slots); ++slot) {
            device_side(slot, operand, piece_bytes);
            pinned_side(link, slot, operand, piece_bytes);
        }
        ++operand;
    }
}

const runtime::Memory* Staging::device_side(std::size_t slot, std::size_t operand, std::size_t bytes) {
    std::vector<runtime::Scratch>& operands = device_memory_.at(slot);
    operands.resize(std::max(operands.size(), operand + 1));
    return operands[operand].reserve(engine_, bytes);
}

std::byte* Staging::pinned_side(runtime::HostLink& link, std::size_t slot, std::size_t operand, std::size_t bytes) {
    return link.pinned(operand * slots + slot, bytes);
}

// One of a batch of interleaved arrays spans nearly as much memory as all of them, so splitting would gain nothing.
std::size_t Staging::units_per_piece(const Request& request) const {
    const std::size_t whole_bytes = largest_bytes(request, 0, request.units, &HostRegion::packed_bytes);
    const std::size_t pieces = is_discrete() ? pieces_for(whole_bytes) : 1;
    const std::size_t units = math::ceil_div(request.units, pieces);
    const std::size_t piece_bytes = largest_bytes(request, 0, units, &HostRegion::packed_bytes);
    const bool spans_most_of_the_call = piece_bytes > whole_bytes / 4 * 3;
    return spans_most_of_the_call ? request.units : units;
}

// A piece may exceed the usual limit while the piece is less than twice as large as one unit.
// Interleaved arrays span almost the same memory, so such a piece takes the whole batch at once.
Staging::StagedPiece Staging::piece_at(const Request& request, std::size_t first, std::size_t most_units) const {
    const std::size_t unit_bytes = largest_bytes(request, first, 1, &HostRegion::packed_bytes);
    const std::size_t limit = std::min<std::size_t>(std::max(piece_limit() + 1, 2 * unit_bytes) - 1,
                                                    engine_.facts().device.max_allocation_bytes);
    const std::size_t count =
        units_within(request, first, std::min(most_units, request.units - first), limit, &HostRegion::packed_bytes);
    StagedPiece piece{first, count, regions_of(request, first, count)};
    if (is_discrete() && largest_bytes(request, first, count, &HostRegion::packed_bytes) <= piece_limit()) {
        piece.route = count == request.units ? Route::pinned : Route::overlapped;
    }
    return piece;
}

std::vector<View> Staging::upload(StagedPiece& piece, runtime::HostLink& link) {
    std::vector<View> views;
    for (std::size_t i = 0; i < piece.regions.size(); ++i) {
        const HostRegion& own = piece.regions[i];
        const std::size_t bytes = own.packed_bytes();
        const runtime::Memory* memory = device_side(piece.slot, i, bytes);
        views.push_back({memory, 0, own.rows() > 1 ? own.region.length : own.region.pitch});
        if (!needs_upload(own)) {
            continue;
        }
        if (piece.route == Route::direct) {
            piece.commands.push_back(engine_.write(*memory, rows_of(own)));
            continue;
        }
        std::byte* pinned = pinned_side(link, piece.slot, i, bytes);
        link.copier().copy({pinned, own.row_bytes(), own.start, own.pitch_bytes(), own.rows(), own.row_bytes()});
        piece.commands.push_back(piece.route == Route::overlapped ? link.upload(*memory, pinned, bytes)
                                                                  : engine_.write(*memory, 0, pinned, bytes));
    }
    if (piece.route == Route::overlapped && !piece.commands.empty()) {
        engine_.mark(piece.commands);
    }
    return views;
}

void Staging::download(StagedPiece& piece, const std::vector<View>& views, runtime::HostLink& link) {
    const runtime::CompletionPtr computed = engine_.last_command();
    piece.commands.push_back(computed);
    if (piece.route == Route::overlapped) {
        engine_.flush();
    }
    for (std::size_t i = 0; i < piece.regions.size(); ++i) {
        const HostRegion& own = piece.regions[i];
        if (!needs_download(own)) {
            continue;
        }
        const runtime::Memory& memory = *views[i].memory;
        if (piece.route == Route::direct) {
            piece.commands.push_back(engine_.read(memory, rows_of(own)));
            continue;
        }
        const std::size_t bytes = own.packed_bytes();
        std::byte* pinned = pinned_side(link, piece.slot, i, bytes);
        piece.commands.push_back(piece.route == Route::overlapped ? link.download(memory, pinned, bytes, computed)
                                                                  : engine_.read(memory, 0, pinned, bytes));
    }
}

void Staging::finish(const StagedPiece& piece, runtime::HostLink& link) {
    engine_.wait_for_all(piece.commands);
    for (std::size_t i = 0; i < piece.regions.size(); ++i) {
        const HostRegion& own = piece.regions[i];
        if (piece.route != Route::direct && needs_download(own)) {
            const std::byte* pinned = pinned_side(link, piece.slot, i, own.packed_bytes());
            link.copier().copy({own.start, own.pitch_bytes(), pinned, own.row_bytes(), own.rows(), own.row_bytes()});
        }
    }
}

void Staging::run(const Request& request, runtime::HostLink& link) {
    std::deque<StagedPiece> under_way;
    const auto finish_all_but = [&](std::size_t count) {
        for (; under_way.size() > count; under_way.pop_front()) {
            finish(under_way.front(), link);
        }
    };
    const std::size_t most_units = units_per_piece(request);
    for (std::size_t first = 0; first < request.units;) {
        StagedPiece piece = piece_at(request, first, most_units);
        const bool overlaps = piece.route == Route::overlapped && !under_way.empty() &&
                              !interleaves_with(piece.regions, under_way.back().regions);
        finish_all_but(overlaps ? slots - 1 : 0);
        piece.slot = overlaps ? (under_way.back().slot + 1) % slots : 0;

        const std::vector<View> views = upload(piece, link);
        piece.commands.push_back(request.submit({views, piece.first, piece.count, {}}));
        download(piece, views, link);
        first += piece.count;
        under_way.push_back(std::move(piece));
    }
    finish_all_but(0);
}

}  // namespace clsignal::call
