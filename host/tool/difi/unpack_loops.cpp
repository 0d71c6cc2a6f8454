// unpack(), which Highway compiles once for each instruction set.
// Eight codes of any depth fill a whole number of bytes, and unpack into one 128-bit block of a vector.
#include "tool/difi/unpack.hpp"

#define LOOPS_FILE "tool/difi/unpack_loops.cpp"
#include "native/each_set-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tool::difi::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

void unpack_codes(Bytes packed, unsigned bits, std::size_t codes, std::byte* to) {
    std::uint32_t window = 0;
    unsigned window_bits = 0;
    for (std::size_t i = 0, next = 0; i < codes; ++i) {
        for (; window_bits < bits; window_bits += 8) {
            window = window << 8U | std::to_integer<std::uint32_t>(packed[next++]);
        }
        window_bits -= bits;
        const auto code = static_cast<std::uint16_t>(window >> window_bits << (16 - bits));
        if (bits <= 8) {
            to[i] = static_cast<std::byte>(code >> 8U);
        } else {
            std::memcpy(to + 2 * i, &code, sizeof code);
        }
    }
}

#else

constexpr std::size_t block_bytes = 16;
constexpr std::size_t block_codes = 8;

// A code starts in some byte of its block, at some bit, and spans up to three bytes.
struct BlockLayout {
    std::array<std::uint8_t, block_bytes> first_two_bytes;  // Shuffle indices, for each 16-bit lane.
    std::array<std::uint8_t, block_bytes> third_byte;       // An index of 0x80 gives zero.
    std::array<std::uint16_t, block_codes> left_shifts;     // As factors.
};

alignas(block_bytes) constexpr auto layouts = [] {
    std::array<BlockLayout, 17> all{};
    for (std::size_t bits = 1; bits < all.size(); ++bits) {
        for (std::size_t code = 0; code < block_codes; ++code) {
            const std::size_t byte = code * bits / 8;
            const std::size_t shift = code * bits % 8;
            all[bits].first_two_bytes[2 * code] = static_cast<std::uint8_t>(byte + 1);
            all[bits].first_two_bytes[2 * code + 1] = static_cast<std::uint8_t>(byte);
            all[bits].third_byte[2 * code] = static_cast<std::uint8_t>(shift + bits > 16 ? byte + 2 : 0x80);
            all[bits].third_byte[2 * code + 1] = 0x80;
            all[bits].left_shifts[code] = static_cast<std::uint16_t>(1U << shift);
        }
    }
    return all;
}();

// Loads the vector's blocks from `stride` bytes apart.
template <class Tag>
INLINE hn::Vec<Tag> load_blocks(Tag tag, const std::uint8_t* from, std::size_t stride) {
    if constexpr (hn::MaxLanes(Tag{}) == block_bytes) {
        return hn::LoadU(tag, from);
    } else {
        const hn::Half<Tag> half;
        const std::uint8_t* upper = from + hn::MaxLanes(half) / block_bytes * stride;
        return hn::Combine(tag, load_blocks(half, upper, stride), load_blocks(half, from, stride));
    }
}

using WordTag = hn::ScalableTag<std::uint16_t>;
constexpr std::size_t vector_codes = hn::MaxLanes(WordTag{});
constexpr std::size_t vector_blocks = vector_codes / block_codes;

// A capture comes from main memory, where the processor's own prefetcher stops at each page.
// The caller's block was last read by another core. A prefetch may name any address.
INLINE void prefetch_ahead(const void* from, const void* to) {
    constexpr std::uintptr_t read_distance = 4096;
    constexpr std::uintptr_t write_distance = 1024;
    // NOLINTBEGIN(performance-no-int-to-ptr): the addresses may lie beyond the arrays.
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(from) + read_distance), 0, 2);
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(to) + write_distance), 1);
    // NOLINTEND(performance-no-int-to-ptr)
}

