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
    std::array<std::array<std::uint32_t, 256>, 4> of_byte{};
    std::array<std::uint32_t, 32> powers{};

    explicit CrcTable(std::uint32_t generator) {
        const auto product = [generator](std::uint32_t a, std::uint32_t b) {
            std::uint32_t sum = 0;
            for (std::uint32_t bit = 1U << 31U; bit != 0; bit >>= 1U) {
                sum = sum << 1U ^ (sum >> 31U) * generator ^ ((b & bit) != 0 ? a : 0);
            }
            return sum;
        };
        for (std::size_t zeros = 0; zeros < of_byte.size(); ++zeros) {
            for (std::uint32_t byte = 0; byte < 256; ++byte) {
                of_byte.at(zeros).at(byte) = product(generator, byte << 8 * zeros);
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

}  // namespace

HarqBuffer::HarqBuffer(runtime::Engine& device, const Segmentation& blocks)
    : engine(device.shared_from_this()),
      segments(blocks),
      sums(device.allocate(segments.blocks * segments.code.codeword_bits(), "a soft buffer")) {}

Transport::Transport(runtime::Engine& engine, const TransportFormat& format,
                     const std::optional<DecoderOptions>& decoding, const dispatch::Constraints& constraints)
    : engine_(engine),
      format_(format),
      segments_(segmentation(format)),
      ldpc_(engine, {segments_.code, decoding, segments_.blocks}, {.family = constraints.family}),
      parts_(engine.allocate(segments_.blocks * sizeof(std::uint32_t), "the parts of a CRC")),
      messages_(engine.allocate(segments_.blocks * ldpc_.problem().message_bytes(), "code blocks")) {
    const std::array crcs{CrcTable(crc_bits_for(format.payload_bits) == 24 ? crc_24a : crc_16), CrcTable(crc_24b)};
    crcs_ = engine.allocate(sizeof crcs, "the tables of CRCs", crcs.data());
    std::vector<std::string> names{"sum_pieces", "segment", "select_bits"};
    if (decoding) {
        names = {"recover_rate", "join_pieces", "conclude"};
        results_ = engine.allocate(segments_.blocks * sizeof(BlockResult), "the results of code blocks");
        own_sums_.emplace(engine, segments_);
    } else {
        codewords_ = engine.allocate(segments_.blocks * ldpc_.problem().codeword_bytes(), "codewords");
    }
    const std::size_t block_crc_bytes = segments_.blocks > 1 ? 3 : 0;
    kernels_.emplace(engine, KernelSet::transport, names, constraints,
                     dispatch::Arguments{{"crcs", crcs_},
                                         {"payload_bytes", payload_bytes()},
                                         {"piece", segments_.block_bits / 8 - block_crc_bytes},
                                         {"pitch", ldpc_.problem().message_bytes()},
                                         {"parts", parts_},
                                         {"messages", messages_},
                                         {"codewords", codewords_},
                                         {"results", results_}});
}

RateMatching Transport::validate(const Transmission& transmission) const {
    const RateMatching rate = rate_matching(segments_, transmission);
    const runtime::DeviceFacts& facts = engine_.facts();
    const std::size_t bits = transmission.coded_bits / segments_.blocks;
    const std::size_t steps = bits / std::min<std::size_t>(facts.max_group_size, 64) + 8 * bits / rate.filler_from;
    if (own_sums_ && facts.max_loop_steps > 0 && 2 * steps > facts.max_loop_steps) {
        fail(ErrorCode::unsupported, "{} ends loops after {} steps, which {} coded bits for each block may exceed",
             facts.device.name, facts.max_loop_steps, bits);
    }
    return rate;
}

HarqBuffer& Transport::validate(HarqBuffer* buffer) {
    if (buffer == nullptr) {
        own_sums_.value().empty = true;
        return own_sums_.value();
    }
    if (buffer->engine.get() != &engine_) {
        refuse("the soft buffer belongs to another context");
    }
    if (buffer->segments != segments_) {
        refuse("the soft buffer was made for another transport format");
    }
    return *buffer;
}

runtime::CompletionPtr Transport::encode(const call::View& payload, const call::View& coded, const RateMatching& rate) {
    const std::size_t blocks = segments_.blocks;
    const dispatch::Arguments from_payload{{"blocks", blocks}, {"payload", payload.memory}, {"offset", payload.offset}};
    kernels_->launch("sum_pieces", blocks, from_payload);
    kernels_->launch("segment", blocks, from_payload);
    ldpc_.encode({messages_.get()}, {codewords_.get()}, blocks);
    const std::size_t bits =
        (blocks * rate.short_symbols + (blocks - rate.short_blocks) * rate.layers) * rate.bits_per_symbol;
    const std::size_t bytes = math::ceil_div(bits, 8);
    return kernels_->launch(
        "select_bits", bytes,
        with_rate(rate, {{"bytes", bytes}, {"coded", coded.memory}, {"offset", coded.offset}, {"coded_bits", bits}}));
}

runtime::CompletionPtr Transport::decode(const SoftBits& input, const call::View& payload, const call::View& result,
                                         const RateMatching& rate, HarqBuffer& harq) {
    const std::size_t blocks = segments_.blocks;
    kernels_->launch("recover_rate", blocks,
                     with_rate(rate, {{"blocks", blocks},
                                      {"input", input.place.memory},
                                      {"offset", input.place.offset},
                                      {"symbol_spacing", input.symbol_spacing},
                                      {"bit_spacing", input.bit_spacing},
                                      {"buffers", harq.sums},
                                      {"keep", !harq.empty}}));
    harq.empty = false;
    ldpc_.decode({harq.sums.get()}, {messages_.get()}, {results_.get()}, blocks, segments_.block_bits);
    kernels_->launch("join_pieces", blocks,
                     {{"blocks", blocks}, {"payload", payload.memory}, {"offset", payload.offset}});
    return kernels_->launch("conclude", 1,
                            {{"jobs", 1}, {"blocks", blocks}, {"output", result.memory}, {"offset", result.offset}});
}

}  // namespace clsignal::nr::core
