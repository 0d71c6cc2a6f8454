"""The polar code and the SS/PBCH block against py3gpp, an independent implementation that is only run here."""

import numpy as np
import py3gpp
import pytest

from clsignal import nr
from support import assert_near

FFT_SIZE, SPACING_HZ = 512, 30e3
RATE_HZ = FFT_SIZE * SPACING_HZ


def random_broadcast(random, candidates):
    """py3gpp sends zeros for the top bit of k_SSB, and for the upper bits of an index above 7."""
    sfn = int(random.integers(1024))
    mib_bits = sfn // 16 << 17 | int(random.integers(1 << 17))
    return nr.Broadcast(mib_bits, sfn, int(random.integers(2)), int(random.integers(min(candidates, 8))))


def oracle_block(cell_id, broadcast, candidates):
    """Returns the samples of a block from symbol 2 of a slot on."""
    mib = np.array([int(bit) for bit in f"{broadcast.mib_bits:024b}"])
    codeword = py3gpp.nrBCH(mib, broadcast.sfn, broadcast.half_frame, candidates, 0, cell_id)
    dmrs_index = broadcast.ssb_index + (4 * broadcast.half_frame if candidates == 4 else 0)
    block = np.zeros(4 * 240, complex)
    block[py3gpp.nrPSSIndices()] = py3gpp.nrPSS(cell_id)
    block[py3gpp.nrSSSIndices()] = py3gpp.nrSSS(cell_id)
    block[py3gpp.nrPBCHIndices(cell_id)] = py3gpp.nrPBCH(cell_id, broadcast.ssb_index, codeword)
    block[py3gpp.nrPBCHDMRSIndices(cell_id)] = py3gpp.nrPBCHDMRS(cell_id, dmrs_index)
    grid = np.hstack([np.zeros((240, 2)), block.reshape(4, 240).T])
    carrier = py3gpp.nrCarrierConfig(NSizeGrid=20, SubcarrierSpacing=30)
    samples, _ = py3gpp.nrOFDMModulate(carrier, grid, Nfft=FFT_SIZE, SampleRate=int(RATE_HZ), initialNSlot=0)
    return FFT_SIZE * samples[-4 * (FFT_SIZE + 36) :]


@pytest.mark.parametrize("candidates", [4, 8, 64])
def test_the_transmitter_sends_the_oracles_block(candidates):
    random = np.random.default_rng(candidates)
    carrier = nr.Carrier(resource_blocks=20, fft_size=FFT_SIZE)
    for _ in range(3):
        cell_id, broadcast = int(random.integers(1008)), random_broadcast(random, candidates)
        transmitter = nr.SsbTransmitter(carrier, cell_id=cell_id, candidates=candidates)
        assert_near(transmitter.transmit(broadcast), oracle_block(cell_id, broadcast, candidates))


def test_99_of_100_blocks_decode_at_0_db_and_half_a_subcarrier_off():
    random = np.random.default_rng(1)
    search = nr.CellSearch(RATE_HZ, spacing_khz=0)
    decoded = 0
    for trial in range(100):
        candidates = (4, 8)[trial % 2]
        cell_id, broadcast = int(random.integers(1008)), random_broadcast(random, candidates)
        block, start = oracle_block(cell_id, broadcast, candidates), int(random.integers(5000))
        recording = np.sqrt(FFT_SIZE / 2) * random.standard_normal(16_000).view(complex)
        cycles = random.uniform(-0.5, 0.5) / FFT_SIZE * np.arange(block.size)
        recording[start : start + block.size] += block * np.exp(2j * np.pi * cycles)
        search.process(recording)
        decoded += [(cell.id, cell.broadcast) for cell in search.finish()] == [(cell_id, broadcast)]
    assert decoded >= 99


@pytest.mark.parametrize(("message_bits", "coded_bits"), [(32, 864), (140, 1728), (100, 512), (9, 600)])
def test_the_polar_encoder_equals_the_oracles(message_bits, coded_bits):
    """py3gpp has only the mother code of 512 bits, and neither punctures nor shortens."""
    message = np.random.default_rng(message_bits).integers(0, 2, message_bits)
    with_crc = py3gpp.nrCRCEncode(message, "24C").ravel()
    mother = py3gpp.nrPolarEncode(with_crc, coded_bits, nmax=9, iil=True)
    expected = py3gpp.nrRateMatchPolar(mother, with_crc.size, coded_bits)
    code = nr.PolarCode(message_bits, coded_bits)
    assert np.array_equal(nr.PolarEncoder(code).encode(np.packbits(message)), np.packbits(expected.astype(int)))
    decoded, result = nr.PolarDecoder(code).decode(20 - 40 * expected.astype(int))
    assert result.crc_ok
    assert np.array_equal(decoded, np.packbits(message))
