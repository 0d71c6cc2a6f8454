#include "fft/harness.hpp"

#include <algorithm>
#include <numbers>

#include "api/handles.hpp"
#include "fft/options.hpp"
#include "support/guarded.hpp"

namespace clsignal::test {
namespace {

using Long = std::complex<long double>;
using Line = std::vector<Long>;

Long times(const Long& a, const Long& b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

std::size_t smallest_factor(std::size_t n) {
    std::size_t factor = 2;
    while (n % factor != 0) {
        ++factor;
    }
    return factor;
}

// The textbook recursion, with a direct sum over each prime factor. `phasors` divides the circle for the whole line.
Line transform_line(const Long* samples, std::size_t stride, std::size_t n, const Line& phasors) {
    if (n == 1) {
        return {*samples};
    }
    const std::size_t factor = smallest_factor(n);
    Line bins(n);
    for (std::size_t j = 0; j < factor; ++j) {
        const Line part = transform_line(samples + j * stride, stride * factor, n / factor, phasors);
        for (std::size_t k = 0; k < n; ++k) {
            bins[k] += times(part[k % part.size()], phasors[j * k % n * (phasors.size() / n)]);
        }
    }
    return bins;
}

void fill(Guarded& memory, const Bytes& bytes) { std::ranges::copy(bytes, memory.data()); }

Signal take_all(Guarded& memory, std::size_t count) {
    Signal values;
    while (values.size() < count) {
        values.push_back(memory.take(values.size()));
    }
    CHECK(memory.only_canaries());
    return values;
}

template <class Complex>
Bytes rounded(const Signal& values) {
    const std::vector<Complex> narrow(values.begin(), values.end());
    const std::span<const std::byte> bytes = std::as_bytes(std::span(narrow));
    return {bytes.begin(), bytes.end()};
}

}  // namespace

Signal reference_transform(const Signal& samples, const Shape& shape) {
    Line values(samples.begin(), samples.end());
    std::size_t stride = 1;
    for (auto length = shape.rbegin(); length != shape.rend(); stride *= *length, ++length) {
        Line phasors;
        while (phasors.size() < *length) {
            phasors.push_back(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * phasors.size() / *length));
        }
        for (std::size_t line = 0; line < values.size() / *length; ++line) {
            Long* first = &values[line / stride * stride * *length + line % stride];
            const Line bins = transform_line(first, stride, *length, phasors);
            for (std::size_t k = 0; k < bins.size(); ++k) {
                first[k * stride] = bins[k];
            }
        }
    }
    return {values.begin(), values.end()};
}

Signal half_rows(const Signal& bins, std::size_t n) {
    Signal half;
    for (std::size_t i = 0; i < bins.size(); ++i) {
        if (i % n <= n / 2) {
            half.push_back(bins[i]);
        }
    }
    return half;
}

double error_bound(const Shape& shape, bool double_precision) {
    bool smooth = true;
    for (std::size_t length : shape) {
        for (; length > 1; length /= smallest_factor(length)) {
            smooth = smooth && smallest_factor(length) <= 13;
        }
    }
    if (double_precision) {
        return smooth ? 6e-16 : 1.5e-15;
    }
    return smooth ? 3e-7 : 7e-7;
}

std::string check_fft(const Context& context, const FftCase& test) {
    const SampleFormat& format = format_of(test.type);
    const SampleType bin_type = format.is_double() ? SampleType::cf64 : SampleType::cf32;
    const std::size_t points = fft::points_of(test.shape);
    const std::size_t batch = test.batch > 0 ? test.batch : 2000 / points + 3;
    fft::Setup setup = fft::fft_setup(test.type, bin_type, {.shape = test.shape, .batch = batch});
    setup.constraints.parameters = test.parameters;
    runtime::Engine& engine = api::engine_of(context);
    AnyTransform transform = api::as_transform(engine, std::make_unique<fft::Transform>(engine, setup));
    std::string description = transform.describe();
    CAPTURE(description);
    check_no_fallback(transform.choices());

    Random random = seeded(points);
    const Samples samples = white_noise(test.type, batch * points, random);
    const Signal whole = reference_transform(samples.values, test.shape);
    const Signal expected = format.parts == 1 ? half_rows(whole, test.shape.back()) : whole;
    const double bound = error_bound(test.shape, format.is_double());
    Guarded time(samples.values.size(), test.type, random);
    Guarded bins(expected.size() + 1, bin_type, random);

    fill(time, samples.stored);
    REQUIRE(transform.forward(time.span(), bins.span()) == expected.size());
    CHECK(relative_error(take_all(bins, expected.size()), expected) <= bound);
    CHECK((take_all(time, samples.values.size()) == samples.values));

    fill(bins, format.is_double() ? rounded<cf64>(expected) : rounded<cf32>(expected));
    if (is_native(context)) {
        transform.inverse({bin_type, bins.data(), expected.size()}, time.span());
    } else {
        transform.enqueue_inverse(bins.to_device(context).view(0, expected.size()), time.to_device(context));
        time.from_device();
    }
    CHECK(relative_error(take_all(time, samples.values.size()), samples.values) <= bound);
    return description;
}

void families_share(const std::vector<std::function<void(const Context&)>>& cases, std::size_t one_in) {
    std::size_t family = 0;
    for_each_family([&](const Context& context) {
        for_sample({cases.size(), family++, one_in}, [&](std::size_t i) { cases[i](context); });
    });
}

void on_every_path(const std::vector<std::function<void(const Context&)>>& cases, std::size_t one_in) {
    families_share(cases, one_in);
    for (const auto& check : cases) {
        for_each_instruction_set(check);
    }
}

void for_each_path(const std::function<void(const Context&)>& body) {
    for_each_family(body);
    for_each_instruction_set(body);
}

void for_each_family(const std::function<void(const Context&)>& body) {
    body(open_device(KernelFamily::lanes));
    body(open_device(KernelFamily::group, as_small_gpu));
}

}  // namespace clsignal::test
