// One of Floyd and Warshall's passes. The host launches it once for every node.
kernel void run(global uint* distance, uint n, uint via) {
  uint to = get_global_id(0), from = get_global_id(1);
  uint detour = distance[from * n + via] + distance[via * n + to];
  if (detour < distance[from * n + to]) distance[from * n + to] = detour;
}
