#include <nlohmann/json.hpp>
#include <numbers>

#include "nr/bits.hpp"
#include "nr/sequences.hpp"
#include "support/workspace.hpp"

namespace clsignal::test {
namespace {

constexpr double spacing_hz = 30e3;

// An SS/PBCH block from its subcarriers, with random QPSK for the PBCH and a phase of its own for each symbol.
void add_block(std::vector<cf32>& samples, double rate_hz, double center_hz, const nr::Cell& cell, Random& random) {
    const double useful = rate_hz / spacing_hz;
    const double prefix = useful * 9 / 128;
    const double size = std::sqrt(std::pow(10, cell.snr_db / 10) / useful);
    for (std::size_t l = 0; l < 4; ++l) {
        const double start = static_cast<double>(cell.start) + static_cast<double>(l) * (prefix + useful);
        const cf64 phase = std::polar(size, static_cast<double>(random() % 628) / 100);
        const nr::core::SyncSequence signs = l == 0 ? nr::core::pss(cell.id) : nr::core::sss(cell.id);
        for (std::size_t k = 0; k < 240; ++k) {
            const double hz = center_hz + cell.frequency_offset_hz + (static_cast<double>(k) - 120) * spacing_hz;
            const bool pbch = l % 2 == 1 || (l == 2 && (k < 48 || k >= 192));
            cf64 value = pbch ? std::polar(1.0, std::numbers::pi / 2 * static_cast<double>(random() % 4))
                              : cf64(k >= 56 && k < 183 ? signs.at(k - 56) : 0);
            const double step = 2 * std::numbers::pi * hz / rate_hz;
            value *=
                phase * std::polar(std::abs(hz) < rate_hz / 2 ? 1.0 : 0.0, step * (std::ceil(start) - start - prefix));
            const cf64 turn = std::polar(1.0, step);
            for (auto n = static_cast<std::size_t>(std::ceil(start)); static_cast<double>(n) < start + prefix + useful;
                 ++n, value *= turn) {
                samples.at(n) += cf32(value);
            }
        }
    }
}

std::vector<cf32> air(double rate_hz, double center_hz, std::size_t length, const std::vector<nr::Cell>& cells,
                      Random& random) {
    std::vector<cf32> samples(length);
    add_noise(samples, 1, random);
    for (const nr::Cell& cell : cells) {
        add_block(samples, rate_hz, center_hz, cell, random);
    }
    return samples;
}

std::vector<nr::Cell> cells_in(nr::CellSearch& search, std::span<const cf32> samples, Random& random) {
    while (!samples.empty()) {
        const std::size_t count = std::min(samples.size(), between(random, 0, 50'000));
        search.process(samples.first(count));
        samples = samples.subspan(count);
    }
    return search.finish();
}

TEST_CASE("cell search: one block at 0 dB is found at any rate, time and offset") {
    const Context context = open_device();
    Random random = seeded(1);
    for (const auto& [rate_hz, center_hz] : {std::pair(7.68e6, 0.0), {20e6, -4.3e6}}) {
        nr::CellSearch search(context, {rate_hz, 30, center_hz});
        for (std::size_t round = 0; round < 40; ++round) {
            const nr::Cell sent{between(random, 0, 1007), static_cast<std::int64_t>(round * 1217),
                                static_cast<double>(between(random, 0, 60'000)) - 30'000, 0};
            const auto length =
                static_cast<std::size_t>(static_cast<double>(sent.start) + rate_hz * 143e-6) + round % 2 * 9999;
            const auto cells = cells_in(search, air(rate_hz, center_hz, length, {sent}, random), random);
            INFO(rate_hz, " Hz, round ", round);
            REQUIRE(cells.size() == 1);
            CHECK(cells[0].id == sent.id);
            CHECK(std::abs(static_cast<double>(cells[0].start - sent.start)) < rate_hz * 0.14e-6);
            CHECK(std::abs(cells[0].frequency_offset_hz - sent.frequency_offset_hz) < 0.15 * spacing_hz);
            CHECK(std::abs(cells[0].snr_db) < 3);
        }
    }
}

TEST_CASE("cell search: neither noise nor a strong cell's sidelobes give a false cell") {
    Random random = seeded(2);
    nr::CellSearch search(open_device(), {7.68e6, 30});
    CHECK(cells_in(search, air(7.68e6, 0, 3'000'000, {}, random), random).empty());
    for (const float value : {0.F, 1.F, NAN}) {
        CHECK(cells_in(search, std::vector<cf32>(20'000, value), random).empty());
    }
    CHECK(search.finish().empty());
    for (std::size_t round = 0; round < 60; ++round) {
        const nr::Cell strong{between(random, 0, 1007), 15'400 + static_cast<std::int64_t>(round * 20),
                              static_cast<double>(between(random, 0, 60'000)) - 30'000, round % 2 == 0 ? 60.0 : 25.0};
        const nr::Cell weak{(strong.id + 300) % 1008, 3000, 0, 5};
        const auto cells = cells_in(search, air(7.68e6, 0, 20'000, {strong, weak}, random), random);
        INFO("round ", round);
        REQUIRE(cells.size() == 2);
        CHECK((cells[0].id == strong.id && cells[0].start == strong.start && cells[1].id == weak.id));
        CHECK(std::abs(cells[0].frequency_offset_hz - strong.frequency_offset_hz) < 400);
        CHECK((strong.snr_db > 30 || std::abs(cells[0].snr_db - strong.snr_db) < 2));
    }
}

TEST_CASE("cell search: a block 22 kHz off at 15 kHz is measured, under a DC offset too") {
    Random random = seeded(4);
    nr::CellSearch search(open_device(), {3.84e6, 15});
    for (const float dc : {0.F, 60.F}) {
        // The same samples are a block 44 kHz off at twice the spacing and twice the rate.
        std::vector<cf32> samples = air(7.68e6, 0, 3840, {{321, 1000, 44'000, 30}}, random);
        std::ranges::for_each(samples, [&](cf32& sample) { sample += dc; });
        const auto cells = cells_in(search, samples, random);
        REQUIRE(cells.size() == 1);
        CHECK((cells[0].id == 321 && cells[0].start == 1000 && !cells[0].broadcast && !cells[0].frame_start));
        CHECK(std::abs(cells[0].frequency_offset_hz - 22'000) < 100);
        CHECK(std::abs(cells[0].snr_db - 30) < 1.5);
    }
}

TEST_CASE("cell search: a rate or an offset that does not hold the block is refused by name") {
    const Context context = open_device();
    check_refused({"sample_rate_hz is 2000000"}, [&] { nr::CellSearch(context, {2e6, 30}); });
    check_refused({"offset_hz is 3000000"}, [&] { nr::CellSearch(context, {7.68e6, 30, 3e6}); });
    check_refused({"spacing_khz is 20"}, [&] { nr::CellSearch(context, {7.68e6, 20}); });
}

TEST_CASE("tool: nr search lists the cells of a recording" * tag::asan) {
    const Workspace workspace;
    Random random = seeded(3);
    std::vector<cu8> bytes;
    for (const cf32 sample : air(7.68e6, 0, 30'000, {{7, 2000, 0, 5}, {1001, 9000, -9000, 15}}, random)) {
        const cf32 code = 8.F * sample + cf32(128, 128);
        bytes.push_back({static_cast<std::uint8_t>(code.real()), static_cast<std::uint8_t>(code.imag())});
    }
    workspace.write("in.cu8", bytes);
    const std::string command = "clsignal nr search in.cu8 --scs 30 ";
    const auto cells = nlohmann::json::parse(workspace.succeed(command + "--rate 7.68M --json").out).at("cells");
    REQUIRE(cells.size() == 2);
    CHECK((cells[0].at("cell_id") == 1001 && cells[0].at("start_sample") == 9000 && cells[1].at("cell_id") == 7));
    CHECK(workspace.succeed(command + "--rate 7.68M --samples 1500").out == "no cell found\n");
    workspace.check_fails(command, 2, "--rate");
    workspace.check_fails(command + "--rate 7.68M --format f32", 2, "complex");
}

}  // namespace
}  // namespace clsignal::test
