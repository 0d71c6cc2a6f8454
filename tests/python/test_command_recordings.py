"""Binary recordings of every kind: what is read, what is named and refused, and what counts as damage."""

import ctypes
import ctypes.util
import gzip
import io
import json
import lzma
import re
import struct
import tarfile
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
import scipy.io

from shell import TONE, assert_close, attempt, chunk, codes, info, noise, refusal, result, run, save, wav

pytestmark = pytest.mark.usefixtures("folder")


def test_an_array_of_channels_by_time_needs_its_axis():
    x = noise((64, 6000), "f4")
    np.save("x.npy", x)
    assert "--time-axis 1 for 64 channels of 6000 samples" in refusal("run x.npy out.npy")
    assert np.array_equal(result("x.npy", "--time-axis 1"), x.T)
    assert np.array_equal(result("-", "--time-axis -1", Path("x.npy").read_bytes()), x.T)
    assert np.array_equal(result("x.npy", "--time-axis 0"), x)
    np.save("fortran.npy", x.T)
    assert np.array_equal(result("fortran.npy"), x.T)
    assert np.array_equal(result("fortran.npy", "--time-axis 1"), x)
    np.save("row.npy", x[:1, :16])
    assert "along axis 1" in run("run row.npy out.npy")
    assert np.array_equal(np.load("out.npy"), x[0, :16])


def test_a_short_array_fails_and_the_advice_reads_what_is_there():
    np.save("x.npy", np.arange(100.0))
    save("x.npy", Path("x.npy").read_bytes()[:-84])
    assert "give --samples 89" in refusal("run x.npy out.npy")
    assert result("x.npy", "--samples 89").tolist() == list(range(89))


def test_raw_channels_after_a_header():
    x = noise((100, 3), "f4")
    save("x.bin", b"RIFF....WAVE" + x.tobytes())
    assert "is a WAV file" in refusal("run x.bin out.npy --format f32 --channels 3")
    assert np.array_equal(result("x.bin", "--format f32 --channels 3 --skip-bytes 12"), x)
    assert np.array_equal(result("-", "--format f32 --channels 3 --skip-bytes 12", Path("x.bin").read_bytes()), x)
    assert "should start after 9999" in refusal("run x.bin out.npy --format f32 --skip-bytes 9999")
    np.save("x.npy", x)
    assert "--channels is for raw samples" in refusal("run x.npy out.npy --channels 3")


def sdriq(bits):
    header = struct.pack("<IQQII", 48000, 145_000_000, 0, bits, 0)
    return header + struct.pack("<I", zlib.crc32(header)) + codes(TONE, "<i2" if bits == 16 else "<i4", 2 ** (bits - 1))


def blue(order, kind=1000):
    header = bytearray(512)
    header[:12] = b"BLUE" + 2 * {"<": b"EEEI", ">": b"IEEE"}[order]
    struct.pack_into(order + "ddi2s", header, 32, 512, 512, kind, b"CF")
    struct.pack_into(order + "ddi", header, 256, 0, 1 / 48000, 1)
    return header + TONE.astype(order + "c8").tobytes() + b"extended header"


KIWI = b"".join(chunk(b"kiwi", bytes(10)) + chunk(b"data", codes(part)) for part in np.split(TONE, 8))
AUXI = chunk(b"auxi", bytes(32) + struct.pack("<I", 7_100_000) + bytes(128))
XML_AUXI = chunk(b"auxi", '<?xml version="1.0"?><Definition RadioCenterFreq="7100000"/>'.encode("utf-16-le"))


