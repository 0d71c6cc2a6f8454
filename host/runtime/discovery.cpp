#include "runtime/discovery.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <mutex>

#include "clsignal/version.hpp"
#include "common/fail.hpp"
#include "runtime/opencl.hpp"
#include "runtime/process.hpp"
#include "runtime/quirks.hpp"
#include "runtime/worker_stack.hpp"

namespace clsignal::runtime {
namespace {

std::string trimmed(const std::string& text) {
    const std::string_view blank(" \t\0", 3);
    const std::size_t first = text.find_first_not_of(blank);
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(blank) + 1 - first);
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return result;
}

template <cl_device_info Name>
auto query(const cl::Device& device) {
    cl_int status = CL_SUCCESS;
    auto value = device.getInfo<Name>(&status);
    check(status, "a device", "describe itself");
    return value;
}

// A simulator may claim every type at once.
DeviceKind kind_of(cl_device_type type) {
    const bool gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    const bool cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    if (gpu == cpu) {
        return DeviceKind::other;
    }
    return gpu ? DeviceKind::gpu : DeviceKind::cpu;
}

void require_usable(const cl::Device& device, const std::string& name) {
    if (query<CL_DEVICE_AVAILABLE>(device) == CL_FALSE || query<CL_DEVICE_COMPILER_AVAILABLE>(device) == CL_FALSE) {
        fail(ErrorCode::no_device, "{} is not available, or has no compiler", name);
    }
    const std::string language = query<CL_DEVICE_OPENCL_C_VERSION>(device);
    if (language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1")) {
        fail(ErrorCode::no_device, "{} has {}, and 1.2 is needed", name, trimmed(language));
    }
}

DeviceFacts read_facts(const cl::Device& device, const std::string& platform) {
    const std::string name = trimmed(query<CL_DEVICE_NAME>(device));
    require_usable(device, name);
    // Some runtimes report a preferred width of 1, because they vectorise across work-items.
    // `lanes` kernels use explicit vectors, so the native width counts too.
    const std::size_t floats = std::max(query<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(device),
                                        query<CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT>(device));
    const std::vector<std::size_t> item_limits = query<CL_DEVICE_MAX_WORK_ITEM_SIZES>(device);
    const DeviceKind kind = kind_of(query<CL_DEVICE_TYPE>(device));
    return with_quirks(
        {.device = {.name = name,
                    .platform = platform,
                    .driver = trimmed(query<CL_DRIVER_VERSION>(device)),
                    .kind = kind,
                    .compute_units = std::max<std::size_t>(1, query<CL_DEVICE_MAX_COMPUTE_UNITS>(device)),
                    .memory_bytes = query<CL_DEVICE_GLOBAL_MEM_SIZE>(device),
                    .max_allocation_bytes = query<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device),
                    .local_memory_bytes = query<CL_DEVICE_LOCAL_MEM_SIZE>(device),
                    .double_precision = query<CL_DEVICE_EXTENSIONS>(device).find("cl_khr_fp64") != std::string::npos,
                    .shares_host_memory = query<CL_DEVICE_HOST_UNIFIED_MEMORY>(device) == CL_TRUE},
         .max_group_size =
             std::min(query<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device), item_limits.empty() ? 1 : item_limits.front()),
         .vector_bytes = std::bit_floor(std::clamp<std::size_t>(floats, 4, 16)) * sizeof(float),
         .cache_bytes = query<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(device),
         .has_fast_local_memory = kind != DeviceKind::gpu || query<CL_DEVICE_LOCAL_MEM_TYPE>(device) == CL_LOCAL});
}

void add_platform(Inventory& inventory, const cl::Platform& platform) {
    const std::string name = trimmed(platform.getInfo<CL_PLATFORM_NAME>());
    std::vector<cl::Device> devices;
    const cl_int status = platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND) {
        inventory.skipped.push_back(fmt::format("platform '{}' failed with {}", name, status_text(status)));
        return;
    }
    if (devices.empty()) {
        inventory.skipped.push_back(fmt::format("platform '{}' has no devices", name));
        if (const std::optional<std::string> fault = runtime_cache_fault(name)) {
            inventory.obstacle = *fault;
        }
    }
    for (const cl::Device& device : devices) {
        try {
            inventory.devices.push_back(
                {read_facts(device, name), std::make_shared<DeviceHandle>(DeviceHandle{device})});
        } catch (const Error& error) {
            inventory.skipped.push_back(fmt::format("on platform '{}', {}", name, error.what()));
        }
    }
}

