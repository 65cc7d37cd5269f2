// Next to no work, for timing what surrounds a kernel.
kernel void run(global int* count) { count[get_global_id(0)] += 1; }
