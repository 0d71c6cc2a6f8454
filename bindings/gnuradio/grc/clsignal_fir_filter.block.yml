id: clsignal_fir_filter
label: Decimating FIR Filter (clsignal)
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
-   id: decim
    label: Decimation
    dtype: int
    default: '1'
-   id: taps
    label: Taps
    dtype: ${ type.taps }
-   id: samp_delay
    label: Sample Delay
    dtype: int
    default: '0'
    hide: part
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
- ${ decim > 0 }

templates:
    imports: |-
        from gnuradio import clsignal
        from gnuradio.filter import firdes
    make: |-
        clsignal.fir_filter_${type}(${decim}, ${taps}, device=${device})
        self.${id}.declare_sample_delay(${samp_delay})
    callbacks:
    - set_taps(${taps})

documentation: |-
    Replaces Decimating FIR Filter. Long filters run by FFT, with no latency.
    A vector of floats or of complex numbers on the port taps replaces the taps.
    Device selects an OpenCL device, such as gpu, or native. Empty means the first GPU, or native if there is none.

file_format: 1
