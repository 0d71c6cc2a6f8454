"""Files of taps in each known form, and text that must not be guessed at."""

import numpy as np
import pytest
from scipy import signal

from shell import assert_close, noise, refusal, result, run, save

pytestmark = pytest.mark.usefixtures("folder")

FIVE = [-3, 10, 25, 10, -3]
REW = """* Impulse response
0.5 // Peak value before normalisation
2 // Peak index
{} // Response length
2.0833333333333333E-5 // Sample interval (seconds)
-4.1666666666666665E-5 // Start time (seconds)
* Data start
0.1
0.25
0.5
0.25
0.1
"""


@pytest.fixture(autouse=True)
def impulse(folder):
    np.save("impulse.npy", np.eye(8)[0])


@pytest.mark.parametrize(
    ("text", "taps"),
    [
        ("radix = 10;\ncoefdata = -3,\n10,\n25,\n10,\n-3;\n", FIVE),
        ("radix=10; coefdata=-3, 10, 25, 10, -3; five taps", FIVE),
        ("; by hand (5 taps)\n;  80% of the band\nradix=10;\ncoefdata=\n-3,\n10,\n25,\n10,\n-3;\n", FIVE),
        ("Radix = 16;\nCoefficient_Width = 16;\nCoefData = fffd,\n000a,\n0019,\n000a,\nfffd;\n", FIVE),
        ("radix=16;\ncoefficient_width=18;\ncoefdata=3FFFD,A,19,A,3FFFD;", FIVE),
        ("radix=2;\ncoefficient_width=6;\ncoefdata=111101,001010,011001,001010,111101;", FIVE),
        ("radix=16;\ncoefdata=\n10,\n20,\n40,\n20,\n10;\n", [16, 32, 64, 32, 16]),
        ("memory_initialization_radix=10;\nmemory_initialization_vector=\n1 2\n3;", [1, 2, 3]),
        ("/* Five\n * taps. */\nconst int count = 5;\nconst short taps[5] = {\n  -3, 10, 25,\n  10, -3\n};\n", FIVE),
        ("#define N 5\nint16_t h[N] =\n{ 0xFFFD, 0xA, /* 7, */ 0x19, // 8\n10, -3, };\n", FIVE),
        ("std::vector<float> h{0.5f,0.25f};", [0.5, 0.25]),
        ("float h[] = {1e-1f, 2.F, 3L};", [0.1, 2, 3]),
        (REW.format(5), [0.1, 0.25, 0.5, 0.25, 0.1]),
        ("% Coefficient Format: Decimal\n% Filter Length : 2\nNumerator:\n 0.5\n-0.25\n", [0.5, -0.25]),
        ("Numerator:\n1\n3\nDenominator:\n2\n", [0.5, 1.5]),
        ("TX 3 GAIN 0 INT 2\nRX 3 GAIN -6 DEC 2\nBWTX 1000\n3,3\n10,10\n", [3, 10]),
        ("#########\n# taps\n#########\n1\n2\n", [1, 2]),
        ("#TAPS\n1\n#first\n2\n", [1, 2]),
        ("Filter 2\nLow-pass, 31 taps at 48 kHz\n0.5\n0.25\n", [0.5, 0.25]),
        ("0,5\n0,25\n", [0.5, 0.25]),
        ("fs = 48000, Order: 1\n3\n4\n", [3, 4]),
        ("taps = np.array([1., 2.])", [1, 2]),
        ('Export\n""\ntaps\n1\n2\n', [1, 2]),
        ("imag,real\n1,2\n", [2 + 1j]),
        ("# Übertragung, 3 µs\n0.5\n-1\n".encode("cp1252"), [0.5, -1]),
        *[("0.5\r\n\u22121\r\n".encode(name), [0.5, -1]) for name in ("utf-8-sig", "utf-16", "utf-32", "utf-16-le")],
    ],
)
def test_a_form_gives_its_taps(text, taps):
    assert run(f"filter impulse.npy out.npy --taps {save('taps.txt', text)}") == ""
    assert_close(np.load("out.npy"), np.pad(taps, (0, 8 - len(taps))))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[
            (f"1\n{cell}\n2\n", "line 2")
            for cell in ('""', "#WERT!", "#NV", "#####", "#¡VALOR!", "#\u041d/\u0414", "#SAKNAS")
        ],
        *[(f"{cell}\n1\n2\n", "line 1") for cell in ('""', "#WERT!", "#NV", "#####", "n/a", "tap -3", "h0 = 5")],
        ("TX 3 GAIN 0 INT 2\nRX 3 GAIN -6 DEC 2\n3,4\n10,11\n25,26\n", "line 3: the columns are two filters"),
        ("3,4\n10,11\n25,26\n", "line 1: '3,4' may hold decimal commas"),
        ("coefdata = -3,\n10,\n25;\n", "line 1: 'coefdata = -3,' may be a title or may hold a value"),
        ("radix=16;\ncoefdata=fffd,000a;", "line 2: 'fffd' may be negative or not"),
        ("radix=16;\ncoefdata=3fffd,a;", "line 2: '3fffd' may be negative or not"),
        ("radix=16;\ncoefficient_width=8;\ncoefdata=1ff;", "line 3: '1ff' is not a number of 8 bits"),
        ("radix=10;\ncoefdata=1,,2;", "line 2: a value is missing"),
        ("radix=10;\ncoefdata=1,2;\n3", "line 3: '3' is outside any statement"),
        ("0,5;-1;1.250,75", "line 1: both points and commas"),
        ("# b\n1\n2\n# a\n1\n0.5\n", "line 4: a denominator follows"),
        ("radix=8;\ncoefdata=1;", "line 1: the radix is 8"),
        ("int a[] = {1, 2};\nint b[] = {3};", "line 2: a second array"),
        ("int a[] = {1,\n2 * 3};", "line 2: '*'"),
        ("int a[] = {0xFFFD};", "line 1: '0xFFFD' is hexadecimal"),
        ("int a[] = {1, 2,\n", "not closed"),
        (REW.format(6), "line 4: the length is 6, but the file has 5 values"),
        ("Numerator:\n1\n2\n3\n4\nDenominator:\n1\n.1\n.2\n.3\n", "line 1: this is a recursive filter of order 3"),
        ("% Coefficient Format: Hexadecimal\nNumerator:\n10\n20\n", "line 1: '% Coefficient Format: Hex"),
        ("Numerator:\n1\nNumerator:\n2\n", "line 3: 'Numerator:' does not belong here"),
        ("# name: h\n# type: matrix\n# rows: 3\n# columns: 1\n1\n2\n", "has 3 values, but the file has 2"),
        ("1 2 1 1 0 0\n1 2 1 1 0 0\n", "--sections"),
    ],
)
def test_doubtful_text_is_refused_with_its_line_and_no_advice_to_hide_it(text, cause):
    message = refusal(f"filter impulse.npy out.npy --taps {save('taps.txt', text)}")
    assert "taps.txt, line" in message
    assert cause in message
    assert "with #" not in message


