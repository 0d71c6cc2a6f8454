#include "nr/ldpc.hpp"

#include "common/fail.hpp"

namespace clsignal::nr::core {

Ldpc::Ldpc(runtime::Engine& engine, const LdpcProblem& problem, const dispatch::Constraints& constraints)
    : problem_(problem) {
    require_valid(problem.code);
    if (problem.decoding) {
        require_within("max_iterations", problem.decoding->max_iterations, 1, 1000);
    }
    choice_ = choose_recipe(engine, ldpc_strategies(), problem, constraints, [&](const LdpcRecipe& recipe) {
        stage_.emplace(engine, recipe.stage).reserve(problem.usual_blocks());
    });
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
                                    std::size_t blocks, std::size_t filler) {
    const DecoderOptions& options = problem_.decoding.value();
    return stage_->launch({{"blocks", blocks},
                           {"input", soft_bits.memory},
                           {"in_offset", soft_bits.offset},
                           {"output", messages.memory},
                           {"out_offset", messages.offset},
                           {"results", results.memory},
                           {"results_offset", results.offset},
                           {"filler", filler},
                           {"max_iterations", options.max_iterations},
                           {"early_stop", options.early_stop}},
                          blocks);
}

}  // namespace clsignal::nr::core
