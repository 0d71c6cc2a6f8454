// Runs one `group` kernel once, as a large GPU would, for traffic.sh to count its accesses.
// Usage: clsignal-test-traffic fft|direct|overlap-save SIZE ci8|cf32. Prints the samples in the call.
#include <cstdio>
#include <string>

#include "clsignal/clsignal.hpp"

namespace {

template <class In>
void run(const std::string& what, std::size_t size) {
    using namespace clsignal;
    constexpr std::size_t samples = 16384;
    const Context context("", {.kernels = KernelFamily::group, .tuning = {.mode = Tuning::off}});
    const Buffer<In> input = context.allocate<In>(samples);
    const Buffer<cf32> output = context.allocate<cf32>(samples);
    const std::vector<float> taps(size, 1);
    if (what == "fft") {
        Fft<In>(context, {.shape = {size}}).enqueue_forward(input, output).wait();
    } else if (what == "direct") {
        Fir<In>(context, taps, {.method = FirMethod::direct}).enqueue(input, output).done.wait();
    } else {
        OverlapSave<In>(context, taps, {.fft_size = 2048}).enqueue(input, output).done.wait();
    }
    std::printf("samples %zu\n", samples);
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv, argv + argc);
    (arguments.at(3) == "ci8" ? run<clsignal::ci8> : run<clsignal::cf32>)(arguments.at(1), std::stoul(arguments.at(2)));
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
