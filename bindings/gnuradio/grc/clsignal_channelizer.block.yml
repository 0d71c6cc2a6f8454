id: clsignal_channelizer
label: Polyphase Channelizer (clsignal)
category: '[clsignal]'
flags: [python]

parameters:
-   id: nchans
    label: Channels
    dtype: int
    default: '4'
-   id: taps
    label: Taps
    dtype: real_vector
    default: '[]'
-   id: osr
    label: Oversampling Ratio
    dtype: real
    default: '1.0'
-   id: atten
    label: Attenuation
    dtype: real
    default: '100'
-   id: samp_delay
    label: Sample Delay
    dtype: int
    default: '0'
    hide: part
-   id: ch_map
    label: Channel Map
    dtype: int_vector
    default: '[]'
-   id: device
    label: Device
    dtype: string
    default: ''
    hide: part

inputs:
-   domain: stream
    dtype: complex
-   domain: message
    id: taps
    optional: true

outputs:
-   domain: stream
    dtype: complex
    multiplicity: ${ nchans }
    optional: true

asserts:
- ${ nchans > 0 }

templates:
    imports: |-
        from gnuradio import clsignal
        from gnuradio.filter import firdes
    make: |-
        clsignal.channelizer_ccf(${nchans}, ${taps}, ${osr}, ${atten}, device=${device})
        self.${id}.set_channel_map(${ch_map})
        self.${id}.declare_sample_delay(${samp_delay})
    callbacks:
    - set_taps(${taps})
    - set_channel_map(${ch_map})

documentation: |-
    Replaces Polyphase Channelizer. The last outputs may stay unconnected.
    A vector of floats on the port taps replaces the prototype filter.
    Device selects an OpenCL device, such as gpu, or native. Empty means the first GPU, or native if there is none.

file_format: 1
