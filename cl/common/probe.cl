// A trivial kernel, which shows that a device can compile and run a program.
kernel void probe(global uint* answer, uint question) { *answer = question * question + 1; }
