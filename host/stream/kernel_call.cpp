#include "stream/kernel_call.hpp"

#include <utility>

namespace clsignal::stream {

runtime::Program stream_program(std::string file, const StreamShape& shape, std::size_t decimation,
                                const runtime::DeviceFacts& facts, std::size_t lanes) {
    const bool planar = shape.layout == Layout::planar;
    runtime::Program program = dispatch::program_for(std::move(file), facts, shape.input_type, lanes);
    program.define("CHANNELS", shape.input_channels)
        .define("FILTERS", shape.output_channels / shape.input_channels)
        .define("DECIMATION", decimation)
        .define("OUT_PARTS", format_of(shape.output_type).parts)
        .define("IN_STEP", planar ? 1 : shape.input_channels)
        .define("OUT_STEP", planar ? 1 : shape.output_channels);
    return program;
}

dispatch::CallUnit frame_unit(const StreamShape& shape, std::size_t up, std::size_t down) {
    return {"frames", shape.input_channels * format_of(shape.input_type).bytes() +
                          shape.output_frame_size() * format_of(shape.output_type).bytes() * up / down};
}

dispatch::Arguments KernelCall::arguments(std::initializer_list<dispatch::Argument> more) const {
    dispatch::Arguments all{{"input", input.memory},
                            {"in_offset", input.offset},
                            {"in_pitch", input.pitch},
                            {"frames", input.memory == nullptr ? 0 : frames},
                            {"consumed", frames},
                            {"history", history},
                            {"held", held},
                            {"next_history", next_history},
                            {"next_held", next_held},
                            {"output", output.memory},
                            {"out_offset", output.offset},
                            {"out_pitch", output.pitch},
                            {"first", first},
                            {"outputs", outputs}};
    all.insert(all.end(), more);
    return all;
}

}  // namespace clsignal::stream
