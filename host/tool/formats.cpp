#include "tool/formats.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

#include "tool/failure.hpp"

namespace tool {
namespace {

struct Named {
    std::string_view name;
    Format format;
};

template <class T>
constexpr Format of = std::type_identity<T>{};

// The first name of each format is its own.
constexpr std::array names{
    Named{"f32", of<float>},           Named{"cf32", of<clsignal::cf32>},
    Named{"f64", of<double>},          Named{"cf64", of<clsignal::cf64>},
    Named{"i16", of<std::int16_t>},    Named{"ci16", of<clsignal::ci16>},
    Named{"ci8", of<clsignal::ci8>},   Named{"cu8", of<clsignal::cu8>},
    Named{"fc32", of<clsignal::cf32>}, Named{"cfile", of<clsignal::cf32>},
    Named{"fc64", of<clsignal::cf64>}, Named{"s16", of<std::int16_t>},
    Named{"cs16", of<clsignal::ci16>}, Named{"sc16", of<clsignal::ci16>},
    Named{"cs8", of<clsignal::ci8>},   Named{"sc8", of<clsignal::ci8>},
};

}  // namespace

std::optional<Format> format_named(std::string_view name) {
    for (const Named& entry : names) {
        if (std::ranges::equal(name, entry.name, {}, [](unsigned char letter) { return std::tolower(letter); })) {
            return entry.format;
        }
    }
    return std::nullopt;
}

std::optional<Format> format_by_extension(const std::string& path) {
    const std::string extension = std::filesystem::path(path).extension().string();
    return extension.empty() ? std::nullopt : format_named(extension.substr(1));
}

std::optional<Format> given_format(const std::string& path, const std::string& name, std::string_view option) {
    if (name.empty()) {
        return format_by_extension(path);
    }
    const std::optional<Format> format = format_named(name);
    if (!format) {
        wrong_usage("{} is '{}', but must be {}", option, name, format_names);
    }
    return format;
}

std::string_view name_of(const Format& format) {
    return std::ranges::find(names, format.index(), [](const Named& entry) { return entry.format.index(); })->name;
}

bool is_complex(const Format& format) {
    return std::visit([]<class T>(std::type_identity<T>) { return is_complex_sample<T>; }, format);
}

}  // namespace tool
