// The least that shows a device to compile and run a kernel.
kernel void probe(global uint* answer, uint question) { *answer = question * question + 1; }
