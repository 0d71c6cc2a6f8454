// Intel IPP's one-dimensional transforms, and its FIR and IIR filters. IPP has no threads of its own for these.
#include <fmt/core.h>
#include <ipp.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <stdexcept>

#include "compare/fir_task.hpp"
#include "compare/iir_task.hpp"
#include "compare/threads.hpp"
#include "compare/transforms.hpp"

namespace compare {
namespace {

using Bytes = clsignal::AlignedVector<Ipp8u>;

constexpr int unscaled = IPP_FFT_NODIV_BY_ANY;

void check(IppStatus status) {
    if (status < ippStsNoErr) {
        throw std::runtime_error(ippGetStatusString(status));
    }
}

Bytes bytes_for(int count) { return Bytes(static_cast<std::size_t>(count)); }

// The tables of one transform, and the size of the work area that each thread needs.
template <class Spec>
struct Tables {
    std::shared_ptr<Bytes> memory{};
    Spec* spec = nullptr;
    int work_bytes = 0;
};

template <class Spec>
using FftInit = IppStatus (*)(Spec**, int, int, IppHintAlgorithm, Ipp8u*, Ipp8u*);
template <class Spec>
using DftInit = IppStatus (*)(int, int, IppHintAlgorithm, Spec*, Ipp8u*);
using GetSizes = IppStatus (*)(int, int, IppHintAlgorithm, int*, int*, int*);

// The functions named FFT take the logarithm of the length.
template <class Spec>
Tables<Spec> tables_for(std::size_t points, GetSizes get_sizes, FftInit<Spec> init) {
    const int order = std::countr_zero(points);
    Tables<Spec> tables;
    int spec_bytes = 0;
    int init_bytes = 0;
    check(get_sizes(order, unscaled, ippAlgHintNone, &spec_bytes, &init_bytes, &tables.work_bytes));
    tables.memory = std::make_shared<Bytes>(bytes_for(spec_bytes));
    check(init(&tables.spec, order, unscaled, ippAlgHintNone, tables.memory->data(), bytes_for(init_bytes).data()));
    return tables;
}

// The functions named DFT take any length.
template <class Spec>
Tables<Spec> tables_for(std::size_t points, GetSizes get_sizes, DftInit<Spec> init) {
    const auto length = static_cast<int>(points);
    Tables<Spec> tables;
    int spec_bytes = 0;
    int init_bytes = 0;
    check(get_sizes(length, unscaled, ippAlgHintNone, &spec_bytes, &init_bytes, &tables.work_bytes));
    tables.memory = std::make_shared<Bytes>(bytes_for(spec_bytes));
    tables.spec = reinterpret_cast<Spec*>(tables.memory->data());
    check(init(length, unscaled, ippAlgHintNone, tables.spec, bytes_for(init_bytes).data()));
    return tables;
}

Ipp8u* work_area_of_this_thread(int bytes) {
    thread_local Bytes area;
    if (std::ssize(area) < bytes) {
        area = bytes_for(bytes);
    }
    return area.data();
}

// `Value` is a complex sample for a complex transform, and one part of a sample for a real transform.
template <class Spec, class Value>
HostTransform batch_of(const TransformSpec& spec, const Tables<Spec>& tables,
                       IppStatus (*transform)(const Value*, Value*, const Spec*, Ipp8u*)) {
    const std::size_t input_step = spec.distance();
    const std::size_t output_step = spec.bins() * spec.bin_bytes() / sizeof(Value);
    const auto run_range = [=](const void* input, void* output, std::size_t first, std::size_t end) {
        Ipp8u* work = work_area_of_this_thread(tables.work_bytes);
        for (std::size_t i = first; i < end; ++i) {
            transform(static_cast<const Value*>(input) + i * input_step, static_cast<Value*>(output) + i * output_step,
                      tables.spec, work);
        }
    };
    const std::size_t batch = spec.batch;
    const std::size_t threads = std::min(spec.threads, batch);
    if (threads == 1) {
        return [=](const void* input, void* output) { run_range(input, output, 0, batch); };
    }
    return [=](const void* input, void* output) {
        on_threads(threads, [&](std::size_t thread) {
            run_range(input, output, batch * thread / threads, batch * (thread + 1) / threads);
        });
    };
}

HostTransform plan_power_of_two(const TransformSpec& spec) {
    const std::size_t points = spec.points();
    if (spec.real && spec.double_precision) {
        return batch_of(spec, tables_for(points, ippsFFTGetSize_R_64f, ippsFFTInit_R_64f), ippsFFTFwd_RToCCS_64f);
    }
    if (spec.real) {
        return batch_of(spec, tables_for(points, ippsFFTGetSize_R_32f, ippsFFTInit_R_32f), ippsFFTFwd_RToCCS_32f);
    }
    if (spec.double_precision) {
        return batch_of(spec, tables_for(points, ippsFFTGetSize_C_64fc, ippsFFTInit_C_64fc),
                        spec.inverse ? ippsFFTInv_CToC_64fc : ippsFFTFwd_CToC_64fc);
    }
    return batch_of(spec, tables_for(points, ippsFFTGetSize_C_32fc, ippsFFTInit_C_32fc),
                    spec.inverse ? ippsFFTInv_CToC_32fc : ippsFFTFwd_CToC_32fc);
}

HostTransform plan_any_length(const TransformSpec& spec) {
    const std::size_t points = spec.points();
    if (spec.real && spec.double_precision) {
        return batch_of(spec, tables_for(points, ippsDFTGetSize_R_64f, ippsDFTInit_R_64f), ippsDFTFwd_RToCCS_64f);
    }
    if (spec.real) {
        return batch_of(spec, tables_for(points, ippsDFTGetSize_R_32f, ippsDFTInit_R_32f), ippsDFTFwd_RToCCS_32f);
    }
    if (spec.double_precision) {
        return batch_of(spec, tables_for(points, ippsDFTGetSize_C_64fc, ippsDFTInit_C_64fc),
                        spec.inverse ? ippsDFTInv_CToC_64fc : ippsDFTFwd_CToC_64fc);
    }
    return batch_of(spec, tables_for(points, ippsDFTGetSize_C_32fc, ippsDFTInit_C_32fc),
                    spec.inverse ? ippsDFTInv_CToC_32fc : ippsDFTFwd_CToC_32fc);
}

struct RealTaps {
    using Spec = IppsFIRSpec32f_32fc;
    static constexpr auto name = "real";
    static constexpr auto filter = ippsFIRSR32f_32fc;

