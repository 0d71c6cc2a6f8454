#include "fft/user_code.hpp"

#include <tuple>
#include <utility>

#include "common/fail.hpp"

namespace clsignal::fft {

std::string UserCode::source(bool double_precision) const {
    if (empty()) {
        return {};
    }
    std::string text = double_precision ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
    for (const auto& [name, code] : {std::pair("load", &load), {"spectrum", &spectrum}, {"store", &store}}) {
        if (!code->empty()) {
            text += fmt::format(
                "#line 1 \"clsignal\"\n"
                "{0}2 {1}({0}2 value, uint index, ulong transform, global const {0}* data);\n"
                "#line 1 \"{1}\"\n{2}\n",
                double_precision ? "double" : "float", name, *code);
        }
    }
    return text;
}

void UserCode::require_compiles(runtime::Engine& engine, bool double_precision) const {
    if (empty()) {
        return;
    }
    runtime::Program program{.file = "fft/user_check.cl", .user_source = source(double_precision)};
    program.define("SCALAR", double_precision ? "double" : "float")
        .define("SCALAR2", double_precision ? "double2" : "float2");
    for (const auto& [name, flag, code] : {std::tuple("load", "USER_LOAD", &load),
                                           {"spectrum", "USER_SPECTRUM", &spectrum},
                                           {"store", "USER_STORE", &store}}) {
        if (code->find('\0') != std::string::npos || (!code->empty() && code->find(name) == std::string::npos)) {
            refuse("the text of {0} must be OpenCL C that defines a function named {0}", name);
        }
        program.flag(flag, !code->empty());
    }
    engine.kernel(program, "check_user_functions", 1);
}

}  // namespace clsignal::fft
