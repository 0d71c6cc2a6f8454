"""The package's own exceptions. The library's other errors are ValueError, NotImplementedError and MemoryError."""


class NoDeviceError(RuntimeError):
    """No OpenCL device matches the selector."""


class DeviceError(RuntimeError):
    """The device's compiler refused a kernel, or the device failed to run a call."""


class BusyError(RuntimeError):
    """Another thread is using the operator."""
