// Recordings of every kind, without a device. The files are put together here, byte by byte.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/workspace.hpp"
#include "tool/recordings/reader.hpp"
#include "tool/recordings/riff.hpp"
#include "tool/recordings/writer.hpp"
#include "tool/taps/taps.hpp"

namespace clsignal::test {
namespace {

std::string stored(std::uint64_t value, std::size_t bytes, bool big_endian = false) {
    std::string text;
    for (std::size_t i = 0; i < bytes; ++i) {
        text.insert(big_endian ? 0 : i, 1, static_cast<char>(value >> (8 * i)));
    }
    return text;
}

// In small pieces, so that every boundary is met.
Signal read_recording(const std::filesystem::path& path, const tool::InputOptions& options = {}) {
    tool::Reader reader(path.string(), options);
    Bytes all;
    std::vector<std::uint64_t> piece(3 * reader.description().frame_bytes());
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(piece));
    while (const std::size_t count = reader.read(bytes)) {
        all.insert(all.end(), bytes.data(), bytes.data() + count);
    }
    return decode(static_cast<SampleType>(reader.format().index()), all);
}

std::string failure_of(const std::function<void()>& call) try {
    call();
    return "no failure";
} catch (const std::runtime_error& error) {
    return error.what();
}

std::string meta(const std::string& global, const std::string& rest = "") {
    return R"({"global": {)" + global + "}" + rest + "}";
}

TEST_CASE("sigmf: all 28 datatypes, in and out" * tag::asan) {
    const Workspace workspace;
    std::size_t types = 0;
    for (const std::string part : {"f32", "f64", "i8", "i16", "i32", "u8", "u16", "u32"}) {
        const std::size_t bytes = std::stoul(part.substr(1)) / 8;
        const std::uint64_t half = std::uint64_t{1} << (8 * bytes - 1);
        std::array<std::uint64_t, 2> codes{half / 2 + (part[0] == 'u' ? half : 0), part[0] == 'u' ? 0 : half};
        if (part[0] == 'f') {
            codes = bytes == 4 ? decltype(codes){0x3F000000, 0xBF800000}
                               : decltype(codes){0x3FE0ULL << 48, 0xBFF0ULL << 48};
        }
        for (const std::string& order :
             bytes == 1 ? std::vector<std::string>{""} : std::vector<std::string>{"_le", "_be"}) {
            const std::string data = stored(codes[0], bytes, order == "_be") + stored(codes[1], bytes, order == "_be");
            for (const bool complex : {false, true}) {
                const std::string type = fmt::format("{}{}{}", complex ? 'c' : 'r', part, order);
                CAPTURE(type);
                workspace.write("in.sigmf-meta", meta(R"("core:datatype": ")" + type + '"'));
                workspace.write("in.sigmf-data", data);
                const double bias = type == "cu8" ? 0.5 / 128 : 0;
                CHECK(read_recording(workspace.path("in.sigmf-data")) ==
                      (complex ? Signal{{0.5 + bias, -1 + bias}} : Signal{0.5, -1}));
                tool::Writer writer(workspace.path("out.sigmf-meta").string(), type, {.encoding = {.complex = complex}},
                                    {});
                writer.write(std::span<const double>(std::array{0.5 + bias, -1 + bias}));
                writer.commit();
                CHECK(workspace.text("out.sigmf-data") == data);
                CHECK(contains(workspace.text("out.sigmf-meta"), '"' + type + '"'));
                ++types;
            }
        }
    }
    CHECK(types == 28);
}

TEST_CASE("sigmf: headers and a trailer are not samples, in a pair or in an archive" * tag::asan) {
    const Workspace workspace;
    std::string data;
    Signal expected;
    for (std::size_t n = 0; n < 1000; ++n) {
        data += (n % 500 == 0 ? "HEAD" : "") + stored(n, 2);
        expected.emplace_back((static_cast<double>(n % 256) - 127.5) / 128,
                              (static_cast<double>(n >> 8U) - 127.5) / 128);
    }
    workspace.succeed("mkdir r");
    workspace.write("r/other.dat", data + "END");
    workspace.write("r/r.sigmf-meta",
                    meta(R"("core:datatype": "cu8", "core:dataset": "other.dat", "core:trailing_bytes": 3)",
                         R"(, "captures": [{"core:sample_start": 0, "core:header_bytes": 4},
                                           {"core:sample_start": 500, "core:header_bytes": 4}])"));
    workspace.succeed(
        "tar cf a.sigmf r/other.dat r/r.sigmf-meta; tar czf b.SIGMF.gz r; head -c 1500 a.sigmf > cut.sigmf");
    for (const char* name : {"r/r.sigmf-meta", "a.sigmf", "b.SIGMF.gz"}) {
        CHECK(read_recording(workspace.path(name)) == expected);
    }
    CHECK(contains(failure_of([&] { read_recording(workspace.path("cut.sigmf")); }), "cannot read"));
}

TEST_CASE("sigmf: an output's rate, frequency and positions follow it, and other fields stay" * tag::asan) {
    const Workspace workspace;
    workspace.write("in.sigmf-data", std::string(8000, '\0'));
    workspace.write("in.sigmf-meta",
                    meta(R"("core:datatype": "cf32_le", "core:sample_rate": 4e6, "core:sha512": "0", "lab:dog": [1])",
                         R"(, "captures": [{"core:sample_start": 0, "core:frequency": 1e9},
        {"core:sample_start": 401, "lab:gain": 3}],
        "annotations": [{"core:sample_start": 102, "core:sample_count": 40, "core:label": "<\"é\">"}])"));
    tool::Description output = tool::Reader(workspace.path("in.sigmf-meta").string(), {}).description();
    output.rate_hz = 1e6;
    tool::Writer writer(workspace.path("out.sigmf").string(), "", output, {1, 4, -2e5});
    writer.write(std::span<const float>(std::vector<float>(500, 0.5)));
    writer.commit();
    CHECK(nlohmann::json::parse(workspace.succeed("tar xOf out.sigmf out/out.sigmf-meta").out) ==
          nlohmann::json::parse(R"({
        "global": {"core:datatype": "cf32_le", "core:sample_rate": 1e6, "core:num_channels": 1,
                   "core:version": "1.2.0", "lab:dog": [1]},
        "captures": [{"core:sample_start": 0, "core:frequency": 999800000}, {"core:sample_start": 101, "lab:gain": 3}],
        "annotations": [{"core:sample_start": 25, "core:sample_count": 11, "core:label": "<\"é\">"}]})"));
    CHECK(read_recording(workspace.path("out.sigmf")) == Signal(250, {0.5, 0.5}));
}

TEST_CASE("sigmf: bad metadata is refused by its field" * tag::asan) {
    const Workspace workspace;
    workspace.succeed("printf 1234 > ../outside; ln -s ../outside link; printf 1234 > r.sigmf-data");
    const std::string type = R"("core:datatype": "ri8", )";
    for (const auto& [text, cause] : std::vector<std::array<std::string, 2>>{
             {meta(type + R"("core:dataset": "../outside")"), "own folder"},
             {meta(type + R"("core:dataset": "link")"), "own folder"},
             {meta(type + R"("core:num_channels": 0)"), "core:num_channels is 0"},
             {meta(type + R"("core:sample_rate": "fast")"), "core:sample_rate"},
             {meta(type + R"("core:trailing_bytes": 5)"), "only 4 bytes"},
             {meta(R"("core:datatype": "cf16_le")"), "cf16_le"},
             {meta(type + R"("x": 1)", R"(, "captures": [{"core:sample_start": -1}])"), "core:sample_start is -1"},
             {"{}", "global is missing"},
             {"{\"global\":", "not JSON"},
             {std::string(100'000, '['), "limit of 64"},
             {std::string(65 << 20, ' '), "limit of 64 MiB"}}) {
        workspace.write("r.sigmf-meta", text);
        const std::string failure = failure_of([&] { read_recording(workspace.path("r.sigmf-meta")); });
        CHECK_MESSAGE(contains(failure, cause), failure);
    }
}

std::string chunk(const std::string& name, const std::string& body, std::optional<std::size_t> length = {}) {
    return name + stored(length.value_or(body.size()), 4) + body + std::string(body.size() % 2, '\0');
}

std::string wav_format(std::size_t tag, std::size_t channels, std::size_t bytes, bool extensible = false) {
    const std::string extension = stored(22, 2) + stored(8 * bytes, 2) + stored(0, 4) + stored(tag, 4) +
                                  stored(0x00100000, 4) + stored(0x719B3800AA000080, 8);
    return chunk("fmt ", stored(extensible ? 0xFFFE : tag, 2) + stored(channels, 2) + stored(8000, 4) +
                             stored(8000 * channels * bytes, 4) + stored(channels * bytes, 2) + stored(8 * bytes, 2) +
                             (extensible ? extension : ""));
}

TEST_CASE("wav: every sample size, with chunks round the data and lengths that are wrong" * tag::asan) {
    const Workspace workspace;
    for (const std::size_t bytes : {1U, 2U, 3U, 4U}) {
        std::string data;
        Signal expected;
        for (std::size_t n = 0; n < 42; ++n) {
            data += stored((n + (bytes == 1 ? 128 : 0)) << (8 * bytes - 8), bytes);
            expected.emplace_back(static_cast<double>(n) / 128);
        }
        const std::string start =
            "WAVE" + chunk("JUNK", "odd") + wav_format(1, 2, bytes, bytes > 2) + chunk("auxi", std::string(30, 'x'));
        for (const std::string& file :
             {chunk("RIFF", start + chunk("data", data) + chunk("cue ", "1234") + chunk("note", "abc")),
              chunk("RIFF", start + chunk("data", data, 0), 0),
              chunk("RIFF", start + chunk("data", data, 0), start.size() + 8),
              chunk("RIFF", start + chunk("data", data, 0xFFFFFFFF), 0xFFFFFFFF),
              chunk("RIFF", start + chunk("data", data, 8 * bytes))}) {
            workspace.write("in.WAV", file);
            CHECK(read_recording(workspace.path("in.WAV")) == expected);
        }
        CHECK(read_recording(workspace.path("in.WAV"), {.iq = true}).at(1) == cf64(2, 3) / 128.0);
        CHECK(read_recording(workspace.path("in.WAV"), {.channel = 1}).at(1) == 3 / 128.0);
        CHECK(tool::read_taps(workspace.path("in.WAV").string()).responses.at(1).at(2) == 5 / 128.0);
    }
}

TEST_CASE("wav: a length that has wrapped at 4 GiB" * tag::asan) {
    const std::string start = chunk("RIFF", "WAVE" + wav_format(1, 2, 2) + chunk("data", "", 1000));
    const std::uint64_t end = start.size() + (std::uint64_t{1} << 32) + 1000;
    const auto read_at = [&](std::uint64_t offset, std::size_t count) {
        return offset < start.size() ? start.substr(offset, count)
               : offset >= end       ? chunk("bext", "ab").substr(std::min<std::uint64_t>(offset - end, 10), count)
                                     : std::string(count, '\1');
    };
    const tool::SampleRun wrapped = tool::run_after(read_at, tool::read_wav_header(read_at)->first_run, "f").value();
    CHECK(wrapped.end() == end);
    CHECK_FALSE(tool::run_after(read_at, wrapped, "f"));
}

TEST_CASE("recordings: what is written reads back, and integers saturate" * tag::asan) {
    const Workspace workspace;
    for (const auto& [name, format] : std::vector<std::array<std::string, 2>>{{"a.wav", ""},
                                                                              {"b.wav", "i24"},
                                                                              {"c.wav", "u8"},
                                                                              {"d.rf64", "i16"},
                                                                              {"e.flac", ""},
                                                                              {"f.flac", "i16"},
                                                                              {"g.npy", ""},
                                                                              {"h.npy", "i16"}}) {
        CAPTURE(name);
        tool::Writer writer(workspace.path(name).string(), format, {.channels = 2, .rate_hz = 8000}, {});
        writer.write(std::span<const float>(std::array{0.5F, -0.25F, -3.0F, 0.0F}));
        writer.commit();
        CHECK(tool::Reader(workspace.path(name).string(), {}).description().channels == 2);
        CHECK(read_recording(workspace.path(name)) ==
              Signal{0.5, -0.25, name == "a.wav" || name == "g.npy" ? -3.0 : -1.0, 0});
    }
    CHECK(workspace.text("d.rf64").starts_with("RF64"));
    CHECK(contains(workspace.text("h.npy"), "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 2), }"));
}

TEST_CASE("npy: taps keep their values, and other arrays are refused" * tag::asan) {
    const auto npy = [](const std::string& type, const std::string& shape, const std::string& data) {
        const std::string header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }\n";
        return "\x93NUMPY" + stored(1, 2) + stored(header.size(), 2) + header + data;
    };
    CHECK(tool::parse_npy_taps(npy("<i8", "(2,)", stored(3, 8) + stored(UINT64_MAX, 8)), "f") == Signal{3, -1});
    CHECK(tool::parse_npy_taps(npy(">c8", "(1, 1)", stored(0x3F000000BF800000, 8, true)), "f") == Signal{{0.5, -1}});
    CHECK(contains(failure_of([&] { tool::parse_npy_taps(npy("|O", "(2,)", ""), "f"); }), "'|O'"));
    CHECK(contains(failure_of([&] { tool::parse_npy_taps(npy("<f4", "(2, 2)", ""), "f"); }), "2 axes"));
    CHECK(contains(failure_of([&] { tool::parse_npy_taps(npy("<f4", "(99999999999,)", ""), "f"); }), "ends before"));
}

}  // namespace
}  // namespace clsignal::test
