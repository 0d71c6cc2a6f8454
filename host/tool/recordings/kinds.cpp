#include "tool/recordings/kinds.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include "tool/parsing/cells.hpp"
#include "tool/recordings/headers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

using namespace std::string_view_literals;
using Start = std::string_view;

bool has_at(Start start, std::size_t offset, std::string_view bytes) {
    return start.substr(std::min(offset, start.size())).starts_with(bytes);
}

bool starts_with_any(Start start, std::initializer_list<std::string_view> signatures) {
    return std::ranges::any_of(signatures, [&](std::string_view bytes) { return start.starts_with(bytes); });
}

bool is_wave(Start start) {
    return starts_with_any(start, {"RIFF", "RIFX", "RF64", "BW64"}) && has_at(start, 8, "WAVE");
}

bool is_other_sound(Start start) {
    return starts_with_any(start, {"NIST_1A\n", "Creative Voice File", "PVF1\n", "Extended Instrument:", "2BIT",
                                   "ALawSoundFile", " paf", "fap ", "ID3\2\0"sv, "ID3\3\0"sv, "ID3\4\0"sv}) ||
           (start.starts_with("MATLAB 5.0") && start.find("written by libsndfile") != none);
}

// Three bytes could also start samples, so the flags, the compression level and the system's number are checked too.
bool is_gzip(Start start) {
    return start.size() > 9 && start.starts_with("\x1F\x8B\x08") && starts_with_one_of(start.substr(3), "\0\x08"sv) &&
           starts_with_one_of(start.substr(8), "\0\2\4"sv) &&
           starts_with_one_of(start.substr(9), "\0\3\x0A\x0B\x13\xFF"sv);
}

// The first kind that matches counts, so .sigmf.gz comes before .gz.
constexpr auto known_kinds = [] {
    using enum Container;
    constexpr std::string_view from_matlab =
        "save the samples as .npy or as CSV: in Python, numpy.save('x.npy', scipy.io.loadmat('x.mat')['x']), or in "
        "MATLAB, writematrix(x, 'x.csv') with time down the columns";
    return std::array{
        Kind{npy, "a NumPy array", ".npy", [](Start start) { return start.starts_with("\x93NUMPY"); }},
        Kind{sigmf, "a SigMF recording", ".sigmf-meta .sigmf-data"},
        Kind{sigmf_archive, "a SigMF archive", ".sigmf .sigmf.gz .sigmf.xz .sigmf.zip"},
        Kind{sound, "a WAV file", ".wav .wave .rf64 .bwf .amb", is_wave},
        Kind{sound, "a FLAC file", ".flac", [](Start start) { return start.starts_with("fLaC"); }},
        Kind{sound, "an AIFF file", ".aiff .aif .aifc", [](Start start) { return start.starts_with("FORM"); }},
        Kind{sound, "a Wave64 file", ".w64", [](Start start) { return start.starts_with("riff\x2E\x91\xCF\x11"); }},
        Kind{sound, "a CAF file", ".caf", [](Start start) { return start.starts_with("caff"); }},
        Kind{sound, "an Ogg file", ".ogg .oga .opus", [](Start start) { return start.starts_with("OggS"); }},
        Kind{sound, "an AU file", ".au .snd",
             [](Start start) {
                 return starts_with_any(start, {".snd", "dns."});
             }},
        Kind{sound, "a sound file", ".sound .sph .nist .voc .pvf .xi .avr .wve .paf .svx .8svx .iff", is_other_sound},
        Kind{sound, "a sound file", ".mp3 .mp2 .m1a .sf .ircam .htk .sds .mpc"},
        Kind{table, "a table of text", ".csv .tsv .txt", looks_like_text},
        Kind{sdriq, "a recording of SDRangel", ".sdriq", has_sdriq_header},
        Kind{blue, "a MIDAS Blue file", ".blue", has_blue_header},
        Kind{unread, "a MATLAB file", "", [](Start start) { return start.starts_with("MATLAB 5.0"); }, from_matlab},
        Kind{unread, "a MATLAB 7.3 file", "", [](Start start) { return start.starts_with("MATLAB 7.3"); },
             "in MATLAB, save the samples with writematrix(x, 'x.csv') with time down the columns"},
        Kind{unread, "a MATLAB file", ".mat", nullptr, from_matlab},
        Kind{unread, "an HDF5 file", ".h5 .hdf5", [](Start start) { return start.starts_with("\x89HDF\r\n"); },
             "in Python, save the dataset with numpy.save('x.npy', h5py.File('x.h5')['x'][:])"},
        Kind{unread, "a capture of network packets", ".pcap .pcapng",
             [](Start start) {
                 return starts_with_any(start, {"\xD4\xC3\xB2\xA1", "\x4D\x3C\xB2\xA1", "\xA1\xB2\xC3\xD4",
                                                "\xA1\xB2\x3C\x4D", "\n\r\r\n"});
             },
             "if the packets are DIFI (VITA 49.2), give --difi"},
        Kind{unread, "a spreadsheet", ".xlsx .xls .ods",
             [](Start start) { return start.starts_with("\xD0\xCF\x11\xE0"); }, "save the sheet as CSV"},
        Kind{unread, "an EDF or BDF recording", ".edf .bdf",
             [](Start start) {
                 return starts_with_any(start, {"0       ", "\377BIOSEMI"});
             },
             "export the signals as CSV or .npy"},
        Kind{unread, "a TDMS file", ".tdms", [](Start start) { return start.starts_with("TDSm"); },
             "export the channels as CSV or .npy"},
        Kind{unread, "a media file", ".m4a .mp4 .aac .mkv .webm",
             [](Start start) { return has_at(start, 4, "ftyp") || start.starts_with("\x1A\x45\xDF\xA3"); },
             "convert the sound first, as in ffmpeg -i x.m4a x.wav"},
        Kind{unread, "an archive or a compressed file", ".zip .npz .tar .gz .xz .bz2 .zst .7z",
             [](Start start) {
                 return has_at(start, 257, "ustar") || is_gzip(start) ||
                        starts_with_any(start, {"PK\3\4", "\3757zXZ", "\x28\xB5\x2F\xFD", "BZh91AY", "7z\xBC\xAF"});
             },
             "unpack the file first"}};
}();

}  // namespace

