// A short host call allocates nothing, takes no lock and makes no system call, from an operator's first call on.
//
// This program replaces the C library's allocator and locks with versions that count their calls.
// A seccomp filter then ends the process at any system call but `write` and `exit_group`.
// Usage: clsignal-test-real-time DEVICE
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "clsignal/any.hpp"
#include "clsignal/clsignal.hpp"

namespace {

// Only the main thread's calls count. An OpenCL runtime has threads of its own.
thread_local std::size_t forbidden_calls = 0;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);
void __libc_free(void* memory);

void* malloc(std::size_t bytes) {
    ++forbidden_calls;
    return __libc_malloc(bytes);
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) {
    ++forbidden_calls;
    return __libc_memalign(alignment, bytes);
}

void free(void* memory) {
    forbidden_calls += memory == nullptr ? 0 : 1;
    __libc_free(memory);
}

int pthread_mutex_lock(pthread_mutex_t* mutex) {
    static auto* const own = reinterpret_cast<int (*)(pthread_mutex_t*)>(dlsym(RTLD_NEXT, "pthread_mutex_lock"));
    ++forbidden_calls;
    return own(mutex);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace {

using namespace clsignal;

struct Case {
    std::string name;
    std::function<void()> calls;
};

AlignedVector<std::byte>& memory(std::size_t number) {
    static std::array<AlignedVector<std::byte>, 2> both{AlignedVector<std::byte>(1 << 22),
                                                        AlignedVector<std::byte>(1 << 22)};
    return both.at(number);
}

// Calls of changing lengths, a flush and a reset.
Case stream_case(std::string name, AnyStream made) {
    return {std::move(name), [stream = std::make_shared<AnyStream>(std::move(made)), input = memory(0).data(),
                              output = memory(1).data()] {
                const StreamShape shape = stream->shape();
                for (std::size_t call = 0; call < 300; ++call) {
                    const std::size_t size = call * 37 % 257 * shape.input_frame_size();
                    stream->process({shape.input_type, input, size},
                                    {shape.output_type, output, stream->output_size(size)});
                }
                stream->flush({shape.output_type, output, stream->tail_size()});
                stream->reset();
            }};
}

// Changes that a control loop or a slider makes between calls.
Case control_case(const Context& context, const std::vector<Section>& sections) {
    const AnyChain filter = AnyChain(context, SampleType::f32).iir(sections).named("iir");
    const auto stream =
        std::make_shared<AnyStream>(filter.gain(2).named("gain").resample({.ratio = 1.1}).named("resampler").build());
    return {"controls",
            [=, iir = stream->step("iir"), gain = stream->step("gain"), resampler = stream->step("resampler"),
             input = memory(0).data(), output = memory(1).data()]() mutable {
                for (int call = 0; call < 100; ++call) {
                    iir.set_sections(sections);
                    gain.set_gain(call);
                    resampler.set_ratio(1.1 + 1e-5 * call);
                    stream->process({SampleType::f32, input, 64}, {SampleType::f32, output, stream->output_size(64)});
                }
            }};
}

// Batches of one and of two arrays.
Case transform_case(std::string name, AnyTransform made, std::size_t points) {
    const TransformShape shape = made.shape();
    return {std::move(name), [=, transform = std::make_shared<AnyTransform>(std::move(made)), input = memory(0).data(),
                              output = memory(1).data()] {
                for (const std::size_t size : {points, 2 * points}) {
                    const std::size_t bins = transform->output_size(size);
                    transform->forward({shape.input_type, input, size}, {shape.output_type, output, bins});
                    if (shape.has_inverse) {
                        transform->inverse({shape.output_type, output, bins}, {shape.input_type, input, size});
                    }
                }
            }};
}

// Every operator costs an OpenCL build, so a device gets only the first few.
std::vector<Case> cases_on(const Context& context, bool all) {
    using enum SampleType;
    const std::vector<float> taps(33, 0.1F);
    std::vector<Case> cases{
        stream_case("fir", make_fir(context, cf32, cf32, taps)),
        stream_case("down-converter", make_down_converter(context, cu8, taps, {.frequency = 0.1, .decimation = 4})),
        transform_case("fft", make_fft(context, cf32, cf32, {.shape = {256}}), 256)};
    if (!all) {
        return cases;
    }
    AnyStream fading = make_fir(context, f32, f32, std::vector<float>(300, 0.1F), {.channels = 2});
    fading.set_taps(taps, {.fade = 1000});
    const std::vector<Section> sections = butterworth_lowpass(4, 0.1);
    const AnyChain audio = AnyChain(context, cf32).fm_demodulate(0.1).iir(sections);
    cases.insert(
        cases.end(),
        {stream_case("fade", std::move(fading)),
         stream_case("partitions", make_fir(context, f32, f32, std::vector<float>(50'000, 0.1F), {.block_size = 64})),
         stream_case("resampler", make_resampler(context, i16, {.up = 3, .down = 2})),
         stream_case("channelizer", make_channelizer(context, ci16, taps, {.channels = 8})),
         stream_case("stft", make_stft(context, f32, cf32, {.size = 100})),
         stream_case("welch", make_welch(context, cf32, {.size = 64, .averages = 5})),
         stream_case("pipeline",
                     AnyChain(context, ci8).shift(0.2).resample({.up = 2}).fft(32).detect(Detect::power_db).build()),
         stream_case("iir", make_iir(context, ci16, sections, {.channels = 3})),
         stream_case("matrix", make_matrix_fir(context, f32, f32, {taps, taps, taps, taps}, {.inputs = 2})),
         stream_case("any ratio", make_resampler(context, f32, {.channels = 2, .ratio = 0.123})),
         stream_case("detrended stft",
                     make_stft(context, f32, cf32, {.size = 64, .channels = 2, .detrend = Detrend::linear})),
         stream_case("istft", make_istft(context, f32, {.size = 16})),
         stream_case("cross spectra", make_cross_spectra(context, ci8, {.size = 32, .averages = 3})),
         stream_case("branches", AnyJoin({audio, audio.filter(taps).agc()}).merge().integrate(4).build()),
         control_case(context, sections),
         transform_case("filtfilt", make_filtfilt(context, f32, sections, {.length = 200}), 200),
         transform_case("dct", make_dct(context, f32, {.size = 30}), 30),
         transform_case("chirp-z", make_chirp_z(context, cf32, cf32, {.size = 30, .points = 17}), 30),
         transform_case("hilbert", make_hilbert(context, f32, cf32, {.size = 100}), 100),
         transform_case("real fft", make_fft(context, f64, cf64, {.shape = {6, 34}}), 6 * 34),
         transform_case("convolution", make_convolution(context, f32, taps, {.shape = {100}}), 100)});
    return cases;
}

bool forbid_system_calls() {
    std::array<sock_filter, 5> filter{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 2, 0),
                                       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 1, 0),
                                       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
                                       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog program{filter.size(), filter.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace

int main(int argc, char** argv) try {
    const std::string device = argc > 1 ? argv[1] : "";
    const std::vector<Case> cases = cases_on(Context(device), device == "native");
    if (forbidden_calls == 0 || !forbid_system_calls()) {
        static_cast<void>(std::fputs("skipped: this system cannot count allocations or filter system calls\n", stderr));
        return 0;
    }
    int status = 0;
    for (const Case& test : cases) {
        forbidden_calls = 0;
        test.calls();
        status = forbidden_calls > 0 ? 1 : status;
        static_cast<void>(std::fprintf(stderr, "%s: %zu allocations and locks\n", test.name.c_str(), forbidden_calls));
    }
    _exit(status);
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
