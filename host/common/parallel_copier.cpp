#include "common/parallel_copier.hpp"

#include <algorithm>
#include <cstring>
#include <system_error>

namespace clsignal {
namespace {

constexpr std::size_t chunk_bytes = 128 << 10;
// A shorter copy ends before a helper has woken up.
constexpr std::size_t shortest_shared_bytes = 4 * chunk_bytes;

// `first` and `end` count the bytes of all rows, one row after another.
void copy_range(const RowCopy& rows, std::size_t first, std::size_t end) {
    while (first < end) {
        const std::size_t row = first / rows.row_bytes;
        const std::size_t column = first % rows.row_bytes;
        const std::size_t bytes = std::min(rows.row_bytes - column, end - first);
        std::memcpy(rows.to + row * rows.to_pitch + column, rows.from + row * rows.from_pitch + column, bytes);
        first += bytes;
    }
}

}  // namespace

std::size_t ParallelCopier::usual_helpers() {
    return std::clamp<std::size_t>(std::thread::hardware_concurrency() / 2, 1, 8) - 1;
}

ParallelCopier::~ParallelCopier() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    has_work_.notify_all();
    for (std::thread& helper : helpers_) {
        helper.join();
    }
}

// If the system refuses a thread, the copies go on with the helpers that have started.
void ParallelCopier::start_helpers() try {
    while (helpers_.size() < wanted_helpers_) {
        helpers_.emplace_back([this] { help(); });
    }
} catch (const std::system_error&) {
    wanted_helpers_ = helpers_.size();
}

void ParallelCopier::copy(const RowCopy& rows) {
    if (wanted_helpers_ == 0 || rows.bytes() < shortest_shared_bytes) {
        copy_range(rows, 0, rows.bytes());
        return;
    }
    start_helpers();
    std::unique_lock lock(mutex_);
    rows_ = rows;
    taken_bytes_ = 0;
    copied_bytes_ = 0;
    has_work_.notify_all();
    copy_chunks(lock);
    has_finished_.wait(lock, [this] { return copied_bytes_ == rows_.bytes(); });
}

void ParallelCopier::help() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        has_work_.wait(lock, [this] { return stopping_ || taken_bytes_ < rows_.bytes(); });
        copy_chunks(lock);
        has_finished_.notify_one();
    }
}

// `rows_` cannot change while a chunk is being copied, since copy() waits for every chunk.
void ParallelCopier::copy_chunks(std::unique_lock<std::mutex>& lock) {
    while (taken_bytes_ < rows_.bytes()) {
        const std::size_t first = taken_bytes_;
        const std::size_t end = std::min(first + chunk_bytes, rows_.bytes());
        taken_bytes_ = end;
        lock.unlock();
        copy_range(rows_, first, end);
        lock.lock();
        copied_bytes_ += end - first;
    }
}

}  // namespace clsignal
