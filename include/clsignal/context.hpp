// A device opened for use: its queue, its memory and the programs compiled for it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clsignal/buffer.hpp"
#include "clsignal/device.hpp"
#include "clsignal/export.hpp"
#include "clsignal/tuning.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

/// The set of kernels that operators choose from. Each family is written for one kind of hardware.
enum class KernelFamily {
    /// The family that CLSIGNAL_KERNELS names.
    /// Without that variable, short host calls run in `native`, and other calls in the family that suits the device.
    automatic,
    lanes,   ///< Kernels for CPUs, with explicit SIMD vectors and no barriers.
    group,   ///< Kernels for GPUs, with work-groups and local memory.
    clfft,   ///< The clFFT library, if clsignal was built with it. Only for Fft sizes with factors up to 13.
    native,  ///< C++ loops on the calling thread. Only for host calls, and not for OpenCL C of your own.
};

/// Settings for a Context and for every operator that is made on the context.
struct ContextOptions {
    /// Forces one kernel family. The default suits the device.
    KernelFamily kernels = KernelFamily::automatic;
    /// Whether kernels are chosen by measurement. By default, stored tuning records are used and nothing is measured.
    TuningOptions tuning{};
    /// Receives the messages that CLSIGNAL_LOG=1 would print, whether or not that variable is set: the device, the
    /// builds and the kernel choices. Standard error then gets none of them.
    /// A message has no "clsignal: " prefix and no final newline, and is valid only during the call.
    /// The callback runs on the thread that called the library, so threads that share a context may call it at once.
    /// The callback must not use the context or its operators. An exception from the callback is caught and ignored.
    /// The context keeps a copy of the callback until its last operator is destroyed.
    std::function<void(std::string_view)> log{};
};

/// An OpenCL device opened for use, with its command queue and its compiled programs. Every operator needs a context.
/// The native context has no device, and runs every call on the calling thread.
///
/// A context is a copyable handle that threads may share.
/// A context runs queued calls in order.
/// Host calls on several threads do not wait for each other, unless the context has adopted your own queue.
/// The contexts on one device share their compiled programs.
/// Operators, buffers and events keep the device open, so they may outlive the context.
class CLSIGNAL_API Context {
public:
    /// Opens the device that CLSIGNAL_DEVICE selects, or else the first device in devices() that works.
    Context();
    /// Opens the device that `selector` names. Throws ErrorCode::no_device if no device matches.
    /// A selector is "gpu", "cpu", an index into devices(), or part of a device's or a platform's name in any case.
    /// The selector "native" opens no OpenCL device, and needs no OpenCL runtime: every call runs on the calling
    /// thread. A native context throws ErrorCode::unsupported for buffers, for OpenCL C of your own and for the `nr`
    /// operators. An empty selector opens the default device, as Context() does.
    explicit Context(std::string_view selector, const ContextOptions& options = {});
    /// Opens one of the devices that devices() lists.
    explicit Context(const Device& device, const ContextOptions& options = {});

    /// Returns the device's name and limits.
    [[nodiscard]] const Device& device() const;

    /// Allocates `count` elements on the device, with every byte zero.
    template <class T>
    [[nodiscard]] Buffer<T> allocate(std::size_t count) const {
        static_assert(std::is_trivially_copyable_v<T>);
        return detail::typed<T>(make_buffer(nullptr, count, sizeof(T)));
    }

    /// Allocates a buffer on the device that holds a copy of `values`.
    template <detail::Contiguous R>
    [[nodiscard]] Buffer<detail::ValueOf<R>> upload(const R& values) const {
        using T = detail::ValueOf<R>;
        static_assert(std::is_trivially_copyable_v<T>);
        return detail::typed<T>(make_buffer(std::ranges::data(values), std::ranges::size(values), sizeof(T)));
    }

    /// Copies `values` to the start of `buffer`, after the work queued so far. Blocks.
    template <class T>
    void upload(std::span<const std::type_identity_t<T>> values, const Buffer<T>& buffer) const {
        write(values.data(), values.size(), sizeof(T), untyped(buffer));
    }

    /// Copies all of `buffer` to the start of `values`, after the work queued so far. Blocks.
    template <class T>
    void download(const Buffer<T>& buffer, std::span<std::type_identity_t<T>> values) const {
        read(untyped(buffer), values.data(), values.size(), sizeof(T));
    }

    /// Returns a copy of all of `buffer`, after the work queued so far. Blocks.
    template <class T>
    [[nodiscard]] std::vector<T> download(const Buffer<T>& buffer) const {
        std::vector<T> values(buffer.size());
        download(buffer, values);
        return values;
    }

    /// Blocks until all the work queued so far is done.
    void finish() const;

private:
    friend struct detail::Access;
    friend class AnyBuffer;
    explicit Context(std::shared_ptr<runtime::Engine> engine);

    detail::RawBuffer make_buffer(const void* values, std::size_t count, std::size_t element_bytes) const;
    void write(const void* values, std::size_t count, std::size_t element_bytes, const detail::RawBuffer& to) const;
    void read(const detail::RawBuffer& from, void* values, std::size_t room, std::size_t element_bytes) const;

    std::shared_ptr<runtime::Engine> engine_;
};

}  // namespace clsignal
