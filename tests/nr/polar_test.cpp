#include <set>

#include "nr/bits.hpp"
#include "nr/polar_code.hpp"
#include "nr/polar_tables.hpp"

namespace clsignal::test {
namespace {

using nr::PolarChannel;

// The PBCH's code, and codes that are repeated, punctured on both sides of 3N/4, shortened, and at the limits.
constexpr std::array<nr::PolarCode, 12> polar_codes{{{},
                                                     {39, 108, PolarChannel::pdcch},
                                                     {12, 108, PolarChannel::pdcch},
                                                     {41, 216, PolarChannel::pdcch},
                                                     {20, 150, PolarChannel::pbch},
                                                     {20, 140, PolarChannel::pbch},
                                                     {70, 432, PolarChannel::pdcch},
                                                     {140, 216, PolarChannel::pdcch},
                                                     {57, 1728, PolarChannel::pdcch},
                                                     {1, 25, PolarChannel::pbch},
                                                     {1, 8192, PolarChannel::pbch},
                                                     {140, 164, PolarChannel::pbch}}};

// TS 38.212, 5.1 and 7.3.2, by long division.
Bits with_crc_24c(const Bits& message, bool after_ones, std::size_t rnti) {
    Bits dividend(after_ones ? 24 : 0, 1);
    std::ranges::copy(message, std::back_inserter(dividend));
    dividend.resize(dividend.size() + 24);
    for (std::size_t n = 0; n + 24 < dividend.size(); ++n) {
        const std::uint8_t quotient = dividend[n];
        for (const std::size_t power : {24U, 23U, 21U, 20U, 17U, 15U, 13U, 12U, 8U, 4U, 2U, 1U, 0U}) {
            dividend[n + 24 - power] ^= quotient;
        }
    }
    Bits bits = message;
    for (std::size_t power = 24; power-- > 0;) {
        bits.push_back(static_cast<std::uint8_t>(dividend[dividend.size() - 1 - power] ^ (rnti >> power & 1U)));
    }
    return bits;
}

// Row i of the Kronecker power has a one in each column whose bits are all among those of i.
Bits transformed(std::span<const std::uint8_t> u) {
    Bits d(u.size());
    for (std::size_t row = 0; row < u.size(); ++row) {
        for (std::size_t column = row; u[row] != 0; column = (column - 1) & row) {
            d[column] ^= 1U;
            if (column == 0) {
                break;
            }
        }
    }
    return d;
}

// TS 38.212, 5.3.1 and 5.4.1, in the standard's own symbols.
struct PolarDefinition {
    std::size_t k;
    std::size_t e;
    double rate = static_cast<double>(k) / static_cast<double>(e);
    std::size_t n = mother_length();

    [[nodiscard]] std::size_t mother_length() const {
        const double above = std::ceil(std::log2(e));
        const bool lower = static_cast<double>(e) <= 9.0 / 8 * std::exp2(above - 1) && rate < 9.0 / 16;
        return static_cast<std::size_t>(
            std::exp2(std::max(std::min({above - (lower ? 1 : 0), std::ceil(std::log2(8 * k)), 9.0}), 5.0)));
    }

    [[nodiscard]] std::size_t j(std::size_t i) const {
        return nr::core::polar_sub_block_pattern.at(32 * i / n) * (n / 32) + i % (n / 32);
    }

    [[nodiscard]] std::set<std::size_t> information_set() const {
        const auto size = static_cast<double>(n);
        const auto coded = static_cast<double>(e);
        const double first_free = coded >= 3 * size / 4 ? 3 * size / 4 - coded / 2 : 9 * size / 16 - coded / 4;
        std::set<std::size_t> frozen;
        for (std::size_t i = 0; e < n && i < n; ++i) {
            if (rate <= 7.0 / 16 ? i < n - e : i >= e) {
                frozen.insert(j(i));
            }
            if (rate <= 7.0 / 16 && static_cast<double>(i) < first_free) {
                frozen.insert(i);
            }
        }
        std::set<std::size_t> chosen;
        for (std::size_t rank = 511; chosen.size() < k; --rank) {
            const std::size_t channel = nr::core::polar_reliability_order.at(rank);
            if (channel < n && !frozen.contains(channel)) {
                chosen.insert(channel);
            }
        }
        return chosen;
    }

    [[nodiscard]] Bits codeword(const Bits& c) const {
        Bits interleaved;
        for (const std::size_t place : nr::core::polar_input_pattern) {
            if (place >= 164 - k) {
                interleaved.push_back(c[place - (164 - k)]);
            }
        }
        Bits u(n);
        std::size_t next = 0;
        for (const std::size_t channel : information_set()) {
            u[channel] = interleaved[next++];
        }
        return sent(u);
    }