    static IppStatus get_sizes(int taps, int* spec_bytes, int* work_bytes) {
        return ippsFIRSRGetSize32f_32fc(taps, spec_bytes, work_bytes);
    }
    static IppStatus init(const FirTask& task, IppAlgType algorithm, Spec* spec) {
        return ippsFIRSRInit32f_32fc(task.real_taps().data(), static_cast<int>(task.taps.size()), algorithm, spec);
    }
};

struct ComplexTaps {
    using Spec = IppsFIRSpec_32fc;
    static constexpr auto name = "complex";
    static constexpr auto filter = ippsFIRSR_32fc;

    static IppStatus get_sizes(int taps, int* spec_bytes, int* work_bytes) {
        return ippsFIRSRGetSize(taps, ipp32fc, spec_bytes, work_bytes);
    }
    static IppStatus init(const FirTask& task, IppAlgType algorithm, Spec* spec) {
        return ippsFIRSRInit_32fc(reinterpret_cast<const Ipp32fc*>(task.taps.data()),
                                  static_cast<int>(task.taps.size()), algorithm, spec);
    }
};

// A streaming filter. A call's first block reads the delay line, and its last block writes the next delay line.
// Every other block takes the input before the block as its delay line.
template <class Api>
class StreamingFilter {
public:
    StreamingFilter(FirTask& task, IppAlgType algorithm, std::size_t block) : task_(task), block_(block) {
        int spec_bytes = 0;
        int work_bytes = 0;
        check(Api::get_sizes(static_cast<int>(task.taps.size()), &spec_bytes, &work_bytes));
        for (std::size_t thread = 0; thread < task.threads; ++thread) {
            // Shares start on 64-byte boundaries.
            const auto start_of = [&task](std::size_t share) { return task.samples * share / task.threads / 8 * 8; };
            const std::size_t end = thread + 1 == task.threads ? task.samples : start_of(thread + 1);
            shares_.push_back({start_of(thread), end, bytes_for(spec_bytes), bytes_for(work_bytes)});
            check(Api::init(task, algorithm, shares_.back().spec()));
        }
        delay_lines_.fill(clsignal::AlignedVector<Ipp32fc>(task.taps.size()));
    }

