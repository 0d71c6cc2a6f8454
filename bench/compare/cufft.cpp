#include "compare/cufft.hpp"

#include <fmt/core.h>

namespace compare {
namespace {

// The driver compiles PTX itself, so the host needs no CUDA compiler.
constexpr const char* pipeline_ptx = R"(
.version 6.0
.target sm_50
.address_size 64

// bins[i] *= response[i % size], for i below count. The size is a power of two.
.visible .entry multiply(.param .u64 bins, .param .u64 response, .param .u32 size, .param .u32 hop, .param .u32 count) {
    .reg .pred beyond;
    .reg .u32 i, block, threads, thread, limit, bin;
    .reg .u64 base, own, factor;
    .reg .f32 a_re, a_im, b_re, b_im, re, im;
    mov.u32 block, %ctaid.x;
    mov.u32 threads, %ntid.x;
    mov.u32 thread, %tid.x;
    mad.lo.u32 i, block, threads, thread;
    ld.param.u32 limit, [count];
    setp.ge.u32 beyond, i, limit;
    @beyond ret;

    ld.param.u64 base, [bins];
    cvta.to.global.u64 base, base;
    mad.wide.u32 own, i, 8, base;
    ld.param.u32 bin, [size];
    sub.u32 bin, bin, 1;
    and.b32 bin, bin, i;
    ld.param.u64 base, [response];
    cvta.to.global.u64 base, base;
    mad.wide.u32 factor, bin, 8, base;

    ld.global.v2.f32 {a_re, a_im}, [own];
    ld.global.v2.f32 {b_re, b_im}, [factor];
    mul.f32 re, a_im, b_im;
    neg.f32 re, re;
    fma.rn.f32 re, a_re, b_re, re;
    mul.f32 im, a_im, b_re;
    fma.rn.f32 im, a_re, b_im, im;
    st.global.v2.f32 [own], {re, im};
    ret;
}

// output[i] = segments[i / hop * size + i % hop], for i below count.
.visible .entry discard(.param .u64 segments, .param .u64 output, .param .u32 size, .param .u32 hop,
                        .param .u32 count) {
    .reg .pred beyond;
    .reg .u32 i, block, threads, thread, limit, length, kept, segment, index;
    .reg .u64 base, address, sample;
    mov.u32 block, %ctaid.x;
    mov.u32 threads, %ntid.x;
    mov.u32 thread, %tid.x;
    mad.lo.u32 i, block, threads, thread;
    ld.param.u32 limit, [count];
    setp.ge.u32 beyond, i, limit;
    @beyond ret;

    ld.param.u32 length, [size];
    ld.param.u32 kept, [hop];
    div.u32 segment, i, kept;
    rem.u32 index, i, kept;
    mad.lo.u32 index, segment, length, index;
    ld.param.u64 base, [segments];
    cvta.to.global.u64 base, base;
    mad.wide.u32 address, index, 8, base;
    ld.global.u64 sample, [address];

    ld.param.u64 base, [output];
    cvta.to.global.u64 base, base;
    mad.wide.u32 address, i, 8, base;
    st.global.u64 [address], sample;
    ret;
})";

// Work that is queued between two buffers on the card, with the host's memory at either end.
struct CudaJob {
    std::string setting;
    std::span<const std::byte> input;
    std::span<std::byte> output;
    std::function<void(Cuda::Address from, Cuda::Address to)> enqueue;
};

// The transfers are from and to the same pageable memory that the library's host call gets.
Entry cuda_entry(const Cuda& cuda, const CudaJob& job, bool with_transfers) {
    const Cuda::Memory from = cuda.allocate(job.input.size());
    const Cuda::Memory to = cuda.allocate(job.output.size());
    const auto enqueue = [=] { job.enqueue(*from, *to); };
    const auto host_call = [=, &cuda] {
        cuda.upload(*from, job.input);
        enqueue();
        cuda.download(job.output, *to);
    };
    const auto first_run = [=, &cuda] {
        cuda.fill(*to, job.output.size(), 0xFF);
        host_call();
        return std::span<const std::byte>(job.output);
    };
    if (with_transfers) {
        return {job.setting, host_call, first_run};
    }
    return {job.setting, enqueue, first_run, [&cuda] { cuda.finish(); }};
}

Rival cuda_rival(std::string name, const Cuda& cuda, const std::vector<std::function<CudaJob()>>& jobs,
                 bool with_transfers) {
    Rival rival{std::move(name)};
    for (const auto& job : jobs) {
        rival.settings.emplace_back([=, &cuda] { return cuda_entry(cuda, job(), with_transfers); });
    }
    return rival;
}

CudaJob cufft_overlap_save(const Cuda& cuda, FirTask& task, std::size_t size) {
    using enum Cuda::Direction;
    const Segmenting segments(task, size);
    const Cuda::Memory bins = cuda.allocate(segments.count * size * sizeof(cf32));
    const Cuda::Memory response = cuda.allocate(size * sizeof(cf32));
    cuda.upload(*response, std::as_bytes(std::span(segments.advanced_taps)));
    const Cuda::Transform transform_taps = cuda.plan({.shape = {size}});
    transform_taps(*response, *response, forward);
    cuda.finish();

    const Cuda::Transform transform =
        cuda.plan({.shape = {size}, .batch = segments.count, .input_distance = segments.hop});
    const Cuda::Transform invert = cuda.plan({.shape = {size}, .batch = segments.count});
    const Cuda::Kernel multiply = cuda.kernel(pipeline_ptx, "multiply");
    const Cuda::Kernel discard = cuda.kernel(pipeline_ptx, "discard");
    const auto numbers_for = [&](std::size_t threads) {
        return std::array{static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(segments.hop),
                          static_cast<std::uint32_t>(threads)};
    };
    const auto enqueue = [=, all_bins = numbers_for(segments.count * size), all_outputs = numbers_for(task.samples)](
                             Cuda::Address from, Cuda::Address to) {
        transform(from, *bins, forward);
        multiply(*bins, *response, all_bins);
        invert(*bins, *bins, inverse);
        discard(*bins, to, all_outputs);
    };
    const std::span input(task.input() - segments.overlap, segments.count * segments.hop + segments.overlap);
    return {fmt::format("size {}", size), std::as_bytes(input), task.output_bytes(), enqueue};
}

}  // namespace

void add_cufft_transform(Contest& contest, const Cuda& cuda, const TransformSpec& spec,
                         std::span<const std::byte> input, std::span<std::byte> output) {
    const auto job = [=, &cuda] {
        const auto enqueue = [transform = cuda.plan(spec)](Cuda::Address from, Cuda::Address to) {
            transform(from, to, Cuda::Direction::forward);
        };
        return CudaJob{"", input, output, enqueue};
    };
    contest.rivals.push_back(cuda_rival("cuFFT", cuda, {job}, false));
    contest.rivals.push_back(cuda_rival("cuFFT, host spans", cuda, {job}, true));
}

// The transfers dominate a call on host spans, so that rival tries only one size.
void add_cufft_overlap_save(Contest& contest, const Cuda& cuda, FirTask& task) {
    std::vector<std::function<CudaJob()>> jobs;
    for (const std::size_t size : segment_sizes(task, 6)) {
        jobs.emplace_back([&cuda, &task, size] { return cufft_overlap_save(cuda, task, size); });
    }
    contest.rivals.push_back(cuda_rival(unfused("cuFFT"), cuda, jobs, false));
    contest.rivals.push_back(cuda_rival(unfused("cuFFT") + ", host spans", cuda, {jobs[jobs.size() / 2]}, true));
}

}  // namespace compare
