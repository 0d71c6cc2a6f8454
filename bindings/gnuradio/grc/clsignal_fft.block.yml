id: clsignal_fft
label: FFT (clsignal)
category: '[clsignal]'
flags: [python]

parameters:
-   id: type
    label: Input Type
    dtype: enum
    options: [complex, float]
    option_labels: [Complex, Float]
    option_attributes:
        letter: [c, f]
    hide: part
-   id: fft_size
    label: FFT Size
    dtype: int
    default: '1024'
-   id: forward
    label: Forward/Reverse
    dtype: enum
    options: ['True', 'False']
    option_labels: [Forward, Reverse]
-   id: window
    label: Window
    dtype: real_vector
    default: window.blackmanharris(1024)
-   id: shift
    label: Shift
    dtype: enum
    options: ['True', 'False']
    option_labels: ['Yes', 'No']
-   id: device
    label: Device
    dtype: string
    default: ''
    hide: part

inputs:
-   domain: stream
    dtype: ${ type }
    vlen: ${ fft_size }
-   domain: message
    id: window
    optional: true

outputs:
-   domain: stream
    dtype: complex
    vlen: ${ fft_size }

asserts:
- ${ fft_size > 0 }
- ${ len(window) in (0, fft_size) }

templates:
    imports: |-
        from gnuradio import clsignal
        from gnuradio.fft import window
    make: |-
        clsignal.fft_v${type.letter}c(${fft_size}, ${forward}, ${window}, ${shift}, device=${device})
    callbacks:
    - set_window(${window})

documentation: |-
    Replaces FFT.
    A vector of floats on the port window replaces the window.
    Device selects an OpenCL device, such as gpu, or native. Empty means the first GPU, or native if there is none.

file_format: 1
