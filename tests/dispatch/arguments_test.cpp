// Kernel arguments go by the names in the kernel's declaration.
#include "dispatch/ready_stage.hpp"
#include "runtime/access.hpp"
#include "support/testing.hpp"

namespace clsignal::test {
namespace {

using dispatch::ParameterType;

TEST_CASE("dispatch: a kernel's parameters are read through its macros" * tag::asan) {
    const auto parameters_for = [](SampleType type) {
        return dispatch::signature_of({dispatch::program_for("fft/group_lines.cl", {}, type, 1), "transform_lines"});
    };
    const std::vector<dispatch::KernelParameter> parameters = parameters_for(SampleType::cf32);
    REQUIRE(parameters.size() == 20);
    CHECK(parameters[0] == dispatch::KernelParameter{"input", ParameterType::memory});
    CHECK(parameters[5] == dispatch::KernelParameter{"first_transform", ParameterType::int64});
    CHECK(parameters[6] == dispatch::KernelParameter{"zero_point", ParameterType::float32});
    CHECK(parameters[19] == dispatch::KernelParameter{"chirp_spectrum", ParameterType::memory});
    CHECK(parameters_for(SampleType::cf64)[6].type == ParameterType::float64);
}

TEST_CASE("dispatch: arguments may come in any order, and one that is missing or does not fit is an error" *
          tag::asan) {
    const Context context = open_device();
    const Buffer<std::uint32_t> answer = context.allocate<std::uint32_t>(1);
    const runtime::MemoryPtr memory = untyped(answer).memory;
    dispatch::ReadyStage probe(*detail::Access::engine(context), {{.file = "common/probe.cl"}, "probe"},
                               {{"answer", memory}});
    probe.launch({{"unused", 1.5}, {"question", 6}, {"answer", memory}}, 1);
    CHECK(context.download(answer).front() == 37);

    check_error(ErrorCode::device_failure, {"question", "no value"}, [&] { probe.launch({{"qestion", 6}}, 1); });
    check_error(ErrorCode::device_failure, {"question", "does not fit"}, [&] {
        probe.launch({{"question", 1LL << 32}}, 1);
    });
    check_error(ErrorCode::device_failure, {"question", "does not fit"}, [&] {
        probe.launch({{"question", memory}}, 1);
    });
}

}  // namespace
}  // namespace clsignal::test
