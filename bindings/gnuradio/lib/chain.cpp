#include <gnuradio/clsignal/chain.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "log.hpp"
#include "messages.hpp"

namespace gr::clsignal {
namespace {

// No escape character, so that a backslash in a file's name stays as it is.
constexpr char quote = '"';
constexpr char no_escape = '\0';

std::vector<std::string> split_steps(const std::string& steps) {
    std::istringstream words(steps);
    std::vector<std::string> texts;
    for (std::string text; words >> std::ws, !words.eof();) {
        if (!(words >> std::quoted(text, quote, no_escape))) {
            refuse("the steps have a double quote that is not closed");
        }
        texts.push_back(text);
    }
    return texts;
}

::clsignal::AnyStream chain_stream(const ::clsignal::StepList& list, const std::string& device) {
    const placement place(device, list.needs_opencl());
    return list.build(place.context, {place.block_size});
}

}  // namespace

chain::sptr chain::make(const std::string& steps, double sample_rate, const chain_options& options) {
    return gnuradio::make_block_sptr<chain>(steps, sample_rate, options);
}

chain::parsed chain::parse(std::vector<std::string> texts, double sample_rate, const chain_options& options) {
    ::clsignal::StepList list(options.input_type, texts,
                              {sample_rate, positive("inputs", static_cast<std::int64_t>(options.inputs))});
    return {std::move(texts), std::move(list)};
}

chain::chain(const std::string& steps, double sample_rate, const chain_options& options)
    : chain(parse(split_steps(steps), sample_rate, options), sample_rate, options) {}

chain::chain(const parsed& steps, double sample_rate, const chain_options& options)
    : stream_block("clsignal_chain", chain_stream(steps.list, options.device),
                   {.inputs = options.inputs, .outputs = options.outputs}),
      sample_rate_(sample_rate),
      chain_options_(options),
      present_(steps) {
    for (const std::string& warning : present_.list.warnings()) {
        log_of(d_logger).warn("{}", warning);
    }
    add_message_port("freq", [this](const pmt::pmt_t& value) { set_center_freq(number_in(value)); });
    add_message_port("steps", [this](const pmt::pmt_t& value) { set_steps(text_in(value)); });
}

// The filters are designed before the stream is locked, so the graph runs on meanwhile.
void chain::change_to(std::vector<std::string> texts) {
    parsed next = parse(std::move(texts), sample_rate_, chain_options_);
    with_stream([&](::clsignal::AnyStream& stream) { next.list.update(stream, present_.list); });
    for (const std::string& warning : next.list.warnings()) {
        if (std::ranges::count(present_.list.warnings(), warning) == 0) {
            log_of(d_logger).warn("{}", warning);
        }
    }
    present_ = std::move(next);
}

void chain::set_steps(const std::string& steps) {
    const std::lock_guard lock(steps_mutex_);
    change_to(split_steps(steps));
}

void chain::set_center_freq(double center_freq) {
    const std::lock_guard lock(steps_mutex_);
    std::vector<std::string> texts = present_.texts;
    const auto shift = std::ranges::find_if(texts, [](const std::string& text) { return text.starts_with("shift:"); });
    if (shift == texts.end()) {
        refuse("the chain has no shift step to retune");
    }
    *shift = fmt::format("shift:{}", center_freq);
    change_to(std::move(texts));
}

std::string chain::steps() const {
    const std::lock_guard lock(steps_mutex_);
    std::string joined;
    for (const std::string& text : present_.texts) {
        const bool has_space = text.find_first_of(" \t\r\n") != std::string::npos;
        joined += joined.empty() ? "" : " ";
        joined += has_space ? quote + text + quote : text;
    }
    return joined;
}

double chain::output_rate() const {
    const std::lock_guard lock(steps_mutex_);
    return present_.list.output_rate_hz();
}

}  // namespace gr::clsignal
