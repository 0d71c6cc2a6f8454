// The operator for cl/nr/ldpc_encode.cl and cl/nr/ldpc_decode.cl.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "call/view.hpp"
#include "dispatch/choice.hpp"
#include "dispatch/ready_stage.hpp"
#include "nr/code.hpp"

namespace clsignal::nr::core {

struct LdpcProblem {
    static constexpr SampleType input = SampleType::f32;  ///< Soft bits need no double precision.

    LdpcCode code{};
    std::optional<DecoderOptions> decoding{};  ///< Set for a decoder, and unset for an encoder.
    std::size_t blocks = 0;                    ///< The code blocks in a typical call. 0 means a large batch.

    [[nodiscard]] std::size_t message_bytes() const { return (code.message_bits() + 7) / 8; }
    [[nodiscard]] std::size_t codeword_bytes() const { return (code.codeword_bits() + 7) / 8; }
    [[nodiscard]] std::size_t usual_blocks() const { return blocks > 0 ? blocks : (1 << 20) / code.message_bits(); }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

struct LdpcRecipe {
    dispatch::Stage stage;
};

std::array<dispatch::Strategy<LdpcProblem, LdpcRecipe>, 2> ldpc_strategies();
inline std::vector<dispatch::Stage> stages_of(LdpcRecipe recipe) { return {std::move(recipe.stage)}; }
dispatch::Trial trial_for(runtime::Engine& engine, const LdpcProblem& problem);

class Ldpc {
public:
    Ldpc(runtime::Engine& engine, const LdpcProblem& problem, const dispatch::Constraints& constraints = {});

    [[nodiscard]] const LdpcProblem& problem() const { return problem_; }
    [[nodiscard]] const KernelChoice& choice() const { return choice_; }

    runtime::CompletionPtr encode(const call::View& messages, const call::View& codewords, std::size_t blocks);
    /// A message's bits from index `filler` on are filler bits, which are known to be zero.
    runtime::CompletionPtr decode(const call::View& soft_bits, const call::View& messages, const call::View& results,
                                  std::size_t blocks, std::size_t filler);

private:
    LdpcProblem problem_;
    std::optional<dispatch::ReadyStage> stage_;
    KernelChoice choice_;
};

}  // namespace clsignal::nr::core
