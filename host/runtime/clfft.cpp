#include "runtime/clfft.hpp"

#include <utility>

#include "common/fail.hpp"

#ifdef CLSIGNAL_HAVE_CLFFT
#include "runtime/process.hpp"
#include "runtime/queue.hpp"

#include <clFFT.h>

#include <cstdlib>
#include <map>
#include <mutex>

namespace clsignal::runtime {
namespace {

// clFFT shares kernels among plans and sets their arguments without a lock, so one mutex serialises all calls.
// clFFT reuses handle numbers after a teardown, so the current owner of each handle is recorded.
struct Shared {
    std::mutex mutex;
    std::map<clfftPlanHandle, const ClfftPlan*> owners;
};

// After a teardown, the application may get one of the library's handle numbers for a plan in the same context.
// The library never runs a backward transform, so that transform's scale marks the library's plans.
constexpr cl_float own_mark = 0x1.c15162p-1F;

// Never destroyed, since a plan with static storage may outlive it.
Shared& shared() {
    static Shared& state = *new Shared;
    return state;
}

// clFFT complains on standard error if the process ends without a teardown.
void tear_down_at_exit() {
    [[maybe_unused]] static const int registered = std::atexit([] {
        if (!in_forked_child()) {
            clfftTeardown();
        }
    });
}

cl_context context_of(const Engine& engine) { return engine.queue().handle().getInfo<CL_QUEUE_CONTEXT>()(); }

void check_clfft(clfftStatus status, const Engine& engine, std::string_view action) {
    if (status != CLFFT_SUCCESS) {
        fail(status == CLFFT_BUILD_PROGRAM_FAILURE ? ErrorCode::build_failed : ErrorCode::unsupported,
             "clFFT could not {} on {}: {}", action, engine.facts().device.name, status_text(status));
    }
}

}  // namespace

ClfftPlan::ClfftPlan(Engine& engine, Specification specification)
    : engine_(engine), specification_(std::move(specification)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): shared() can throw only on its first use, which came before the plan
ClfftPlan::~ClfftPlan() {
    if (!in_forked_child()) {
        const std::scoped_lock lock(shared().mutex);
        if (is_intact()) {
            clfftDestroyPlan(&handle_);
        }
        std::erase_if(shared().owners, [this](const auto& entry) { return entry.second == this; });
    }
}

bool ClfftPlan::is_intact() const {
    const auto owner = shared().owners.find(handle_);
    cl_float mark = 0;
    return owner != shared().owners.end() && owner->second == this &&
           clfftGetPlanScale(handle_, CLFFT_BACKWARD, &mark) == CLFFT_SUCCESS && mark == own_mark;
}

void ClfftPlan::create() {
    cl::CommandQueue queue = engine_.queue().handle();
    const std::vector<std::size_t> fastest_first(specification_.shape.rbegin(), specification_.shape.rend());
    check_clfft(clfftCreateDefaultPlan(&handle_, context_of(engine_), static_cast<clfftDim>(fastest_first.size()),
                                       fastest_first.data()),
                engine_, "plan");
    shared().owners[handle_] = this;
    tear_down_at_exit();
    check_clfft(clfftSetPlanScale(handle_, CLFFT_BACKWARD, own_mark), engine_, "plan");
    check_clfft(clfftSetPlanPrecision(handle_, specification_.double_precision ? CLFFT_DOUBLE : CLFFT_SINGLE), engine_,
                "plan");
    check_clfft(clfftSetPlanBatchSize(handle_, specification_.batch), engine_, "plan");
    check_clfft(clfftBakePlan(handle_, 1, &queue(), nullptr, nullptr), engine_, "build its kernels");
}

// A buffer that clFFT allocates for itself would miss the engine's check for a lack of memory.
void ClfftPlan::reserve_scratch() {
    if (!scratch_) {
        std::size_t bytes = 0;
        check_clfft(clfftGetTmpBufSize(handle_, &bytes), engine_, "plan");
        scratch_ = engine_.allocate(bytes, "clFFT's scratch memory");
    }
}

void ClfftPlan::enqueue(const Memory& data) {
    require_own_process();
    const std::scoped_lock lock(shared().mutex);
    if (!is_intact()) {
        create();
    }
    reserve_scratch();
    cl_mem buffer = data.buffer();
    engine_.queue().submit("queue clFFT's transform", {}, [&](auto& queue, auto* after, auto* done) {
        // The wait list is empty, or holds only the previous command if the queue is out of order.
        const cl_event* before = after->empty() ? nullptr : &after->front()();
        return clfftEnqueueTransform(handle_, CLFFT_FORWARD, 1, &queue(), static_cast<cl_uint>(after->size()), before,
                                     &(*done)(), &buffer, nullptr, scratch_ ? scratch_->buffer() : nullptr);
    });
}

bool has_clfft() { return true; }

}  // namespace clsignal::runtime
#else
namespace clsignal::runtime {

ClfftPlan::ClfftPlan(Engine& engine, Specification specification)
    : engine_(engine), specification_(std::move(specification)) {}

ClfftPlan::~ClfftPlan() = default;

void ClfftPlan::enqueue(const Memory& /*data*/) { fail(ErrorCode::unsupported, "clsignal was built without clFFT"); }

bool has_clfft() { return false; }

}  // namespace clsignal::runtime
#endif
