#include "tool/formats.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace tool {
namespace {

struct Named {
    std::string_view name;
    Format format;
};

template <class T>
constexpr Format of = std::type_identity<T>{};

// The first name of each format is the canonical one, and the others are aliases.
constexpr std::array names{
    Named{"f32", of<float>},
    Named{"cf32", of<clsignal::cf32>},
    Named{"f64", of<double>},
    Named{"cf64", of<clsignal::cf64>},
    Named{"i16", of<std::int16_t>},
    Named{"ci16", of<clsignal::ci16>},
    Named{"ci8", of<clsignal::ci8>},
    Named{"cu8", of<clsignal::cu8>},
    Named{"fc32", of<clsignal::cf32>},
    Named{"cfile", of<clsignal::cf32>},
    Named{"fc64", of<clsignal::cf64>},
    Named{"s16", of<std::int16_t>},
    Named{"cs16", of<clsignal::ci16>},
    Named{"sc16", of<clsignal::ci16>},
    Named{"cs8", of<clsignal::ci8>},
    Named{"sc8", of<clsignal::ci8>},
    Named{"complex", of<clsignal::cf32>},
    Named{"complex16s", of<clsignal::ci8>},
    Named{"complex16u", of<clsignal::cu8>},
    Named{"complex32s", of<clsignal::ci16>},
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

std::string_view name_of(const Format& format) {
    return std::ranges::find(names, format.index(), [](const Named& entry) { return entry.format.index(); })->name;
}

clsignal::SampleType sample_type_of(const Format& format) {
    return std::visit([]<class T>(std::type_identity<T>) { return clsignal::sample_type_of<T>; }, format);
}

bool is_complex(const Format& format) {
    return std::visit([]<class T>(std::type_identity<T>) { return is_complex_sample<T>; }, format);
}

}  // namespace tool
