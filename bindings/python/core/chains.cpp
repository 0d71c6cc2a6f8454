// Chains, their joins and their named steps.
#include "factory.hpp"

namespace clsignal::python {
namespace {

UserData data_from(const std::optional<AnyBuffer>& buffer) { return buffer ? UserData(*buffer) : UserData(); }

// The type of a step whose output the user declares as real or as complex.
SampleType declared_type(const AnyChain& chain, bool is_real) {
    return is_real ? real_type_of(chain.output_type()) : complex_type_of(chain.output_type());
}

// Wraps a step that takes taps and options.
template <class Options>
auto with_taps(AnyChain (AnyChain::*step)(AnyConstSpan, const Options&) const) {
    return [step](const AnyChain& chain, const Taps& taps, const nb::dict& keywords) {
        return (chain.*step)(span_of(taps), options_from<Options>(keywords));
    };
}

// Wraps a step that takes only options.
template <class Options>
auto with_options(AnyChain (AnyChain::*step)(const Options&) const) {
    return [step](const AnyChain& chain, const nb::dict& keywords) {
        return (chain.*step)(options_from<Options>(keywords));
    };
}

// Wraps a step that takes the user's own function.
auto with_source(decltype(&AnyChain::map) step) {
    return
        [step](const AnyChain& chain, const std::string& source, bool is_real, const std::optional<AnyBuffer>& data) {
            return (chain.*step)(source, declared_type(chain, is_real), data_from(data));
        };
}

void bind_steps(nb::class_<AnyChain>& chain_class) {
    const auto data = nb::arg("data").none();
    chain_class.def("shift", &AnyChain::shift)
        .def("filter", with_taps<FirOptions>(&AnyChain::filter))
        .def("matrix",
             [](const AnyChain& chain, const std::vector<Taps>& filters, const nb::dict& keywords) {
                 return chain.matrix(spans_of(filters), options_from<MatrixFirOptions>(keywords));
             })
        .def("iir", [](const AnyChain& chain, const Sections& sections) { return chain.iir(span_of(sections)); })
        .def("resample", with_options<ResamplerOptions>(&AnyChain::resample))
        .def("resample", with_taps<ResamplerOptions>(&AnyChain::resample))
        .def("down_convert", with_taps<DownConverterOptions>(&AnyChain::down_convert))
        .def("channelize", with_taps<ChannelizerOptions>(&AnyChain::channelize))
        .def("window", [](const AnyChain& chain, Input weights) { return chain.window(weights.as<double>()); })
        .def("fft", &AnyChain::fft)
        .def("stft", with_options<StftOptions>(&AnyChain::stft))
        .def("istft",
             [](const AnyChain& chain, bool is_real, const nb::dict& keywords) {
                 return chain.istft(options_from<IstftOptions>(keywords), declared_type(chain, is_real));
             })
        .def("welch", with_options<WelchOptions>(&AnyChain::welch))
        .def("cross_spectra", with_options<CrossSpectraOptions>(&AnyChain::cross_spectra))
        .def("map", with_source(&AnyChain::map), nb::arg("source"), nb::arg("real"), data)
        .def("map_with_previous", with_source(&AnyChain::map_with_previous), nb::arg("source"), nb::arg("real"), data)
        .def("real", &AnyChain::real)
        .def("gain", &AnyChain::gain)
        .def("fm_demodulate", &AnyChain::fm_demodulate)
        .def("agc", with_options<AgcOptions>(&AnyChain::agc))
        .def("integrate", &AnyChain::integrate)
        .def("detect",
             [](const AnyChain& chain, nb::handle kind) { return chain.detect(converted<Detect>("kind", kind)); })
        .def("then", [](const AnyChain& chain, AnyStream& stream) { return chain.then(std::move(stream)); })
        .def("named", &AnyChain::named);
}

}  // namespace

void bind_chains(nb::module_& module) {
    nb::class_<AnyChain> chain_class(module, "Chain");
    bind_steps(chain_class);
    chain_class.def("build", [](const AnyChain& chain, const nb::dict& keywords) {
        const auto options = options_from<PipelineOptions>(keywords);
        return without_gil([&] { return chain.build(options); });
    });

    module.def("chain", factory<ChainOptions>([](auto& context, auto input, auto& options) {
                   return AnyChain(context, input, options);
               }));
    module.def("merge", [](const std::vector<AnyChain>& branches, const nb::dict& keywords) {
        return AnyJoin(branches).merge(options_from<MergeOptions>(keywords));
    });
    module.def("join_map", [](const std::vector<AnyChain>& branches, const std::string& source, bool is_real,
                              const nb::dict& keywords) {
        const AnyJoin join(branches);
        return join.map(source, declared_type(branches.front(), is_real), options_from<JoinMapOptions>(keywords));
    });

    nb::class_<PipelineStep>(module, "Step")
        .def(
            "set_taps",
            [](PipelineStep& step, const std::vector<Taps>& filters, std::size_t fade) {
                step.set_taps(spans_of(filters), {.fade = fade});
            },
            WithoutGil())
        .def(
            "set_sections", [](PipelineStep& step, const Sections& sections) { step.set_sections(span_of(sections)); },
            WithoutGil())
        .def(
            "set_frequencies",
            [](PipelineStep& step, const std::vector<double>& frequencies) { step.set_frequencies(frequencies); },
            WithoutGil())
        .def("set_ratio", &PipelineStep::set_ratio, WithoutGil())
        .def("set_gain", &PipelineStep::set_gain, WithoutGil());
}

}  // namespace clsignal::python
