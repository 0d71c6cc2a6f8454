#include "fft/checked_clfft.hpp"

#include <cmath>
#include <random>

#include "common/fail.hpp"
#include "common/values.hpp"
#include "math/transform.hpp"

namespace clsignal::fft {
namespace {

// Every array of the batch is a multiple of the same noise, so one transform on the host checks them all.
template <class Complex>
double error_of(runtime::Engine& engine, const Shape& shape, std::size_t batch, const runtime::Memory& data,
                const std::function<void()>& enqueue) {
    const std::size_t points = points_of(shape);
    std::minstd_rand random(1);
    std::uniform_int_distribution<int> code(-128, 127);
    Values expected(points);
    for (std::complex<double>& value : expected) {
        value.real(code(random));
        value.imag(code(random));
    }
    std::vector<Complex> values(batch * points);
    const auto weighted = [&](std::size_t i) {
        const std::size_t number = i / points % 64 + 1;
        return expected[i % points] * static_cast<double>(number);
    };
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = Complex(weighted(i));
    }
    const std::size_t bytes = values.size() * sizeof(Complex);
    engine.wait(engine.write(data, 0, values.data(), bytes));
    enqueue();
    engine.wait(engine.read(data, 0, values.data(), bytes));

    math::transform(expected, shape);
    double difference = 0;
    double energy = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        difference += std::norm(std::complex<double>(values[i]) - weighted(i));
        energy += std::norm(weighted(i));
    }
    return std::sqrt(difference / energy);
}

}  // namespace

void require_known_answer(runtime::Engine& engine, const Problem& problem, std::size_t batch,
                          const runtime::Memory& data, const std::function<void()>& enqueue) {
    const double error =
        (problem.is_double() ? error_of<cf64> : error_of<cf32>)(engine, problem.shape, batch, data, enqueue);
    if (!(error <= (problem.is_double() ? 1e-14 : 2e-6))) {
        fail(ErrorCode::unsupported, "clFFT is wrong on {}: its relative error on a known answer is {:.2g}",
             engine.facts().device.name, error);
    }
}

std::unique_ptr<runtime::ClfftPlan> checked_clfft(runtime::Engine& engine, const Problem& problem, std::size_t batch,
                                                  const runtime::Memory& data) {
    auto plan = std::make_unique<runtime::ClfftPlan>(
        engine, runtime::ClfftPlan::Specification{problem.shape, batch, problem.is_double()});
    require_known_answer(engine, problem, batch, data, [&] { plan->enqueue(data); });
    return plan;
}

}  // namespace clsignal::fft
