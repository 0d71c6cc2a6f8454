// The LDPC strategies, which lay a code out for the kernels: the host's side of cl/nr/graph.cl.
#include <bit>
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

// The tasks that each core takes in a typical call. A task is `together` code blocks.
std::size_t tasks_per_core(const LdpcProblem& problem, std::size_t together, const runtime::DeviceFacts& facts) {
    return math::ceil_div(problem.usual_blocks(), together * facts.device.compute_units);
}

// Returns the number of code blocks that share the SIMD lanes: the power of two that makes a typical call quickest.
// More blocks waste fewer lanes on a column's padding, until the column is a whole number of vectors.
// But the blocks must be transposed, and a partly filled task costs as much as a full one.
std::size_t blocks_in_lanes(const LdpcProblem& problem, std::size_t width, const runtime::DeviceFacts& facts) {
    // The costs are in units of one vector's update.
    constexpr double extension_cost = 0.5;
    constexpr double shuffle_cost = 0.02;
    const std::size_t size = problem.code.lifting_size;
    const auto cost = [&](std::size_t together) {
        const auto vectors = static_cast<double>(math::ceil_div(together * size, width));
        return static_cast<double>(tasks_per_core(problem, together, facts)) *
               (extension_cost + vectors * (1 + shuffle_cost * std::countr_zero(together)));
    };
    const std::size_t without_padding = width / std::gcd(width, size);
    std::size_t best = std::bit_ceil(math::ceil_div(width, size));
    for (std::size_t together = 2 * best; together <= without_padding; together *= 2) {
        if (cost(together) < cost(best)) {
            best = together;
        }
    }
    return best;
}

// The widest vectors come first for every code, so that one program serves them all.
std::vector<dispatch::Candidate> lanes_ldpc_candidates(const LdpcProblem& /*problem*/,
                                                       const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (std::size_t width = facts.vector_bytes; width >= 16; width /= 2) {
        found.push_back({{{"width", width}}, dispatch::cost_by_order(found.size())});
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

// The table behind variable_offset() in cl/nr/graph.cl. An edge's column and shift count bytes here.
std::vector<std::size_t> variable_offsets(const Rows& rows, std::size_t length) {
    constexpr std::size_t checks_per_offset = 16;
    std::vector<std::size_t> offsets;
    for (const std::vector<Edge>& row : rows) {
        for (std::size_t check = 0; check < length; check += checks_per_offset) {
            for (const Edge& edge : row) {
                const std::size_t bit = check + edge.shift;
                offsets.push_back(edge.column + (bit < length ? bit : bit - length));
            }
        }
    }
    return offsets;
}

LdpcRecipe ldpc_recipe(const LdpcProblem& problem, const dispatch::Parameters& parameters,
                       const runtime::DeviceFacts& facts) {
    const bool lanes = parameters.contains("width");
    const std::size_t width = lanes ? parameters.at("width") : 1;
    const std::size_t items = lanes ? 1 : parameters.at("items");
    const std::size_t size = problem.code.lifting_size;
    const std::size_t together =
        lanes ? blocks_in_lanes(problem, width, facts) : std::clamp<std::size_t>(items / size, 1, 64);
    const std::size_t length = size * together;
    const std::size_t padded_length = math::round_up(length, width);
    const std::size_t column_pitch = padded_length + (lanes ? width : 0);
    const std::size_t systematic = problem.code.message_bits() / size;
    Rows rows = problem.decoding ? parity_checks(problem.code) : parity_sums(problem.code);

    std::vector<std::size_t> starts{0};
    std::vector<std::size_t> edges;
    for (std::vector<Edge>& row : rows) {
        starts.push_back(starts.back() + row.size());
        for (Edge& edge : row) {
            edge = {edge.column * column_pitch, edge.shift * together};
            edges.insert(edges.end(), {edge.column, edge.shift});
        }
    }
    const std::size_t columns = systematic + rows.size();
    const std::size_t message_bytes = problem.decoding ? starts.back() * padded_length : 0;
    const std::size_t column_bytes = columns * column_pitch;
    const std::size_t staging_bytes = 2 * together * math::round_up(problem.code.codeword_bits(), width);
    const std::size_t scratch_bytes = math::round_up(message_bytes + (lanes ? column_bytes + staging_bytes : 1), 64);

    const std::string kernel = problem.decoding ? "ldpc_decode" : "ldpc_encode";
    dispatch::Stage stage{dispatch::program_for("nr/" + kernel + ".cl", facts, SampleType::f32, lanes ? 4 : 1), kernel,
                          dispatch::lanes_geometry(facts, scratch_bytes)};
    stage.program.define("WIDTH", width);
    stage.geometry.group_size = items;
    stage.geometry.pieces_per_group = together;
    // Each group must first bring its scratch into the cache, so a short call has only one group for each core.
    constexpr std::size_t few_tasks = 16;
    if (lanes && tasks_per_core(problem, together, facts) <= few_tasks) {
        stage.geometry.max_groups = std::min<std::size_t>(stage.geometry.max_groups, facts.device.compute_units);
    }
    stage.add_table("starts").add_indices(starts);
    stage.add_table("edges").add_indices(edges);
    stage.add_table("offsets").add_indices(lanes ? variable_offsets(rows, length) : std::vector<std::size_t>{0});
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
