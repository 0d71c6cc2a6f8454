"""One block for a whole chain of steps."""

from . import _blocks


class chain(_blocks.chain):
    """Runs the steps of `clsignal run`, such as "shift:300k lowpass:100k decimate:10", in one block.

    `sample_rate` is the input's rate in Hz.
    `input_type` is cf32, f32, ci16, i16, ci8, cu8, cf64 or f64. Integers are scaled to a full scale of 1.
    Each of the `inputs` ports is one channel.
    With C output channels, an item on each of the `outputs` ports has C / `outputs` samples, or as many spectra.
    """

    def __init__(
        self,
        steps: str,
        sample_rate: float,
        input_type: str = "cf32",
        inputs: int = 1,
        outputs: int = 1,
        *,
        device: str = "",
    ) -> None:
        types = _blocks.sample_type.__members__
        if input_type not in types:
            raise ValueError(f"input_type is {input_type!r}, but must be one of {', '.join(types)}")
        super().__init__(steps, sample_rate, _blocks.chain_options(types[input_type], inputs, outputs, device))
