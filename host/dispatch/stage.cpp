#include "dispatch/stage.hpp"

#include <utility>

namespace clsignal::dispatch {

Table& Stage::add_table(const std::string& name) {
    return tables.insert_or_assign(name, Table(has_double_precision(program))).first->second;
}

runtime::Program program_for(std::string file, const runtime::DeviceFacts& facts, SampleType input, std::size_t lanes) {
    const SampleFormat& format = format_of(input);
    runtime::Program program{.file = std::move(file)};
    program.flag("PLAIN_OPENCL", !facts.compiler_extensions)
        .flag("DOUBLE_PRECISION", format.is_double())
        .define("LANES", lanes)
        .define("IN_PART", format.part_type)
        .define("IN_PARTS", format.parts)
        .define("IN_BITS", format.is_integer ? 8 * format.part_bytes : 0)
        .flag("IN_UNSIGNED", format.is_unsigned);
    return program;
}

bool has_double_precision(const runtime::Program& program) {
    const auto flag = program.defines.find("DOUBLE_PRECISION");
    return flag != program.defines.end() && flag->second == "1";
}

}  // namespace clsignal::dispatch
