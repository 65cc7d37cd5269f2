// One level of a breadth-first search: nodes of the frontier mark their unvisited neighbours.
typedef struct {
  int first, count;
} Node;

kernel void run(global const Node* nodes, global const int* edges, global const char* frontier,
                global const char* visited, global char* reached, int count) {
  int node = get_global_id(0);
  if (node < count && frontier[node]) {
    for (int e = nodes[node].first; e < nodes[node].first + nodes[node].count; e++) {
      int neighbour = edges[e];
      if (!visited[neighbour]) reached[neighbour] = 1;
    }
  }
}
