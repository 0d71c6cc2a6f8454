// An application with its own OpenCL-CLHPP, set up otherwise than the library's: with exceptions, and for OpenCL 1.1.
// It is linked statically, where the two copies could mix.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <numeric>

#include "clsignal/clsignal.hpp"
#include "clsignal/interop.hpp"

namespace {

namespace interop = clsignal::interop;

struct Application {
    static cl::Device first_device() {
        std::vector<cl::Platform> platforms;
        cl::Platform::get(&platforms);
        const std::string wanted = clsignal::Context().device().name;
        for (const cl::Platform& platform : platforms) {
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            for (const cl::Device& device : devices) {
                if (device.getInfo<CL_DEVICE_NAME>().find(wanted) != std::string::npos) {
                    return device;
                }
            }
        }
        throw std::runtime_error("the library's device is not listed");
    }

    /// Out of order, if that is wanted and the device can.
    [[nodiscard]] cl::CommandQueue new_queue(bool out_of_order = false) const {
        const cl_command_queue_properties wanted = out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
        return {context, device, wanted & device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>()};
    }

    cl::Device device = first_device();
    cl::Context context{device};
};

template <class Call>
void check_refused(const std::string& cause, const Call& call) {
    try {
        call();
        FAIL_CHECK("no error about ", cause);
    } catch (const clsignal::Error& error) {
        CHECK_MESSAGE(std::string(error.what()).find(cause) != std::string::npos, error.what());
    }
}

TEST_CASE_FIXTURE(Application, "a stream works between the application's own commands, on either kind of queue") {
    constexpr std::size_t size = 3000;
    std::vector<float> ramp(size);
    std::iota(ramp.begin(), ramp.end(), 1.0F);
    for (const bool out_of_order : {false, true}) {
        const cl::CommandQueue queue = new_queue(out_of_order);
        const cl::CommandQueue uploads = new_queue();
        const cl::Buffer memory(context, CL_MEM_READ_WRITE, (2 * size + 4) * sizeof(float));
        const clsignal::Context adopted = interop::adopt(queue());
        CHECK(interop::native(adopted) == queue());
        clsignal::Fir<float> difference(adopted, {1, -1}, {.method = clsignal::FirMethod::direct});
        const auto input = interop::view<float>(adopted, memory(), 1, size);
        const auto output = interop::view<float>(adopted, memory(), size + 3, size);
        CHECK(interop::native(output.view(2, 1)).offset_bytes == (size + 5) * sizeof(float));

        // Only the first call waits for the upload; the others must wait for the first.
        cl::UserEvent gate(context);
        const std::vector<cl::Event> after_gate{gate};
        cl::Event uploaded;
        uploads.enqueueWriteBuffer(memory, CL_FALSE, sizeof(float), size * sizeof(float), ramp.data(), &after_gate,
                                   &uploaded);
        clsignal::Event done;
        for (std::size_t start = 0; start < size; start += 300) {
            const clsignal::Event ready = start == 0 ? interop::event(adopted, uploaded()) : clsignal::Event();
            done = difference.enqueue(input.view(start, 300), output.view(start, 300), {ready}).done;
        }
        CHECK_FALSE(done.ready());
        gate.setStatus(CL_COMPLETE);
        uploads.finish();
        const std::vector after_filter{cl::Event(interop::native(done), true)};
        std::vector<float> result(size);
        queue.enqueueReadBuffer(memory, CL_TRUE, (size + 3) * sizeof(float), size * sizeof(float), result.data(),
                                &after_filter);
        CHECK(result == std::vector<float>(size, 1));
    }
}

TEST_CASE_FIXTURE(Application, "handles are retained, and given back") {
    const cl::Buffer memory(context, CL_MEM_READ_WRITE, 16);
    {
        const clsignal::Context adopted = interop::adopt(new_queue(true)());
        const auto buffer = interop::view<int>(adopted, memory(), 1, 3);
        CHECK(memory.getInfo<CL_MEM_REFERENCE_COUNT>() == 2);
        CHECK(interop::native(buffer).memory == memory());
        const auto orphan = interop::view<int>(adopted, cl::Buffer(context, CL_MEM_READ_WRITE, 8)(), 0, 2);
        adopted.upload(std::vector{4, 5}, orphan);
        CHECK(adopted.download(orphan) == std::vector{4, 5});
    }
    CHECK(memory.getInfo<CL_MEM_REFERENCE_COUNT>() == 1);
}

TEST_CASE_FIXTURE(Application, "wrong handles are refused by name, as the library's errors") {
    const clsignal::Context adopted = interop::adopt(new_queue()());
    cl::Buffer memory(context, CL_MEM_READ_WRITE, 16384);
    const cl_buffer_region region{8192, 8192};
    const cl::Buffer half = memory.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
    const Application other;
    const auto view = [&](const cl::Buffer& buffer, std::size_t offset = 0) {
        return interop::view<float>(adopted, buffer(), offset, 4);
    };
    clsignal::Fir<float> fir(adopted, {1, -1});
    check_refused("queue is null", [] { interop::adopt(nullptr); });
    check_refused("offset 4093", [&] { view(memory, 4093); });
    check_refused("another OpenCL context", [&] { view({other.context, CL_MEM_READ_WRITE, 64}); });
    check_refused("another OpenCL context", [&] { interop::event(adopted, cl::UserEvent(other.context)()); });
    check_refused("write-only", [&] { view({context, CL_MEM_WRITE_ONLY, 64}); });
    check_refused("read-only", [&] { fir.enqueue(view(memory), view({context, CL_MEM_READ_ONLY, 64})); });
    check_refused("overlap", [&] { fir.enqueue(view(memory), view(memory, 3)); });
    check_refused("overlap", [&] { fir.enqueue(view(memory, 2050), view(half)); });
}

}  // namespace
