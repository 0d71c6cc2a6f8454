"""Tunes to one FM station in an 8-bit capture, block by block, and draws the band and the station's audio.

Usage: python spectrogram.py [PICTURE]. Needs matplotlib.
"""

import sys

import numpy as np
from matplotlib.figure import Figure

import clsignal
from clsignal import design, signal

RATE_HZ, AUDIO_RATE_HZ = 960_000, 48_000
STATION_HZ, DEVIATION_HZ = 200_000, 75_000

# One second as an RTL-SDR would give it: a station that plays a siren, a stronger carrier beside it, and noise.
time = np.arange(RATE_HZ) / RATE_HZ
siren_hz = 5000 + 3000 * np.sin(2 * np.pi * 2 * time)
programme = np.sin(2 * np.pi * np.cumsum(siren_hz) / RATE_HZ)
station = np.exp(2j * np.pi * np.cumsum(STATION_HZ + DEVIATION_HZ * programme) / RATE_HZ)
antenna = 0.2 * station + 0.6 * np.exp(-2j * np.pi * 150_000 * time)
noise = np.random.default_rng(1).normal(0, 0.02, 2 * RATE_HZ)
capture = np.round(127.5 + 128 * (antenna.view(float) + noise)).astype(np.uint8).view(clsignal.cu8)

receiver = (
    clsignal.chain(clsignal.cu8)
    .down_convert(design.kaiser_lowpass(110_000 / RATE_HZ), frequency=STATION_HZ / RATE_HZ, decimation=4)
    .fm_demodulate(4 * DEVIATION_HZ / RATE_HZ)
    .resample(down=5)
    .build()
)
band = clsignal.Welch(1024, rate=RATE_HZ, shift=True, decibels=True, dtype=clsignal.cu8)
pieces = []
for block in np.array_split(capture, 10):
    pieces.append(receiver.process(block))
    band.process(block)
frequencies, times, power = signal.spectrogram(np.concatenate(pieces), AUDIO_RATE_HZ, "hann", nperseg=256)

figure = Figure(figsize=(9, 3.2), layout="constrained")
left, right = figure.subplots(1, 2)
left.plot(np.arange(-512, 512) * RATE_HZ / 1024e3, band.flush()[:, 0])
left.set(title="The band", xlabel="kHz", ylabel="dB/Hz")
right.pcolormesh(times, frequencies / 1e3, 10 * np.log10(power), vmin=-90)
right.set(title="The station's audio", xlabel="seconds", ylabel="kHz")
picture = sys.argv[1] if len(sys.argv) > 1 else "spectrogram.png"
figure.savefig(picture)

error_hz = np.median(abs(frequencies[power.argmax(axis=0)] - np.interp(times, time, siren_hz)))
print(f"Drew {picture}. The audio follows the siren to within {error_hz:.0f} Hz, on {receiver.device.name}")
if error_hz > 200:
    sys.exit(1)
