id: clsignal_chain
label: Chain (clsignal)
category: '[clsignal]'
flags: [python]

parameters:
-   id: steps
    label: Steps
    dtype: string
    default: shift:0 lowpass:4k decimate:2
-   id: samp_rate
    label: Sample Rate
    dtype: real
    default: samp_rate
-   id: input_type
    label: Input Type
    dtype: enum
    options: [cf32, f32, ci16, i16, ci8, cu8]
    option_labels: [Complex, Float, Complex int16, Short, Complex int8, Pairs of unsigned bytes]
    option_attributes:
        dtype: [complex, float, sc16, short, sc8, byte]
        vlen: [1, 1, 1, 1, 1, 2]
    hide: part
-   id: output_type
    label: Output Type
    dtype: enum
    options: [complex, float]
    option_labels: [Complex, Float]
    hide: part
-   id: inputs
    label: Num Inputs
    dtype: int
    default: '1'
    hide: part
-   id: outputs
    label: Num Outputs
    dtype: int
    default: '1'
    hide: part
-   id: vlen
    label: Output Vector Length
    dtype: int
    default: '1'
    hide: part
-   id: device
    label: Device
    dtype: string
    default: ''
    hide: part

inputs:
-   domain: stream
    dtype: ${ input_type.dtype }
    vlen: ${ input_type.vlen }
    multiplicity: ${ inputs }
-   domain: message
    id: freq
    optional: true
-   domain: message
    id: steps
    optional: true

outputs:
-   domain: stream
    dtype: ${ output_type }
    vlen: ${ vlen }
    multiplicity: ${ outputs }

asserts:
- ${ inputs > 0 }
- ${ outputs > 0 }
- ${ vlen > 0 }

templates:
    imports: |-
        from gnuradio import clsignal
    make: |-
        clsignal.chain(${steps}, ${samp_rate}, "${input_type}", ${inputs}, ${outputs}, device=${device})
    callbacks:
    - set_steps(${steps})

documentation: |-
    Runs the steps of the command `clsignal run` in one block. `clsignal run --help` lists the steps.
    To follow a variable, write Steps as "shift:%s lowpass:100k decimate:10" % offset, and not as an f-string.
    The values of shifts, filters and gains can change while the graph runs.
    Output Type and Output Vector Length must state what the steps give, or the graph refuses to connect.
    Each input is one channel. The outputs share the channels equally.
    A number on the port freq retunes the first shift, within half the rate.
    A symbol on the port steps replaces Steps.
    Device selects an OpenCL device, such as gpu, or native. Empty means the first GPU, or native if there is none.

file_format: 1
