// The operator for cl/nr/ldpc_encode.cl and cl/nr/ldpc_decode.cl.
#pragma once

#include <array>
#include <map>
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

inline constexpr LdpcCode largest_code{1, 384};

/// Whether an operator keeps its first code, or must be ready for others.
enum class Codes { one, any };

class Ldpc {
public:
    /// With Codes::any, the kernel is built for `largest_code`, and so has room for every code.
    /// A device that cannot run that code gets the kernel of the problem's own code.
    Ldpc(runtime::Engine& engine, const LdpcProblem& problem, const dispatch::Constraints& constraints = {},
         Codes codes = Codes::one);
    Ldpc(const Ldpc&) = delete;
    Ldpc(Ldpc&&) = delete;
    Ldpc& operator=(const Ldpc&) = delete;
    Ldpc& operator=(Ldpc&&) = delete;
    ~Ldpc() = default;

    [[nodiscard]] const LdpcProblem& problem() const { return problem_; }
    [[nodiscard]] const KernelChoice& choice() const { return choice_; }

    /// Changes the code and the size of a typical call, without a build or a wait.
    /// Throws, and changes nothing, if the kernel has no room for the code.
    void set_code(const LdpcCode& code, std::size_t blocks);

    runtime::CompletionPtr encode(const call::View& messages, const call::View& codewords, std::size_t blocks);
    /// A message's bits from index `filler` on are filler bits, which are known to be zero.
    /// If `length` is set, each block has only so many soft bits: whole columns, including the core parity columns.
    runtime::CompletionPtr decode(const call::View& soft_bits, const call::View& messages, const call::View& results,
                                  std::size_t blocks, std::size_t filler, std::optional<std::size_t> length = {});

private:
    void build(const LdpcProblem& problem, const dispatch::Constraints& constraints);

    runtime::Engine& engine_;
    LdpcProblem problem_;
    std::optional<dispatch::ReadyStage> built_;
    std::size_t local_bytes_ = 0;  ///< The local memory that `built_` declares.
    /// The stages that set_code() has derived from `built_`, by base graph, lifting size and blocks.
    std::map<std::array<std::size_t, 3>, dispatch::ReadyStage> derived_;
    dispatch::ReadyStage* stage_ = nullptr;  ///< The stage of the present code.
    KernelChoice choice_;
};

}  // namespace clsignal::nr::core
