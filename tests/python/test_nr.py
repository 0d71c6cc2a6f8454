"""The bindings of the NR operators. The C++ tests hold the standard's vectors."""

import pickle

import numpy as np
import pyopencl.array
import pytest

from clsignal import ci16, nr
from support import assert_near, noise

CARRIER = nr.Carrier(resource_blocks=6, spacing_khz=15)


def random_bytes(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


def soft(packed, bits):
    return 20 - 40 * np.unpackbits(packed, axis=-1, count=bits).astype(int)


def test_parameters():
    assert nr.mcs(27, "qam256") == nr.Mcs(8, 948 / 1024)
    assert nr.transport_block_size(nr.mcs(0), resource_blocks=1, elements_per_block=144) == 32
    assert nr.segmentation(nr.TransportFormat(8456, 0.9)).blocks == 2
    assert len(nr.lifting_sizes()) == 51
    assert nr.pdsch_c_init(3, 5, 1) == (3 << 15) + (1 << 14) + 5
    assert (CARRIER.sample_rate_hz, CARRIER.samples_in(14)) == (1.92e6, 1920)


def test_scrambling_and_qam():
    bits, scrambler, qpsk = random_bytes(5), nr.Scrambler(77), nr.Mapper(2)
    assert np.array_equal(scrambler.scramble(bits), bits ^ nr.gold_sequence(77, 40))
    symbols = qpsk.map(scrambler.scramble(bits))
    assert_near(symbols, soft(bits ^ nr.gold_sequence(77, 40), 40).reshape(-1, 2) @ [1, 1j] / 800**0.5)
    assert np.array_equal(np.packbits(scrambler.descramble(qpsk.demap(symbols, 0.1)) < 0), bits)
    with pytest.raises(ValueError, match="do not fit uint8"):
        scrambler.scramble([256])


def test_ldpc_on_the_host_and_on_the_device(queue):
    code, messages = nr.LdpcCode(2, 16), random_bytes(3, 20)
    soft_bits = soft(nr.LdpcEncoder(code).encode(messages), code.codeword_bits)
    soft_bits[1] = 0
    decoder = pickle.loads(pickle.dumps(nr.LdpcDecoder(code, max_iterations=7)))
    decoded, results = decoder.decode(soft_bits)
    assert np.array_equal(decoded[::2], messages[::2])
    assert (results.converged.tolist(), results.iterations[1]) == ([True, False, True], 7)
    on_device = decoder.decode(pyopencl.array.to_device(queue, soft_bits.astype(np.int8)))
    assert np.array_equal(on_device[0].get(), decoded)
    assert on_device[1].get().tolist() == results.tolist()


def test_harq_combines_two_halves_that_fail_alone():
    format, payload = nr.TransportFormat(320, 0.5), random_bytes(40)
    transmission = nr.Transmission(coded_bits=640)
    soft_bits = soft(nr.TransportEncoder(format).encode(payload, transmission), 640)
    decoder, combined, is_early = nr.TransportDecoder(format), nr.SoftBuffer(format), np.arange(640) < 320
    assert not decoder.decode(soft_bits * is_early, transmission, combined)[1].crc_ok
    assert not decoder.decode(soft_bits * ~is_early, transmission)[1].crc_ok
    decoded, result = decoder.decode(soft_bits * ~is_early, transmission, combined)
    assert result.crc_ok
    assert np.array_equal(decoded, payload)


def test_ofdm():
    grid = noise((9, 72), np.complex64)
    samples = nr.OfdmModulator(CARRIER).modulate(grid, first_symbol=1)
    assert_near(np.fft.fftshift(np.fft.fft(samples[9:137]))[28:100] / 128, grid[0], 1e-5)
    assert_near(nr.OfdmDemodulator(CARRIER).demodulate(samples, first_symbol=1), grid)


def test_a_pdsch_through_noise():
    config = nr.PdschConfig(mcs=nr.mcs(4), rnti=9, dmrs_symbols=[2, 11])
    transmitter = nr.PdschTransmitter(CARRIER, config)
    payload = random_bytes(transmitter.format.payload_bits // 8)
    samples = transmitter.transmit(payload, slot=3)
    # Each bin has the noise power 2 * 0.8^2 / 128, which is 20 dB below a symbol.
    decoded, result = nr.PdschReceiver(CARRIER, config).receive(samples + 0.8 * noise(1920, complex), slot=3)
    assert np.array_equal(decoded, payload)
    assert (result.crc_ok, result.failed_blocks, result.snr_db) == (True, 0, pytest.approx(20, abs=3))


def test_a_pdsch_changes_its_allocation_and_limits_its_buffer():
    cell = nr.LimitedBuffer(resource_blocks=6, table="qam256")
    transmitter, receiver = nr.PdschTransmitter(CARRIER, nr.PdschConfig()), nr.PdschReceiver(CARRIER, nr.PdschConfig())
    combined = nr.SoftBuffer(receiver.format)
    config = nr.PdschConfig(first_block=2, mcs=nr.mcs(20), limited_buffer=cell)
    transmitter.set_config(config)
    receiver.set_config(config)
    with pytest.raises(ValueError, match="first_block is 6"):
        receiver.set_config(nr.PdschConfig(first_block=6))
    assert receiver.config == config
    assert receiver.format.buffer_limit == nr.buffer_limit(receiver.format, cell) == 3 * 36_896 // 2
    combined.clear(receiver.format)
    payload = random_bytes(transmitter.format.payload_bits // 8)
    decoded, result = pickle.loads(pickle.dumps(receiver)).receive(transmitter.transmit(payload), combined=combined)
    assert result.crc_ok
    assert np.array_equal(decoded, payload)


def test_a_pdsch_in_ci16_is_tracked():
    config = nr.PdschConfig(mcs=nr.mcs(12))
    transmitter = nr.PdschTransmitter(CARRIER, config)
    payload = random_bytes(transmitter.format.payload_bits // 8)
    sent = np.concatenate([np.zeros(3), *(transmitter.transmit(payload, slot=slot) for slot in range(3))])
    shifted = 500 * sent * np.exp(2j * np.pi * 4000 / 1.92e6 * np.arange(sent.size))
    stream = shifted.view(float).round().astype(np.int16).view(ci16)
    receiver, slip = nr.PdschReceiver(CARRIER, config, dtype=ci16, tracking=True), 0
    for slot in range(3):
        decoded, result = receiver.receive(stream[1920 * slot + slip :][:1920], slot=slot, slip=slip)
        slip = result.slip
        assert np.array_equal(decoded, payload)
    assert (slip, result.frequency_offset_hz) == (3, pytest.approx(4000, abs=20))
    assert abs(result.timing_offset) < 0.5


def m_sequence(start, tap):
    bits = list(start)
    for i in range(120):
        bits.append(bits[i + tap] ^ bits[i])
    return 1 - 2 * np.array(bits)


def test_cell_search_finds_cell_0():
    """The PSS and the SSS are those of TS 38.211, 7.4.2."""
    grid = np.zeros((3, 256), complex)
    grid[0, 64:191] = m_sequence([0, 1, 1, 0, 1, 1, 1], 4)
    grid[2, 64:191] = m_sequence([1, 0, 0, 0, 0, 0, 0], 4) * m_sequence([1, 0, 0, 0, 0, 0, 0], 1)
    symbols = np.fft.ifft(np.fft.ifftshift(grid, axes=1))
    recording = 1e-3 * noise(20_000, complex)
    recording[5000 : 5000 + 3 * 274] += np.hstack([symbols[:, -18:], symbols]).ravel()
    search = nr.CellSearch(3.84e6, spacing_khz=15)
    search.process(recording)
    cells = search.finish()
    assert (cells.id.tolist(), cells.start[0]) == ([0], pytest.approx(5000, abs=2))
    assert (cells[0].broadcast, cells[0].mib, cells[0].frame_start) == (None, None, None)


def test_a_scan_reads_a_transmitted_block():
    sent = nr.Broadcast(0x626304, sfn=784, ssb_index=1)
    carrier = nr.Carrier(resource_blocks=20, spacing_khz=15, fft_size=256)
    block = nr.SsbTransmitter(carrier, cell_id=500).transmit(sent, first_symbol=8)
    search = nr.CellSearch(3.84e6, spacing_khz=15, scan="raster", center_hz=1842.05e6)
    search.process(noise(5000, complex) + np.pad(block, (3000, 2000 - block.size)))
    (cell,) = search.finish()
    assert (cell.id, cell.gscn, cell.broadcast, cell.mib.coreset_zero) == (500, 4604, sent, 6)
    assert cell.frame_start == 3000 - carrier.samples_in(8)
    assert "GSCN" in search.coverage()
    assert len(search.finish()) == 0


def test_polar_blocks_on_the_device(queue):
    code = nr.PolarCode(40, 216, "pdcch")
    messages = random_bytes(3, 5)
    codewords = nr.PolarEncoder(code).encode(pyopencl.array.to_device(queue, messages), rnti=17).get()
    soft_bits = pyopencl.array.to_device(queue, soft(codewords, 216).astype(np.int8))
    decoded, results = nr.PolarDecoder(code).decode(soft_bits, rnti=17)
    assert np.array_equal(decoded.get(), messages)
    assert results.get()["crc_ok"].all()
    assert not nr.PolarDecoder(code).decode(soft(codewords, 216), rnti=18)[1].crc_ok.any()
