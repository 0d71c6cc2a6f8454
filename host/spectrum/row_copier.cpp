#include "spectrum/row_copier.hpp"

#include <string>

#include "math/integers.hpp"

namespace clsignal::spectrum {

dispatch::Stage RowCopier::stage_for(SampleType smallest, const runtime::DeviceFacts& facts, std::size_t lanes) {
    const std::size_t piece = lanes == 1 ? 1 : 1024;
    const std::size_t word_bytes = format_of(smallest).bytes() == 2 ? 2 : 4;
    dispatch::Stage stage{.program = dispatch::program_for("spectrum/copy_rows.cl", facts, SampleType::f32, lanes),
                          .kernel = "copy_rows",
                          .geometry = dispatch::job_geometry(facts, lanes, 1, 16),
                          .constants = {{"word_bytes", word_bytes}, {"piece", piece}}};
    stage.program.define("WORD", word_bytes == 2 ? "ushort" : "uint").define("PIECE", piece);
    return stage;
}

RowCopier::RowCopier(runtime::Engine& engine, const dispatch::Stage& stage, std::size_t rows)
    : stage_(engine, stage),
      rows_(rows),
      word_bytes_(stage.constants.at("word_bytes")),
      piece_(stage.constants.at("piece")) {}

runtime::CompletionPtr RowCopier::copy(SampleType type, const call::View& from, const call::View& to,
                                       std::size_t length) {
    const std::size_t words = format_of(type).bytes() / word_bytes_;
    return stage_.launch({{"input", from.memory},
                          {"in_offset", from.offset * words},
                          {"in_pitch", from.pitch * words},
                          {"output", to.memory},
                          {"out_offset", to.offset * words},
                          {"out_pitch", to.pitch * words},
                          {"rows", rows_},
                          {"length", length * words}},
                         rows_ * math::ceil_div(length * words, piece_));
}

}  // namespace clsignal::spectrum