    void run() {
        const auto* input = reinterpret_cast<const Ipp32fc*>(task_.input());
        auto* output = reinterpret_cast<Ipp32fc*>(task_.output.data());
        on_threads(task_.threads, [&](std::size_t thread) {
            Share& share = shares_[thread];
            for (std::size_t start = share.start; start < share.end; start += block_) {
                const std::size_t count = std::min(block_, share.end - start);
                const Ipp32fc* history =
                    start == 0 ? delay_lines_[current_].data() : input + start - (task_.taps.size() - 1);
                Ipp32fc* next_history = start + count == task_.samples ? delay_lines_[1 - current_].data() : nullptr;
                Api::filter(input + start, output + start, static_cast<int>(count), share.spec(), history, next_history,
                            share.work.data());
            }
        });
        current_ = 1 - current_;
    }

private:
    struct Share {
        std::size_t start;
        std::size_t end;
        Bytes tables;
        Bytes work;

        typename Api::Spec* spec() { return reinterpret_cast<typename Api::Spec*>(tables.data()); }
    };

    FirTask& task_;
    std::size_t block_;
    std::vector<Share> shares_;
    std::array<clsignal::AlignedVector<Ipp32fc>, 2> delay_lines_;
    std::size_t current_ = 0;
};

template <class Api>
void add_filter_settings(Rival& rival, FirTask& task, bool with_direct_form) {
    // The direct form passes over its block many times, and is up to four times faster if the block stays in the cache.
    constexpr std::size_t cached_block = 1024;
    const auto add = [&](IppAlgType algorithm, std::size_t block) {
        rival.settings.emplace_back([&task, algorithm, block] {
            const auto filter = std::make_shared<StreamingFilter<Api>>(task, algorithm, block);
            return task.host_entry(fmt::format("FIRSR, {}, {} taps, blocks of {}",
                                               algorithm == ippAlgFFT ? "FFT" : "direct", Api::name, block),
                                   [filter] { filter->run(); });
        });
    };
    add(ippAlgFFT, task.samples);
    if (with_direct_form && task.taps.size() <= most_direct_taps) {
        add(ippAlgDirect, std::min(cached_block, task.samples));
    }
}

struct BiquadForm {
    const char* name;
    IppStatus (*get_size)(int, int*);
    IppStatus (*init)(IppsIIRState_32f**, const Ipp32f*, int, const Ipp32f*, Ipp8u*);
};

Entry biquad_entry(IirTask& task, const BiquadForm& form, std::size_t block) {
    std::vector<Ipp32f> taps;
    for (const clsignal::Section& section : task.sections) {
        for (const double coefficient : section) {
            taps.push_back(static_cast<Ipp32f>(coefficient));
        }
    }
    const auto sections = static_cast<int>(task.sections.size());
    int state_bytes = 0;
    check(form.get_size(sections, &state_bytes));
    const auto memory = std::make_shared<Bytes>(bytes_for(state_bytes));
    IppsIIRState_32f* state = nullptr;
    check(form.init(&state, taps.data(), sections, nullptr, memory->data()));
    const auto run = [&task, memory, state, block] {
        for (std::size_t start = 0; start < task.input.size(); start += block) {
            const auto count = static_cast<int>(std::min(block, task.input.size() - start));
            ippsIIR_32f(&task.input[start], &task.output[start], count, state);
        }
    };
    return host_entry(fmt::format("{}, blocks of {}, one thread", form.name, block), run, task.output_bytes());
}

}  // namespace

HostTransform plan_ipp(const TransformSpec& spec) {
    return std::has_single_bit(spec.points()) ? plan_power_of_two(spec) : plan_any_length(spec);
}

Rival ipp_filter(FirTask& task) {
    Rival rival{"IPP"};
    // Real taps are also tried as complex ones, for which the FFT algorithm is faster.
    add_filter_settings<ComplexTaps>(rival, task, task.complex_taps);
    if (!task.complex_taps) {
        add_filter_settings<RealTaps>(rival, task, true);
    }
    return rival;
}

Rival ipp_biquads(IirTask& task) {
    constexpr std::size_t cached_block = 1024;
    Rival rival{"IPP"};
    for (const BiquadForm& form :
         {BiquadForm{"BiQuad", ippsIIRGetStateSize_BiQuad_32f, ippsIIRInit_BiQuad_32f},
          BiquadForm{"BiQuad_DF1", ippsIIRGetStateSize_BiQuad_DF1_32f, ippsIIRInit_BiQuad_DF1_32f}}) {
        rival.settings.emplace_back([&task, form] { return biquad_entry(task, form, task.input.size()); });
        if (task.input.size() > cached_block) {
            rival.settings.emplace_back([&task, form] { return biquad_entry(task, form, cached_block); });
        }
    }
    return rival;
}

}  // namespace compare
