// JSON on standard output.
#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace tool {

using Json = nlohmann::ordered_json;

/// Drivers' names are not always valid UTF-8.
inline void print_json(const Json& value) {
    fmt::print("{}\n", value.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace tool
