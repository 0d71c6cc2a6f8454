// The operator for cl/nr/ldpc_encode.cl and cl/nr/ldpc_decode.cl.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "dispatch/choice.hpp"
#include "nr/calls.hpp"
#include "nr/code.hpp"

namespace clsignal::nr::core {

struct LdpcProblem {
    LdpcCode code{};
    std::optional<DecoderOptions> decoding{};  ///< Without, it encodes.
    std::size_t blocks = 0;                    ///< In the usual call. 0 means many.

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

    [[nodiscard]] runtime::Engine& engine() const { return *engine_; }
    [[nodiscard]] const LdpcProblem& problem() const { return problem_; }
    [[nodiscard]] const std::string& description() const { return description_; }

    runtime::CompletionPtr encode(const Place& messages, const Place& codewords, std::size_t blocks);
    /// A message's bits from `filler` on are known to be zeros.
    runtime::CompletionPtr decode(const Place& soft_bits, const Place& messages, const Place& results,
                                  std::size_t blocks, std::size_t filler);

private:
    std::shared_ptr<runtime::Engine> engine_;
    LdpcProblem problem_;
    std::optional<dispatch::ReadyStage> stage_;
    dispatch::Scratch scratch_;
    std::string description_;
};

}  // namespace clsignal::nr::core