const Kind* kind_by_name(const std::string& path) {
    const std::string lower = lower_case(path);
    std::vector<std::string_view> extensions;
    for (const Kind& kind : known_kinds) {
        split_cells(kind.extensions, ' ', extensions);
        if (std::ranges::any_of(extensions, [&](std::string_view extension) { return lower.ends_with(extension); })) {
            return &kind;
        }
    }
    return nullptr;
}

const Kind* kind_by_signature(std::string_view start) {
    const auto* found = std::ranges::find_if(known_kinds, [&](const Kind& kind) {
        return kind.has_signature != nullptr && kind.has_signature(start.substr(0, signature_bytes));
    });
    return found == known_kinds.end() ? nullptr : found;
}

bool looks_like_text(std::string_view start) {
    constexpr std::size_t fewest_letters = 16;
    std::string text(start);
    if (starts_with_any(start, {"\xFF\xFE", "\xFE\xFF"})) {
        std::erase(text, '\0');
    }
    const auto is_control = [](unsigned char code) {
        return code < ' ' && code != '\t' && code != '\r' && code != '\n';
    };
    const auto non_ascii =
        static_cast<std::size_t>(std::ranges::count_if(text, [](unsigned char c) { return c > '~'; }));
    const bool is_one_row = text.find('.') != none && text.find_first_not_of("0123456789+-.eE,; \t") == none;
    return text.size() >= fewest_letters && std::ranges::none_of(text, is_control) && 5 * non_ascii < text.size() &&
           std::ranges::any_of(text, is_digit) && (text.find_first_of("\r\n") != none || is_one_row);
}

Container container_of(const std::string& path) {
    const Kind* kind = kind_by_name(path);
    return lower_case(path).starts_with(udp_prefix) ? Container::udp
           : kind == nullptr                        ? Container::raw
                                                    : kind->container;
}

std::optional<Encoding> encoding_by_extension(const std::string& path) {
    const std::string extension = std::filesystem::path(path).extension().string();
    return extension.empty() ? std::nullopt : Encoding::named(extension.substr(1));
}

}  // namespace tool
