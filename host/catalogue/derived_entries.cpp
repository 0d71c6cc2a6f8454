// The catalogue's entries for host/derived/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"
#include "families/derived.hpp"

namespace clsignal::catalogue {
namespace {

// Reads the keys that the options of all these transforms have.
template <class Options>
Options arrays_from(Settings& settings) {
    Options options{.size = settings.number("size", 1024),
                    .channels = settings.number("channels", 1),
                    .layout = layout_from(settings)};
    options.batch = settings.number("batch", std::max<std::size_t>(1, long_call / options.size / options.channels));
    return options;
}

template <class Options>
std::size_t samples_in_call(const Options& options) {
    return options.batch * options.size * options.channels;
}

template <auto Make>
Workload prepare_trigonometric(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    auto options = arrays_from<DctOptions>(settings);
    options.type = settings.number("variant", 2);
    settings.require_all_used();
    return workload_of(context, Make(context, input, options), samples_in_call(options));
}

Workload prepare_chirp_z(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    auto options = arrays_from<ChirpZOptions>(settings);
    options.points = settings.number("points", options.size);
    options.band = {.low = 0.1, .high = 0.2};
    settings.require_all_used();
    return workload_of(context, make_chirp_z(context, input, complex_type_of(input), options),
                       samples_in_call(options));
}

// The input is real, so the default type, cf32, stands for f32.
Workload prepare_hilbert(const Context& context, Settings& settings) {
    const SampleType named = settings.sample_type();
    const SampleType input = named == SampleType::cf32 ? SampleType::f32 : named;
    auto options = arrays_from<HilbertOptions>(settings);
    options.detect = static_cast<Detect>(settings.choice("detect", {"none", "magnitude", "power", "db"}));
    settings.require_all_used();
    const SampleType output = options.detect == Detect::none ? complex_type_of(input) : real_type_of(input);
    return workload_of(context, make_hilbert(context, input, output, options), samples_in_call(options));
}

template <derived::Kind Kind>
std::vector<dispatch::Task> derived_tasks() {
    return derived::self_test_tasks(Kind);
}

}  // namespace

std::vector<Entry> derived_entries() {
    using derived::Kind;
    constexpr auto trigonometric_keys = "size, variant (1 to 4), type, batch, channels, layout (interleaved, planar)";
    return {
        {"dct",
         trigonometric_keys,
         {"dct:size=1024,type=f32"},
         prepare_trigonometric<make_dct>,
         derived_tasks<Kind::dct>},
        {"dst",
         trigonometric_keys,
         {"dst:size=1023,variant=1,type=f32"},
         prepare_trigonometric<make_dst>,
         derived_tasks<Kind::dst>},
        {"chirp-z",
         "size, points, type, batch, channels, layout (interleaved, planar)",
         {"chirp-z:size=1000"},
         prepare_chirp_z,
         derived_tasks<Kind::chirp_z>},
        {"hilbert",
         "size, type, batch, channels, layout (interleaved, planar), detect (none, magnitude, power, db)",
         {"hilbert:size=4096,type=f32"},
         prepare_hilbert,
         derived_tasks<Kind::hilbert>},
    };
}

}  // namespace clsignal::catalogue
