// Decides what kind of recording an input is, and opens its reader.
#include "tool/difi/stream.hpp"
#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/recordings/kinds.hpp"
#include "tool/signals.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

[[noreturn]] void refuse_unread(const std::string& name, const Kind& kind) {
    fail("{} is {}, which is not read; {}", name, kind.description, kind.remedy);
}

void require_options_apply(const InputOptions& options, Container container, const std::string& name) {
    const bool is_raw = container == Container::raw;
    const bool is_table = container == Container::table;
    const auto refuse_if = [&](bool misplaced, std::string_view option, std::string_view purpose) {
        if (misplaced) {
            wrong_usage("{} is for {}, which {} is not", option, purpose, name);
        }
    };
    refuse_if(options.sequenced && container != Container::udp, "--sequenced", "udp:// input");
    refuse_if(options.skip_bytes && !is_raw, "--skip-bytes", "a raw file with a --format");
    refuse_if(options.channels && !is_raw && !is_table && container != Container::udp, "--channels", "raw samples");
    refuse_if(options.time_axis && container != Container::npy && !is_table, "--time-axis", "a .npy file");
    refuse_if(options.time_column && !is_table, "--time-column", "a table of text");
}

// A header or a text must not become samples. --skip-bytes is the user's word that the rest is raw.
void require_raw(InputFile& file, const Encoding& encoding) {
    std::string start(signature_bytes, '\0');
    start.resize(file.read_some_at(0, std::as_writable_bytes(std::span(start))));
    const Kind* kind = kind_by_signature(start);
    if (const Kind* named = kind_by_name(file.name()); kind == nullptr && named != nullptr) {
        kind = named->has_signature == nullptr && named->container != Container::sigmf ? named : nullptr;
    }
    if (kind != nullptr && kind->container == Container::unread) {
        refuse_unread(file.name(), *kind);
    }
    if (kind != nullptr) {
        fail("{} is {}, and not raw {} samples; give --format {}", file.name(), kind->description, encoding.name(),
             kind->extensions.substr(1, kind->extensions.find(' ') - 1));
    }
}

// The description of raw samples, from the options and from the name.
RawLayout raw_layout(const std::string& path, const InputOptions& options, const Encoding& encoding, Origins& origins) {
    RawLayout layout{{encoding, options.channels.value_or(1)}, options.skip_bytes.value_or(0)};
    origins = {.encoding = options.format.empty() ? "the file's name" : "--format",
               .channels = options.channels ? "--channels" : "the default for raw samples",
               .frames = "the file's size"};
    if (const std::optional<NamedFacts> facts = facts_in_name(path)) {
        layout.description.rate_hz = facts->rate_hz;
        layout.description.centre_hz = facts->centre_hz;
        origins.rate = origins.centre = fmt::format("the file's name, as {} writes it", facts->program);
        notify("the name of {} says, as {} writes it: {} at {}, centred on {}", path, facts->program, encoding.name(),
               hz_text(facts->rate_hz), hz_text(facts->centre_hz));
    }
    return layout;
}

Opened open_file(const std::string& path) {
    Opened file = std::make_unique<InputFile>(path);
    if (!file->size()) {
        stop_input_on_signal();
    }
    return file;
}

std::unique_ptr<Source> open_raw(const std::string& path, const InputOptions& options, const Encoding& encoding) {
    const bool is_udp = container_of(path) == Container::udp;
    require_options_apply(options, is_udp ? Container::udp : Container::raw, path);
    Origins origins;
    const RawLayout layout = raw_layout(path, options, encoding, origins);
    const auto check = [encoding, is_vouched_for = options.skip_bytes.has_value()](InputFile& file) {
        if (!is_vouched_for) {
            require_raw(file, encoding);
        }
    };
    std::unique_ptr<Source> source =
        is_udp ? read_udp(path.substr(udp_prefix.size()), layout.description, options.sequenced)
               : read_raw(open_file(path), layout, check);
    source->kind = is_udp ? "raw samples in UDP datagrams" : "raw samples";
    source->origins = origins;
    return source;
}

std::unique_ptr<Source> open_with_header(Opened file, RawLayout (*parse)(std::string_view, const std::string&)) {
    const RawLayout layout = parse(file->read_at(0, signature_bytes), file->name());
    std::unique_ptr<Source> source = read_raw(std::move(file), layout);
    source->origins = Origins::all("the header");
    source->origins.frames = layout.description.frames ? "the header" : "the file's size";
    return source;
}