// Unpacks whole vectors. Reads up to a block beyond the last code.
void unpack_vectors(const std::uint8_t* from, unsigned bits, std::size_t vectors, std::byte* to) {
    const WordTag words;
    const hn::Repartition<std::uint8_t, WordTag> bytes;
    const hn::RebindToSigned<WordTag> signed_words;
    const hn::Rebind<std::int8_t, WordTag> narrow;
    const BlockLayout& layout = layouts[bits];
    const auto first_two_bytes = hn::LoadDup128(bytes, layout.first_two_bytes.data());
    const auto third_byte = hn::LoadDup128(bytes, layout.third_byte.data());
    const auto left_shifts = hn::LoadDup128(words, layout.left_shifts.data());
    const auto code_mask = hn::Set(words, static_cast<std::uint16_t>(0xFFFFU << (16 - bits)));
    auto* const wide_to = reinterpret_cast<std::uint16_t*>(to);
    if (bits == 16) {
        for (std::size_t i = 0; i < vectors; ++i) {
            prefetch_ahead(from + 2 * i * vector_codes, wide_to + i * vector_codes);
            const auto swapped = hn::TableLookupBytes(hn::LoadU(bytes, from + 2 * i * vector_codes), first_two_bytes);
            hn::StoreU(hn::BitCast(words, swapped), words, wide_to + i * vector_codes);
        }
        return;
    }
    for (std::size_t i = 0; i < vectors; ++i) {
        prefetch_ahead(from + i * vector_blocks * bits, to + i * vector_codes * unpacked_sample_bytes(bits) / 2);
        const auto blocks = load_blocks(bytes, from + i * vector_blocks * bits, bits);
        const auto head = hn::Mul(hn::BitCast(words, hn::TableLookupBytes(blocks, first_two_bytes)), left_shifts);
        if (bits <= 8) {
            const auto codes = hn::ShiftRight<8>(hn::BitCast(signed_words, hn::And(head, code_mask)));
            hn::StoreU(hn::DemoteTo(narrow, codes), narrow, reinterpret_cast<std::int8_t*>(to) + i * vector_codes);
        } else {
            const auto tail = hn::Mul(hn::BitCast(words, hn::TableLookupBytesOr0(blocks, third_byte)), left_shifts);
            hn::StoreU(hn::And(hn::Or(head, hn::ShiftRight<8>(tail)), code_mask), words, wide_to + i * vector_codes);
        }
    }
}

// The last vectors go through padded copies, so that they touch nothing outside the caller's memory.
void unpack_codes(Bytes packed, unsigned bits, std::size_t codes, std::byte* to) {
    const std::size_t code_bytes = unpacked_sample_bytes(bits) / 2;
    const std::size_t vector_bytes = vector_blocks * bits;
    const std::size_t excess_bytes = std::min(block_bytes - bits, packed.size());
    const std::size_t vectors = std::min(codes / vector_codes, (packed.size() - excess_bytes) / vector_bytes);
    const auto* from = reinterpret_cast<const std::uint8_t*>(packed.data());
    unpack_vectors(from, bits, vectors, to);
    if (const std::size_t rest = codes - vectors * vector_codes; rest > 0) {
        // The rest is less than a vector and a block of packed bytes, which hold at most 32 codes.
        constexpr std::size_t most_codes = 2 * vector_codes + 32;
        std::array<std::uint8_t, 2 * most_codes> padded{};
        alignas(std::uint16_t) std::array<std::byte, 2 * most_codes> unpacked;
        std::memcpy(padded.data(), from + vectors * vector_bytes, (rest * bits + 7) / 8);
        unpack_vectors(padded.data(), bits, (rest + vector_codes - 1) / vector_codes, unpacked.data());
        std::memcpy(to + vectors * vector_codes * code_bytes, unpacked.data(), rest * code_bytes);
    }
}

#endif

}  // namespace tool::difi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tool::difi {

HWY_EXPORT(unpack_codes);

void unpack(Bytes packed, unsigned bits, std::size_t samples, std::byte* to) {
    if (bits == 8) {
        std::copy_n(packed.data(), 2 * samples, to);
    } else {
        HWY_DYNAMIC_DISPATCH(unpack_codes)(packed, bits, 2 * samples, to);
    }
}

}  // namespace tool::difi
#endif
