// RUN: %opencl %s > %t.ll
// DEFINE: %{run} = %gpu -last-stage=simplify %t.ll
// RUN: %{run} -kernel=walk | FileCheck %s --check-prefix=DROPPED
// RUN: %{run} -kernel=top_is_the_last_element | FileCheck %s --check-prefix=DROPPED
// RUN: %{run} -kernel=records | FileCheck %s --check-prefix=DROPPED
// RUN: %{run} -kernel=push_without_a_store | FileCheck %s --check-prefix=KEPT
// RUN: %{run} -kernel=look_above_the_top | FileCheck %s --check-prefix=KEPT
// RUN: %{run} -kernel=half_of_a_record | FileCheck %s --check-prefix=KEPT
// RUN: %{run} -kernel=top_outlives_the_array | FileCheck %s --check-prefix=KEPT

// DROPPED:     alloca
// DROPPED-NOT: call {{.*}}memset
// KEPT:        call {{.*}}memset

kernel void walk(global int* tree) {
  int stack[32], depth = 0;
  stack[depth++] = get_global_id(0);
  while (depth > 0) {
    int node = stack[--depth];
    if (tree[2 * node]) stack[depth++] = tree[2 * node];
    if (tree[2 * node + 1]) stack[depth++] = tree[2 * node + 1];
  }
  tree[0] = depth;
}

kernel void top_is_the_last_element(global int* x, int n) {
  int stack[32], top = -1;
  for (int i = 0; i < n; i++) {
    if (x[i] > 0 || top < 0) stack[++top] = x[i];
    else x[i] = stack[top--];
  }
}

typedef struct { int node; float distance; } Entry;

kernel void records(global int* x, global float* y, int n) {
  Entry stack[16];
  uint depth = 0;
  for (int i = 0; i < n; i++) {
    if (x[i] > 0) stack[depth].node = i, stack[depth++].distance = y[i];
    else if (depth != 0) depth--, y[stack[depth].node] = stack[depth].distance;
  }
}

kernel void push_without_a_store(global int* x, int n) {
  int stack[32], depth = 0;
  for (int i = 0; i < n; i++) {
    if (x[i] > 9) stack[depth] = x[i];
    if (x[i] > 0) depth++;
    else x[i] = stack[--depth];
  }
}

kernel void look_above_the_top(global int* x, int n) {
  int stack[32], depth = 0;
  for (int i = 0; i < n; i++) {
    if (x[i] > 0) stack[depth++] = x[i];
    else x[i] = stack[depth];
  }
}

kernel void half_of_a_record(global int* x, global float* y, int n) {
  Entry stack[16];
  uint depth = 0;
  stack[x[0]].distance = 1;
  for (int i = 0; i < n; i++) {
    if (x[i] > 0) stack[depth++].node = i;
    else if (depth != 0) y[i] = stack[--depth].distance;
  }
}

kernel void top_outlives_the_array(global int* x, int n) {
  int depth = 0;
  for (int i = 0; i < n; i++) {
    int stack[32];
    for (int j = 0; j < x[i]; j++) stack[depth++] = j;
    x[i] = stack[--depth];
  }
}