// The first bytes decide if nothing else names the kind, or if they say more than the name of an unread kind.
const Kind& kind_of(InputFile& file, const Kind* named) {
    if (named != nullptr && named->container != Container::unread) {
        return *named;
    }
    const Kind* found = file.is_terminal() ? nullptr : kind_by_signature(file.read_at(0, signature_bytes));
    if (named != nullptr && (found == nullptr || named->has_signature != nullptr)) {
        refuse_unread(file.name(), *named);
    }
    if (found == nullptr) {
        wrong_usage("cannot tell what samples {} holds; if they are raw, with no header, give --format {}", file.name(),
                    format_names);
    }
    return *found;
}

std::unique_ptr<Source> open_kind(Opened file, const Kind& kind, const InputOptions& options) {
    switch (kind.container) {
        case Container::npy:
            return read_npy(std::move(file), options);
        case Container::sigmf_archive:
            return read_sigmf_archive(std::move(file));
        case Container::sound:
            return read_wav(std::move(file), options);
        case Container::table:
            return read_table(std::move(file), options);
        case Container::sdriq:
            return open_with_header(std::move(file), parse_sdriq_header);
        case Container::blue:
            return open_with_header(std::move(file), parse_blue_header);
        default:
            refuse_unread(file->name(), kind);
    }
}

std::unique_ptr<Source> open_difi(const std::string& path, const InputOptions& options) {
    const std::string format = lower_case(options.format);
    const std::initializer_list<std::pair<bool, std::string_view>> others{
        {!format.empty() && format != "pcap" && format != "pcapng", "--format"},
        {options.sequenced, "--sequenced"},
        {options.iq, "--iq"},
        {options.channels.has_value(), "--channels"},
        {options.skip_bytes.has_value(), "--skip-bytes"},
        {options.time_axis.has_value(), "--time-axis"},
        {options.time_column.has_value(), "--time-column"}};
    for (const auto& [is_given, option] : others) {
        if (is_given) {
            wrong_usage("{} does not go with --difi, whose packets describe their own samples", option);
        }
    }
    if (container_of(path) == Container::udp) {
        return difi::read_stream(receive_udp(path.substr(udp_prefix.size())), options);
    }
    Opened file = open_file(path);
    const std::optional<std::uint64_t> file_bytes = file->size();
    std::unique_ptr<Source> source = difi::read_stream(read_pcap(std::move(file)), options, file_bytes);
    source->files = {path};
    return source;
}

std::optional<Encoding> raw_encoding(const std::string& path, const InputOptions& options) {
    if (!options.format.empty()) {
        return Encoding::named(options.format);
    }
    const std::optional<NamedFacts> facts = facts_in_name(path);
    return facts && facts->encoding ? facts->encoding : encoding_by_extension(path);
}

}  // namespace

std::unique_ptr<Source> open_source(const std::string& path, const InputOptions& options) {
    if (options.difi) {
        return open_difi(path, options);
    }
    const Kind* named = kind_by_name(options.format.empty() ? path : "." + options.format);
    // "rf64" is a kind of file, although it also spells a sample type.
    const std::optional<Encoding> encoding = named == nullptr ? raw_encoding(path, options) : std::nullopt;
    const bool is_udp = container_of(path) == Container::udp;
    if (!encoding && is_udp) {
        wrong_usage("{} needs --format {}; or --difi for DIFI packets", path, format_names);
    }
    if (!encoding && !options.format.empty() && named == nullptr) {
        wrong_usage("--format is '{}', but must be {}, or a kind of file such as wav, csv, npy or sigmf",
                    options.format, format_names);
    }
    std::unique_ptr<Source> source;
    if (encoding) {
        source = open_raw(path, options, *encoding);
    } else if (named != nullptr && named->container == Container::sigmf) {
        require_options_apply(options, Container::sigmf, path);
        return read_sigmf(path);
    } else {
        Opened file = open_file(path);
        const Kind& kind = kind_of(*file, named);
        require_options_apply(options, kind.container, file->name());
        source = open_kind(std::move(file), kind, options);
        source->kind = source->kind.empty() ? kind.description : source->kind;
    }
    source->files = {path};
    return source;
}

}  // namespace tool
