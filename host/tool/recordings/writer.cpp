#include "tool/recordings/writer.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include "tool/failure.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/recordings/kinds.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

bool names_a_table(const std::string& format) { return lower_case(format) == "csv" || lower_case(format) == "tsv"; }

// With a sample type from the user, a file that the commands cannot otherwise write holds raw samples.
Container output_container(const std::string& path, const std::string& format) {
    const Container container = container_of(path);
    if (container == Container::udp) {
        wrong_usage("only IN can be a udp:// address");
    }
    if (names_a_table(format)) {
        return Container::table;
    }
    const bool is_written = container == Container::npy || container == Container::sigmf ||
                            container == Container::sigmf_archive || is_written_as_sound(path) ||
                            (container == Container::table && (format.empty() || !lower_case(path).ends_with(".txt")));
    if (!is_written && container != Container::raw && format.empty()) {
        wrong_usage("{} would be {}, which is not written; the kinds are {}, .sigmf, .npy, .csv and raw samples", path,
                    kind_by_name(path)->description, written_sound_extensions());
    }
    return is_written ? container : Container::raw;
}

// The loop has no branch, so that the compiler can vectorise it.
template <class Real>
bool has_non_finite(std::span<const Real> values) {
    unsigned found = 0;
    for (const Real value : values) {
        found |= std::abs(value) <= std::numeric_limits<Real>::max() ? 0U : 1U;
    }
    return found != 0;
}

// A reader would believe the rate and the centre frequency in the name.
void warn_of_misleading_name(const std::string& path, const Description& description) {
    const std::optional<NamedFacts> facts = facts_in_name(path);
    if (facts && (facts->rate_hz != description.rate_hz.value_or(facts->rate_hz) ||
                  facts->centre_hz != description.centre_hz.value_or(facts->centre_hz))) {
        notify("the name of {} states a rate or a centre frequency that the output does not have; rename the file",
               path);
    }
}

}  // namespace

std::optional<Encoding> Writer::given_encoding(const std::string& path, const std::string& format) {
    const Container container = output_container(path, format);
    if (names_a_table(format)) {
        return std::nullopt;
    }
    const std::optional<Encoding> encoding = format.empty() ? encoding_by_extension(path) : Encoding::named(format);
    if (!encoding && !format.empty()) {
        wrong_usage("--out-format is '{}', but must be csv, tsv, {}", format, format_names);
    }
    if (!encoding && container == Container::raw && std::filesystem::path(path).has_extension()) {
        wrong_usage("cannot tell what samples {} should hold; for a raw file, give --out-format {}", path,
                    format_names);
    }
    return encoding;
}

Writer::Writer(const std::string& path, const std::string& format, Description description, const Mapping& mapping) {
    const Container container = output_container(path, format);
    const bool is_sound = container == Container::sound;
    const bool complex = description.encoding.complex;
    encoding_ = given_encoding(path, format)
                    .value_or(is_sound ? usual_sound_encoding(path, description.encoding) : description.encoding);
    // A sound file holds complex samples as pairs of channels.
    if (encoding_.complex != complex && !is_sound) {
        wrong_usage("the result is {}, so it cannot be written as {}", complex ? "complex" : "real", encoding_.name());
    }
    encoding_.complex = complex;
    encoding_ = complex && is_sound ? encoding_.as_pairs() : encoding_;
    description.encoding = encoding_;
    if (is_sound) {
        sink_ = write_sound(path, description);
        peak_ = encoding_.kind == 'f' ? std::optional(0.0) : std::nullopt;
    } else if (container == Container::table) {
        const bool has_commas = lower_case(names_a_table(format) ? format : path).ends_with("csv");
        sink_ = write_table(path, description, has_commas ? ',' : '\t');
    } else if (container == Container::npy) {
        sink_ = write_npy(path, description);
    } else if (container == Container::raw) {
        warn_of_misleading_name(path, description);
        sink_ = write_raw(path);
    } else {
        sink_ = write_sigmf(path, description, mapping);
    }
}

void Writer::write(const Parts& parts) {
    has_non_finite_ = has_non_finite_ || std::visit([](auto values) { return has_non_finite(values); }, parts);
    const auto measure = [this](const auto& values) {
        for (const double value : values) {
            peak_ = std::max(*peak_, std::abs(value));
        }
    };
    if (peak_) {
        std::visit(measure, parts);
    }
    sink_->write(encoding_.encode(parts, buffer_, clipped_));
}

void Writer::commit() {
    // Rounding alone takes a full-scale signal this far.
    constexpr double highest_peak = 1 + 1e-5;
    sink_->commit();
    if (clipped_ > 0) {
        notify("{} samples were clipped to fit {}", clipped_, encoding_.name());
    }
    if (has_non_finite_) {
        notify("the output holds NaN or infinite values, which filters spread from any such value in the input");
    } else if (peak_ > highest_peak) {
        const double excess_db = std::ceil(200 * std::log10(*peak_)) / 10;
        notify("the sound peaks {:.1f} dB beyond full scale, so a player will clip it; a gain of -{:.1f}dB avoids that",
               excess_db, excess_db);
    }
}

}  // namespace tool
