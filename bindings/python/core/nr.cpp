// The operators of 5G NR's data path, from LDPC codes to the PDSCH.
#include "nr.hpp"

namespace clsignal::python {
namespace {

using namespace nr;
using Harq = std::optional<SoftBuffer*>;

void bind_ldpc(nb::module_& module) {
    module.def("lifting_sizes", lifting_sizes);
    with_description(nb::class_<LdpcEncoder>(module, "LdpcEncoder"))
        .def("__init__", constructor<LdpcEncoder, LdpcCode>())
        .def(
            "encode",
            [](LdpcEncoder& encoder, Input messages, Output codewords) {
                encoder.encode(messages.as<Bits>(), codewords.as<Bits>());
            },
            WithoutGil())
        .def(
            "encode",
            [](LdpcEncoder& encoder, OnDevice messages, OnDevice codewords, const Events& after) {
                return encoder.enqueue(messages.as<Bits>(), codewords.as<Bits>(), after);
            },
            WithoutGil());
    with_description(nb::class_<LdpcDecoder>(module, "LdpcDecoder"))
        .def("__init__", constructor<LdpcDecoder, LdpcCode, DecoderOptions>())
        .def(
            "decode",
            [](LdpcDecoder& decoder, Input soft_bits, Output messages, Output results) {
                store<BlockResult>(decoder.decode(soft_bits.as<SoftBits>(), messages.as<Bits>()), results);
            },
            WithoutGil())
        .def(
            "decode",
            [](LdpcDecoder& decoder, OnDevice soft_bits, OnDevice messages, OnDevice results, const Events& after) {
                return decoder.enqueue(soft_bits.as<SoftBits>(), messages.as<Bits>(), results.as<BlockResult>(), after);
            },
            WithoutGil());
}

void bind_modulation(nb::module_& module) {
    module.def("gold_sequence",
               [](std::uint32_t c_init, std::size_t bits) { return bytes_of(gold_sequence(c_init, bits)); });
    module.def("pdsch_c_init", pdsch_c_init);
    nb::class_<Scrambler>(module, "Scrambler")
        .def(nb::init<const Context&, std::uint32_t>(), WithoutGil())
        .def(
            "scramble",
            [](Scrambler& scrambler, Input bits, Output output) {
                scrambler.scramble(bits.as<Bits>(), output.as<Bits>());
            },
            WithoutGil())
        .def(
            "scramble",
            [](Scrambler& scrambler, OnDevice bits, OnDevice output, const Events& after) {
                return scrambler.enqueue_scramble(bits.as<Bits>(), output.as<Bits>(), after);
            },
            WithoutGil())
        .def(
            "descramble",
            [](Scrambler& scrambler, Input soft_bits, Output output) {
                scrambler.descramble(soft_bits.as<SoftBits>(), output.as<SoftBits>());
            },
            WithoutGil())
        .def(
            "descramble",
            [](Scrambler& scrambler, OnDevice soft_bits, OnDevice output, const Events& after) {
                return scrambler.enqueue_descramble(soft_bits.as<SoftBits>(), output.as<SoftBits>(), after);
            },
            WithoutGil());
    nb::class_<Mapper>(module, "Mapper")
        .def(nb::init<const Context&, std::size_t>(), WithoutGil())
        .def(
            "map", [](Mapper& mapper, Input bits, Output symbols) { mapper.map(bits.as<Bits>(), symbols.as<cf32>()); },
            WithoutGil())
        .def(
            "map",
            [](Mapper& mapper, OnDevice bits, OnDevice symbols, const Events& after) {
                return mapper.enqueue_map(bits.as<Bits>(), symbols.as<cf32>(), after);
            },
            WithoutGil())
        .def(
            "demap",
            [](Mapper& mapper, Input symbols, Output soft_bits, double noise_variance) {
                mapper.demap(symbols.as<cf32>(), soft_bits.as<SoftBits>(), noise_variance);
            },
            WithoutGil())
        .def(
            "demap",
            [](Mapper& mapper, OnDevice symbols, OnDevice soft_bits, double noise_variance, const Events& after) {
                return mapper.enqueue_demap(symbols.as<cf32>(), soft_bits.as<SoftBits>(), noise_variance, after);
            },
            WithoutGil());
}

void bind_ofdm(nb::module_& module) {
    bind_struct<Carrier>(module, "Carrier")
        .def("sample_rate_hz", &Carrier::sample_rate_hz)
        .def("samples_in", &Carrier::samples_in);
    with_description(nb::class_<OfdmModulator>(module, "OfdmModulator"))
        .def("__init__", constructor<OfdmModulator, Carrier>())
        .def(
            "modulate",
            [](OfdmModulator& modulator, Input grid, Output samples, std::size_t first_symbol) {
                modulator.modulate(grid.as<cf32>(), samples.as<cf32>(), first_symbol);
            },
            WithoutGil())
        .def(
            "modulate",
            [](OfdmModulator& modulator, OnDevice grid, OnDevice samples, std::size_t first_symbol,
               const Events& after) {
                return modulator.enqueue(grid.as<cf32>(), samples.as<cf32>(), first_symbol, after);
            },
            WithoutGil());
    with_description(nb::class_<OfdmDemodulator>(module, "OfdmDemodulator"))
        .def("__init__", constructor<OfdmDemodulator, Carrier>())
        .def(
            "demodulate",
            [](OfdmDemodulator& demodulator, Input samples, Output grid, std::size_t first_symbol) {
                demodulator.demodulate(samples.as<cf32>(), grid.as<cf32>(), first_symbol);
            },
            WithoutGil())
        .def(
            "demodulate",
            [](OfdmDemodulator& demodulator, OnDevice samples, OnDevice grid, std::size_t first_symbol,
               const Events& after) {
                return demodulator.enqueue(samples.as<cf32>(), grid.as<cf32>(), first_symbol, after);
            },
            WithoutGil());
}

void bind_transport_formats(nb::module_& module) {
    module.def("mcs", [](std::size_t index, nb::handle table) {
        const Mcs scheme = mcs(index, converted<McsTable>("table", table));
        return nb::make_tuple(scheme.bits_per_symbol, scheme.code_rate);
    });
    module.def("transport_block_size", [](const nb::dict& allocation, const nb::dict& scheme) {
        return transport_block_size(options_from<Allocation>(allocation), options_from<Mcs>(scheme));
    });
    module.def("segmentation", [](const nb::dict& format) {
        const Segmentation parts = segmentation(options_from<TransportFormat>(format));
        return nb::make_tuple(parts.code.base_graph, parts.code.lifting_size, parts.blocks, parts.block_bits,
                              parts.buffer_bits);
    });
    module.def("buffer_limit", [](const nb::dict& format, const nb::dict& cell) {
        return buffer_limit(options_from<TransportFormat>(format), options_from<LimitedBuffer>(cell));
    });
    bind_struct<Transmission>(module, "Transmission");
    nb::class_<SoftBuffer>(module, "SoftBuffer")
        .def("__init__", constructor<SoftBuffer, TransportFormat>())
        .def("clear", &SoftBuffer::clear, WithoutGil())
        .def("clear", [](SoftBuffer& buffer, const nb::dict& keywords) {
            const auto format = options_from<TransportFormat>(keywords);
            const nb::gil_scoped_release while_allocating;
            buffer.clear_for(format);
        });
}

void bind_transport(nb::module_& module) {
    with_description(nb::class_<TransportEncoder>(module, "TransportEncoder"))
        .def("__init__", constructor<TransportEncoder, TransportFormat>())
        .def(
            "encode",
            [](TransportEncoder& encoder, Input payload, Output coded, const Transmission& transmission) {
                encoder.encode(payload.as<Bits>(), coded.as<Bits>(), transmission);
            },
            WithoutGil())
        .def(
            "encode",
            [](TransportEncoder& encoder, OnDevice payload, OnDevice coded, const Transmission& transmission,
               const Events& after) {
                return encoder.enqueue(payload.as<Bits>(), coded.as<Bits>(), transmission, after);
            },
            WithoutGil());
    with_description(nb::class_<TransportDecoder>(module, "TransportDecoder"))
        .def("__init__", constructor<TransportDecoder, TransportFormat, DecoderOptions>())
        .def(
            "decode",
            [](TransportDecoder& decoder, Input soft_bits, Output payload, Output record,
               const Transmission& transmission, Harq harq) {
                const auto decode = [&](auto&... combined) {
                    return decoder.decode(soft_bits.as<SoftBits>(), payload.as<Bits>(), transmission, combined...);
                };
                store<TransportResult>(std::array{harq ? decode(**harq) : decode()}, record);
            },
            WithoutGil())
        .def(
            "decode",
            [](TransportDecoder& decoder, OnDevice soft_bits, OnDevice payload, OnDevice record,
               const Transmission& transmission, Harq harq, const Events& after) {
                const auto decode = [&](auto&... combined) {
                    return decoder.enqueue(soft_bits.as<SoftBits>(), payload.as<Bits>(), record.as<TransportResult>(),
                                           transmission, combined..., after);
                };
                return harq ? decode(**harq) : decode();
            },
            WithoutGil());
}

template <class Operator>
nb::tuple format_of(const Operator& end) {
    const TransportFormat format = end.format();
    return nb::make_tuple(format.payload_bits, format.code_rate, format.buffer_limit);
}

template <class Operator>
void set_config_of(Operator& end, const nb::dict& keywords) {
    const auto config = options_from<PdschConfig>(keywords);
    const nb::gil_scoped_release while_uploading;
    end.set_config(config);
}

void construct_receiver(PdschReceiver* self, const Context& context, const nb::dict& carrier, const nb::dict& config,
                        const nb::dict& decoding, SampleType input, const nb::dict& receiving) {
    std::tuple options{options_from<Carrier>(carrier), options_from<PdschConfig>(config),
                       options_from<DecoderOptions>(decoding), options_from<ReceiverOptions>(receiving)};
    std::get<ReceiverOptions>(options).input = input;
    const nb::gil_scoped_release while_compiling;
    std::apply([&](const auto&... each) { new (self) PdschReceiver(context, each...); }, options);
}

// Defines the host call and the device call for one type of samples.
template <class Sample>
void bind_receive(nb::class_<PdschReceiver>& receivers, const char* name) {
    receivers
        .def(
            name,
            [](PdschReceiver& receiver, Input samples, Output payload, Output record, const Slot& slot, Harq harq) {
                const auto receive = [&](auto&... combined) {
                    return receiver.receive(samples.as<Sample>(), payload.as<Bits>(), slot, combined...);
                };
                store<PdschResult>(std::array{harq ? receive(**harq) : receive()}, record);
            },
            WithoutGil())
        .def(
            name,
            [](PdschReceiver& receiver, OnDevice samples, OnDevice payload, OnDevice record, const Slot& slot,
               Harq harq, const Events& after) {
                const auto receive = [&](auto&... combined) {
                    return receiver.enqueue(samples.as<Sample>(), payload.as<Bits>(), record.as<PdschResult>(), slot,
                                            combined..., after);
                };
                return harq ? receive(**harq) : receive();
            },
            WithoutGil());
}

void bind_pdsch(nb::module_& module) {
    bind_struct<Slot>(module, "Slot");
    with_description(nb::class_<PdschTransmitter>(module, "PdschTransmitter"))
        .def("__init__", constructor<PdschTransmitter, Carrier, PdschConfig>())
        .def("set_config", set_config_of<PdschTransmitter>)
        .def("format", format_of<PdschTransmitter>)
        .def(
            "transmit",
            [](PdschTransmitter& transmitter, Input payload, Output samples, const Slot& slot) {
                transmitter.transmit(payload.as<Bits>(), samples.as<cf32>(), slot);
            },
            WithoutGil())
        .def(
            "transmit",
            [](PdschTransmitter& transmitter, OnDevice payload, OnDevice samples, const Slot& slot,
               const Events& after) {
                return transmitter.enqueue(payload.as<Bits>(), samples.as<cf32>(), slot, after);
            },
            WithoutGil());
    nb::class_<PdschReceiver> receivers = with_description(nb::class_<PdschReceiver>(module, "PdschReceiver"));
    receivers.def("__init__", construct_receiver)
        .def("set_config", set_config_of<PdschReceiver>)
        .def("reset", &PdschReceiver::reset)
        .def("format", format_of<PdschReceiver>);
    bind_receive<cf32>(receivers, "receive");
    bind_receive<ci16>(receivers, "receive_ci16");
}

}  // namespace

void bind_nr(nb::module_& module) {
    bind_ldpc(module);
    bind_modulation(module);
    bind_ofdm(module);
    bind_transport_formats(module);
    bind_transport(module);
    bind_pdsch(module);
    bind_nr_broadcast(module);
}

}  // namespace clsignal::python