int rank(const FoundDevice& found) {
    const Device& device = found.facts.device;
    if (device.kind == DeviceKind::gpu) {
        return device.shares_host_memory ? 1 : 0;
    }
    return device.kind == DeviceKind::cpu ? 2 : 3;
}

bool matches(const Device& device, const std::string& selector, bool is_index) {
    if (selector == "gpu" || selector == "cpu") {
        return device.kind == (selector == "gpu" ? DeviceKind::gpu : DeviceKind::cpu);
    }
    if (is_index) {
        return selector == std::to_string(device.index);
    }
    return lower_case(device.name).find(selector) != std::string::npos ||
           lower_case(device.platform).find(selector) != std::string::npos;
}

}  // namespace

Inventory discover() {
    require_own_process();
    // ICD loaders and runtimes initialise on first use, and not all of them do so thread-safely.
    static std::mutex first_use;
    const std::scoped_lock lock(first_use);
    const LargeThreadStacks while_runtimes_start;

    Inventory inventory;
    std::vector<cl::Platform> platforms;
    if (cl::Platform::get(&platforms) == CL_SUCCESS) {
        for (const cl::Platform& platform : platforms) {
            add_platform(inventory, platform);
        }
    }
    std::ranges::stable_sort(inventory.devices, {}, rank);
    for (std::size_t i = 0; i < inventory.devices.size(); ++i) {
        inventory.devices[i].facts.device.index = i;
    }
    return inventory;
}

bool selects_native(std::string_view selector) { return lower_case(selector) == "native"; }

DeviceFacts native_facts() {
    const auto memory_bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return {.device = {.name = "native",
                       .platform = "clsignal",
                       .driver = fmt::format("{}.{}.{}", CLSIGNAL_VERSION_MAJOR, CLSIGNAL_VERSION_MINOR,
                                             CLSIGNAL_VERSION_PATCH),
                       .kind = DeviceKind::cpu,
                       .compute_units = 1,
                       .memory_bytes = memory_bytes,
                       .max_allocation_bytes = memory_bytes / 4,
                       .double_precision = true,
                       .shares_host_memory = true}};
}

FoundDevice find_device(const DeviceHandle& handle) {
    for (const FoundDevice& found : discover().devices) {
        if (found.handle->device() == handle.device()) {
            return found;
        }
    }
    const cl::Platform platform(query<CL_DEVICE_PLATFORM>(handle.device));
    return {read_facts(handle.device, trimmed(platform.getInfo<CL_PLATFORM_NAME>())),
            std::make_shared<DeviceHandle>(handle)};
}

std::vector<FoundDevice> select(const Inventory& inventory, std::string_view selector, std::string_view origin) {
    std::string skipped;
    for (const std::string& reason : inventory.skipped) {
        skipped += "\n  skipped: " + reason;
    }
    if (inventory.devices.empty()) {
        fail(ErrorCode::no_device, "no OpenCL device was found. {}{}\n{}",
             inventory.obstacle.empty() ? runtime_advice : inventory.obstacle, skipped, native_advice);
    }
    if (!inventory.obstacle.empty()) {
        skipped += "\n  " + inventory.obstacle;
    }
    // One or two digits are an index; more are part of a name, as in "4090".
    const bool is_index =
        !selector.empty() && selector.size() <= 2 && selector.find_first_not_of("0123456789") == std::string::npos;
    const std::string wanted = lower_case(selector);
    std::vector<FoundDevice> matching;
    std::ranges::copy_if(inventory.devices, std::back_inserter(matching),
                         [&](const FoundDevice& found) { return matches(found.facts.device, wanted, is_index); });
    if (matching.empty()) {
        std::string present;
        for (const FoundDevice& found : inventory.devices) {
            const Device& device = found.facts.device;
            present += fmt::format("\n  {}: {} ({})", device.index, device.name, device.platform);
        }
        fail(ErrorCode::no_device, "{} '{}' matches none of the devices:{}{}", origin, selector, present, skipped);
    }
    return matching;
}

}  // namespace clsignal::runtime
