#include <numbers>

#include "nr/bits.hpp"

namespace clsignal::test {
namespace {

// TS 38.211, 5.1. The first bit is the label's highest.
cf64 standard_point(std::size_t label, std::size_t bits) {
    const auto axis = [&](std::size_t first) {
        const auto sign = [&](std::size_t i) { return (label >> (bits - 1 - first - 2 * i) & 1U) != 0 ? -1.0 : 1.0; };
        switch (bits) {
            case 2:
                return sign(0) / std::numbers::sqrt2;
            case 4:
                return sign(0) * (2 - sign(1)) / std::sqrt(10);
            case 6:
                return sign(0) * (4 - sign(1) * (2 - sign(2))) / std::sqrt(42);
            default:
                return sign(0) * (8 - sign(1) * (4 - sign(2) * (2 - sign(3)))) / std::sqrt(170);
        }
    };
    return {axis(0), axis(1)};
}

double max_log_ratio(cf64 received, std::size_t bits, std::size_t bit) {
    std::array nearest{1e9, 1e9};
    for (std::size_t label = 0; label < 1U << bits; ++label) {
        double& least = nearest.at(label >> (bits - 1 - bit) & 1U);
        least = std::min(least, std::norm(received - standard_point(label, bits)));
    }
    return nearest[1] - nearest[0];
}

void check_qam(const Context& context, std::size_t size, std::size_t count) {
    Random random = seeded(size);
    const Packed bytes = random_bits(count * size, random);
    const Bits bits = unpacked(bytes, count * size);
    std::vector<cf32> symbols(count);
    nr::Mapper mapper(context, size);
    mapper.map(bytes, symbols);
    Signal expected;
    for (std::size_t n = 0, label = 0; n < bits.size(); ++n) {
        label = (label << 1U | bits[n]) % (1U << size);
        if (n % size == size - 1) {
            expected.push_back(standard_point(label, size));
        }
    }
    CHECK(relative_error(widen(symbols), expected) < 2e-7);
    add_noise(symbols, 0.08, random);
    Soft soft_bits(bits.size());
    mapper.demap(symbols, soft_bits, 0.08);
    double worst = 0;
    for (std::size_t n = 0; n < bits.size(); ++n) {
        const double ratio = max_log_ratio(symbols[n / size], size, n % size) / 0.08;
        worst = std::max(worst, std::abs(soft_bits[n] - std::clamp(5 * ratio, -127.0, 127.0)));
    }
    CHECK(worst < 0.501);
}

TEST_CASE("qam: points are the standard's, and soft bits five times the max-log ratio") {
    for (const KernelFamily family : families) {
        const Context context = open_device(family);
        for (const std::size_t size : {2U, 4U, 6U, 8U}) {
            check_qam(context, size, 1003);
        }
        Soft soft_bits(4, 1);
        nr::Mapper(context, 2).demap(std::vector<cf32>{{NAN, 0}, {1e30F, -1e30F}}, soft_bits, 1);
        CHECK(soft_bits == Soft{0, 0, 127, -127});
    }
}

TEST_CASE("scrambling: it follows the two registers, in place too") {
    constexpr std::uint32_t c_init = 0x5A5A1234;
    constexpr std::size_t count = 8008;
    Bits first = unpacked(Packed{0x80, 0, 0, 0}, 31);
    Bits second(31);
    Bits sequence;
    for (std::size_t i = 0; i < 31; ++i) {
        second[i] = c_init >> i & 1U;
    }
    for (std::size_t n = 0; n < 1600 + count; ++n) {
        first.push_back(first[n + 3] ^ first[n]);
        second.push_back(static_cast<std::uint8_t>(second[n + 3] ^ second[n + 2] ^ second[n + 1] ^ second[n]));
        sequence.push_back(first[n] ^ second[n]);
    }
    const Packed expected = packed({sequence.begin() + 1600, sequence.end()});
    CHECK(nr::gold_sequence(c_init, count) == expected);
    for (const KernelFamily family : families) {
        nr::Scrambler scrambler(open_device(family), c_init);
        Packed bits(count / 8);
        scrambler.scramble(bits, bits);
        CHECK(bits == expected);
        Soft soft_bits(count - 1, -128);
        scrambler.descramble(soft_bits, soft_bits);
        Soft flipped = softened(expected, count - 1, -127);
        std::ranges::replace(flipped, -127, -128);
        CHECK(soft_bits == flipped);
    }
}

// TS 38.211, 5.3.1 and 5.4, sample by sample.
Signal ofdm_by_definition(const nr::Carrier& carrier, const Signal& grid, std::size_t first_symbol) {
    const std::size_t size = carrier.fft_size;
    const std::size_t slots = carrier.spacing_khz / 15;
    const std::size_t width = carrier.subcarriers();
    Signal samples;
    std::size_t elapsed = 0;
    for (std::size_t l = 0; l < first_symbol + grid.size() / width; ++l) {
        const std::size_t prefix = 144 * size / 2048 + (l % (7 * slots) == 0 ? slots * size / 128 : 0);
        elapsed = (l % (14 * slots) == 0 ? 0 : elapsed + size) + prefix;
        const double turns =
            carrier.center_hz * static_cast<double>(elapsed) / static_cast<double>(size * slots * 15000);
        for (std::size_t n = size - prefix; l >= first_symbol && n < 2 * size; ++n) {
            cf64& sum = samples.emplace_back();
            for (std::size_t k = 0; k < width; ++k) {
                const double own = static_cast<double>((k + size - width / 2) * n % size) / static_cast<double>(size);
                sum += grid[(l - first_symbol) * width + k] *
                       std::polar(1.0, 2 * std::numbers::pi * (own - std::fmod(turns, 1)));
            }
        }
    }
    return samples;
}

void check_ofdm(const Context& context, const nr::Carrier& carrier, std::size_t first_symbol, std::size_t symbols) {
    INFO(carrier.spacing_khz, " kHz, ", carrier.fft_size, " points");
    const std::vector<cf32> grid = noise<cf32>(symbols * carrier.subcarriers(), 1);
    const Signal expected = ofdm_by_definition(carrier, widen(grid), first_symbol);
    std::vector<cf32> samples(carrier.samples_in(symbols, first_symbol));
    CHECK(nr::OfdmModulator(context, carrier).modulate(grid, samples, first_symbol) == expected.size());
    CHECK(relative_error(widen(samples), expected) < 5e-7);
    std::vector<cf32> back(grid.size());
    nr::OfdmDemodulator(context, carrier).demodulate(samples, back, first_symbol);
    CHECK(relative_error(widen(back), widen(grid)) < 5e-7);
}

TEST_CASE("ofdm: every spacing follows the definition, across a subframe's end") {
    check_ofdm(open_device(KernelFamily::lanes), {15, 6, 128, 1842.5e6}, 5, 23);
    check_ofdm(open_device(KernelFamily::lanes), {60, 11, 384, 3502.801e6}, 27, 33);
    check_ofdm(open_device(KernelFamily::group), {30, 6, 128, 3502.801e6}, 13, 17);
}

TEST_CASE("ofdm and qam: a wrong carrier, modulation or length is refused by name" * tag::asan) {
    const Context context = open_device();
    check_refused({"spacing_khz is 120"}, [&] { nr::OfdmModulator(context, {120, 6}); });
    check_refused({"resource_blocks is 0"}, [&] { nr::OfdmModulator(context, {}); });
    check_refused({"fft_size is 128"}, [&] { nr::OfdmModulator(context, {15, 11, 128}); });
    check_refused({"bits_per_symbol is 5"}, [&] { nr::Mapper(context, 5); });
    std::vector<cf32> room(1000);
    check_refused({"samples", "200", "138 or 275"}, [&] {
        nr::OfdmDemodulator(context, {15, 6}).demodulate(std::vector<cf32>(200), room);
    });
    check_refused({"bits has a length of 3"}, [&] { nr::Mapper(context, 2).map(Packed(3), room); });
    Soft soft_bits(2000);
    check_refused({"noise_variance is 0"}, [&] { nr::Mapper(context, 2).demap(room, soft_bits, 0); });
}

TEST_CASE("ofdm: small cases" * tag::simulated) {
    for (const KernelFamily family : families) {
        check_ofdm(open_device(family), {15, 6, 128, 806e6}, 6, 2);
    }
}

}  // namespace
}  // namespace clsignal::test
