// PolarEncoder and PolarDecoder. A unit of work is one code block.
#include "api/handles.hpp"
#include "common/fail.hpp"
#include "nr/polar.hpp"

namespace clsignal::nr {
namespace {

Event encode_polar(call::Callable<core::PolarEncoding>& polar, const call::Operand& messages,
                   const call::Operand& codewords, std::size_t rnti, const std::vector<Event>& after) {
    require_within("rnti", rnti, 0, 65535);
    const core::PolarConstruction& code = polar.core.construction();
    const auto submit = [&](const call::Piece& piece) {
        return polar.core.encode(piece.views[0], piece.views[1], piece.count, rnti);
    };
    return polar.run({.operands = {reads(messages, call::per_unit(code.message_bytes())),
                                   writes(codewords, call::per_unit(code.codeword_bytes()))},
                      .units = messages.whole_units(code.message_bytes(), "blocks"),
                      .submit = submit},
                     after);
}

std::size_t polar_blocks_in(const core::PolarDecoding& polar, const call::Operand& soft_bits) {
    return soft_bits.whole_units(polar.construction().code().coded_bits, "blocks");
}

Event decode_polar(call::Callable<core::PolarDecoding>& polar, const call::Operand& soft_bits,
                   const call::Operand& messages, const call::Operand& results, std::size_t rnti,
                   const std::vector<Event>& after) {
    require_within("rnti", rnti, 0, 65535);
    const core::PolarConstruction& code = polar.core.construction();
    const auto submit = [&](const call::Piece& piece) {
        return polar.core.decode(piece.views[0], piece.views[1], piece.views[2], piece.count, rnti);
    };
    return polar.run(
        {.operands = {reads(soft_bits, call::per_unit(code.code().coded_bits)),
                      writes(messages, call::per_unit(code.message_bytes())), writes(results, call::per_unit(1))},
         .units = polar_blocks_in(polar.core, soft_bits),
         .submit = submit},
        after);
}

}  // namespace

PolarEncoder::PolarEncoder(const Context& context, const PolarCode& code)
    : core_(api::make_callable<core::PolarEncoding>(context, code)) {}

void PolarEncoder::encode(std::span<const std::uint8_t> messages, std::span<std::uint8_t> codewords, std::size_t rnti) {
    encode_polar(*core_, {"messages", messages}, {"codewords", codewords}, rnti, {});
}

Event PolarEncoder::enqueue(const Buffer<std::uint8_t>& messages, const Buffer<std::uint8_t>& codewords,
                            std::size_t rnti, const std::vector<Event>& after) {
    return encode_polar(*core_, {"messages", messages}, {"codewords", codewords}, rnti, after);
}

std::vector<KernelChoice> PolarEncoder::choices() const { return {core_->core.choice()}; }
std::string PolarEncoder::describe() const { return dispatch::describe(choices(), "\n"); }

PolarDecoder::PolarDecoder(const Context& context, const PolarCode& code, const PolarDecoderOptions& options)
    : core_(api::make_callable<core::PolarDecoding>(context, code, options)) {}

std::vector<PolarResult> PolarDecoder::decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> messages,
                                              std::size_t rnti) {
    const call::Operand input("soft_bits", soft_bits);
    std::vector<PolarResult> results(polar_blocks_in(core_->core, input));
    decode_polar(*core_, input, {"messages", messages}, {"results", std::span(results)}, rnti, {});
    return results;
}

Event PolarDecoder::enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& messages,
                            const Buffer<PolarResult>& results, std::size_t rnti, const std::vector<Event>& after) {
    return decode_polar(*core_, {"soft_bits", soft_bits}, {"messages", messages}, {"results", results}, rnti, after);
}

std::vector<KernelChoice> PolarDecoder::choices() const { return {core_->core.choice()}; }
std::string PolarDecoder::describe() const { return dispatch::describe(choices(), "\n"); }

}  // namespace clsignal::nr
