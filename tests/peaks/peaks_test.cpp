// Peaks, against a search of every cell's whole window in double precision.
#include <cmath>

#include "support/guarded.hpp"

namespace clsignal::test {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

// One array of the input, with the options of one axis widened to two axes.
class Map {
public:
    Map(std::vector<double> values, const PeaksOptions& options) : values_(std::move(values)), options_(options) {
        const auto widened = [&](const auto& entries, long first) {
            std::array<long, 2> both{first, 0};
            std::copy(entries.begin(), entries.end(), both.end() - entries.size());
            return both;
        };
        shape_ = widened(options.shape, 1);
        guard_ = widened(options.guard, 0);
        training_ = widened(options.training, 0);
        wrap_ = widened(options.wrap, 0);
    }

    void add_peaks(std::size_t array, std::vector<Peak>& peaks) const {
        for (long row = 0; row < shape_[0]; ++row) {
            for (long column = 0; column < shape_[1]; ++column) {
                if (is_maximum(row, column) && *at(row, column) > threshold_at(row, column)) {
                    peaks.push_back({array, static_cast<std::size_t>(row), static_cast<std::size_t>(column),
                                     *at(row, column), threshold_at(row, column)});
                }
            }
        }
    }

private:
    [[nodiscard]] const double* at(long row, long column) const {
        row = wrap_[0] != 0 ? (row + shape_[0]) % shape_[0] : row;
        column = wrap_[1] != 0 ? (column + shape_[1]) % shape_[1] : column;
        const bool exists = row >= 0 && row < shape_[0] && column >= 0 && column < shape_[1];
        return exists ? &values_[static_cast<std::size_t>(row * shape_[1] + column)] : nullptr;
    }

