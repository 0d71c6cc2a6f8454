// Recordings as CSV and TSV.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/output_file.hpp"
#include "tool/recordings/containers.hpp"
#include "tool/tables/extent.hpp"
#include "tool/tables/names.hpp"
#include "tool/tables/rows.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

class TableSource final : public Source {
public:
    TableSource(Opened file, const InputOptions& options) : file_(std::move(file)) {
        name = file_->name();
        const OpenBytes look_ahead = [this]() -> ReadBytes {
            return [this, offset = std::uint64_t{0}](std::span<std::byte> buffer) mutable {
                const std::size_t count = file_->read_some_at(offset, buffer);
                offset += count;
                return count;
            };
        };
        const TableLayout layout = read_table_layout(look_ahead, name, options);
        describe(layout, options);
        // The rate follows from the last time, so a pipe must end first.
        if (layout.time_column && !options.rate_hz) {
            file_->make_regular();
        }
        if (file_->size()) {
            const TableExtent extent = measure_table(look_ahead, name, layout, options);
            description.frames = extent.rows;
            description.rate_hz = extent.rate_hz ? extent.rate_hz : description.rate_hz;
            if (layout.time_column && !description.rate_hz && !options.rate_hz) {
                notify("{}: the times in column {} have no known unit, so the rate is unknown unless you give --rate",
                       name, *layout.time_column + 1);
            }
            require_more_rows_than_channels(options.frames ? UINT64_MAX : extent.rows);
        }
        rows_.emplace([this](std::span<std::byte> buffer) { return file_->read(buffer); }, name, layout);
    }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::size_t frame_bytes = description.frame_bytes();
        std::size_t filled = 0;
        while (filled + frame_bytes <= buffer.size() && (filled == 0 || file_->size() || rows_->has_row())) {
            if (!rows_->next()) {
                require_more_rows_than_channels(file_->size() ? UINT64_MAX : rows_read_);
                break;
            }
            std::memcpy(&buffer[filled], rows_->frame().data(), frame_bytes);
            filled += frame_bytes;
            ++rows_read_;
        }
        return filled;
    }

    void report() const override { rows_->report(); }

private:
    void describe(const TableLayout& layout, const InputOptions& options) {
        const std::size_t columns = layout.sample_columns.size();
        if (options.channels && *options.channels != columns && !layout.has_iq_columns) {
            wrong_usage("--channels is {}, but {} has {} columns of samples", *options.channels, name, columns);
        }
        if (options.time_axis.value_or(0) != 0) {
            wrong_usage("a table must have a row for each time, so its --time-axis can only be 0");
        }
        description = {{'f', 64, layout.has_complex_cells}, columns};
        pairs_are_iq = layout.has_iq_columns;
        may_be_transposed_ = layout.names.empty() && !layout.time_column && !options.time_axis && !options.channels;
        std::vector<std::size_t> numbers;
        for (const std::size_t column : layout.sample_columns) {
            numbers.push_back(column + 1);
            if (!layout.names.empty()) {
                description.channel_names.push_back(layout.names[column]);
            }
        }
        constexpr std::size_t most_listed = 8;
        origins.encoding = layout.has_iq_columns ? "the text, and the columns' names for I and Q" : "the text";
        origins.channels = columns > most_listed ? fmt::format("columns {} to {}", numbers.front(), numbers.back())
                                                 : fmt::format("column {}", fmt::join(numbers, ", "));
        origins.frames = fmt::format("the rows from line {} on", layout.first_row);
        if (layout.time_column) {
            origins.rate = fmt::format("the times in column {}{}", *layout.time_column + 1,
                                       layout.seconds_per_unit ? "" : ", taken as seconds");
        } else if (layout.stated_interval_s) {
            description.rate_hz = simplest_near(1 / *layout.stated_interval_s, 1e-9);
            origins.rate = "the header's Increment";
        }
    }

    void require_more_rows_than_channels(std::uint64_t rows) const {
        if (may_be_transposed_ && rows < description.channels) {
            wrong_usage(
                "{} has {} rows of {} values, so time may run along the rows. Save a row for each time, or give "
                "--time-axis 0 if there are {} channels",
                name, rows, description.channels, description.channels);
        }
    }

    Opened file_;
    std::optional<TableRows> rows_;
    bool may_be_transposed_ = false;
    std::uint64_t rows_read_ = 0;
};

// A channel keeps its name, unless that name would read back as a number, as time, or as I or Q.
std::string column_name(const Description& description, std::size_t channel) {
    const std::string fixed = description.channels == 1 ? "value" : fmt::format("channel_{}", channel);
    const std::string own = description.channel_names.empty() ? "" : description.channel_names[channel];
    return is_words(own) && !time_name(own) && !is_index_name(own) && !part_name(own) ? as_text_cell(own) : fixed;
}

class TableSink final : public Sink {
public:
    TableSink(const std::string& path, Description description, char delimiter)
        : file_(path), description_(std::move(description)), delimiter_(delimiter) {
        std::vector<std::string> names(description_.rate_hz ? 1 : 0, "time_s");
        for (std::size_t channel = 0; channel < description_.channels; ++channel) {
            const std::string suffix = description_.channels == 1 ? "" : fmt::format("_{}", channel);
            if (description_.encoding.complex) {
                names.insert(names.end(), {"I" + suffix, "Q" + suffix});
            } else {
                names.push_back(column_name(description_, channel));
            }
        }
        fmt::format_to(std::back_inserter(text_), "{}\n", fmt::join(names, std::string(1, delimiter)));
    }

    // Each number has the fewest digits that read back as the same number.
    void write(std::span<const std::byte> bytes) override {
        const Encoding& encoding = description_.encoding;
        const auto to = std::back_inserter(text_);
        for (std::size_t frame = 0; frame < bytes.size(); frame += description_.frame_bytes(), ++frames_) {
            if (description_.rate_hz) {
                fmt::format_to(to, "{}{}", static_cast<double>(frames_) / *description_.rate_hz, delimiter_);
            }
            for (std::size_t part = 0; part < description_.frame_bytes(); part += encoding.bits / 8) {
                const double value = encoding.code_at(&bytes[frame + part]);
                // The point shows that a comma beside the number is no decimal comma.
                const char* point =
                    encoding.kind == 'f' && value == std::floor(value) && std::abs(value) < 1e7 ? ".0" : "";
                if (encoding.kind == 'f' && encoding.bits == 32) {
                    fmt::format_to(to, "{}{}{}", static_cast<float>(value), point, delimiter_);
                } else {
                    fmt::format_to(to, "{}{}{}", value, point, delimiter_);
                }
            }
            text_.back() = '\n';
        }
        file_.write(text_);
        text_.clear();
    }

    void commit() override {
        file_.write(text_);
        file_.commit();
    }

private:
    OutputFile file_;
    Description description_;
    char delimiter_;
    std::string text_;
    std::uint64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Source> read_table(Opened file, const InputOptions& options) {
    return std::make_unique<TableSource>(std::move(file), options);
}

std::unique_ptr<Sink> write_table(const std::string& path, const Description& description, char delimiter) {
    return std::make_unique<TableSink>(path, description, delimiter);
}

}  // namespace tool
