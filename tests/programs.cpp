// Writes into a folder the programs that typical devices would compile, so that a compiler can check them.
#include <cstdio>
#include <exception>
#include <set>

#include "fft/options.hpp"
#include "fft/strategies.hpp"
#include "fir/strategies.hpp"
#include "support/device_facts.hpp"

namespace {

using clsignal::SampleType;

// Each strategy's best candidate.
template <class Table, class Problem, class Write>
void for_each_best(const Table& table, const Problem& problem, const clsignal::runtime::DeviceFacts& facts,
                   const Write& write) {
    std::set<std::size_t> seen;
    for (const clsignal::dispatch::Offer& offer : clsignal::dispatch::offers_for(table, problem, facts, {})) {
        if (seen.insert(offer.strategy).second) {
            write(table.at(offer.strategy).recipe(problem, offer.candidate.parameters, facts));
        }
    }
}

void write_all(const std::string& folder, const clsignal::runtime::DeviceFacts& facts) {
    const auto write = [&](const clsignal::runtime::Program& program) {
        clsignal::runtime::dump(folder, program.file, assemble(program));
    };
    write({.file = "common/probe.cl"});
    for (const clsignal::fir::Problem& problem : std::vector<clsignal::fir::Problem>{
             {.input = SampleType::cf32, .output = SampleType::cf32, .taps = 1025, .complex_taps = true},
             {.input = SampleType::f64, .output = SampleType::f64, .taps = 300, .channels = 2},
             {.input = SampleType::i16, .output = SampleType::cf32, .taps = 20, .complex_taps = true},
             {.input = SampleType::cu8, .output = SampleType::cf32, .taps = 128, .decimation = 16},
             {.input = SampleType::f32, .output = SampleType::f32, .taps = 64, .filters = 3}}) {
        for_each_best(clsignal::fir::strategies(), problem, facts, [&](const clsignal::fir::Recipe& recipe) {
            for (const auto& stage : recipe.stages) {
                write(stage.program);
            }
        });
    }
    using clsignal::Detect;
    using clsignal::fft::fft_setup;
    const std::string spectrum =
        "float2 spectrum(float2 x, uint k, ulong t, global const float* d) { return x * d[k + t]; }";
    for (const clsignal::fft::Setup& setup :
         {fft_setup(SampleType::cu8, SampleType::f32, {.shape = {3}, .window = {1, 2, 1}, .detect = Detect::power_db}),
          fft_setup(SampleType::cf32, SampleType::cf32, {.shape = {17, 1001}, .shift = true}),
          fft_setup(SampleType::f64, SampleType::cf64, {.shape = {1 << 18}}),
          fft_setup(SampleType::f32, SampleType::cf32, {.shape = {1024}}),
          fft_setup(SampleType::ci16, SampleType::cf32, {.shape = {769}}),
          clsignal::fft::spectral_filter_setup(SampleType::cf32, {.shape = {1536}, .spectrum = spectrum})}) {
        for_each_best(clsignal::fft::strategies(), setup.forward, facts, [&](const clsignal::fft::Recipe& recipe) {
            for (const clsignal::fft::Launch& launch : recipe.launches) {
                write(launch.stage.program);
            }
        });
    }
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) {
        throw std::invalid_argument("usage: clsignal-test-programs FOLDER");
    }
    for (clsignal::runtime::DeviceFacts facts : clsignal::test::typical_devices()) {
        facts.compiler_extensions = facts.device.name != "narrow CPU";
        write_all(argv[1], facts);
    }
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
