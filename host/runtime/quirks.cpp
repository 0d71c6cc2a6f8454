#include "runtime/quirks.hpp"

#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <system_error>

#include "common/fail.hpp"
#include "runtime/settings.hpp"

namespace clsignal::runtime {
namespace {

constexpr std::string_view pocl_platform = "Portable Computing Language";

bool is_pocl_cpu(const Device& device) { return device.platform == pocl_platform && device.kind == DeviceKind::cpu; }

bool is_intel_cpu(const Device& device) {
    return device.platform.starts_with("Intel") && device.kind == DeviceKind::cpu;
}

// PoCL saves every value that lives across a barrier, once for each work-item. In the stack frames of PoCL 3.1 for
// x86-64, that is up to 30 times the size of an item's FFT points, and under 512 bytes an item in the other kernels.
std::size_t items_on_stack(std::size_t stack_bytes, std::size_t fft_bytes_per_item) {
    constexpr std::size_t reserve = 64 << 10;  // For the runtime's own frames, and for a `lanes` kernel's arrays.
    if (stack_bytes == 0) {
        return std::numeric_limits<std::size_t>::max();
    }
    return (std::max(stack_bytes, reserve) - reserve) / (1024 + 32 * fft_bytes_per_item);
}

// Follows PoCL's own rule, which also accepts relative paths in the variables.
std::filesystem::path pocl_cache_folder() {
    if (std::string own = environment("POCL_CACHE_DIR"); !own.empty()) {
        return own;
    }
    const char* below = environment("POCL_KERNEL_CACHE") == "0" ? "/pocl/uncached" : "/pocl/kcache";
    if (const std::string xdg = environment("XDG_CACHE_HOME"); !xdg.empty()) {
        return xdg + below;
    }
    const char* home = std::getenv("HOME");
    return (home == nullptr ? "/tmp" : std::string(home) + "/.cache") + below;
}

// Permissions do not show every cause, so a file is created and removed.
std::error_code try_writing_in(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        return error;
    }
    std::string name = (folder / "clsignal-XXXXXX").string();
    const int file = mkstemp(name.data());
    if (file < 0) {
        return {errno, std::generic_category()};
    }
    if (write(file, "x", 1) < 0) {
        error = {errno, std::generic_category()};
    }
    close(file);
    unlink(name.c_str());
    return error;
}

}  // namespace

bool gains_from_binaries(const Device& device) {
    return device.platform == "rusticl" || is_intel_cpu(device) || device.platform.starts_with("AMD ");
}

bool gains_from_polling(const Device& device) { return is_pocl_cpu(device); }

// The rules are those of clFFT 2.12, which assumes groups of 256 and 32 KiB of local memory.
bool clfft_can_plan(const DeviceFacts& facts, std::size_t length, std::size_t scalar_bytes) {
    constexpr std::size_t assumed_group = 256;
    constexpr std::size_t assumed_local_bytes = 32 << 10;
    constexpr std::size_t fft_bytes_per_item = 128;
    const std::size_t group = std::min(facts.max_group_size, assumed_group);
    const std::size_t local_bytes = facts.device.local_memory_bytes;
    // Radices 11 and 13 need work-groups of 11^2 and 13^2 items.
    const bool group_is_enough =
        group >= 64 && (length % 11 != 0 || group >= 121) && (length % 13 != 0 || group >= 169);
    // A long transform takes the largest group, which must divide its length.
    const bool group_divides = length < 1024 || std::has_single_bit(group);
    const bool fits_local = local_bytes >= assumed_local_bytes || length <= local_bytes / (2 * scalar_bytes);
    const bool fits_stack = group <= items_on_stack(facts.worker_stack_bytes, fft_bytes_per_item);
    return group_is_enough && group_divides && fits_local && fits_stack;
}

bool needs_host_allocation(const Device& device) { return is_pocl_cpu(device) || device.platform == "ARM Platform"; }

bool should_borrow(const Device& device, std::uintptr_t address, std::size_t bytes) {
    const bool is_whole_lines = address % borrowing_granule == 0 && bytes % borrowing_granule == 0;
    return device.shares_host_memory &&
           (device.kind != DeviceKind::gpu || (device.platform.starts_with("Intel") && is_whole_lines));
}

bool runs_groups_on_thread_stacks(const Device& device) { return is_pocl_cpu(device); }

std::size_t zero_copy_alignment(const Device& device) {
    if (is_pocl_cpu(device)) {
        return 1;
    }
    return is_intel_cpu(device) ? 128 : 0;
}

// POINTS is the length of a work-item's array in cl/fft/group_transform.cl.
std::size_t largest_group_on_stack(const DeviceFacts& facts, const Program& program) {
    const auto defined = [&](const std::string& name) -> std::size_t {
        const auto found = program.defines.find(name);
        return found == program.defines.end() ? 0 : std::strtoul(found->second.c_str(), nullptr, 10);
    };
    const std::size_t point_bytes = 2 * (defined("DOUBLE_PRECISION") == 0 ? sizeof(float) : sizeof(double));
    return items_on_stack(facts.worker_stack_bytes, defined("POINTS") * point_bytes);
}

std::optional<std::string> runtime_cache_fault(std::string_view platform) {
    if (platform != pocl_platform) {
        return std::nullopt;
    }
    const std::filesystem::path folder = pocl_cache_folder();
    const std::error_code error = try_writing_in(folder);
    if (!error) {
        return std::nullopt;
    }
    return fmt::format("PoCL cannot write its cache in {} ({}). Set POCL_CACHE_DIR to a writable folder",
                       folder.string(), error.message());
}

}  // namespace clsignal::runtime
