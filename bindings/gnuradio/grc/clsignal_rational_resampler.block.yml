id: clsignal_rational_resampler
label: Rational Resampler (clsignal)
category: '[clsignal]'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    default: ccf
    options: [ccc, ccf, fcc, fff, fsf, scc]
    option_labels:
    - Complex to complex, complex taps
    - Complex to complex, real taps
    - Float to complex, complex taps
    - Float to float, real taps
    - Float to short, real taps
    - Short to complex, complex taps
    option_attributes:
        input: [complex, complex, float, float, float, short]
        output: [complex, complex, complex, float, short, complex]
        taps: [complex_vector, real_vector, complex_vector, real_vector, real_vector, complex_vector]
    hide: part
-   id: interp
    label: Interpolation
    dtype: int
    default: '1'
-   id: decim
    label: Decimation
    dtype: int
    default: '1'
-   id: taps
    label: Taps
    dtype: ${ type.taps }
    default: '[]'
-   id: fbw
    label: Fractional BW
    dtype: real
    default: '0'
-   id: device
    label: Device
    dtype: string
    default: ''
    hide: part

inputs:
-   domain: stream
    dtype: ${ type.input }
-   domain: message
    id: taps
    optional: true

outputs:
-   domain: stream
    dtype: ${ type.output }

asserts:
- ${ interp > 0 }
- ${ decim > 0 }

templates:
    imports: |-
        from gnuradio import clsignal
        from gnuradio.filter import firdes
    make: |-
        clsignal.rational_resampler_${type}(${interp}, ${decim}, ${taps}, ${fbw}, device=${device})
    callbacks:
    - set_taps(${taps})

documentation: |-
    Replaces Rational Resampler. With no taps, the block designs the same filter as that block.
    A vector of floats or of complex numbers on the port taps replaces the taps.
    Device selects an OpenCL device, such as gpu, or native. Empty means the first GPU, or native if there is none.

file_format: 1
