#include "fft/user_code.hpp"

#include <tuple>
#include <utility>

#include "common/fail.hpp"
#include "dispatch/choice.hpp"
#include "runtime/access.hpp"

namespace clsignal::fft {
namespace {

// The parameters before `data`. `pair` is float2 or double2.
std::string parameters_of_map(MapForm form, std::string_view pair) {
    if (form == MapForm::sample) {
        return fmt::format("{} value, ulong index", pair);
    }
    if (form == MapForm::with_previous) {
        return fmt::format("{0} value, {0} previous, ulong frame, uint channel", pair);
    }
    return fmt::format("const {0}* values, const {0}* previous, ulong frame, uint channel", pair);
}

}  // namespace

std::string UserCode::source(bool double_precision) const {
    if (empty()) {
        return {};
    }
    std::string text = double_precision ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
    const std::string pair = double_precision ? "double2" : "float2";
    for (const auto& [name, code] :
         {std::pair("load", &load), {"spectrum", &spectrum}, {"store", &store}, {"map", &map}}) {
        if (!code->empty()) {
            text += fmt::format(
                "#line 1 \"clsignal\"\n"
                "{0}2 {1}({3}, global const {0}* data);\n"
                "#line 1 \"{1}\"\n{2}\n",
                double_precision ? "double" : "float", name, *code,
                code == &map ? parameters_of_map(map_form, pair) : pair + " value, uint index, ulong transform");
        }
    }
    return text;
}

void UserCode::require_compiles(runtime::Engine& engine, SampleType samples) const {
    if (empty()) {
        return;
    }
    dispatch::require_precision(engine.facts(), samples);
    const bool double_precision = format_of(samples).is_double();
    runtime::Program program{.file = "fft/user_check.cl", .user_source = source(double_precision)};
    program.define("SCALAR", double_precision ? "double" : "float")
        .define("SCALAR2", double_precision ? "double2" : "float2")
        .define("MAP_FORM", static_cast<std::size_t>(map_form));
    for (const auto& [name, flag, code] : {std::tuple("load", "USER_LOAD", &load),
                                           {"spectrum", "USER_SPECTRUM", &spectrum},
                                           {"store", "USER_STORE", &store},
                                           {"map", "USER_MAP", &map}}) {
        if (code->find('\0') != std::string::npos || (!code->empty() && code->find(name) == std::string::npos)) {
            refuse("the text of {0} must be OpenCL C that defines a function named {0}", name);
        }
        program.flag(flag, !code->empty());
    }
    engine.kernel(program, "check_user_functions", 1);
}

detail::RawBuffer UserCode::checked_data(runtime::Engine& engine, const UserData& data, SampleType samples) const {
    const std::optional<AnyBuffer>& buffer = detail::Access::buffer_of(data);
    const detail::RawBuffer raw = buffer ? detail::Access::raw(*buffer) : detail::RawBuffer();
    require_own(engine, raw, "data");
    if (!raw.memory) {
        // If the user forgot the data, a function that reads its first values gets zeros and does not crash.
        const std::vector<std::byte> zeros(empty() ? 0 : 4096);
        return {.memory = engine.allocate(zeros.size(), "data", zeros.data())};
    }
    const SampleFormat& format = format_of(buffer->type());
    if (buffer->type() != computed_type(samples, format.parts)) {
        refuse("data holds {} values, but must be floating point in the precision of the {} samples", format.name,
               format_of(samples).name);
    }
    return raw.retyped(format.bytes(), format.part_bytes);
}

}  // namespace clsignal::fft
