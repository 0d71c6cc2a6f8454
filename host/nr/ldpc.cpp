#include "nr/ldpc.hpp"

namespace clsignal::nr {
namespace core {

using dispatch::as_long;
using dispatch::as_uint;

Ldpc::Ldpc(runtime::Engine& engine, const LdpcProblem& problem, const dispatch::Constraints& constraints)
    : engine_(engine.shared_from_this()), problem_(problem) {
    require_valid(problem.code);
    if (problem.decoding) {
        require_within("max_iterations", problem.decoding->max_iterations, 1, 1000);
    }
    description_ =
        choose_recipe(engine, ldpc_strategies(), problem, dispatch::with_settings(constraints, engine.settings()),
                      [&](const LdpcRecipe& recipe) {
                          stage_.emplace(engine, recipe.stage).reserve(scratch_, problem.usual_blocks());
                          engine.wait(problem.decoding ? decode({}, {}, {}, 0, 0) : encode({}, {}, 0));
                      });
}

runtime::CompletionPtr Ldpc::encode(const Place& messages, const Place& codewords, std::size_t blocks) {
    return stage_->launch(
        {as_long(blocks), messages.memory, as_long(messages.offset), codewords.memory, as_long(codewords.offset)},
        blocks, scratch_);
}

runtime::CompletionPtr Ldpc::decode(const Place& soft_bits, const Place& messages, const Place& results,
                                    std::size_t blocks, std::size_t filler) {
    const DecoderOptions& options = problem_.decoding.value();
    return stage_->launch({as_long(blocks), soft_bits.memory, as_long(soft_bits.offset), messages.memory,
                           as_long(messages.offset), results.memory, as_long(results.offset), as_uint(filler),
                           as_uint(options.max_iterations), as_uint(options.early_stop ? 1 : 0)},
                          blocks, scratch_);
}

}  // namespace core

LdpcEncoder::LdpcEncoder(const Context& context, const LdpcCode& code)
    : core_(std::make_unique<core::Ldpc>(*detail::Access::engine(context), core::LdpcProblem{code})) {}

void LdpcEncoder::encode(std::span<const std::uint8_t> messages, std::span<std::uint8_t> codewords) {
    const std::size_t in = core_->problem().message_bytes();
    const std::size_t out = core_->problem().codeword_bytes();
    const std::size_t blocks = core::units_in("messages", messages.size(), in, "blocks");
    codewords = core::room_for("codewords", codewords, blocks * out, messages);
    core::in_pieces(core_->engine(), blocks, out, [&](std::size_t first, std::size_t count) {
        core::HostCall call(core_->engine());
        call.finish(enqueue(call.input(messages.subspan(first * in, count * in)),
                            call.output(codewords.subspan(first * out, count * out))));
    });
}

Event LdpcEncoder::enqueue(const Buffer<std::uint8_t>& messages, const Buffer<std::uint8_t>& codewords,
                           const std::vector<Event>& after) {
    const std::size_t blocks = core::units_in("messages", messages.size(), core_->problem().message_bytes(), "blocks");
    core::DeviceCall call(core_->engine(), after);
    const core::Place from = call.input("messages", messages);
    const core::Place to = call.output("codewords", codewords, blocks * core_->problem().codeword_bytes());
    return call.run([&] { return core_->encode(from, to, blocks); });
}

std::string LdpcEncoder::describe() const { return core_->description(); }

LdpcDecoder::LdpcDecoder(const Context& context, const LdpcCode& code, const DecoderOptions& options)
    : core_(std::make_unique<core::Ldpc>(*detail::Access::engine(context), core::LdpcProblem{code, options})) {}

std::vector<BlockResult> LdpcDecoder::decode(std::span<const std::int8_t> soft_bits, std::span<std::uint8_t> messages) {
    const std::size_t in = core_->problem().code.codeword_bits();
    const std::size_t out = core_->problem().message_bytes();
    std::vector<BlockResult> results(core::units_in("soft_bits", soft_bits.size(), in, "blocks"));
    messages = core::room_for("messages", messages, results.size() * out, soft_bits);
    core::in_pieces(core_->engine(), results.size(), in, [&](std::size_t first, std::size_t count) {
        core::HostCall call(core_->engine());
        call.finish(enqueue(call.input(soft_bits.subspan(first * in, count * in)),
                            call.output(messages.subspan(first * out, count * out)),
                            call.output(std::span(results).subspan(first, count))));
    });
    return results;
}

Event LdpcDecoder::enqueue(const Buffer<std::int8_t>& soft_bits, const Buffer<std::uint8_t>& messages,
                           const Buffer<BlockResult>& results, const std::vector<Event>& after) {
    const LdpcCode& code = core_->problem().code;
    const std::size_t blocks = core::units_in("soft_bits", soft_bits.size(), code.codeword_bits(), "blocks");
    core::DeviceCall call(core_->engine(), after);
    const core::Place from = call.input("soft_bits", soft_bits);
    const core::Place to = call.output("messages", messages, blocks * core_->problem().message_bytes());
    const core::Place verdicts = call.output("results", results, blocks);
    return call.run([&] { return core_->decode(from, to, verdicts, blocks, code.message_bits()); });
}

std::string LdpcDecoder::describe() const { return core_->description(); }

}  // namespace clsignal::nr