    [[nodiscard]] Bits sent(const Bits& u) const {
        const Bits d = transformed(u);
        Bits selected(e);
        for (std::size_t i = 0; i < e; ++i) {
            selected[i] = d[j(e < n && rate <= 7.0 / 16 ? i + n - e : i % n)];
        }
        return selected;
    }
};

Bits defined_codeword(const nr::PolarCode& code, const Bits& message, std::size_t rnti) {
    return PolarDefinition{code.message_bits + 24, code.coded_bits}.codeword(
        with_crc_24c(message, code.channel == PolarChannel::pdcch, rnti));
}

// Plain list decoding by min-sum: each path is a list of bits, and each likelihood is computed afresh from the root.
class PlainListDecoder {
public:
    PlainListDecoder(const nr::PolarCode& code, std::span<const std::int8_t> soft_bits)
        : definition_{code.message_bits + 24, code.coded_bits} {
        const bool punctured = definition_.e < definition_.n && definition_.rate <= 7.0 / 16;
        root_.assign(definition_.n, punctured ? 0 : 1'000'000);
        for (std::size_t i = 0; i < definition_.e; ++i) {
            root_[definition_.j(punctured ? i + definition_.n - definition_.e : i)] = int{soft_bits[i]};
        }
    }

    /// Returns true if one of the final paths gives this codeword. The code must repeat no bits.
    [[nodiscard]] bool lists(const Bits& codeword, std::size_t list_size) const {
        const std::set<std::size_t> information = definition_.information_set();
        std::vector<std::pair<int, Bits>> paths{{0, {}}};
        for (std::size_t channel = 0; channel < definition_.n; ++channel) {
            std::vector<std::pair<int, Bits>> next;
            for (const auto& [metric, bits] : paths) {
                const int ratio = next_ratio(root_, bits);
                for (const std::uint8_t bit : information.contains(channel) ? Bits{0, 1} : Bits{0}) {
                    next.emplace_back(metric + std::max(bit == 0 ? -ratio : ratio, 0), bits).second.push_back(bit);
                }
            }
            std::ranges::sort(next);
            next.resize(std::min(next.size(), list_size));
            paths = next;
        }
        return std::ranges::any_of(paths, [&](const auto& path) { return definition_.sent(path.second) == codeword; });
    }

private:
    static int next_ratio(const std::vector<int>& ratios, std::span<const std::uint8_t> decided) {
        const std::size_t half = ratios.size() / 2;
        if (half == 0) {
            return ratios[0];
        }
        const bool right = decided.size() >= half;
        const Bits left = right ? transformed(decided.first(half)) : Bits();
        std::vector<int> child(half);
        for (std::size_t i = 0; i < half; ++i) {
            const int a = ratios[i];
            const int b = ratios[half + i];
            const int sign = (a < 0) == (b < 0) ? 1 : -1;
            child[i] = right ? b + (1 - 2 * left[i]) * a : sign * std::min(std::abs(a), std::abs(b));
        }
        return next_ratio(child, decided.subspan(right ? half : 0));
    }

    PolarDefinition definition_;
    std::vector<int> root_;
};

struct PolarBatch {
    nr::PolarCode code;
    std::size_t rnti;
    Packed messages;
    Packed codewords;
    Soft soft_bits;

    // BPSK at this SNR for each coded bit.
    PolarBatch(const nr::PolarCode& of_code, std::size_t blocks, double snr_db, std::size_t mask = 0)
        : code(of_code), rnti(mask) {
        Random random = seeded(code.coded_bits);
        std::normal_distribution<double> normal(0, std::pow(10, -snr_db / 20));
        for (std::size_t block = 0; block < blocks; ++block) {
            const Packed message = random_bits(code.message_bits, random);
            const Bits codeword = defined_codeword(code, unpacked(message, code.message_bits), rnti);
            std::ranges::copy(message, std::back_inserter(messages));
            std::ranges::copy(packed(codeword), std::back_inserter(codewords));
            for (const int bit : codeword) {
                const double value = 12 * (1 - 2 * bit + normal(random));
                soft_bits.push_back(static_cast<std::int8_t>(std::lround(std::clamp(value, -128.0, 127.0))));
            }
        }
    }

    [[nodiscard]] std::pair<Packed, std::vector<bool>> decoded(const Context& context, std::size_t list = 8) const {
        Packed output(messages.size(), 0xFF);
        std::vector<bool> passed;
        for (const nr::PolarResult result : nr::PolarDecoder(context, code, {list}).decode(soft_bits, output, rnti)) {
            passed.push_back(result.crc_ok);
        }
        return {output, passed};
    }

