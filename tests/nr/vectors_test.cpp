// Against other implementations' vectors and recordings, in $CLSIGNAL_TEST_DATA/nr.
#include <nlohmann/json.hpp>

#include "nr/bits.hpp"
#include "nr/sequences.hpp"
#include "runtime/settings.hpp"
#include "tool/input_file.hpp"

namespace clsignal::test {
namespace {

using nlohmann::json;

std::string vector_file(const std::string& name) {
    return tool::read_whole(runtime::environment("CLSIGNAL_TEST_DATA") + "/nr/" + name, 1 << 24);
}

json vectors(const std::string& name, const char* key) {
    if (runtime::environment("CLSIGNAL_TEST_DATA").empty()) {
        MESSAGE("skipped: CLSIGNAL_TEST_DATA is not set");
        return json::array();
    }
    const json cases = json::parse(vector_file(name)).at(key);
    REQUIRE_FALSE(cases.empty());
    return cases;
}

Packed bytes_of(const json& string) {
    const auto hex = string.at("hex").get<std::string>();
    Packed bytes(hex.size() / 2);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = static_cast<std::uint8_t>(std::stoul(hex.substr(2 * i, 2), nullptr, 16));
    }
    return bytes;
}

Bits bits_of(const json& string) { return unpacked(bytes_of(string), string.at("n")); }

std::vector<cf32> pairs_of(const json& parts) {
    std::vector<cf32> samples(parts.size() / 2);
    for (std::size_t n = 0; n < samples.size(); ++n) {
        samples[n] = {parts[2 * n].get<float>(), parts[2 * n + 1].get<float>()};
    }
    return samples;
}

std::array<Context, 2> both_families() {
    return {open_device(KernelFamily::lanes),
            open_device(KernelFamily::group, [](runtime::DeviceFacts& facts) { facts.max_group_size = 64; })};
}

TEST_CASE("vectors: LDPC codewords") {
    for (const Context& context : both_families()) {
        for (const json& known : vectors("ldpc_encode.json", "cases")) {
            Packed codeword(bytes_of(known["output"]).size());
            nr::LdpcEncoder(context, {known["bg"], known["Z"]}).encode(bytes_of(known["input"]), codeword);
            CHECK_MESSAGE(codeword == bytes_of(known["output"]), known["Z"]);
        }
    }
}

void check_transport_vector(const Context& context, const json& known) {
    INFO(known["A"], " bits in ", known["G"]);
    const nr::TransportFormat format{known["A"], known["R_x1024"].get<double>() / 1024, known["Nref"]};
    const nr::Segmentation cut = nr::segmentation(format);
    CHECK(cut == nr::Segmentation{{known["bg"]}, known["C"], known["K_prime"], known["Ncb"]});
    CHECK(known["Z"] == cut.code.lifting_size);
    const Packed payload = bytes_of(known["payload"]);
    nr::TransportEncoder encoder(context, format);
    nr::TransportDecoder decoder(context, format);
    nr::Scrambler scrambler(context, nr::pdsch_c_init(known["n_rnti"], known["n_id"]));
    for (const json& sent : known["transmissions"]) {
        nr::Transmission transmission{known["Qm"], known["layers"], known["G"], sent["rv"]};
        Packed coded = encoded(encoder, payload, transmission);
        CHECK(coded == bytes_of(sent["output"]));
        if (sent.contains("scrambled")) {
            scrambler.scramble(coded, coded);
            CHECK(unpacked(coded, known["G"]) == bits_of(sent["scrambled"]));
        }
        Packed received(payload.size());
        nr::SoftBuffer combined(context, format);
        bool success =
            decoder.decode(softened(bytes_of(sent["output"]), known["G"]), received, transmission, combined).crc_ok;
        if (sent["decodes_alone"] == false) {
            CHECK((!success || received == payload));
            transmission.redundancy_version = 0;
            const Soft first = softened(encoded(encoder, payload, transmission), known["G"]);
            success = decoder.decode(first, received, transmission, combined).crc_ok;
        }
        CHECK((success && received == payload));
    }
}

TEST_CASE("vectors: transport blocks") {
    for (const Context& context : both_families()) {
        for (const json& known : vectors("transport_block.json", "cases")) {
            check_transport_vector(context, known);
        }
    }
}

TEST_CASE("vectors: sequences") {
    const auto check_signs = [](std::span<const std::int8_t> signs, const json& bits) {
        CHECK(std::ranges::equal(signs, softened(bytes_of(bits), bits["n"], 1)));
    };
    for (const json& known : vectors("sequences.json", "gold")) {
        check_signs(nr::core::gold_signs(known["c_init"], known["offset"], known["bits"]["n"]), known["bits"]);
    }
    for (const json& known : vectors("sequences.json", "pss")) {
        check_signs(nr::core::pss(known["n_id2"]), known["signs"]);
    }
    for (const json& known : vectors("sequences.json", "sss")) {
        check_signs(nr::core::sss(known["cell_id"]), known["signs"]);
    }
    for (const json& known : vectors("sequences.json", "pbch_dmrs")) {
        CHECK(nr::gold_sequence(known["c_init"], 288) == bytes_of(known["qpsk_bits"]));
    }
    for (const json& known : vectors("sequences.json", "pdsch_dmrs")) {
        const std::uint32_t c_init = nr::core::dmrs_c_init(
            14 * known["slot"].get<std::size_t>() + known["symbol"].get<std::size_t>(), known["n_id"], known["n_scid"]);
        CHECK(known["c_init"] == c_init);
        check_signs(nr::core::gold_signs(c_init, 12 * known["first_crb"].get<std::size_t>(), known["qpsk_bits"]["n"]),
                    known["qpsk_bits"]);
    }
}

// CRC 24C belongs to the polar-coded channels.
TEST_CASE("vectors: CRCs and constellations") {
    for (const Context& context : both_families()) {
        for (const json& known : vectors("sequences.json", "crc")) {
            if (known["type"] != "24C") {
                CHECK(crc_by_encoder(context, known["type"], bits_of(known["input"])) ==
                      std::stoul(known["crc"].get<std::string>(), nullptr, 16));
            }
        }
        for (const json& known : vectors("sequences.json", "qam")) {
            Signal expected = widen(pairs_of(known["iq"]));
            std::vector<cf32> points(expected.size());
            nr::Mapper(context, known["Qm"]).map(bytes_of(known["bits"]), points);
            for (cf64& point : expected) {
                point /= std::sqrt(known["norm_sq"].get<double>());
            }
            CHECK(relative_error(widen(points), expected) < 2e-7);
        }
    }
}

TEST_CASE("vectors: OFDM") {
    const Context context = open_device();
    for (const json& known : vectors("ofdm.json", "cases")) {
        const nr::Carrier carrier{known["scs_khz"], known["n_rb"], known["n_fft"], known["f0_hz"]};
        const std::vector<cf32> expected = pairs_of(known["waveform_iq"]);
        std::vector<cf32> samples(expected.size());
        nr::OfdmModulator(context, carrier).modulate(pairs_of(known["grid_iq"]), samples);
        CHECK(std::ranges::equal(samples, expected, [](cf32 a, cf32 b) { return std::abs(a - b) < 0.002F; }));
    }
}

TEST_CASE("vectors: the recordings give their cell and their payloads") {
    for (const json& known : vectors("captures.json", "captures")) {
        INFO(known["file"]);
        std::vector<cf32> samples(known["n_samples"].get<std::size_t>());
        std::ranges::copy(std::as_bytes(std::span<const char>(vector_file(known["file"]))),
                          std::as_writable_bytes(std::span(samples)).begin());
        const json block = known.value("ssb", json());
        nr::CellSearch search(open_device(), {known["sample_rate"], 0, 0, nr::Scan::raster, known["center_hz"]});
        search.process(samples);
        const std::vector<nr::Cell> cells = search.finish();
        REQUIRE(cells.size() == (block.is_null() ? 0 : 1));
        for (const nr::Cell& cell : cells) {
            CHECK(cell.id == 500);
            CHECK(std::abs(cell.start - block["pss_cp_start"].get<std::int64_t>()) <= 1);
            CHECK((known["scs_khz"] == cell.spacing_khz && block["offset_hz"] == cell.block_offset_hz));
            const nr::Broadcast broadcast = cell.broadcast.value_or(nr::Broadcast());
            CHECK(broadcast.mib_bits == std::stoul(block["mib_hex"].get<std::string>(), nullptr, 16));
            CHECK((block["sfn"] == broadcast.sfn && block["i_ssb_bar"] == broadcast.ssb_index));
        }
        if (!known.contains("pdsch")) {
            continue;
        }
        const json& sent = known["pdsch"];
        for (const Context& context : both_families()) {
            nr::PdschReceiver receiver(context, {known["scs_khz"], known["n_rb"], known["n_fft"], known["center_hz"]},
                                       {.first_block = sent["first_prb"],
                                        .resource_blocks = sent["n_prb"],
                                        .first_symbol = sent["first_symbol"],
                                        .symbols = sent["n_symbols"],
                                        .dmrs_symbols = sent["dmrs_symbols"],
                                        .dmrs_reference_block = sent["dmrs_ref_prb"],
                                        .rnti = sent["n_rnti"],
                                        .scrambling_id = sent["n_id"],
                                        .mcs = {sent["Qm"], sent["R_x1024"].get<double>() / 1024}});
            REQUIRE(sent["A"] == receiver.format().payload_bits);
            Packed payload(receiver.format().payload_bits / 8);
            const bool success = receiver.receive(samples, payload, {known["slot"], sent["rv"]}).crc_ok;
            CHECK(sent["decodes_alone"] == success);
            CHECK((!success || payload == bytes_of(sent["payload"])));
        }
    }
}

}  // namespace
}  // namespace clsignal::test
