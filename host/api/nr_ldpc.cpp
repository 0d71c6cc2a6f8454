// LdpcEncoder and LdpcDecoder. A unit of work is one code block.
#include "api/handles.hpp"
#include "nr/ldpc.hpp"

namespace clsignal::nr {
namespace {

Event encode_blocks(call::Callable<core::Ldpc>& ldpc, const call::Operand& messages, const call::Operand& codewords,
                    const std::vector<Event>& after) {
    const core::LdpcProblem& problem = ldpc.core.problem();
    return ldpc.run(
        {.operands = {reads(messages, call::per_unit(problem.message_bytes())),
                      writes(codewords, call::per_unit(problem.codeword_bytes()))},
         .units = messages.whole_units(problem.message_bytes(), "blocks"),
         .submit =
             [&](const call::Piece& piece) { return ldpc.core.encode(piece.views[0], piece.views[1], piece.count); }},
        after);
}

std::size_t blocks_in(const core::Ldpc& ldpc, const call::Operand& soft_bits) {
    return soft_bits.whole_units(ldpc.problem().code.codeword_bits(), "blocks");
}

Event decode_blocks(call::Callable<core::Ldpc>& ldpc, const call::Operand& soft_bits, const call::Operand& messages,
                    const call::Operand& results, const std::vector<Event>& after) {
    const core::LdpcProblem& problem = ldpc.core.problem();
    const auto submit = [&](const call::Piece& piece) {
        return ldpc.core.decode(piece.views[0], piece.views[1], piece.views[2], piece.count,
                                problem.code.message_bits());
    };
    return ldpc.run(
        {.operands = {reads(soft_bits, call::per_unit(problem.code.codeword_bits())),
                      writes(messages, call::per_unit(problem.message_bytes())), writes(results, call::per_unit(1))},
         .units = blocks_in(ldpc.core, soft_bits),
         .submit = submit},
        after);
}

}  // namespace

LdpcEncoder::LdpcEncoder(const Context& context, const LdpcCode& code)
    : core_(api::make_callable<core::Ldpc>(context, core::LdpcProblem{code})) {}

void LdpcEncoder::encode(std::span<const std::uint8_t> messages, std::span<std::uint8_t> codewords) {
    encode_blocks(*core_, {"messages", messages}, {"codewords", codewords}, {});
}

Event LdpcEncoder::enqueue(const Buffer<std::uint8_t>& messages, const Buffer<std::uint8_t>& codewords,
                           const std::vector<Event>& after) {
    return encode_blocks(*core_, {"messages", messages}, {"codewords", codewords}, after);
}

std::vector<KernelChoice> LdpcEncoder::choices() const { return {core_->core.choice()}; }
std::string LdpcEncoder::describe() const { return dispatch::describe(choices(), "\n"); }

LdpcDecoder::LdpcDecoder(const Context& context, const LdpcCode& code, const DecoderOptions& options)
    : core_(api::make_callable<core::Ldpc>(context, core::LdpcProblem{code, options})) {}

std::vector<BlockResult> LdpcDecoder::decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> messages) {
    const call::Operand input("soft_bits", soft_bits);
    std::vector<BlockResult> results(blocks_in(core_->core, input));
    decode_blocks(*core_, input, {"messages", messages}, {"results", std::span(results)}, {});
    return results;
}

Event LdpcDecoder::enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& messages,
                           const Buffer<BlockResult>& results, const std::vector<Event>& after) {
    return decode_blocks(*core_, {"soft_bits", soft_bits}, {"messages", messages}, {"results", results}, after);
}

std::vector<KernelChoice> LdpcDecoder::choices() const { return {core_->core.choice()}; }
std::string LdpcDecoder::describe() const { return dispatch::describe(choices(), "\n"); }

}  // namespace clsignal::nr