@pytest.mark.parametrize(
    ("name", "content", "options", "rate", "centre"),
    [
        ("kiwi.wav", wav(KIWI, rate=12001, channels=2), "--iq", 12001, None),
        ("kiwi.wav", wav(KIWI, rate=12001, channels=2), "", 12001, None),
        ("auxi.wav", wav(AUXI, chunk(b"data", codes(TONE)), channels=2), "--iq", 48000, 7.1e6),
        ("console.wav", wav(XML_AUXI, chunk(b"data", codes(TONE)), channels=2), "--iq", 48000, 7.1e6),
        ("gqrx_20200101_000000_145000000_1200000_fc.raw", TONE.astype("c8").tobytes(), "", 1.2e6, 145e6),
        ("g001_433.92M_250k.cs16", codes(TONE), "", 250e3, 433.92e6),
        ("tone.sdriq", sdriq(16), "", 48000, 145e6),
        ("tone.sdriq", sdriq(24), "", 48000, 145e6),
        ("tone.tmp", blue("<"), "", 48000, None),
        ("tone.blue", blue(">"), "", 48000, None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_radio_s_file_gives_the_tone_with_its_rate_and_centre(name, content, options, rate, centre):
    notices = run(f"run {save(name, content)} out.sigmf-meta {options}")
    assert_close(np.fromfile("out.sigmf-data", "c8"), TONE, 1e-4)
    metadata = json.loads(Path("out.sigmf-meta").read_text())
    assert metadata["global"]["core:sample_rate"] == rate
    assert metadata["captures"][0].get("core:frequency") == centre
    is_named = name.startswith("g")
    assert ("the name of" in notices) == is_named
    assert ("name" in info(f"{name} {options}")["origins"]["rate_hz"]) == is_named
    if not is_named:
        assert_close(result("-", options, bytes(content)), TONE, 1e-4)
        assert "give --format" in refusal(f"run {name} out.npy --format cf32")


def test_a_name_that_only_resembles_that_of_rtl_433_gives_no_facts():
    assert info(save("from_2M_48k.cf32", bytes(8)))["rate_hz"] is None


def test_info_says_where_each_fact_came_from():
    save("auxi.wav", wav(AUXI, chunk(b"data", codes(TONE)), channels=2))
    text = attempt("info auxi.wav --iq --rate 1M").stdout.decode()
    for line in ("ci16 .* the header, and --iq", "1 MHz +from --rate", "7.1 MHz +from the auxi chunk", "samples +64 "):
        assert re.search(line, text), text


def test_a_kind_that_is_not_read_is_named_with_a_remedy_that_works():
    scipy.io.savemat("x.mat", {"x": TONE})
    assert "MATLAB file" in refusal("run x.mat out.npy --format cf64")
    remedy = re.search(r"numpy\.save.*?\]\)", refusal("run x.mat out.npy"))[0]
    exec(remedy, {"numpy": np, "scipy": scipy})
    assert np.array_equal(result("x.npy"), TONE)
    for name, content, kind in [
        ("x.cu8", gzip.compress(bytes(100)), "unpack"),
        ("x.dat", b"\x89HDF\r\n\x1a\n" + bytes(99), "HDF5"),
        ("x.xlsx", b"PK\3\4", "save the sheet as CSV"),
        ("x.tmp", blue("<", 2000), "MIDAS Blue file of type 2000"),
        ("x.sdriq", b"\0" + sdriq(16)[1:], "checksum"),
    ]:
        assert kind in refusal(f"run {save(name, content)} out.npy")
    assert "not written" in refusal("run x.npy out.mp3 --rate 8k")


def write_with_libsndfile(name, samples, kind):
    library = ctypes.CDLL(ctypes.util.find_library("sndfile"))
    library.sf_open.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(library.sf_open(name.encode(), 0x20, struct.pack("qiiiii4x", 0, 48000, 1, kind, 0, 0)))
    if not handle:
        pytest.skip(f"this libsndfile does not write {name}")
    library.sf_write_double(handle, samples.ctypes, ctypes.c_int64(len(samples)))
    library.sf_close(handle)
    return Path(name).read_bytes()


SINE = 0.5 * np.sin(np.arange(48000) / 10)
SOUND_KINDS = {
    "x.aiff": 0x020003,
    "x.w64": 0x0B0006,
    "x.caf": 0x180002,
    "x.au": 0x030002,
    "x.flac": 0x170003,
    "x.ogg": 0x200060,
    "x.opus": 0x200064,
    "mu-law.wav": 0x010010,
    "x.sph": 0x070002,
    "x.mat": 0x0D0007,
    "x.mp3": 0x230082,
}


@pytest.mark.parametrize("name", SOUND_KINDS)
def test_sound_is_the_same_from_a_file_and_a_pipe_and_fails_if_cut_short(name):
    content = write_with_libsndfile(name, SINE, SOUND_KINDS[name])
    samples = result(name)
    is_lossy = name.endswith(("ogg", "opus", "mp3", "wav"))
    assert_close(samples[2000:-2000], SINE[2000:-2000], 0.1 if is_lossy else 2e-4)
    assert np.array_equal(result("-", "--format sound", content), samples)
    if name not in ("x.mp3", "x.sph", "x.mat"):
        save(name, content[: len(content) * 7 // 8])
        assert re.search("cut short|damaged|cannot read", refusal(f"run {name} out.npy"))


def test_a_placeholder_in_aiff_is_harmless_and_a_length_of_zero_is_a_failure():
    content = bytearray(write_with_libsndfile("x.aiff", SINE, SOUND_KINDS["x.aiff"]))
    struct.pack_into(">I", content, content.index(b"SSND") + 4, 0x7F000008)
    struct.pack_into(">I", content, content.index(b"COMM") + 10, 0x3F800000)
    assert_close(result("-", "", bytes(content)), SINE, 1e-4)
    content = bytearray(write_with_libsndfile("x.caf", SINE, SOUND_KINDS["x.caf"]))
    struct.pack_into(">Q", content, content.index(b"data") + 4, 4)
    assert re.search("no samples|damaged", refusal("run - out.npy", bytes(content)))


@pytest.mark.parametrize("name", ["x.flac", "x.ogg"])
def test_a_flipped_bit_in_compressed_sound_is_a_failure(name):
    content = bytearray(write_with_libsndfile(name, noise(200_000), SOUND_KINDS[name]))
    content[len(content) // 2] ^= 4
    assert re.search("cut short|damaged", refusal(f"run {save(name, content)} out.npy"))


@pytest.mark.parametrize("name", ["x.aiff", "x.w64", "x.caf", "x.au", "x.rf64", "x.wav"])
def test_written_sound_reads_back_and_has_no_false_peak_chunk(name):
    x = noise((1000, 2), "f4")
    np.save("x.npy", x)
    run(f"run - {name} --rate 8k --format f32 --channels 2", x.tobytes())
    assert np.array_equal(result(name), x)
    assert name.endswith("aiff") or b"PEAK" not in Path(name).read_bytes()[:200]
    run(f"run x.npy {name} --rate 8k --out-format i24")
    assert_close(result(name), x, 1e-6)


def sigmf_text(top=None, captures=(), annotations=()):
    fields = {"core:datatype": "cf32_le", "core:sample_rate": 1e6, "core:version": "1.2.0", **(top or {})}
    return json.dumps({"global": fields, "captures": list(captures), "annotations": list(annotations)})


def archive(extension, stem="r"):
    members = {f"{stem}.sigmf-meta": sigmf_text().encode(), f"{stem}.sigmf-data": noise(64, "c8").tobytes()}
    packed = io.BytesIO()
    if extension == "zip":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as file:
            for name, content in members.items():
                file.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return packed.getvalue()
    with tarfile.open(fileobj=packed, mode="w") as file:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            file.addfile(member, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), mtime=0) if extension == "gz" else lzma.compress(packed.getvalue())


@pytest.mark.parametrize("extension", ["zip", "gz", "xz"])
def test_an_archive_with_a_flipped_bit_fails_or_gives_the_same_samples(extension):
    content = archive(extension, "größe")
    expected = noise(64, "c8").tobytes()
    assert result(save(f"r.sigmf.{extension}", content)).tobytes() == expected
    assert result("-", "--format sigmf", content).tobytes() == expected
    failures = 0
    for at in [*range(0, len(content), 29), len(content) - 6]:
        damaged = bytearray(content)
        damaged[at] ^= 1 << at % 8
        done = attempt(f"run {save(f'r.sigmf.{extension}', damaged)} -")
        assert done.returncode == 1 or (done.returncode == 0 and done.stdout == expected), at
        failures += done.returncode
    assert failures > 20
    assert "cannot read" in refusal(f"run {save(f'r.sigmf.{extension}', content[: len(content) // 2])} out.npy")


def converted_metadata(text, steps=""):
    save("in.sigmf-meta", text)
    save("in.sigmf-data", noise(1000, "c8").tobytes())
    notices = run(f"run in.sigmf-meta out.sigmf-meta {steps}")
    return json.loads(Path("out.sigmf-meta").read_text()), notices


def test_annotation_edges_move_only_if_they_are_offsets():
    band = {"core:sample_start": 0, "core:freq_lower_edge": 90e3, "core:freq_upper_edge": 110e3}
    converted_metadata(sigmf_text(annotations=[band]))
    run(f"filter in.sigmf-meta out.sigmf-meta --center 100k --taps {save('one', '1')}")
    moved = json.loads(Path("out.sigmf-meta").read_text())["annotations"][0]
    assert (moved["core:freq_lower_edge"], moved["core:freq_upper_edge"]) == (-10e3, 10e3)
    tuned = sigmf_text(captures=[{"core:sample_start": 0, "core:frequency": 0}], annotations=[band])
    metadata, _ = converted_metadata(tuned, "shift:100k lowpass:20k decimate:4 shift:-1k")
    assert metadata["annotations"] == [band]
    assert metadata["captures"][0]["core:frequency"] == 99e3
    assert metadata["global"]["core:sample_rate"] == 250e3
    metadata, _ = converted_metadata(tuned, "fm:75k")
    assert metadata["captures"] == metadata["annotations"] == [{"core:sample_start": 0}]


@pytest.mark.parametrize("index", [1.7e16, 17_000_000_000_000_001])
def test_metadata_as_other_programs_write_it(index):
    extensions = [{"name": "antenna", "version": "1", "optional": True}, {"name": "ntia", "optional": False}]
    top = {"core:sample_rate": "48000", "core:extensions": extensions}
    metadata, notices = converted_metadata(sigmf_text(top, [{"core:sample_start": 0, "core:global_index": index}]))
    assert metadata["global"]["core:sample_rate"] == 48000
    assert metadata["captures"][0]["core:global_index"] == int(index)
    assert "requires the SigMF extension 'ntia'" in notices
    assert "antenna" not in notices


def test_long_metadata_reads_back():
    annotation = {"core:sample_start": 1, "core:sample_count": 2, "core:label": "burst", "lab:values": [0] * 90}
    text = sigmf_text(annotations=[annotation] * 37_000)
    assert len(text) > 13e6
    save("in.sigmf-meta", text)
    save("in.sigmf-data", bytes(80))
    run("run in.sigmf-meta out.sigmf-meta")
    assert info("out.sigmf-meta")["samples"] == 10