def test_rew_states_the_rate_of_its_response():
    save("room.txt", REW.format(5))
    run("filter impulse.npy out.npy --rate 48k --taps room.txt")
    assert "rate of 48000 Hz" in refusal("filter impulse.npy out.npy --rate 44.1k --taps room.txt")


@pytest.mark.parametrize(
    "text",
    [
        "% A recursive filter\nNumerator:\n0.25\n0.5\n0.25\n\nDenominator:\n1\n-0.5\n",
        "restype,iir\nfiltord,2\nb,0.25,0.5,0.25\na,1,-0.5\n",
        "% IIR\nSOS Matrix:\n1 2 1 1 -0.5 0\n\nScale Values:\n0.5\n0.5\n",
    ],
)
def test_a_form_that_holds_a_recursive_filter_gives_that_filter(text):
    run(f"filter impulse.npy out.npy --taps {save('design.fcf', text)}")
    assert_close(np.load("out.npy"), signal.lfilter([0.25, 0.5, 0.25], [1, -0.5], np.eye(8)[0]))
    assert "a recursive filter" in refusal("resample impulse.npy out.npy --up 2 --taps design.fcf")


def test_sections_as_scipy_saves_them():
    sections = signal.ellip(5, 1, 60, 0.2, output="sos")
    x = noise(500)
    np.save("x.npy", x)
    np.save("c.npy", sections)
    np.save("fortran.npy", np.asfortranarray(sections))
    np.savetxt("spaces.txt", sections)
    np.savetxt("commas.csv", sections, delimiter=",", header="b0,b1,b2,a0,a1,a2", comments="")
    save("printed.txt", np.array2string(sections, precision=17, separator=", ", max_line_width=999))
    for name in ("c.npy", "fortran.npy", "spaces.txt", "commas.csv", "printed.txt"):
        assert_close(result("x.npy", f"iir:{name}"), signal.sosfilt(sections, x))
    run("filter x.npy out.npy --sections c.npy --zero-phase")
    assert_close(np.load("out.npy"), signal.sosfiltfilt(sections, x))
    np.save("one.npy", signal.butter(2, 0.2, output="sos"))
    assert "give it to --sections" in run("filter x.npy out.npy --taps one.npy")
    assert "six real values" in refusal(f"run x.npy out.npy iir:{save('five.txt', '1 2 3 4 5')}")
    assert "unstable" in run(f"run impulse.npy out.npy iir:{save('unstable.txt', '1 0 0 1 -3 1')}")
