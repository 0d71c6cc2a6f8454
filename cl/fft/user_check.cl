// A kernel that only calls the user's functions, so that the build log shows a mistake in them and nothing else.
// Expects: SCALAR, SCALAR2, MAP_FORM, and the flags USER_LOAD, USER_SPECTRUM, USER_STORE and USER_MAP.
kernel void check_user_functions(global SCALAR2* value, uint index, ulong transform, global const SCALAR* data) {
#if USER_LOAD
    *value = load(*value, index, transform, data);
#endif
#if USER_SPECTRUM
    *value = spectrum(*value, index, transform, data);
#endif
#if USER_MAP && MAP_FORM == 1
    *value = map(*value, transform, data);
#elif USER_MAP && MAP_FORM == 2
    *value = map(value[0], value[1], transform, index, data);
#elif USER_MAP
    const SCALAR2 values[1] = {*value};
    *value = map(values, values, transform, index, data);
#endif
#if USER_STORE
    *value = store(*value, index, transform, data);
#endif
}
