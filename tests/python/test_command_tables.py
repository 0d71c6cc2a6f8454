"""Recordings as CSV and TSV, as oscilloscopes, spreadsheets and scripts save them."""

import csv
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from shell import TONE, assert_close, info, noise, refusal, result, run, save

pytestmark = pytest.mark.usefixtures("folder")

ONE = [0.5, -1.25, 2]
TWO = [[0.5, 3], [-1.25, 1], [2, 4]]
IQ = [0.5 + 3j, -1.25 + 1j, 2 + 4j]


@pytest.mark.parametrize(
    ("text", "samples", "rate"),
    [
        ("0.5\n-1.25\n2\n", ONE, None),
        ("Spannung\r\n0,5\r\n-1,25\r\n2\r\n", ONE, None),
        ('"","x"\n"1",0.5\n"2",-1.25\n"3",2\n', ONE, None),
        (",a,b\n0,0.5,3\n1,-1.25,1\n2,2,4\n", TWO, None),
        ("0.5 3\n-1.25   1\n\n2 4", TWO, None),
        ("L,R\n0.5,3,\n-1.25,1,\n2,4,\n,,\n", TWO, None),
        ("Bench test\n2024 results\n\nI,Q\n0.5,3\n-1.25,1\n2,4\n", IQ, None),
        ("sep=;\nImag;Real\n3;0,5\n1;-1,25\n4;2\n", IQ, None),
        ('I0,Q0,note\n"0,5",3,start\n"-1,25",1,\n2,4,"a, b"\n', IQ, None),
        (" (0.5+3j)\n (-1.25+1j)\n (2+4j)\n", IQ, None),
        ("0.5+3i\n-1.25+1i\n2+4i\n", IQ, None),
        ("# t,v\n0,0.5\n0.001,-1.25\n0.002,2\n", ONE, 1000),
        ('v\t"Time\n(µs)"\n0.5\t10\n-1.25\t20\n2\t30\n'.encode("utf-16"), ONE, 100e3),
        ("Zeit;Kanal A;Kanal B\n(ms);(V);(V)\n\n-1,0;0,5;3\n-0,5;-1,25;1\n0;2;4\n", TWO, 2000),
        ("x-axis,1,2\nsecond,Volt,Volt\n-1E-06,+0.5,+3\n+0E+00,-1.25,+1\n+1E-06,+2,+4\n", TWO, 1e6),
        ("Model,MSO\nSample Interval,4e-9\n\nTIME,CH1\n0,0.5\n4e-9,-1.25\n8e-9,2\n", ONE, 250e6),
        ("Source,CH1\nSecond,Volt\n0,0.5\n2,-1.25\n4,2\n", ONE, 0.5),
        ("X,CH1,CH2,Start,Increment,\nSequence,Volt,Volt,-6e-3,1e-5,\n0,0.5,3,\n1,-1.25,1,\n2,2,4,\n", TWO, 100e3),
        ("Record Length,3,,-2e-6,0.5,\nSample Interval,2e-6,,0,-1.25,\n,,,2e-6,2,\n", ONE, 500e3),
        ("when,v\n2024-01-31T23:59:59.5,0.5\n2024-02-01T00:00:00,-1.25\n2024-02-01T00:00:00.5,2\n", ONE, 2),
        (",0,1\n0,0.5,3\n1,-1.25,1\n2,2,4\n", TWO, None),
        ("Time,v\n0 sec,0.5\n0.5 sec,-1.25\n1 sec,2\n", ONE, 2),
        (",v\n0 days 00:00:00,0.5\n0 days 00:00:00.25,-1.25\n0 days 00:00:00.5,2\n", ONE, 4),
        ("Date,Time,v\n2024-01-31,12:00:00,0.5\n2024-01-31,12:00:01,-1.25\n2024-01-31,12:00:02,2\n", ONE, 1),
        ("timestamp,RECORD,v\n1700000000.0,7,0.5\n1700000000.5,8,-1.25\n1700000001.0,9,2\n", ONE, 2),
        ("Time,A\nms,V\nraw,raw\n0,0.5\n0.5,-1.25\n1,2\n", ONE, 2000),
        ("Time,v\n45000,0.5\n45000.25,-1.25\n45000.5,2\n", ONE, None),
        ("time,v\n0,0.5\n4,-1.25\n8,2\n", ONE, None),
        ("Time (µs),v\n0,0.5\n0.1,-1.25\n0.2,2\n".encode("cp1252"), ONE, None),
    ],
)
def test_a_table_gives_its_samples_and_rate_from_a_file_and_from_a_pipe(text, samples, rate):
    save("in.csv", text)
    assert result("in.csv").tolist() == samples
    assert info("in.csv")["rate_hz"] == rate
    assert result("-", "--format csv", Path("in.csv").read_bytes()).tolist() == samples


