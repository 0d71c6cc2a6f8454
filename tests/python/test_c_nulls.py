"""Calls every function of the C headers with null pointers."""

import ctypes
import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEADERS = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "include/clsignal/c").glob("*.h"))
FUNCTIONS = re.findall(r"CLSIGNAL_C_API (clsignal_status|void)\s+(\w+)\(([^;]*)\);", HEADERS)


def argument_for(parameter):
    if "*" in parameter or "[" in parameter:
        return None
    return ctypes.c_double(0.1) if "double" in parameter else ctypes.c_size_t(1)


@pytest.mark.parametrize(("result", "name", "parameters"), FUNCTIONS, ids=[name for _, name, _ in FUNCTIONS])
def test_null_is_an_error_with_a_message(result, name, parameters):
    library = ctypes.CDLL(os.environ.get("CLSIGNAL_C_LIBRARY", ROOT / "build/libclsignal-c.so"))
    library.clsignal_last_error.restype = ctypes.c_char_p
    status = getattr(library, name)(*map(argument_for, parameters.split(",")))
    if result == "void":
        assert name.endswith("_destroy")
    else:
        assert status == 1
        assert library.clsignal_last_error()
