// `clsignal devices`.
#include <memory>

#include "clsignal/clsignal.hpp"
#include "tool/command.hpp"
#include "tool/commands.hpp"
#include "tool/json.hpp"

namespace tool {
namespace {

std::string_view name_of_kind(clsignal::DeviceKind kind) {
    if (kind == clsignal::DeviceKind::other) {
        return "other";
    }
    return kind == clsignal::DeviceKind::gpu ? "gpu" : "cpu";
}

void list_devices(bool json) {
    // Opening the default device also gives the error that says what to install.
    const clsignal::Device chosen = clsignal::Context().device();
    Json list = Json::array();
    for (const clsignal::Device& device : clsignal::devices()) {
        const bool is_default = device.index == chosen.index && device.name == chosen.name;
        list.push_back({{"index", device.index},
                        {"name", device.name},
                        {"platform", device.platform},
                        {"driver", device.driver},
                        {"kind", name_of_kind(device.kind)},
                        {"default", is_default},
                        {"compute_units", device.compute_units},
                        {"memory_bytes", device.memory_bytes},
                        {"max_allocation_bytes", device.max_allocation_bytes},
                        {"local_memory_bytes", device.local_memory_bytes},
                        {"double_precision", device.double_precision},
                        {"shares_host_memory", device.shares_host_memory}});
        if (!json) {
            fmt::print("{}: {}{}\n   {}\n", device.index, device.name, is_default ? " (default)" : "",
                       details_of(device));
        }
    }
    if (json) {
        print_json({{"devices", list}});
    }
}

}  // namespace

std::string details_of(const clsignal::Device& device) {
    return fmt::format("{}, {} {}\n   {} compute units, {} MiB, {} KiB of local memory, {} precision",
                       name_of_kind(device.kind), device.platform, device.driver, device.compute_units,
                       device.memory_bytes >> 20U, device.local_memory_bytes >> 10U,
                       device.double_precision ? "double" : "only single");
}

void add_devices_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("devices", "List the OpenCL devices, best first");
    command->footer("Example: clsignal devices --json");
    const auto json = std::make_shared<bool>(false);
    command->add_flag("--json", *json, "Print JSON");
    command->callback([json] { list_devices(*json); });
}

}  // namespace tool