def test_the_tone():
    save("tone.csv", "I,Q\n" + "".join(f"{value.real:.6f},{value.imag:.6f}\n" for value in TONE))
    assert_close(result("tone.csv"), TONE, 2e-6)
    assert_close(result("tone.csv", "--iq"), TONE, 2e-6)
    assert "give --format csv" in refusal("run tone.csv out.npy --format cf32")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[(f"v\n1\n{cell}\n2\n", "line 3") for cell in ('""', "#NV", "#####", "n/a", "(2)", "2-", "Total")],
        *[(f"v\n{cell}\n1\n2\n", "line 2") for cell in ("#N/A", "O.5", "about 5", "about 0.5")],
        ("a,b\nabout 5,3\n1,2\n7,1\n", "line 2"),
        ("a,b\n1,\n3,4\n", "line 3"),
        ("a,b\n1,about\n3,4\n", "line 3"),
        ("a,b\n1,2\n3\n", "line 3: the value in column 2 is missing"),
        ("a,b\n1,2\n1,234.5,2\n", "line 3: '2' in column 3 is beyond the 2 columns"),
        ("I,Q\n0,5,0,25\n", "line 1: the header has 2 names, but the row below has 4"),
        ("a;b\n0,5;1\n1.234;2\n", "either may group thousands"),
        ("a;b\n1,250;1\n2,500;2\n", "line 2: the commas may be decimal or may group thousands"),
        ("3,4\n10,11\n2,7\n", "give --channels 1 or 2"),
        ("0,1\n1,1\n0,0\n", "give --channels 1 or 2"),
        ("0,0.5\n0.1,3\n0.2,1\n", "Give --time-column 1, or --time-column none"),
        ("t,v\n0,1\n0.1,2\n0.3,1\n0.4,1\n", "line 4: the time in column 1 steps by 0.2"),
        ("n,v\n0,1\n1,2\n3,1\n", "line 4: '3' in column 1 does not continue the count"),
        ("T,RH\n20.5,1\n20.7,2\n20.6,1\n", "give --time-column none"),
        ("0,1,2\n0.5,0.1,0.2\n0.1,0.3,0.2\n0.4,0.3,0.2\n", "the column numbers that pandas writes"),
        ("U,I,P,Q\n1,2,3,4\n", "Give --iq to take only I and Q, or --channels 4"),
        ("when,v\n01/31/24 1:00 PM,2\n", "give --time-column 1 and --rate"),
        ("0.5,0.25,1,2\n", "time may run along the rows"),
        ("I,Q\n", "no row that starts with a number"),
        ("1," * 70000 + "1\n", "the limit is 65536"),
        ("1" * (5 << 20), "limit of 4 MiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_doubtful_table_is_refused_with_its_cause(text, cause):
    assert cause in refusal(f"run {save('in.csv', text)} out.npy")


def test_the_advice_for_an_ambiguous_table_works():
    save("pairs.csv", "3,4\n10,11\n2,7\n")
    assert result("pairs.csv", "--channels 1").tolist() == [3.4, 10.11, 2.7]
    assert result("pairs.csv", "--channels 2").tolist() == [[3, 4], [10, 11], [2, 7]]
    save("ramp.csv", "0,0.5\n0.1,3\n0.2,1\n")
    assert result("ramp.csv", "--time-column 1").tolist() == [0.5, 3, 1]
    assert info("ramp.csv --time-column 1")["rate_hz"] == 10
    assert result("ramp.csv", "--time-column none").shape == (3, 2)
    assert result(save("coarse.csv", "t,v\n0.0,1\n0.0,2\n0.1,3\n"), "--rate 30").tolist() == [1, 2, 3]


def test_the_advice_on_names_and_times_works():
    save("meter.csv", "U,I,P,Q\n1,2,3,4\n")
    assert result("meter.csv", "--iq").tolist() == [2 + 4j]
    assert result("meter.csv", "--channels 4").tolist() == [[1, 2, 3, 4]]
    save("logger.csv", "when,v\n01/31/24 1:00 PM,2\n01/31/24 1:01 PM,3\n")
    assert result("logger.csv", "--time-column 1 --rate 1").tolist() == [2, 3]


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("v\n1\n\n2\n", "line 3 is empty"),
        ("0,1\n0.5,0.1\n0.2,0.3\n", "column numbers of pandas"),
        ("a;b\n1.347;2\n", "could group thousands"),
        ("v\nnan\n", "NaN"),
    ],
)
def test_a_reading_that_may_not_be_meant_gets_a_notice(text, notice):
    assert notice in run(f"run {save('in.csv', text)} out.npy")


@pytest.mark.parametrize("rate", [44100, 48000, 256])
def test_rounded_times_give_the_round_rate(rate):
    save("in.csv", "time_s,v\n" + "".join(f"{n / rate:.6f},1\n" for n in range(2000)))
    assert info("in.csv")["rate_hz"] == rate


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(
    channels=st.integers(1, 3),
    dtype=st.sampled_from(["f4", "f8", "c8", "c16"]),
    name=st.sampled_from(["out.csv", "out.tsv"]),
    rate=st.sampled_from([None, 0.25, 12001, 2.4e6]),
)
def test_what_is_written_reads_back_exactly(channels, dtype, name, rate):
    x = noise((20, channels), dtype).squeeze()
    x[:2] = [np.ones_like(x[0]), np.nan * x[0]]
    np.save("x.npy", x)
    run(f"run x.npy {name}" + (f" --rate {rate}" if rate else ""))
    np.testing.assert_array_equal(result(name).astype(dtype), x)
    assert info(name)["rate_hz"] == rate


def test_names_stay_text_in_csv_and_svg():
    names = ["=cmd|' /C calc'!A0", "+SUM(A1)", "@risk", "-x", 'a,"b"', "<script>&"]
    with open("<b>&=1.csv", "w", newline="") as file:
        csv.writer(file).writerows([["t", *names], *[[n / 10, *row] for n, row in enumerate(noise((40, 6)))]])
    run("run '<b>&=1.csv' out.csv")
    with open("out.csv") as file:
        assert next(csv.reader(file))[1:] == ["'" + name for name in names[:4]] + names[4:]
    assert info("out.csv")["channel_names"] == names
    run("spectrum '<b>&=1.csv' spectrum.csv")
    with open("spectrum.csv") as file:
        assert next(csv.reader(file))[1:] == ["power_db_" + name for name in names]
    run("spectrum '<b>&=1.csv' out.svg")
    assert not [node for node in ET.parse("out.svg").iter() if node.tag.endswith(("}b", "script"))]