    [[nodiscard]] std::ptrdiff_t failures(const Context& context, std::size_t list = 8) const {
        const std::vector<bool> passed = decoded(context, list).second;
        return std::count(passed.begin(), passed.end(), false);
    }
};

TEST_CASE("polar: CRC 24C has its check value") {
    const Packed text{'1', '2', '3', '4', '5', '6', '7', '8', '9'};
    CHECK(nr::core::PolarConstruction({72, 200}).crc(unpacked(text, 72)) == 0xF48279);
}

TEST_CASE("polar: the construction is the standard's for any sizes") {
    Random random = seeded(1);
    for (std::size_t round = 0; round < 2000; ++round) {
        const std::size_t bits = between(random, 1, 140);
        const nr::PolarCode code{bits, between(random, bits + 24, 600), PolarChannel::pdcch};
        const Bits message = unpacked(random_bits(bits, random), bits);
        INFO(bits, " bits into ", code.coded_bits);
        REQUIRE(nr::core::PolarConstruction(code).encode(message, 77) == defined_codeword(code, message, 77));
    }
}

TEST_CASE("polar: both families encode as the standard does, and correct errors") {
    for (const KernelFamily family : families) {
        const Context context = open_device(family);
        for (const nr::PolarCode& code : polar_codes) {
            INFO(code.message_bits, " bits into ", code.coded_bits);
            const double rate = static_cast<double>(code.message_bits + 24) / static_cast<double>(code.coded_bits);
            const PolarBatch batch(code, 9, 10 * std::log10(rate) + (rate > 0.7 ? 14 : 9), code.coded_bits * 7);
            Packed codewords(batch.codewords.size(), 0xFF);
            nr::PolarEncoder encoder(context, code);
            encoder.encode(batch.messages, codewords, batch.rnti);
            check_no_fallback(encoder.choices());
            CHECK(codewords == batch.codewords);
            CHECK(batch.decoded(context) == std::pair(batch.messages, std::vector<bool>(9, true)));
        }
    }
}

TEST_CASE("polar: the decoder succeeds where plain list decoding does, and the families agree on every block") {
    const Context context = open_device(KernelFamily::lanes);
    for (const auto& [code, snr_db] : {std::pair(polar_codes[1], 1.5), {polar_codes[2], -2.0}}) {
        constexpr std::size_t blocks = 60;
        const PolarBatch batch(code, blocks, snr_db);
        CHECK(batch.failures(context, 1) > batch.failures(context, 8) + 10);
        for (const std::size_t list : {1U, 3U, 8U}) {
            const std::vector<bool> passed = batch.decoded(context, list).second;
            std::size_t agreements = 0;
            for (std::size_t block = 0; block < blocks; ++block) {
                const PlainListDecoder plain(code, std::span(batch.soft_bits).subspan(block * 108, 108));
                const Bits codeword = unpacked(std::span(batch.codewords).subspan(block * 14), 108);
                agreements += plain.lists(codeword, list) == passed[block] ? 1U : 0U;
            }
            // The two decoders break ties differently.
            CHECK(agreements >= blocks - 3);
        }
    }
    for (const nr::PolarCode& code : {polar_codes[0], polar_codes[1]}) {
        const PolarBatch marginal(code, 40, code.coded_bits == 864 ? -11 : 1.5);
        CHECK((marginal.failures(context) > 0 && marginal.failures(context) < 40));
        CHECK(marginal.decoded(open_device(KernelFamily::group)) == marginal.decoded(context));
    }
}

TEST_CASE("polar: noise, silence and another RNTI fail the CRC, and full scale decodes") {
    const Context context = open_device();
    CHECK(PolarBatch({}, 300, -40).failures(context) == 300);
    PolarBatch batch(polar_codes[3], 4, 20, 0x4601);
    batch.rnti = 0x4600;
    CHECK(batch.failures(context) == 4);
    for (const nr::PolarCode& code : polar_codes) {
        PolarBatch loud(code, 2, 40);
        for (std::int8_t& value : loud.soft_bits) {
            value = static_cast<std::int8_t>(value < 0 ? -128 : 127);
        }
        CHECK(loud.decoded(context).first == loud.messages);
        std::ranges::fill(loud.soft_bits, 0);
        loud.soft_bits[3] = 50;
        CHECK(loud.failures(context) == 2);
    }
}

TEST_CASE("polar: device calls equal host calls, and wrong input is refused by name" * tag::asan) {
    const Context context = open_device();
    const PolarBatch batch(polar_codes[1], 3, 10, 9);
    nr::PolarEncoder encoder(context, batch.code);
    nr::PolarDecoder decoder(context, batch.code);
    const auto codewords = context.allocate<std::uint8_t>(batch.codewords.size());
    const auto messages = context.allocate<std::uint8_t>(batch.messages.size() + 1).view(1, batch.messages.size());
    const auto results = context.allocate<nr::PolarResult>(3);
    const Event encoded = encoder.enqueue(context.upload(batch.messages), codewords, 9);
    decoder.enqueue(context.upload(batch.soft_bits), messages, results, 9, {encoded}).wait();
    CHECK(context.download(codewords) == batch.codewords);
    CHECK(context.download(messages) == batch.messages);
    CHECK(context.download(results).back().crc_ok);

    Packed room(14);
    check_refused({"message_bits is 141"}, [&] { nr::PolarEncoder(context, {141, 864}); });
    check_refused({"coded_bits is 55", "56"}, [&] { nr::PolarDecoder(context, {32, 55}); });
    check_refused({"list_size is 9"}, [&] { nr::PolarDecoder(context, {}, {9}); });
    check_refused({"rnti is 65536"}, [&] { encoder.encode(Packed(5), room, 65536); });
    check_refused({"messages", "4", "5"}, [&] { encoder.encode(Packed(4), room); });
    check_refused({"soft_bits", "108"}, [&] { decoder.decode(Soft(109), room); });
    CHECK(decoder.decode({}, {}).empty());
}

}  // namespace
}  // namespace clsignal::test
