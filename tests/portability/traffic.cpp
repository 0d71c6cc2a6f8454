// Runs one `group` kernel once, as a large GPU would, for traffic.sh to count its accesses.
// Usage: clsignal-test-traffic KERNEL SIZE TYPE. Prints the samples in the call.
#include <cstdio>
#include <map>
#include <string>

#include "clsignal/any.hpp"
#include "clsignal/clsignal.hpp"

namespace {

using namespace clsignal;

// With one compute unit, a short call has strips and rows as long as those of a long call on a large GPU.
constexpr std::size_t samples = 16384;

AnyStream stream_for(const Context& context, const std::string& what, std::size_t size, SampleType type) {
    const std::vector<float> taps(what == "channelize" ? 4 * size : size, 1);
    const AnyConstSpan tap_span(SampleType::f32, taps.data(), taps.size());
    if (what == "welch") {
        return make_welch(context, type,
                          {.size = size, .hop = size, .averages = samples / size, .block_size = samples});
    }
    if (what == "channelize") {
        return make_channelizer(context, type, tap_span, {.channels = size, .block_size = samples});
    }
    if (what == "direct") {
        return make_fir(context, type, SampleType::cf32, tap_span, {.method = FirMethod::direct});
    }
    return make_overlap_save(context, type, SampleType::cf32, std::vector{tap_span}, {.fft_size = 2048});
}

// The counts before this line are those of the launches that warm the kernels up.
void announce_call() {
    std::printf("samples %zu\n", samples);
    static_cast<void>(std::fflush(stdout));
}

void run(const std::string& what, std::size_t size, SampleType type) {
    const Context context("", {.kernels = KernelFamily::group, .tuning = {.mode = Tuning::off}});
    const AnyBuffer input(context, type, samples);
    if (what == "fft") {
        AnyTransform fft = make_fft(context, type, SampleType::cf32, {.shape = {size}});
        announce_call();
        fft.enqueue_forward(input, AnyBuffer(context, SampleType::cf32, fft.output_size(samples))).wait();
    } else {
        AnyStream stream = stream_for(context, what, size, type);
        announce_call();
        stream.enqueue(input, AnyBuffer(context, stream.shape().output_type, samples)).done.wait();
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv, argv + argc);
    const std::map<std::string, SampleType> types{
        {"ci8", SampleType::ci8}, {"cf32", SampleType::cf32}, {"i16", SampleType::i16}, {"f32", SampleType::f32}};
    run(arguments.at(1), std::stoul(arguments.at(2)), types.at(arguments.at(3)));
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
