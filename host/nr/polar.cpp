#include "nr/polar.hpp"

#include <algorithm>

#include "common/fail.hpp"
#include "math/integers.hpp"

namespace clsignal::nr::core {
namespace {

// The rows of the generator matrix are padded to whole vectors of this many bytes.
constexpr std::size_t generator_alignment = 64;
constexpr std::size_t longest_list = 8;

std::vector<std::uint8_t> zero_message(const PolarConstruction& code) {
    return std::vector<std::uint8_t>(code.code().message_bits);
}

std::vector<std::uint8_t> unit_message(const PolarConstruction& code, std::size_t bit) {
    std::vector<std::uint8_t> message = zero_message(code);
    message[bit] = 1;
    return message;
}

std::size_t generator_pitch(const PolarConstruction& code) {
    return math::round_up(code.codeword_bytes(), generator_alignment);
}

// The rows are the codeword of zeros, the change that each bit of the RNTI makes, and that of each message bit.
std::vector<std::uint8_t> generator_matrix(const PolarConstruction& code) {
    std::vector<std::uint8_t> matrix;
    const auto add_row = [&](const std::vector<std::uint8_t>& codeword, const std::vector<std::uint8_t>& reference) {
        const std::size_t row = matrix.size();
        matrix.resize(row + generator_pitch(code));
        for (std::size_t n = 0; n < codeword.size(); ++n) {
            matrix[row + n / 8] |= static_cast<std::uint8_t>((codeword[n] ^ reference[n]) << (7 - n % 8));
        }
    };
    const std::vector<std::uint8_t> of_zeros = code.encode(zero_message(code));
    add_row(of_zeros, std::vector<std::uint8_t>(of_zeros.size()));
    for (std::size_t bit = 0; bit < rnti_bits; ++bit) {
        add_row(code.encode(zero_message(code), 1U << bit), of_zeros);
    }
    for (std::size_t bit = 0; bit < code.code().message_bits; ++bit) {
        add_row(code.encode(unit_message(code, bit)), of_zeros);
    }
    return matrix;
}

// For each bit of the mother code, the index of its first copy among the coded bits, or -1 if the bit is not sent.
std::vector<std::int32_t> recovery_table(const PolarConstruction& code) {
    std::vector<std::int32_t> first_copies(code.length(), -1);
    for (std::size_t bit = 0; bit < std::min(code.code().coded_bits, code.length()); ++bit) {
        first_copies[code.mother_bit(bit)] = static_cast<std::int32_t>(bit);
    }
    return first_copies;
}

// These three types are those of polar_decode.cl.
enum class TreeOperation : std::uint16_t { enter_left, enter_right, combine, frozen, repetition, end };

struct TreeStep {
    TreeOperation operation;
    std::uint16_t first;
    std::uint16_t size;
};

struct InformationEntry {
    std::uint32_t source;
    std::uint32_t syndrome;
};

// Walks the decoding tree depth first. The walk does not enter a node that is frozen, or frozen but for its last bit.
void schedule_node(std::span<const InformationBit> bits, std::size_t first, std::size_t size,
                   std::vector<TreeStep>& steps) {
    const auto add = [&](TreeOperation operation) {
        steps.push_back({operation, static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(size)});
    };
    if (bits.empty()) {
        add(TreeOperation::frozen);
    } else if (bits.front().channel == first + size - 1) {
        add(TreeOperation::repetition);
    } else {
        const std::size_t middle = first + size / 2;
        const auto right = std::ranges::lower_bound(bits, middle, {}, &InformationBit::channel);
        add(TreeOperation::enter_left);
        schedule_node({bits.begin(), right}, first, size / 2, steps);
        add(TreeOperation::enter_right);
        schedule_node({right, bits.end()}, middle, size / 2, steps);
        add(TreeOperation::combine);
    }
}

std::vector<TreeStep> tree_schedule(const PolarConstruction& code) {
    std::vector<TreeStep> steps;
    schedule_node(code.information_bits(), 0, code.length(), steps);
    // The message comes from the decisions, so nothing needs the last partial sums.
    while (steps.back().operation == TreeOperation::combine) {
        steps.pop_back();
    }
    steps.push_back({TreeOperation::end, 0, 0});
    return steps;
}

// The CRC is linear, so each information bit changes the syndrome by a word of its own.
std::vector<InformationEntry> information_table(const PolarConstruction& code) {
    const std::size_t message_bits = code.code().message_bits;
    const std::uint32_t of_zeros = code.crc(zero_message(code));
    std::vector<InformationEntry> entries;
    for (const InformationBit& bit : code.information_bits()) {
        const std::uint32_t syndrome = bit.source < message_bits
                                           ? code.crc(unit_message(code, bit.source)) ^ of_zeros
                                           : 1U << (message_bits + polar_crc_bits - 1 - bit.source);
        entries.push_back({static_cast<std::uint32_t>(bit.source), syndrome});
    }
    return entries;
}

std::size_t list_size_of(const PolarDecoderOptions& options) {
    require_within("list_size", options.list_size, 1, longest_list);
    return options.list_size;
}

}  // namespace

PolarEncoding::PolarEncoding(runtime::Engine& engine, const PolarCode& code, const dispatch::Constraints& constraints)
    : construction_(code),
      generator_(uploaded(engine, generator_matrix(construction_), "a polar code's generator matrix")),
      kernels_(engine, KernelSet::polar, {"polar_encode"}, constraints,
               {{"generator", generator_},
                {"generator_pitch", generator_pitch(construction_)},
                {"message_bits", code.message_bits},
                {"codeword_bytes", construction_.codeword_bytes()}}) {}

runtime::CompletionPtr PolarEncoding::encode(const call::View& messages, const call::View& codewords,
                                             std::size_t blocks, std::size_t rnti) {
    return kernels_.launch("polar_encode", blocks,
                           {{"blocks", blocks},
                            {"messages", messages.memory},
                            {"in_offset", messages.offset},
                            {"codewords", codewords.memory},
                            {"out_offset", codewords.offset},
                            {"rnti", rnti}});
}

PolarDecoding::PolarDecoding(runtime::Engine& engine, const PolarCode& code, const PolarDecoderOptions& options,
                             const dispatch::Constraints& constraints)
    : construction_(code),
      crc_of_zeros_(construction_.crc(zero_message(construction_))),
      recovery_(uploaded(engine, recovery_table(construction_), "a polar code's rate recovery")),
      schedule_(uploaded(engine, tree_schedule(construction_), "a polar code's decoding schedule")),
      information_(uploaded(engine, information_table(construction_), "a polar code's information bits")),
      kernels_(engine, KernelSet::polar, {"polar_decode"}, constraints,
               {{"first_copies", recovery_},
                {"schedule", schedule_},
                {"information", information_},
                {"message_bits", code.message_bits},
                {"coded_bits", code.coded_bits},
                {"length", construction_.length()},
                {"shortened", construction_.shortened()},
                {"list_size", list_size_of(options)}}) {}

runtime::CompletionPtr PolarDecoding::decode(const call::View& soft_bits, const call::View& messages,
                                             const call::View& results, std::size_t blocks, std::size_t rnti) {
    return kernels_.launch("polar_decode", blocks,
                           {{"blocks", blocks},
                            {"input", soft_bits.memory},
                            {"in_offset", soft_bits.offset},
                            {"output", messages.memory},
                            {"out_offset", messages.offset},
                            {"results", results.memory},
                            {"results_offset", results.offset},
                            {"valid_syndrome", crc_of_zeros_ ^ rnti}});
}

}  // namespace clsignal::nr::core
