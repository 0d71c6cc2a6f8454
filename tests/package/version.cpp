// Prints the linked library's version, and fails if the headers have another.
#include <clsignal/clsignal.hpp>
#include <iostream>

#if CLSIGNAL_VERSION_NUMBER < 200
#error "the number must be usable by the preprocessor"
#endif

int main() {
    const clsignal::Version linked = clsignal::version();
    std::cout << linked.major << '.' << linked.minor << '.' << linked.patch << '\n';
    return linked.number == CLSIGNAL_VERSION_NUMBER && linked.text == CLSIGNAL_VERSION ? 0 : 1;
}
