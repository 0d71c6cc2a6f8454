// Copies rows of bytes with several threads. One core copies about 10 GB/s, which is less than a GPU's bus carries.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

namespace clsignal {

/// A rectangular copy. A pitch is the distance from one row to the next, in bytes.
struct RowCopy {
    std::byte* to = nullptr;
    std::size_t to_pitch = 0;
    const std::byte* from = nullptr;
    std::size_t from_pitch = 0;
    std::size_t rows = 0;
    std::size_t row_bytes = 0;

    [[nodiscard]] std::size_t bytes() const { return rows * row_bytes; }
};

/// Serves one calling thread at a time. The helper threads start at the first long copy, and sleep between copies.
class ParallelCopier {
public:
    /// With the calling thread, the helpers take half of the hardware threads, and at most eight.
    static std::size_t usual_helpers();

    explicit ParallelCopier(std::size_t helpers = usual_helpers()) : wanted_helpers_(helpers) {}
    ParallelCopier(const ParallelCopier&) = delete;
    ParallelCopier(ParallelCopier&&) = delete;
    ParallelCopier& operator=(const ParallelCopier&) = delete;
    ParallelCopier& operator=(ParallelCopier&&) = delete;
    ~ParallelCopier();

    void copy(const RowCopy& rows);

private:
    void start_helpers();
    void help();
    void copy_chunks(std::unique_lock<std::mutex>& lock);

    std::size_t wanted_helpers_;
    std::vector<std::thread> helpers_;
    std::mutex mutex_;
    std::condition_variable has_work_;
    std::condition_variable has_finished_;
    RowCopy rows_;
    std::size_t taken_bytes_ = 0;
    std::size_t copied_bytes_ = 0;
    bool stopping_ = false;
};

}  // namespace clsignal
