// Finding devices and choosing among them.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/facts.hpp"

namespace clsignal::runtime {

struct DeviceHandle;

/// Ends the error when no OpenCL device works.
inline constexpr std::string_view native_advice =
    "To run on one core without OpenCL, use --device native, CLSIGNAL_DEVICE=native or Context(\"native\")";

struct FoundDevice {
    DeviceFacts facts{};
    std::shared_ptr<DeviceHandle> handle{};
};

struct Inventory {
    std::vector<FoundDevice> devices{};  ///< Best first.
    std::vector<std::string> skipped{};  ///< The reason why each unusable platform or device is left out.
    std::string obstacle{};  ///< Why an installed runtime could not start, with the remedy. Empty if unknown.
};

Inventory discover();

/// Whether the selector names the native context, in any case.
bool selects_native(std::string_view selector);

/// Describes the calling thread as a device, for the native context. Makes no OpenCL call.
DeviceFacts native_facts();

/// Describes a device that the application has chosen. A sub-device is not in the inventory, and gets index 0.
FoundDevice find_device(const DeviceHandle& handle);

/// The devices that `selector` matches, best first. Throws if there are none. `origin` names the selector in errors.
std::vector<FoundDevice> select(const Inventory& inventory, std::string_view selector, std::string_view origin);

}  // namespace clsignal::runtime
