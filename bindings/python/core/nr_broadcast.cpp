// The operators of 5G NR's broadcast channel: polar codes, the SS/PBCH block's transmitter, and cell search.
#include "nr.hpp"

namespace clsignal::python {
namespace {

void bind_polar(nb::module_& module) {
    with_description(nb::class_<nr::PolarEncoder>(module, "PolarEncoder"))
        .def("__init__", constructor<nr::PolarEncoder, nr::PolarCode>())
        .def(
            "encode",
            [](nr::PolarEncoder& encoder, Input messages, Output codewords, std::size_t rnti) {
                encoder.encode(messages.as<Bits>(), codewords.as<Bits>(), rnti);
            },
            WithoutGil())
        .def(
            "encode",
            [](nr::PolarEncoder& encoder, OnDevice messages, OnDevice codewords, std::size_t rnti,
               const Events& after) { return encoder.enqueue(messages.as<Bits>(), codewords.as<Bits>(), rnti, after); },
            WithoutGil());
    with_description(nb::class_<nr::PolarDecoder>(module, "PolarDecoder"))
        .def("__init__", constructor<nr::PolarDecoder, nr::PolarCode, nr::PolarDecoderOptions>())
        .def(
            "decode",
            [](nr::PolarDecoder& decoder, Input soft_bits, Output messages, Output results, std::size_t rnti) {
                store<nr::PolarResult>(decoder.decode(soft_bits.as<SoftBits>(), messages.as<Bits>(), rnti), results);
            },
            WithoutGil())
        .def(
            "decode",
            [](nr::PolarDecoder& decoder, OnDevice soft_bits, OnDevice messages, OnDevice results, std::size_t rnti,
               const Events& after) {
                return decoder.enqueue(soft_bits.as<SoftBits>(), messages.as<Bits>(), results.as<nr::PolarResult>(),
                                       rnti, after);
            },
            WithoutGil());
}

void bind_ssb_transmitter(nb::module_& module) {
    bind_struct<nr::Broadcast>(module, "Broadcast");
    with_description(nb::class_<nr::SsbTransmitter>(module, "SsbTransmitter"))
        .def("__init__", constructor<nr::SsbTransmitter, nr::Carrier, nr::SsbConfig>())
        .def(
            "transmit",
            [](nr::SsbTransmitter& transmitter, const nr::Broadcast& broadcast, Output samples,
               std::size_t first_symbol) { transmitter.transmit(broadcast, samples.as<cf32>(), first_symbol); },
            WithoutGil());
}

// Each tuple has the fields of its struct, in their order.
nb::tuple fields_of(const nr::Broadcast& broadcast) {
    return nb::make_tuple(broadcast.mib_bits, broadcast.sfn, broadcast.half_frame, broadcast.ssb_index,
                          broadcast.subcarrier_offset_msb);
}

nb::tuple fields_of(const nr::Mib& mib) {
    return nb::make_tuple(mib.common_spacing_khz, mib.subcarrier_offset, mib.dmrs_type_a_position, mib.coreset_zero,
                          mib.search_space_zero, mib.cell_barred, mib.intra_frequency_reselection);
}

nb::tuple fields_of(const nr::Cell& cell) {
    const auto or_none = [](const auto& part) -> nb::object {
        return part ? nb::object(fields_of(*part)) : nb::none();
    };
    return nb::make_tuple(cell.id, cell.start, cell.frequency_offset_hz, cell.snr_db, cell.spacing_khz,
                          cell.block_offset_hz, cell.gscn, or_none(cell.broadcast), or_none(cell.mib),
                          cell.frame_start);
}

void bind_cell_search(nb::module_& module) {
    with_description(nb::class_<nr::CellSearch>(module, "CellSearch"))
        .def("__init__", constructor<nr::CellSearch, nr::CellSearchOptions>())
        .def(
            "process", [](nr::CellSearch& search, Input samples) { search.process(samples.as<cf32>()); }, WithoutGil())
        .def("coverage", &nr::CellSearch::coverage)
        .def("finish", [](nr::CellSearch& search) {
            nb::list cells;
            for (const nr::Cell& cell : without_gil([&] { return search.finish(); })) {
                cells.append(fields_of(cell));
            }
            return cells;
        });
}

}  // namespace

void bind_nr_broadcast(nb::module_& module) {
    bind_polar(module);
    bind_ssb_transmitter(module);
    bind_cell_search(module);
}

}  // namespace clsignal::python
