// A kernel that only calls the user's functions, so that the build log shows a mistake in them and nothing else.
// Expects: SCALAR, SCALAR2, and the flags USER_LOAD, USER_SPECTRUM, USER_STORE and USER_MAP.
kernel void check_user_functions(global SCALAR2* value, uint index, ulong transform, global const SCALAR* data) {
#if USER_LOAD
    *value = load(*value, index, transform, data);
#endif
#if USER_SPECTRUM
    *value = spectrum(*value, index, transform, data);
#endif
#if USER_MAP
    *value = map(*value, transform, data);
#endif
#if USER_STORE
    *value = store(*value, index, transform, data);
#endif
}
