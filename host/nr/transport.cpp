#include "nr/transport.hpp"

#include "common/fail.hpp"
#include "math/integers.hpp"

namespace clsignal::nr::core {
namespace {

// The CRC polynomials of TS 38.212, 5.1, without their highest term and left-aligned in 32 bits.
constexpr std::uint32_t crc_24a = 0x864CFB00;
constexpr std::uint32_t crc_24b = 0x80006300;
constexpr std::uint32_t crc_16 = 0x10210000;

// Matches `Crc` in cl/nr/crc.cl.
struct CrcTable {
    std::array<std::array<std::uint32_t, 256>, 8> of_byte{};
    std::array<std::uint32_t, 32> powers{};

    explicit CrcTable(std::uint32_t generator) {
        const auto product = [generator](std::uint32_t a, std::uint32_t b) {
            std::uint32_t sum = 0;
            for (std::uint32_t bit = 1U << 31U; bit != 0; bit >>= 1U) {
                sum = sum << 1U ^ (sum >> 31U) * generator ^ ((b & bit) != 0 ? a : 0);
            }
            return sum;
        };
        for (std::uint32_t byte = 0; byte < 256; ++byte) {
            std::uint32_t remainder = product(generator, byte);
            for (std::array<std::uint32_t, 256>& table : of_byte) {
                table.at(byte) = std::exchange(remainder, product(remainder, 1U << 8U));
            }
        }
        std::uint32_t power = 1U << 8U;
        for (std::uint32_t& entry : powers) {
            entry = std::exchange(power, product(power, power));
        }
    }
};

// RATE_ARGS, and then `more`.
dispatch::Arguments with_rate(const RateMatching& rate, std::initializer_list<dispatch::Argument> more) {
    dispatch::Arguments all{{"length", rate.length},
                            {"buffer", rate.buffer},
                            {"filler_from", rate.filler_from},
                            {"filler_to", rate.filler_to},
                            {"start", rate.start},
                            {"bits_per_symbol", rate.bits_per_symbol},
                            {"layers", rate.layers},
                            {"short_blocks", rate.short_blocks},
                            {"short_symbols", rate.short_symbols}};
    all.insert(all.end(), more);
    return all;
}

// PIECE_ARGS in cl/nr/transport.cl gives the order.
runtime::MemoryPtr upload_crcs(runtime::Engine& engine) {
    static const std::array crcs{CrcTable(crc_16), CrcTable(crc_24a), CrcTable(crc_24b)};
    return engine.allocate(sizeof crcs, "the tables of CRCs", crcs.data());
}

// Returns the length of the codeword's start that a transmission reaches, in whole columns.
// At a high code rate, that start is a third of the codeword. The decoder always needs the four core parity columns.
std::size_t bits_reached(const LdpcCode& code, const RateMatching& rate) {
    const std::size_t sent = (rate.short_symbols + rate.layers) * rate.bits_per_symbol;
    const std::size_t end = std::min(rate.start + sent + (rate.filler_to - rate.filler_from), rate.buffer);
    return std::max(math::round_up(end, code.lifting_size), code.message_bits() + 2 * code.lifting_size);
}

std::vector<std::string> transport_kernels(bool decoding) {
    if (decoding) {
        return {"recover_rate", "join_pieces", "conclude"};
    }
    return {"sum_pieces", "segment", "select_bits"};
}

}  // namespace

HarqBuffer::HarqBuffer(runtime::Engine& device, const Segmentation& blocks) : engine(device.shared_from_this()) {
    clear(blocks);
}

void HarqBuffer::clear(const Segmentation& blocks) {
    if (const std::size_t bytes = blocks.blocks * blocks.code.codeword_bits(); bytes > capacity) {
        sums = engine->allocate(bytes, "a soft buffer");
        capacity = bytes;
    }
    segments = blocks;
    length = blocks.code.codeword_bits();
    empty = true;
}

dispatch::Arguments recovery_arguments(RateMatching rate, const HarqBuffer& harq) {
    rate.length = harq.length;
    return with_rate(rate, {{"blocks", harq.segments.blocks}, {"buffers", harq.sums}, {"keep", !harq.empty}});
}

Transport::Transport(runtime::Engine& engine, const TransportFormat& format,
                     const std::optional<DecoderOptions>& decoding, const dispatch::Constraints& constraints,
                     Codes codes)
    : engine_(engine),
      format_(format),
      segments_(segmentation(format)),
      ldpc_(engine, {segments_.code, decoding, segments_.blocks}, {.family = constraints.family}, codes),
      crcs_(upload_crcs(engine)),
      kernels_(engine, KernelSet::transport, transport_kernels(decoding.has_value()), constraints, {{"crcs", crcs_}}) {
    if (decoding) {
        own_sums_.emplace(engine, segments_);
    }
    reserve(segments_);
}

void Transport::set_format(const TransportFormat& format) {
    const Segmentation segments = segmentation(format);
    reserve(segments);
    if (own_sums_) {
        own_sums_->clear(segments);
    }
    ldpc_.set_code(segments.code, segments.blocks);
    format_ = format;
    segments_ = segments;
}

Transport::Buffers Transport::reserve(const Segmentation& segments) {
    const LdpcProblem sizes{segments.code};
    const std::size_t blocks = segments.blocks;
    return {.parts = parts_.reserve(engine_, blocks * sizeof(std::uint32_t)),
            .messages = messages_.reserve(engine_, blocks * sizes.message_bytes()),
            .codewords = codewords_.reserve(engine_, own_sums_ ? 0 : blocks * sizes.codeword_bytes()),
            .results = results_.reserve(engine_, own_sums_ ? blocks * sizeof(BlockResult) : 0)};
}

dispatch::Arguments Transport::piece_arguments(const Buffers& buffers, const call::View& payload) const {
    const std::size_t block_crc_bytes = segments_.blocks > 1 ? 3 : 0;
    return {{"blocks", segments_.blocks},
            {"payload", payload.memory},
            {"offset", payload.offset},
            {"payload_bytes", payload_bytes()},
            {"payload_crc", crc_bits_for(format_.payload_bits) == 24 ? 1 : 0},
            {"piece", segments_.block_bits / 8 - block_crc_bytes},
            {"pitch", ldpc_.problem().message_bytes()},
            {"parts", buffers.parts},
            {"messages", buffers.messages},
            {"results", buffers.results}};
}

RateMatching Transport::validate(const Segmentation& segments, const Transmission& transmission) const {
    const RateMatching rate = rate_matching(segments, transmission);
    const runtime::DeviceFacts& facts = engine_.facts();
    const std::size_t bits = transmission.coded_bits / segments.blocks;
    const std::size_t steps = bits / std::min<std::size_t>(facts.max_group_size, 64) + 8 * bits / rate.filler_from;
    if (own_sums_ && facts.max_loop_steps > 0 && 2 * steps > facts.max_loop_steps) {
        fail(ErrorCode::unsupported, "{} ends loops after {} steps, which {} coded bits for each block may exceed",
             facts.device.name, facts.max_loop_steps, bits);
    }
    return rate;
}

HarqBuffer& Transport::buffer_for(HarqBuffer* buffer, const RateMatching& rate) {
    if (buffer == nullptr) {
        own_sums_.value().clear(segments_);
        own_sums_.value().length = bits_reached(segments_.code, rate);
        return own_sums_.value();
    }
    if (buffer->engine.get() != &engine_) {
        refuse("the soft buffer belongs to another context");
    }
    if (buffer->segments != segments_) {
        refuse(
            "the soft buffer is for another transport format; a retransmission keeps its size, code rate and buffer "
            "limit, and a new block needs the buffer cleared for its format");
    }
    return *buffer;
}

runtime::CompletionPtr Transport::encode(const call::View& payload, const call::View& coded, const RateMatching& rate) {
    const std::size_t blocks = segments_.blocks;
    const Buffers buffers = reserve(segments_);
    const dispatch::Arguments pieces = piece_arguments(buffers, payload);
    kernels_.launch("sum_pieces", blocks, pieces);
    kernels_.launch("segment", blocks, pieces);
    ldpc_.encode({buffers.messages}, {buffers.codewords}, blocks);
    const std::size_t bits =
        (blocks * rate.short_symbols + (blocks - rate.short_blocks) * rate.layers) * rate.bits_per_symbol;
    const std::size_t bytes = math::ceil_div(bits, 8);
    return kernels_.launch("select_bits", bytes,
                           with_rate(rate, {{"bytes", bytes},
                                            {"codewords", buffers.codewords},
                                            {"coded", coded.memory},
                                            {"offset", coded.offset},
                                            {"coded_bits", bits}}));
}

void Transport::recover(const call::View& soft_bits, const RateMatching& rate, HarqBuffer& harq) {
    dispatch::Arguments arguments = recovery_arguments(rate, harq);
    arguments.insert(arguments.end(), {{"input", soft_bits.memory}, {"offset", soft_bits.offset}});
    kernels_.launch("recover_rate", segments_.blocks, arguments);
    harq.empty = false;
}

runtime::CompletionPtr Transport::decode(const HarqBuffer& harq, const call::View& payload, const call::View& result) {
    const std::size_t blocks = segments_.blocks;
    const Buffers buffers = reserve(segments_);
    ldpc_.decode({harq.sums.get()}, {buffers.messages}, {buffers.results}, blocks, segments_.block_bits, harq.length);
    dispatch::Arguments arguments = piece_arguments(buffers, payload);
    arguments.insert(arguments.end(), {{"jobs", 1}, {"output", result.memory}, {"output_offset", result.offset}});
    // One CPU core checks this many blocks in the time that waking a second core and a further launch would take.
    const std::size_t blocks_for_one_group = kernels_.lanes() > 1 ? 32 : 1;
    if (blocks <= blocks_for_one_group) {
        return kernels_.launch("join_pieces", 1, arguments);
    }
    kernels_.launch("join_pieces", blocks, arguments);
    return kernels_.launch("conclude", 1, arguments);
}

}  // namespace clsignal::nr::core
