// Copies one strided array to another of the same shape, and converts the values. Each work-item copies one element.
// Expects: SOURCE and TARGET, the types of an element's parts; SOURCE_PARTS and TARGET_PARTS, which are 1 or 2.
// Offsets and strides count bytes. The arrays have eight axes, of which the unused ones have the length 1.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef struct {
    long offset;
    long strides[8];
} Spacing;

typedef struct {
    long shape[8];
    Spacing source, target;
} Geometry;

kernel void strided_copy(global const char* source, global char* target, Geometry geometry, int conjugate) {
    source += geometry.source.offset;
    target += geometry.target.offset;
    long rest = get_global_id(0);
    for (int axis = 7; rest > 0; --axis) {
        const long index = rest % geometry.shape[axis];
        rest /= geometry.shape[axis];
        source += index * geometry.source.strides[axis];
        target += index * geometry.target.strides[axis];
    }
    global const SOURCE* from = (global const SOURCE*)source;
    global TARGET* to = (global TARGET*)target;
    to[0] = (TARGET)from[0];
#if TARGET_PARTS == 2 && SOURCE_PARTS == 2
    to[1] = (TARGET)(conjugate ? -from[1] : from[1]);
#elif TARGET_PARTS == 2
    to[1] = 0;
#endif
}
