// oneMKL's DFTI.
#include <mkl_dfti.h>

#include <memory>
#include <stdexcept>

#include "compare/transforms.hpp"

namespace compare {
namespace {

void check(MKL_LONG status) {
    if (status != DFTI_NO_ERROR) {
        throw std::runtime_error(DftiErrorMessage(status));
    }
}

// An offset and then row-major strides, for rows of `row_length`.
std::vector<MKL_LONG> strides_of(const std::vector<MKL_LONG>& shape, MKL_LONG row_length) {
    std::vector<MKL_LONG> strides(shape.size() + 1, 1);
    for (std::size_t axis = shape.size() - 1; axis > 0; --axis) {
        strides[axis] = strides[axis + 1] * (axis + 1 == shape.size() ? row_length : shape[axis]);
    }
    strides[0] = 0;
    return strides;
}

}  // namespace

HostTransform plan_mkl(const TransformSpec& spec) {
    const std::vector<MKL_LONG> shape(spec.shape.begin(), spec.shape.end());
    const DFTI_CONFIG_VALUE precision = spec.double_precision ? DFTI_DOUBLE : DFTI_SINGLE;
    const DFTI_CONFIG_VALUE domain = spec.real ? DFTI_REAL : DFTI_COMPLEX;
    DFTI_DESCRIPTOR_HANDLE handle = nullptr;
    const auto rank = static_cast<MKL_LONG>(shape.size());
    check(rank == 1 ? (DftiCreateDescriptor)(&handle, precision, domain, rank, shape.front())
                    : (DftiCreateDescriptor)(&handle, precision, domain, rank, shape.data()));
    const std::shared_ptr<DFTI_DESCRIPTOR> owned(handle, [](DFTI_DESCRIPTOR* held) { DftiFreeDescriptor(&held); });
    check(DftiSetValue(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE));
    check(DftiSetValue(handle, DFTI_THREAD_LIMIT, static_cast<MKL_LONG>(spec.threads)));
    check(DftiSetValue(handle, DFTI_NUMBER_OF_TRANSFORMS, static_cast<MKL_LONG>(spec.batch)));
    check(DftiSetValue(handle, DFTI_INPUT_DISTANCE, static_cast<MKL_LONG>(spec.distance())));
    check(DftiSetValue(handle, DFTI_OUTPUT_DISTANCE, static_cast<MKL_LONG>(spec.bins())));
    if (spec.real) {
        check(DftiSetValue(handle, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX));
        check(DftiSetValue(handle, DFTI_OUTPUT_STRIDES, strides_of(shape, shape.back() / 2 + 1).data()));
    }
    check(DftiCommitDescriptor(handle));
    return [owned, inverse = spec.inverse](const void* input, void* output) {
        check((inverse ? DftiComputeBackward : DftiComputeForward)(owned.get(), const_cast<void*>(input), output));
    };
}

}  // namespace compare
