// The LDPC strategies, which lay a code out for the kernels: the host's side of cl/nr/graph.cl.
#include <numeric>

#include "math/integers.hpp"
#include "nr/ldpc.hpp"

namespace clsignal::nr::core {
namespace {

// The local memory for a work-group's columns. There are only two sizes, so that few programs serve all the codes.
std::size_t columns_bytes(const LdpcCode& code, std::size_t length) {
    constexpr std::size_t small = 12 << 10;
    constexpr std::size_t largest = std::size_t{68} * 384;
    return (code.codeword_bits() / code.lifting_size + 2) * length <= small ? small : largest;
}

std::vector<dispatch::Candidate> lanes_ldpc_candidates(const LdpcProblem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (std::size_t width = facts.vector_bytes; width >= 16; width /= 2) {
        // Several blocks share the SIMD lanes. A partly filled batch of them costs as much as a full one.
        const std::size_t together = width / std::gcd(width, problem.code.lifting_size);
        const std::size_t rounds = math::ceil_div(problem.usual_blocks(), together * facts.device.compute_units);
        found.push_back({{{"width", width}},
                         static_cast<double>(rounds * together) / static_cast<double>(width) *
                             dispatch::cost_by_order(found.size())});
    }
    return found;
}

std::vector<dispatch::Candidate> group_ldpc_candidates(const LdpcProblem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    const std::size_t bits = problem.code.lifting_size * std::min<std::size_t>(problem.usual_blocks(), 64);
    for (const std::size_t items : {384U, 192U, 128U, 64U, 32U, 1U}) {
        if (facts.allows_group(items) && items < std::max<std::size_t>(2 * bits, 65)) {
            found.push_back({{{"items", items}}, dispatch::cost_by_order(found.size())});
        }
    }
    return found;
}

LdpcRecipe ldpc_recipe(const LdpcProblem& problem, const dispatch::Parameters& parameters,
                       const runtime::DeviceFacts& facts) {
    const bool lanes = parameters.contains("width");
    const std::size_t width = lanes ? parameters.at("width") : 1;
    const std::size_t items = lanes ? 1 : parameters.at("items");
    const std::size_t size = problem.code.lifting_size;
    const std::size_t together = lanes ? width / std::gcd(width, size) : std::clamp<std::size_t>(items / size, 1, 64);
    const std::size_t length = size * together;
    const std::size_t margin = lanes ? width : 0;
    const std::size_t systematic = problem.code.message_bits() / size;
    const Rows rows = problem.decoding ? parity_checks(problem.code) : parity_sums(problem.code);

    std::vector<std::size_t> starts{0};
    std::vector<std::size_t> edges;
    for (const std::vector<Edge>& row : rows) {
        starts.push_back(starts.back() + row.size());
        for (const Edge& edge : row) {
            edges.push_back(edge.column * (length + 2 * margin) + margin);
            edges.push_back(edge.shift * together);
        }
    }
    const std::size_t columns = systematic + rows.size();
    const std::size_t message_bytes = problem.decoding ? starts.back() * length : 0;
    const std::size_t scratch_bytes = math::round_up(message_bytes + (lanes ? columns * (length + 2 * margin) : 1), 64);

    const std::string kernel = problem.decoding ? "ldpc_decode" : "ldpc_encode";
    dispatch::Stage stage{dispatch::program_for("nr/" + kernel + ".cl", facts, SampleType::f32, lanes ? 4 : 1), kernel,
                          dispatch::lanes_geometry(facts, scratch_bytes)};
    stage.program.define("WIDTH", width);
    stage.geometry.group_size = items;
    stage.geometry.pieces_per_group = together;
    stage.add_table("starts").add_indices(starts);
    stage.add_table("edges").add_indices(edges);
    stage.constants = {{"lifting", size},
                       {"together", together},
                       {"systematic", systematic},
                       {"rows", rows.size()},
                       {"scratch_bytes", scratch_bytes}};
    stage.scratch_bytes_per_group = scratch_bytes;
    if (!lanes) {
        stage.program.define("COLUMNS_BYTES", columns_bytes(problem.code, length));
        stage.local_bytes = columns_bytes(problem.code, length) + 8;
    }
    const std::size_t passes = 2 + (problem.decoding ? problem.decoding->max_iterations : 0);
    stage.loop_steps = passes * math::ceil_div(length, items) * (starts.back() + 3 * columns);
    return {stage};
}

}  // namespace

std::array<dispatch::Strategy<LdpcProblem, LdpcRecipe>, 2> ldpc_strategies() {
    return {{{"layers/lanes", "layers", KernelFamily::lanes, lanes_ldpc_candidates, ldpc_recipe},
             {"layers/group", "layers", KernelFamily::group, group_ldpc_candidates, ldpc_recipe}}};
}

std::string LdpcProblem::describe() const {
    return fmt::format("LDPC {} of base graph {} lifted by {}{}", decoding ? "decoding" : "encoding", code.base_graph,
                       code.lifting_size, blocks > 0 ? fmt::format(", in batches of {}", blocks) : "");
}

dispatch::Key LdpcProblem::key() const {
    return {.op = "ldpc",
            .traits = {{"course", decoding ? "decode" : "encode"},
                       {"base graph", std::to_string(code.base_graph)},
                       {"lifting size", std::to_string(code.lifting_size)}},
            .sizes = {{"batch", usual_blocks()}},
            .reach = {{"batch", 4}}};
}

}  // namespace clsignal::nr::core
