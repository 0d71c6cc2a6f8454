// The generic block's dealings with GNU Radio's scheduler: buffers, tags, messages and the end of a stream.
#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/clsignal/stream_block.h>
#include <gnuradio/io_signature.h>

#include "log.hpp"
#include "ports.hpp"
#include "refuse.hpp"
#include "runner.hpp"

namespace gr::clsignal {
namespace {

using ::clsignal::AnyStream;

// GNU Radio makes the input buffer hold two output items' worth of input. The block needs no such buffer.
constexpr double lowest_declared_rate = 1.0 / 65536;

gr::io_signature::sptr signature(std::size_t fewest_ports, std::size_t most_ports, std::size_t item_bytes) {
    return gr::io_signature::make(static_cast<int>(fewest_ports), static_cast<int>(most_ports),
                                  static_cast<int>(item_bytes));
}

// A dictionary is a list of pairs, so it is itself a pair: of its first entry, and of the other entries.
pmt::pmt_t value_in(const pmt::pmt_t& message, const std::string& name) {
    if (!pmt::is_pair(message)) {
        return message;
    }
    pmt::pmt_t rest = pmt::cdr(message);
    const bool is_dictionary = pmt::is_pair(pmt::car(message)) && (pmt::is_pair(rest) || pmt::is_null(rest));
    if (!is_dictionary) {
        return rest;
    }
    if (!pmt::dict_has_key(message, pmt::mp(name))) {
        refuse("the dictionary has no key '{}'", name);
    }
    return pmt::dict_ref(message, pmt::mp(name), pmt::PMT_NIL);
}

}  // namespace

stream_block::sptr stream_block::make(AnyStream stream, const stream_options& options) {
    return gnuradio::make_block_sptr<stream_block>("clsignal_stream", std::move(stream), options);
}

stream_block::stream_block(const std::string& name, AnyStream stream, const stream_options& options)
    : gr::block(name, signature(0, 0, 0), signature(options.outputs, options.outputs, 1)),
      options_(options),
      runner_(std::make_unique<runner>(std::move(stream), options)) {
    set_input_signature(signature(options.inputs, options.inputs, runner_->input_item_bytes()));
    set_output_signature(
        signature(options.has_optional_outputs ? 1 : options.outputs, options.outputs, runner_->output_item_bytes()));
    set_relative_rate(std::max(runner_->time().rate(), lowest_declared_rate));
    set_tag_propagation_policy(TPP_CUSTOM);
}

stream_block::~stream_block() = default;

// A mutex is not fair, so a busy scheduler thread could keep a setter waiting for ever.
// A waiting thread therefore holds the turnstile, which the other thread must pass before its next turn.
std::unique_lock<std::mutex> stream_block::lock_stream() {
    const std::lock_guard waiting(turnstile_);
    return std::unique_lock(stream_mutex_);
}

void stream_block::with_stream(const std::function<void(AnyStream&)>& change) {
    const auto lock = lock_stream();
    change(runner_->stream());
}

std::string stream_block::describe() {
    const auto lock = lock_stream();
    return runner_->stream().describe();
}

void stream_block::replace_stream(AnyStream next) { runner_->replace(std::move(next)); }

void stream_block::set_output_map(const std::vector<std::size_t>& map) { runner_->set_output_map(map); }

void stream_block::add_message_port(const std::string& name, const std::function<void(const pmt::pmt_t&)>& handle) {
    message_port_register_in(pmt::mp(name));
    set_msg_handler(pmt::mp(name), [this, name, handle](const pmt::pmt_t& message) {
        try {
            handle(value_in(message, name));
        } catch (const std::exception& error) {
            log_of(d_logger).error("a message on the port '{}' is ignored: {}", name, error.what());
        }
    });
}

// GNU Radio calls this just before it allocates the buffers, whose sizes on both sides follow the output multiple.
// start() withdraws the multiple, which would strand the end of a finite stream.
bool stream_block::check_topology(int /*inputs*/, int /*outputs*/) {
    if (max_output_buffer(0) <= 0) {
        set_output_multiple(static_cast<int>(runner_->buffered_outputs()));
    }
    return true;
}

// After lock() and unlock() the input buffer is the one from before, so the stream continues.
// GNU Radio then counts the items from zero again, and the first items' numbers wrap round below zero.
bool stream_block::start() {
    const auto lock = lock_stream();
    set_output_multiple(1);
    if (runner_->is_flushed() || input_buffer_.lock() != detail()->input(0)) {
        const start_point point = restart(runner_->stream());
        runner_->begin(point.position, point.skipped_frames);
        input_buffer_ = detail()->input(0);
    }
    first_input_ = nitems_read(0) - runner_->consumed();
    first_output_ = nitems_written(0) - runner_->delivered();
    return gr::block::start();
}

stream_block::start_point stream_block::restart(AnyStream& stream) {
    stream.reset();
    return {};
}

bool stream_block::input_ends_within(int items) {
    for (unsigned port = 0; port < options_.inputs; ++port) {
        const gr::buffer_reader_sptr reader = detail()->input(port);
        const gr::thread::scoped_lock lock(*reader->mutex());
        if (reader->done() && reader->items_available() <= items) {
            return true;
        }
    }
    return false;
}

int stream_block::half_buffer() { return (detail()->input(0)->max_possible_items_available() + 1) / 2; }

int stream_block::fewest_items() {
    if (!options_.waits_for_whole_calls) {
        return 1;
    }
    const int whole_call = std::min(static_cast<int>(runner_->usual_items()), half_buffer());
    return input_ends_within(whole_call) ? 1 : whole_call;
}

// The scheduler ends a block that needs input from a finished source. So a block that owes output must need no input.
void stream_block::forecast(int /*output_items*/, gr_vector_int& required_items) {
    const bool owes_output = runner_->deliverable() > 0 || (options_.flushes && input_ends_within(0));
    std::ranges::fill(required_items, owes_output ? 0 : fewest_items());
}

const void* stream_block::gather(const gr_vector_const_void_star& inputs, std::size_t first, std::size_t count) {
    const std::size_t item_bytes = runner_->input_item_bytes();
    if (inputs.size() == 1) {
        return static_cast<const std::byte*>(inputs[0]) + first * item_bytes;
    }
    interleaved_.resize(std::max(interleaved_.size(), count * inputs.size() * item_bytes));
    interleave(inputs, first, count, item_bytes, interleaved_.data());
    return interleaved_.data();
}

void stream_block::pass_tags(std::size_t items, std::size_t output_ports) {
    for (unsigned input = 0; input < options_.inputs; ++input) {
        get_tags_in_window(tags_, input, 0, items);
        for (gr::tag_t& tag : tags_) {
            tag.offset = first_output_ + runner_->time().tagged_output(tag.offset - first_input_);
            for (unsigned output = 0; output < output_ports; ++output) {
                if (!options_.pairs_ports || output == input) {
                    add_item_tag(output, tag);
                }
            }
        }
    }
}

int stream_block::general_work(int output_items, gr_vector_int& input_items, gr_vector_const_void_star& inputs,
                               gr_vector_void_star& outputs) try {
    const auto lock = lock_stream();
    // Taking at most half of the buffer lets the source fill the other half meanwhile.
    const int offered = std::min(std::ranges::min(input_items), half_buffer());
    const auto available = static_cast<std::size_t>(offered < fewest_items() ? 0 : offered);
    const auto room = static_cast<std::size_t>(output_items);
    output_space space{outputs, room, runner_->collects_batch(available, room)};
    if (available == 0 && options_.flushes && !runner_->is_flushed() && input_ends_within(0)) {
        runner_->flush();
    }
    runner_->deliver(space);
    if (runner_->is_flushed()) {
        return space.written > 0 ? static_cast<int>(space.written) : WORK_DONE;
    }
    std::size_t taken = 0;
    while (const std::size_t items = runner_->items_to_take(available - taken, space)) {
        runner_->process(gather(inputs, taken, items), items, space);
        taken += items;
        if (options_.waits_for_whole_calls) {
            break;
        }
    }
    if (tag_propagation_policy() == TPP_CUSTOM) {
        pass_tags(taken, outputs.size());
    }
    consume_each(static_cast<int>(taken));
    return static_cast<int>(space.written);
} catch (const ::clsignal::Error& error) {
    // An exception would end only this block's thread, and the rest of the graph would wait for ever.
    log_of(d_logger).error("the stream ends: {}", error.what());
    return WORK_DONE;
}

}  // namespace gr::clsignal
