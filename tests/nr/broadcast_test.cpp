// Scans, the PBCH and cancellation, on the library's own blocks. tests/python/test_nr_oracle.py has py3gpp's blocks.
#include <nlohmann/json.hpp>
#include <numbers>

#include "nr/bch.hpp"
#include "nr/bits.hpp"
#include "nr/raster.hpp"
#include "support/workspace.hpp"

namespace clsignal::test {
namespace {

struct SentBlock {
    std::size_t cell_id = 0;
    std::size_t start = 0;
    double offset_hz = 0;
    double snr_db = 20;
    nr::Broadcast broadcast{};
    std::size_t spacing_khz = 30;
    std::size_t candidates = 8;
    cf32 echo = 0;  // 0.8 microseconds late at 30 kHz
};

nr::Broadcast random_broadcast(Random& random, std::size_t candidates = 8) {
    const std::size_t sfn = between(random, 0, 1023);
    return {static_cast<std::uint32_t>(sfn / 16 << 17U | between(random, 0, 0x1FFFF)), sfn, between(random, 0, 1),
            between(random, 0, candidates - 1), candidates != 64 && between(random, 0, 1) == 1};
}

// Returns blocks in noise of unit power. A block's samples depend on its spacing only through the size of its FFT.
std::vector<cf32> recording_of(const Context& context, double rate_hz, std::size_t length,
                               const std::vector<SentBlock>& blocks, Random& random) {
    std::vector<cf32> samples(length);
    add_noise(samples, 1, random);
    for (const SentBlock& sent : blocks) {
        const auto fft_size = static_cast<std::size_t>(rate_hz) / (1000 * sent.spacing_khz);
        const nr::Carrier carrier{30, 20, fft_size, 1e3 * static_cast<double>(between(random, 0, 1000))};
        std::vector<cf32> block(carrier.samples_in(4, 2));
        nr::SsbTransmitter(context, carrier, {sent.cell_id, 0, sent.candidates}).transmit(sent.broadcast, block);
        const double size = std::sqrt(std::pow(10, sent.snr_db / 10) / static_cast<double>(fft_size));
        for (std::size_t n = 0; n < block.size(); ++n) {
            const double phase = 2 * std::numbers::pi * sent.offset_hz / rate_hz * static_cast<double>(n);
            const cf32 value = block[n] * cf32(std::polar(size, phase));
            samples.at(sent.start + n) += value;
            samples.at(sent.start + n + fft_size * 6 / 256) += sent.echo * value;
        }
    }
    return samples;
}

std::vector<nr::Cell> searched(nr::CellSearch& search, std::span<const cf32> samples) {
    search.process(samples);
    return search.finish();
}

void check_found(const nr::Cell& cell, const SentBlock& sent, double tolerance_hz, std::int64_t tolerance = 1) {
    CHECK(cell.id == sent.cell_id);
    CHECK(cell.spacing_khz == sent.spacing_khz);
    CHECK(std::abs(cell.start - static_cast<std::int64_t>(sent.start)) <= tolerance);
    CHECK(std::abs(cell.block_offset_hz + cell.frequency_offset_hz - sent.offset_hz) < tolerance_hz);
    CHECK(cell.broadcast == sent.broadcast);
}

TEST_CASE("raster: the points and their numbers are those of TS 38.104") {
    for (const auto& [gscn, hz] : {std::pair(2U, 1.25e6),
                                   {3, 1.35e6},
                                   {4, 1.45e6},
                                   {6249, 2499.75e6},
                                   {7498, 2999.05e6},
                                   {7499, 3000e6},
                                   {7855, 3512.64e6},
                                   {22255, 24248.64e6},
                                   {22256, 24250.08e6},
                                   {26639, 99988.32e6}}) {
        const auto points = nr::core::raster_points(hz - 1, hz + 1);
        REQUIRE(points.size() == 1);
        CHECK(points[0].gscn == gscn);
    }
}

TEST_CASE("raster: a block's time in its frame follows the cases of TS 38.213") {
    // The spacing, the frequency, the block's index and its first symbol.
    using Row = std::tuple<std::size_t, double, std::size_t, std::size_t>;
    for (const auto& [khz, hz, index, symbol] : std::vector<Row>{{15, 800e6, 1, 8},
                                                                 {15, 3.5e9, 6, 44},
                                                                 {30, 880e6, 0, 4},
                                                                 {30, 2140e6, 3, 20},
                                                                 {30, 2600e6, 3, 22},
                                                                 {30, 3.5e9, 7, 50},
                                                                 {120, 28e9, 15, 104},
                                                                 {120, 28e9, 16, 144},
                                                                 {120, 28e9, 63, 524}}) {
        double seconds = 5e-3;
        for (std::size_t l = 0; l < symbol; ++l) {
            seconds += (2192 * 15 / static_cast<double>(khz) + (l % (7 * khz / 15) == 0 ? 16 : 0)) / 30.72e6;
        }
        INFO(khz, " kHz, index ", index);
        CHECK(std::abs(nr::core::seconds_into_frame({0, 0, 1, index}, khz, hz).value_or(0) - seconds) < 1e-12);
    }
    CHECK_FALSE(nr::core::seconds_into_frame({}, 30, std::nullopt));
}

TEST_CASE("pbch: every index and half frame is read, with any number of candidates") {
    const Context context = open_device();
    Random random = seeded(1);
    for (const std::size_t candidates : {4U, 8U, 10U, 20U, 64U}) {
        const std::size_t spacing_khz = candidates == 64 ? 120 : candidates == 10 ? 15 : 30;
        const double rate_hz = 256e3 * static_cast<double>(spacing_khz);
        nr::CellSearch search(context,
                              {rate_hz, spacing_khz, 0, nr::Scan::none, candidates % 10 == 0 ? 5180e6 : 3500e6});
        for (std::size_t round = 0; round < (candidates == 64 ? 32 : 2 * candidates); ++round) {
            SentBlock sent{between(random, 0, 1007),
                           round * 1111,
                           0,
                           -2,
                           random_broadcast(random, candidates),
                           spacing_khz,
                           candidates};
            sent.broadcast.half_frame = round % 2;
            sent.broadcast.ssb_index = candidates == 64 ? 2 * round + round / 16 : round / 2;
            sent.offset_hz = static_cast<double>(between(random, 0, 2000) * spacing_khz) - rate_hz / 256;
            const auto cells = searched(search, recording_of(context, rate_hz, sent.start + 1200, {sent}, random));
            INFO(candidates, " candidates, round ", round);
            REQUIRE(cells.size() == 1);
            check_found(cells[0], sent, 80 * static_cast<double>(spacing_khz));
        }
    }
}

TEST_CASE("pbch: the MIB's fields are those of TS 38.331, and another message has none") {
    const Context context = open_device();
    Random random = seeded(2);
    nr::CellSearch search(context, {7.68e6, 30});
    const auto cell_with = [&](std::uint32_t bits) {
        return searched(search, recording_of(context, 7.68e6, 2000, {{.broadcast = {bits, 1023, 0, 0, true}}}, random))
            .at(0);
    };
    const nr::Cell cell = cell_with(0b0'000000'1'0101'1'1100'0011'0'1'0);
    CHECK(cell.broadcast.value_or(nr::Broadcast()).mib_bits == 0b0'111111'1'0101'1'1100'0011'0'1'0);
    const nr::Mib mib = cell.mib.value_or(nr::Mib());
    CHECK((mib.common_spacing_khz == 30 && mib.subcarrier_offset == 21 && mib.dmrs_type_a_position == 3));
    CHECK(
        (mib.coreset_zero == 12 && mib.search_space_zero == 3 && mib.cell_barred && !mib.intra_frequency_reselection));
    const nr::Cell extension = cell_with(0x800000);
    CHECK((extension.broadcast && !extension.mib));

    const auto& [id, start, frequency_offset_hz, snr_db] = cell;
    CHECK((&id == &cell.id && &start == &cell.start && &frequency_offset_hz == &cell.frequency_offset_hz));
    CHECK(&snr_db == &cell.snr_db);
}

TEST_CASE("pbch: a cell 10 dB under another is found at the same time, with the same PSS too") {
    const Context context = open_device();
    Random random = seeded(3);
    nr::CellSearch search(context, {7.68e6, 30});
    for (std::size_t round = 0; round < 60; ++round) {
        const auto offset_hz = [&] { return static_cast<double>(between(random, 0, 30'000)) - 15'000; };
        // The starts lie on both sides of a batch's end.
        SentBlock strong{between(random, 0, 1007), 35'000 + 20 * round, offset_hz(), round % 4 < 2 ? 12.0 : 40.0,
                         random_broadcast(random)};
        strong.echo = round % 5 == 0 ? cf32(0.3F, 0.4F) : 0;
        const std::size_t shift = std::array<std::size_t, 3>{900, 903, between(random, 0, 1800)}.at(round % 3);
        const SentBlock weak{(strong.cell_id + 3 * between(random, 1, 300) + round % 2) % 1008,
                             strong.start + shift - 900, round % 4 == 0 ? strong.offset_hz : offset_hz(),
                             strong.snr_db - 10, random_broadcast(random)};
        const auto cells = searched(search, recording_of(context, 7.68e6, 40'000, {strong, weak}, random));
        INFO("round ", round);
        REQUIRE(cells.size() == 2);
        // A weak block whose PSS and SSS come before the strong block has the better SNR.
        const std::size_t place = cells[0].id == strong.cell_id ? 0 : 1;
        check_found(cells[place], strong, 1500);
        check_found(cells[1 - place], weak, 3000);
        CHECK((round % 3 == 2 || (place == 0 && std::abs(cells[1].snr_db + 10) < 3)));
    }
}

// TS 38.212, 7.1.2 counts the scrambled bits M. A bit is sent in clear if no cell's sequence changes the bit.
TEST_CASE("pbch: the first scrambling leaves as many bits in clear as the standard says") {
    for (const auto& [candidates, scrambled] : {std::pair(4U, 29), {8, 29}, {10, 28}, {20, 27}, {64, 26}}) {
        nr::core::BchMessage changed{};
        for (std::size_t cell_id = 0; cell_id < 1008; ++cell_id) {
            std::ranges::transform(changed, nr::core::bch_message({cell_id, candidates}, {}), changed.begin(),
                                   std::bit_or());
        }
        CHECK(std::ranges::count(changed, 1) == scrambled);
    }
}

TEST_CASE("cell search: a spur 20 dB above the block, beside the PSS, does not hide the cell") {
    const Context context = open_device();
    Random random = seeded(8);
    nr::CellSearch search(context, {7.68e6, 30});
    for (const double subcarrier : {83.3, -110.5, 125.0}) {
        std::vector<cf32> samples = recording_of(context, 7.68e6, 4000, {{.cell_id = 44, .start = 1500}}, random);
        for (std::size_t n = 0; n < samples.size(); ++n) {
            samples[n] += cf32(std::polar(100.0, 2 * std::numbers::pi * subcarrier / 256 * static_cast<double>(n)));
        }
        const auto cells = searched(search, samples);
        INFO("subcarrier ", subcarrier);
        REQUIRE(cells.size() == 1);
        CHECK((cells[0].id == 44 && std::abs(cells[0].start - 1500) <= 1));
    }
}

TEST_CASE("scan: the raster and the grid find cells of both spacings, and no others") {
    const Context context = open_device();
    Random random = seeded(4);
    constexpr double rate_hz = 15.36e6;
    constexpr double center_hz = 1842.5e6;
    // GSCN 4597 and 4613 are the outer points of their groups of three. One identity is on two frequencies.
    const std::vector<SentBlock> sent{{500, 9000, 3.15e6 + 21e3, 50, {0x123456, 144, 1, 2}, 30, 8},
                                      {500, 2200, -3.85e6 - 26e3, 15, {0x626304, 784, 0, 0}, 15, 4},
                                      {17, 20'000, -0.35e6, 3, {0x000000, 1, 1, 3}, 15, 4}};
    const std::vector<cf32> samples = recording_of(context, rate_hz, 26'000, sent, random);
    for (const nr::Scan scan : {nr::Scan::raster, nr::Scan::grid}) {
        nr::CellSearch search(context, {rate_hz, 0, 0, scan, center_hz});
        check_no_fallback(search.choices());
        const auto cells = searched(search, samples);
        REQUIRE(cells.size() == 3);
        for (std::size_t n = 0; n < 3; ++n) {
            check_found(cells[n], sent[n], 500);
        }
        CHECK(cells[1].frame_start == 0);
        // Index 2 of case C is symbol 16, after two long cyclic prefixes.
        CHECK(cells[0].frame_start == 9000 - 76'800 - 16 * 548 - 2 * 8);
        CHECK(cells[0].gscn == (scan == nr::Scan::raster ? std::optional<std::size_t>(4613) : std::nullopt));
        CHECK(std::abs(cells[1].frequency_offset_hz - (scan == nr::Scan::raster ? -26e3 : 0)) < 100);
    }
}

TEST_CASE("scan: a rate off the standard's, a wide tuning error and a DC offset" * tag::wide) {
    const Context context = open_device();
    Random random = seeded(5);
    const SentBlock sent{77, 3072, -0.35e6 + 110e3, 20, random_broadcast(random), 15};
    std::vector<cf32> samples = recording_of(context, 7.68e6, 9000, {sent}, random);
    Resampler<cf32> resampler(context, {.up = 125, .down = 96, .remove_delay = true});
    std::vector<cf32> resampled(resampler.output_size(samples.size()));
    resampler.process(samples, resampled);
    for (cf32& sample : resampled) {
        sample += cf32(100, -50);
    }
    resampled[100] = NAN;
    nr::CellSearch search(context, {10e6, 0, 0, nr::Scan::raster, 1842.5e6, 120e3});
    const auto cells = searched(search, resampled);
    REQUIRE(cells.size() == 1);
    check_found(cells[0], {77, 4000, sent.offset_hz, 0, sent.broadcast, 15}, 200);
    CHECK(cells[0].gscn == 4606);
}

TEST_CASE("scan: ten seconds of noise give no cell" * tag::exhaustive) {
    Random random = seeded(6);
    nr::CellSearch search(open_device(), {7.68e6, 0, 0, nr::Scan::raster, 3500e6});
    for (std::size_t piece = 0; piece < 100; ++piece) {
        std::vector<cf32> samples(768'000);
        add_noise(samples, 1, random);
        search.process(samples);
    }
    CHECK(search.finish().empty());
}

TEST_CASE("scan: wrong options are refused by name") {
    const Context context = open_device();
    const auto refused = [&](const std::string& cause, const nr::CellSearchOptions& options) {
        check_refused({cause}, [&] { nr::CellSearch(context, options); });
    };
    refused("needs center_hz", {7.68e6, 0, 0, nr::Scan::raster});
    refused("a scan takes no offset", {7.68e6, 0, 1e3, nr::Scan::grid});
    refused("no point of the synchronisation raster", {1.92e6, 0, 0, nr::Scan::raster, 3500e6});
    refused("center_hz is nan", {7.68e6, 0, 0, nr::Scan::raster, NAN});
    refused("max_frequency_error_hz is 130000", {7.68e6, 0, 0, nr::Scan::none, {}, 130e3});
    refused("the limit is 4096", {1e9, 0, 0, nr::Scan::grid});

    const nr::Carrier carrier{.resource_blocks = 21};
    std::vector<cf32> room(3000);
    check_refused({"resource_blocks is 19"}, [&] { nr::SsbTransmitter(context, {.resource_blocks = 19}, {}); });
    check_refused({"first_subcarrier is 13"}, [&] { nr::SsbTransmitter(context, carrier, {0, 13}); });
    check_refused({"candidates is 5"}, [&] { nr::SsbTransmitter(context, carrier, {0, 0, 5}); });
    check_refused({"ssb_index is 8"},
                  [&] { nr::SsbTransmitter(context, carrier, {}).transmit({.ssb_index = 8}, room); });
}

TEST_CASE("tool: nr search scans by the recording's centre frequency, and says where it looked" * tag::asan) {
    const Workspace workspace;
    Random random = seeded(7);
    workspace.write("in.sigmf-data",
                    recording_of(open_device(), 7.68e6, 4000, {{9, 552, 0.84e6, 20, {0x7AF000, 978, 0, 0}}}, random));
    const auto describe = [&](const std::string& captures) {
        workspace.write("in.sigmf-meta", R"({"global": {"core:datatype": "cf32_le", "core:sample_rate": 7.68e6},
            "captures": [{"core:sample_start": 0, "core:frequency": 3511.8e6})" +
                                             captures + "]}");
    };
    describe("");
    const std::string command = "clsignal nr search in.sigmf-meta ";
    const auto cell = nlohmann::json::parse(workspace.succeed(command + "--scan --json").out).at("cells").at(0);
    CHECK((cell.at("cell_id") == 9 && cell.at("scs_khz") == 30 && cell.at("sfn") == 978));
    CHECK((cell.at("mib_hex") == "7af000" && cell.at("ssb_index") == 0 && cell.at("half_frame") == 0));
    CHECK((cell.at("gscn") == 7855 && cell.at("ssb_frequency_hz") == 3512.64e6 && cell.at("frame_start_sample") == 0));
    CHECK(cell.at("mib").at("subcarrier_offset") == 15);

    const Outcome missed = workspace.succeed(command);
    CHECK((missed.out == "no cell found\n" && contains(missed.err, "offset 0 MHz") && contains(missed.err, "--scan")));
    workspace.check_fails(command + "--scan --ssb-offset 1M", 2, "excludes");
    describe(R"(, {"core:sample_start": 3000, "core:frequency": 3600e6})");
    workspace.check_fails(command + "--scan", 1, "changes its centre frequency");
    const std::string retuned = workspace.succeed(command + "--ssb-offset 840k --json").out;
    CHECK((contains(retuned, "7af000") && !contains(retuned, "frame_start") && !contains(retuned, "ssb_frequency")));
    workspace.check_fails(command + "--max-frequency-error 1M", 1, "--max-frequency-error is 1000000");
    CHECK(contains(workspace.succeed(command + "--scan --samples 3000").out, "7af000"));
}

}  // namespace
}  // namespace clsignal::test
