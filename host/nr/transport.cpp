#include "nr/transport.hpp"

#include "math/integers.hpp"

namespace clsignal::nr::core {
namespace {

using dispatch::as_long;
using dispatch::as_uint;

// The generators of TS 38.212, 5.1, without their highest term and filling a word from the top.
constexpr std::uint32_t crc_24a = 0x864CFB00;
constexpr std::uint32_t crc_24b = 0x80006300;
constexpr std::uint32_t crc_16 = 0x10210000;

// Crc in cl/nr/crc.cl.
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

std::vector<runtime::Argument> with_rate(std::vector<runtime::Argument> arguments, const RateMatching& rate) {
    for (const std::size_t value : {rate.length, rate.buffer, rate.filler_from, rate.filler_to, rate.start,
                                    rate.bits_per_symbol, rate.layers, rate.short_blocks, rate.short_symbols}) {
        arguments.push_back(as_uint(value));
    }
    return arguments;
}

}  // namespace

Combined::Combined(runtime::Engine& device, const Segmentation& blocks)
    : engine(device.shared_from_this()),
      cut(blocks),
      sums(device.allocate(cut.blocks * cut.code.codeword_bits(), "a soft buffer")) {}

Transport::Transport(runtime::Engine& engine, const TransportFormat& format,
                     const std::optional<DecoderOptions>& decoding, const dispatch::Constraints& constraints)
    : format_(format),
      cut_(segmentation(format)),
      ldpc_(engine, {cut_.code, decoding, cut_.blocks}, {.family = constraints.family}),
      parts_(engine.allocate(cut_.blocks * sizeof(std::uint32_t), "the parts of a CRC")),
      messages_(engine.allocate(cut_.blocks * ldpc_.problem().message_bytes(), "code blocks")) {
    const std::array crcs{CrcTable(crc_bits_for(format.payload_bits) == 24 ? crc_24a : crc_16), CrcTable(crc_24b)};
    crcs_ = engine.allocate(sizeof crcs, "the tables of CRCs", crcs.data());
    if (decoding) {
        results_ = engine.allocate(cut_.blocks * sizeof(BlockResult), "the results of code blocks");
        const Combined& sums = own_sums_.emplace(engine, cut_);
        kernels_.choose(engine, KernelSet::transport, constraints, [&] { recover({}, {}, sums), join({}, {}); });
    } else {
        codewords_ = engine.allocate(cut_.blocks * ldpc_.problem().codeword_bytes(), "codewords");
        kernels_.choose(engine, KernelSet::transport, constraints, [&] { cut_up({}), select({}, {}); });
    }
}

RateMatching Transport::admit(const Transmission& transmission) const {
    const RateMatching rate = rate_matching(cut_, transmission);
    const runtime::DeviceFacts& facts = engine().facts();
    const std::size_t bits = transmission.coded_bits / cut_.blocks;
    const std::size_t steps = bits / std::min<std::size_t>(facts.max_group_size, 64) + 8 * bits / rate.filler_from;
    if (own_sums_ && facts.max_loop_steps > 0 && 2 * steps > facts.max_loop_steps) {
        fail(ErrorCode::unsupported, "{} ends loops after {} steps, which {} coded bits for each block may exceed",
             facts.device.name, facts.max_loop_steps, bits);
    }
    return rate;
}

Combined& Transport::admit(SoftBuffer* buffer) {
    if (buffer == nullptr) {
        own_sums_.value().empty = true;
        return own_sums_.value();
    }
    Combined& combined = *buffer->core_;
    if (combined.engine.get() != &engine()) {
        refuse("the soft buffer belongs to another context");
    }
    if (combined.cut != cut_) {
        refuse("the soft buffer was made for another transport format");
    }
    return combined;
}

runtime::CompletionPtr Transport::encode(const Place& payload, const Place& coded, const RateMatching& rate) {
    cut_up(payload);
    ldpc_.encode({messages_.get()}, {codewords_.get()}, cut_.blocks);
    return select(coded, rate);
}

runtime::CompletionPtr Transport::decode(const SoftBits& input, const Place& payload, const Place& result,
                                         const RateMatching& rate, Combined& combined) {
    recover(input, rate, combined);
    combined.empty = false;
    ldpc_.decode({combined.sums.get()}, {messages_.get()}, {results_.get()}, cut_.blocks, cut_.block_bits);
    return join(payload, result);
}

// PIECE_ARGS.
std::vector<runtime::Argument> Transport::with_pieces(std::vector<runtime::Argument> arguments) const {
    arguments.emplace_back(crcs_.get());
    for (const std::size_t value :
         {payload_bytes(), cut_.block_bits / 8 - (cut_.blocks > 1 ? 3 : 0), ldpc_.problem().message_bytes()}) {
        arguments.push_back(as_uint(value));
    }
    return arguments;
}

void Transport::cut_up(const Place& payload) {
    kernels_.launch("sum_pieces", cut_.blocks, with_pieces({payload.memory, as_long(payload.offset), parts_.get()}));
    kernels_.launch("segment", cut_.blocks,
                    with_pieces({payload.memory, as_long(payload.offset), parts_.get(), messages_.get()}));
}

runtime::CompletionPtr Transport::select(const Place& coded, const RateMatching& rate) {
    const std::size_t bits =
        (cut_.blocks * rate.short_symbols + (cut_.blocks - rate.short_blocks) * rate.layers) * rate.bits_per_symbol;
    return kernels_.launch("select_bits", math::ceil_div(bits, 8),
                           with_rate({codewords_.get(), coded.memory, as_long(coded.offset), as_uint(bits)}, rate));
}

void Transport::recover(const SoftBits& input, const RateMatching& rate, const Combined& combined) {
    kernels_.launch("recover_rate", cut_.blocks,
                    with_rate({input.place.memory, as_long(input.place.offset), as_uint(input.symbol_spacing),
                               as_uint(input.bit_spacing), combined.sums.get(), as_uint(combined.empty ? 0 : 1)},
                              rate));
}

runtime::CompletionPtr Transport::join(const Place& payload, const Place& result) {
    kernels_.launch(
        "join_pieces", cut_.blocks,
        with_pieces({messages_.get(), payload.memory, as_long(payload.offset), parts_.get(), results_.get()}));
    return kernels_.launch("conclude", 1,
                           {as_uint(cut_.blocks), parts_.get(), results_.get(), result.memory, as_long(result.offset)});
}

}  // namespace clsignal::nr::core