    [[nodiscard]] bool is_maximum(long row, long column) const {
        for (long i = 0; i < 9; ++i) {
            const double* other = at(row + i / 3 - 1, column + i % 3 - 1);
            if (other != nullptr && !(i < 4 ? *at(row, column) > *other : *at(row, column) >= *other)) {
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] double threshold_at(long row, long column) const {
        double sum = 0;
        double count = 0;
        for (long down = -guard_[0] - training_[0]; down <= guard_[0] + training_[0]; ++down) {
            for (long right = -guard_[1] - training_[1]; right <= guard_[1] + training_[1]; ++right) {
                const double* other = at(row + down, column + right);
                if (other != nullptr && (std::abs(down) > guard_[0] || std::abs(right) > guard_[1])) {
                    sum += *other;
                    ++count;
                }
            }
        }
        return count > 0 ? std::max(options_.factor * sum / count, options_.threshold) : options_.threshold;
    }

    std::vector<double> values_;
    PeaksOptions options_;
    std::array<long, 2> shape_{}, guard_{}, training_{}, wrap_{};
};

std::vector<Peak> peaks_by_definition(SampleType type, const Signal& samples, const PeaksOptions& options) {
    const std::size_t cells = options.shape.back() * (options.shape.size() == 2 ? options.shape[0] : 1);
    const std::size_t step = options.layout == Layout::interleaved ? options.channels : 1;
    std::vector<Peak> peaks;
    for (std::size_t array = 0; array < samples.size() / cells; ++array) {
        std::vector<double> values(cells);
        for (std::size_t i = 0; i < cells; ++i) {
            const cf64 sample = samples[(array / step * cells + i) * step + array % step];
            values[i] = type == SampleType::f32 || type == SampleType::f64 ? sample.real() : std::norm(sample);
        }
        Map(values, options).add_peaks(array, peaks);
    }
    return peaks;
}

void check_list(const PeakList& list, const std::vector<Peak>& all, std::size_t max_peaks, double tolerance) {
    REQUIRE(!all.empty());
    REQUIRE(list.found == all.size());
    REQUIRE(list.peaks.size() == std::min(all.size(), max_peaks));
    CHECK(list.overflowed() == (all.size() > max_peaks));
    const auto is_near = [&](double a, double b) { return a == b || std::abs(a - b) <= tolerance * (1 + std::abs(b)); };
    CHECK(std::equal(list.peaks.begin(), list.peaks.end(), all.begin(), [&](const Peak& a, const Peak& b) {
        return a.array == b.array && a.row == b.row && a.column == b.column && is_near(a.value, b.value) &&
               is_near(a.threshold, b.threshold);
    }));
}

struct PeaksCase {
    SampleType type;
    PeaksOptions options;
    std::size_t sets = 3;
};

// A host call, and a device call if there is a device, at an odd offset between NaNs.
void check_peaks(const Context& context, const PeaksCase& test) {
    const PeaksOptions& options = test.options;
    AnyPeaks peaks(context, test.type, options);
    INFO(peaks.describe());
    check_no_fallback(peaks.choices());
    Random random = seeded(options.shape.back());
    const std::size_t cells = options.shape.back() * (options.shape.size() == 2 ? options.shape[0] : 1);
    for (const bool on_device : {false, !is_native(context)}) {
        const std::size_t size = (on_device ? 1 : test.sets) * options.channels * cells;
        const Samples input = white_noise(test.type, size, random);
        Guarded memory(size, test.type, random);
        std::ranges::copy(input.stored, memory.data());
        if (on_device) {
            peaks.enqueue(memory.to_device(context));
        } else {
            peaks.process(memory.span());
        }
        check_list(peaks.result(), peaks_by_definition(test.type, input.values, options), options.max_peaks,
                   format_of(test.type).is_double() ? 1e-14 : 2e-6);
    }
}

std::vector<PeaksCase> peaks_cases() {
    using enum SampleType;
    return {
        {cf32, {.shape = {12, 301}, .guard = {1, 2}, .training = {2, 5}, .factor = 1.8, .wrap = {true, false}}},
        {f32, {.shape = {2500}, .max_peaks = 1500}},
        {ci16, {.shape = {1100}, .guard = {3}, .training = {40}, .factor = 2, .wrap = {true}, .channels = 3}},
        {f64, {.shape = {33, 7}, .threshold = 0.5, .wrap = {false, true}, .channels = 2, .layout = Layout::planar}},
        {cf64, {.shape = {5, 40}, .threshold = 1, .guard = {2, 0}, .training = {0, 30}, .max_peaks = 7, .channels = 2}},
        {i16, {.shape = {70, 1}, .training = {6, 0}, .factor = 1.5}},
        {f32, {.shape = {90, 3}, .guard = {1, 1}, .training = {300, 500}, .factor = 1.5}},
        {cu8, {.shape = {600}, .guard = {12}, .training = {500}, .factor = 1.5}, 1},
    };
}

TEST_CASE("peaks: the native family, on each instruction set" * tag::asan) {
    for_each_instruction_set([](const Context& context) {
        for (const PeaksCase& test : peaks_cases()) {
            check_peaks(context, test);
        }
    });
}

TEST_CASE("peaks: both kernel families") {
    const std::vector<PeaksCase> cases = peaks_cases();
    for_sample({cases.size(), 0, 7}, [&](std::size_t i) { check_peaks(open_device(KernelFamily::lanes), cases[i]); });
    for_sample({cases.size(), 1, 7},
               [&](std::size_t i) { check_peaks(open_device(KernelFamily::group, as_small_gpu), cases[i]); });
}

TEST_CASE("peaks: small groups, and a call in several pieces and chunks" * tag::simulated) {
    const Context context = open_device(KernelFamily::group, [](runtime::DeviceFacts& facts) {
        as_small_gpu(facts);
        facts.max_group_size = 8;
        facts.device.max_allocation_bytes = 2048;
    });
    check_peaks(context, {SampleType::cf32, {.shape = {4, 19}, .training = {1, 2}, .max_peaks = 60}, 8});
}

void on_each_peaks_path(const std::function<void(const Context&)>& body) {
    for_each_instruction_set(body);
    for_sample({families.size()}, [&](std::size_t i) { body(open_device(families.at(i))); });
}

std::vector<std::size_t> columns_of(const PeakList& list) {
    std::vector<std::size_t> columns(list.peaks.size());
    std::ranges::transform(list.peaks, columns.begin(), &Peak::column);
    return columns;
}

TEST_CASE("peaks: ends, plateaus, infinities and NaN") {
    using Columns = std::vector<std::size_t>;
    on_each_peaks_path([](const Context& context) {
        Peaks<float> peaks(context, {.shape = {8}});
        const auto columns = [&](const std::vector<float>& input) { return columns_of(peaks.process(input)); };
        CHECK(columns({-1, -2, -3, -4, -4, -3, -2, -1}) == Columns{0, 7});
        CHECK(columns({0, 2, 2, 2, 0, 1, 1, 3}) == Columns{1, 5, 7});
        CHECK(columns({0, 1, not_a_number, 1, 0, HUGE_VALF, -HUGE_VALF, -HUGE_VALF}) == Columns{5});
        CHECK(columns({1, 0, 1, 0, 1, 0, 1, 0}) == Columns{0, 2, 4, 6});
        CHECK(columns({}).empty());
        CHECK(Peaks<float>(context, {.shape = {3}, .threshold = 2}).process(std::vector<float>{2, 0, 3}).peaks ==
              std::vector<Peak>{{0, 0, 2, 3, 2}});
    });
}

TEST_CASE("peaks: a cell 300 dB stronger, or a NaN, hides only the cells whose training cells hold it") {
    on_each_peaks_path([](const Context& context) {
        std::vector<float> map(20 * 100, 1);
        map[5 * 100 + 10] = 1e30F;
        map[15 * 100 + 50] = not_a_number;
        for (const std::size_t cell : {5U * 100 + 12, 7U * 100 + 16, 5U * 100 + 17, 15U * 100 + 52, 12U * 100 + 50}) {
            map[cell] = 5;
        }
        Peaks<float> peaks(context, {.shape = {20, 100}, .guard = {1, 2}, .training = {2, 4}, .factor = 3});
        const PeakList& list = peaks.process(map);
        REQUIRE(columns_of(list) == std::vector<std::size_t>{10, 12, 17, 52});
        CHECK(list.peaks[2].threshold == doctest::Approx(3.0 * 84 / 76).epsilon(1e-6));
    });
}

TEST_CASE("peaks: calls change path, and a refused call keeps the list" * tag::wide) {
    const Context context = open_mixed(1);
    Peaks<float> peaks(context, {.shape = {3}, .max_peaks = 1});
    const std::vector<float> two{0, 1, 0, 2, 0, 0};
    CHECK(peaks.process(two).found == 2);
    peaks.enqueue(context.upload(two));
    CHECK(peaks.process(std::span(two).last(3)).peaks.at(0).value == 2);
    peaks.enqueue(context.upload(two));
    check_refused({"not a whole number"}, [&] { peaks.process(std::span(two).first(4)); });
    check_refused({"another context"}, [&] { peaks.enqueue(open_device().upload(two)); });
    CHECK(peaks.result().overflowed());
    peaks.enqueue(Buffer<float>());
    CHECK(peaks.result().found == 0);
}

TEST_CASE("peaks: mistakes are refused by name" * tag::asan) {
    const Context context("native");
    const auto refused = [&](const std::vector<std::string>& parts, const PeaksOptions& options) {
        check_refused(parts, [&] { Peaks<float>(context, options); });
    };
    refused({"axes in shape is 3"}, {.shape = {2, 2, 2}});
    refused({"cells in shape is 0"}, {.shape = {4, 0}});
    refused({"cells in all channels", "268435456"}, {.shape = {1 << 20}, .channels = 257});
    refused({"max_peaks is 4194305"}, {.shape = {9}, .max_peaks = (1 << 22) + 1});
    refused({"threshold", "nan"}, {.shape = {9}, .threshold = not_a_number});
    refused({"factor is 0"}, {.shape = {9}, .training = {2}, .factor = 0});
    refused({"training is empty"}, {.shape = {9}, .factor = 2});
    refused({"guard has 2 entries"}, {.shape = {9}, .guard = {1, 1}, .training = {2}});
    refused({"at most 512"}, {.shape = {9999}, .guard = {13}, .training = {500}});
    refused({"without training cells"}, {.shape = {9}, .guard = {4}, .training = {2}});
    refused({"axis 0 wraps", "needs 11"}, {.shape = {10, 50}, .training = {5, 5}, .wrap = {true, false}});
    AnyPeaks peaks(context, SampleType::f32, {.shape = {3}});
    check_refused({"f64"}, [&] { peaks.process(std::vector<double>(3)); });
    check_refused({"null address"}, [&] { peaks.process({SampleType::f32, nullptr, 3}); });
}

}  // namespace
}  // namespace clsignal::test
