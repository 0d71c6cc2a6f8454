// Finding devices and choosing among them.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/facts.hpp"

namespace clsignal::runtime {

struct DeviceHandle;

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

/// Describes a device that the application has chosen. A sub-device is not in the inventory, and gets index 0.
FoundDevice find_device(const DeviceHandle& handle);

/// The devices that `selector` matches, best first. Throws if there are none. `origin` names the selector in errors.
std::vector<FoundDevice> select(const Inventory& inventory, std::string_view selector, std::string_view origin);

}  // namespace clsignal::runtime
