#include "nr/ldpc.hpp"

#include <algorithm>

#include "common/fail.hpp"

namespace clsignal::nr::core {

Ldpc::Ldpc(runtime::Engine& engine, const LdpcProblem& problem, const dispatch::Constraints& constraints, Codes codes)
    : engine_(engine), problem_(problem) {
    require_valid(problem.code);
    if (problem.decoding) {
        require_within("max_iterations", problem.decoding->max_iterations, 1, 1000);
    }
    if (codes == Codes::any) {
        try {
            build({largest_code, problem.decoding, problem.blocks}, constraints);
            set_code(problem.code, problem.blocks);
            return;
        } catch (const Error& error) {
            if (error.code() != ErrorCode::unsupported) {
                throw;
            }
        }
    }
    build(problem, constraints);
}

void Ldpc::build(const LdpcProblem& problem, const dispatch::Constraints& constraints) {
    choice_ = choose_recipe(engine_, ldpc_strategies(), problem, constraints, [&](const LdpcRecipe& recipe) {
        local_bytes_ = recipe.stage.local_bytes;
        stage_ = &built_.emplace(engine_, recipe.stage);
        stage_->reserve(problem.usual_blocks());
    });
}

void Ldpc::set_code(const LdpcCode& code, std::size_t blocks) {
    const LdpcProblem problem{code, problem_.decoding, blocks};
    const std::array key{code.base_graph, code.lifting_size, blocks};
    auto found = derived_.find(key);
    if (found == derived_.end()) {
        const auto strategies = ldpc_strategies();
        const auto& strategy =
            *std::ranges::find(strategies, choice_.family, [](const auto& one) { return one.family; });
        const LdpcRecipe recipe = strategy.recipe(problem, choice_.parameters, engine_.facts());
        if (recipe.stage.local_bytes > local_bytes_) {
            fail(ErrorCode::unsupported,
                 "{} needs {} bytes of local memory, but {} could only be given a kernel with {}", problem.describe(),
                 recipe.stage.local_bytes, engine_.facts().device.name, local_bytes_);
        }
        found = derived_.emplace(key, built_.value().with_data_of(recipe.stage)).first;
    }
    found->second.reserve(blocks);
    stage_ = &found->second;
    problem_ = problem;
}

runtime::CompletionPtr Ldpc::encode(const call::View& messages, const call::View& codewords, std::size_t blocks) {
    return stage_->launch({{"blocks", blocks},
                           {"messages", messages.memory},
                           {"in_offset", messages.offset},
                           {"codewords", codewords.memory},
                           {"out_offset", codewords.offset}},
                          blocks);
}

runtime::CompletionPtr Ldpc::decode(const call::View& soft_bits, const call::View& messages, const call::View& results,
                                    std::size_t blocks, std::size_t filler, std::optional<std::size_t> length) {
    const LdpcCode& code = problem_.code;
    // Each parity column belongs to one row, so a shorter codeword is the code of the graph's first rows.
    const std::size_t bits_with_punctured = length.value_or(code.codeword_bits()) + 2 * code.lifting_size;
    const std::size_t rows = (bits_with_punctured - code.message_bits()) / code.lifting_size;
    const DecoderOptions& options = problem_.decoding.value();
    return stage_->launch({{"blocks", blocks},
                           {"input", soft_bits.memory},
                           {"in_offset", soft_bits.offset},
                           {"output", messages.memory},
                           {"out_offset", messages.offset},
                           {"results", results.memory},
                           {"results_offset", results.offset},
                           {"rows", rows},
                           {"filler", filler},
                           {"max_iterations", options.max_iterations},
                           {"early_stop", options.early_stop}},
                          blocks);
}

}  // namespace clsignal::nr::core
