id: clsignal_freq_xlating_fir_filter
label: Frequency Xlating FIR Filter (clsignal)
category: '[clsignal]'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    default: ccf
    options: [ccc, ccf, fcc, fcf, scc, scf]
    option_labels:
    - Complex to complex, complex taps
    - Complex to complex, real taps
    - Float to complex, complex taps
    - Float to complex, real taps
    - Short to complex, complex taps
    - Short to complex, real taps
    option_attributes:
        input: [complex, complex, float, float, short, short]
        output: [complex, complex, complex, complex, complex, complex]
        taps: [complex_vector, real_vector, complex_vector, real_vector, complex_vector, real_vector]
    hide: part
-   id: decim
    label: Decimation
    dtype: int
    default: '1'
-   id: taps
    label: Taps
    dtype: ${ type.taps }
-   id: center_freq
    label: Center Frequency
    dtype: real
    default: '0'
-   id: samp_rate
    label: Sample Rate
    dtype: real
    default: samp_rate
-   id: device
    label: Device
    dtype: string
    default: ''
    hide: part

inputs:
-   domain: stream
    dtype: ${ type.input }
-   domain: message
    id: freq
    optional: true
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
        clsignal.freq_xlating_fir_filter_${type}(${decim}, ${taps}, ${center_freq}, ${samp_rate}, device=${device})
    callbacks:
    - set_taps(${taps})
    - set_center_freq(${center_freq})

documentation: |-
    Replaces Frequency Xlating FIR Filter.
    A number on the port freq retunes the block, with no jump in phase.
    A vector of floats or of complex numbers on the port taps replaces the taps.
    Device selects an OpenCL device, such as gpu, or native. Empty means the first GPU, or native if there is none.

file_format: 1
