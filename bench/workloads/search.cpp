// Graphs, clustering and dynamic programming, in the manner of Rodinia.
#include <algorithm>
#include <cmath>

#include "bench.hpp"

namespace weft {
namespace {

void kmeans(Bench& bench) {
  const int points = 100'000 * bench.scale, clusters = 16, dimensions = 32;
  const auto features = noise<float>(points * dimensions, 0, 1);
  const auto centres = noise<float>(clusters * dimensions, 0, 1, 2);
  const auto out = bench.zeros<int>(points);
  bench.measure("kmeans", {{(points + 255) / 256 * 256}, {256}}, bench.upload(features),
                bench.upload(centres), out, points, clusters, dimensions);
  const auto expected = [&](int point) {
    std::vector<double> distance(clusters);
    for (int i = 0; i < clusters * dimensions; ++i) {
      distance[i / dimensions] +=
          std::pow(features[i % dimensions * points + point] - centres[i], 2);
    }
    return std::ranges::min_element(distance) - distance.begin();
  };
  bench.check(out, expected, {.outliers = 0.005});
}

void pathfinder(Bench& bench) {
  const int columns = 100'000 * bench.scale, rows = 21, strip = 256 - 2 * (rows - 1);
  const auto cost = noise<int>(rows * columns, 0, 10);
  const auto out = bench.zeros<int>(columns);
  bench.measure("pathfinder", {{(columns + strip - 1) / strip * 256}, {256}}, bench.upload(cost),
                out, columns, rows);
  std::vector<int> total(columns);
  for (int row = 0; row < rows; ++row) {
    const std::vector<int> above = total;
    for (int i = 0; i < columns; ++i) {
      const int sides = std::min(above[std::max(i - 1, 0)], above[std::min(i + 1, columns - 1)]);
      total[i] = std::min(sides, above[i]) + cost[row * columns + i];
    }
  }
  bench.check(out, [&](int i) { return total[i]; });
}

void alignment(Bench& bench) {
  constexpr int length = 32, gap = 2;
  const int pairs = 2048 * bench.scale;
  const auto first = noise<cl_uchar>(pairs * length, 0, 4),
             second = noise<cl_uchar>(pairs * length, 0, 4, 2);
  const auto out = bench.zeros<int>(pairs);
  bench.measure("alignment", {{pairs * length}, {length}}, bench.upload(first),
                bench.upload(second), out);
  bench.check(out, [&](int pair) {
    int score[length + 1][length + 1];
    for (int i = 0; i <= length; ++i) score[i][0] = score[0][i] = -gap * i;
    for (int i = 0; i < length; ++i) {
      for (int j = 0; j < length; ++j) {
        const int match = first[pair * length + i] == second[pair * length + j] ? 3 : -1;
        score[i + 1][j + 1] =
            std::max({score[i][j] + match, score[i][j + 1] - gap, score[i + 1][j] - gap});
      }
    }
    return score[length][length];
  });
}

void breadth_first(Bench& bench) {
  const int n = (1 << 19) * bench.scale;
  std::vector<int> nodes;
  int edge_count = 0;
  for (const int degree : noise<int>(n, 2, 10)) {
    nodes.insert(nodes.end(), {edge_count, degree});
    edge_count += degree;
  }
  const auto edges = noise<int>(edge_count, 0, n, 2);
  const auto frontier = noise<cl_char>(n, 0, 1.25, 3), visited = noise<cl_char>(n, 0, 1.5, 4);
  const auto out = bench.zeros<cl_char>(n);
  bench.measure("breadth_first", {{n}, {256}}, bench.upload(nodes), bench.upload(edges),
                bench.upload(frontier), bench.upload(visited), out, n);
  std::vector<char> adjacent(n);
  for (int node = 0; node < n; ++node) {
    for (int e = 0; e < nodes[2 * node + 1]; ++e) {
      adjacent[edges[nodes[2 * node] + e]] |= frontier[node];
    }
  }
  bench.check(out, [&](int node) { return adjacent[node] && !visited[node]; });
}

/// Many short launches, each with a new argument.
void shortest_paths(Bench& bench) {
  const int n = 256 * bench.side;
  auto distance = noise<cl_uint>(n * n, 1, 1000);
  const auto direct = bench.upload(distance);
  const auto out = bench.zeros<cl_uint>(n * n);
  cl_kernel kernel = bench.build("shortest_paths");
  bench.time([&] {
    const cl_int status = clEnqueueCopyBuffer(bench.queue, direct.memory, out.memory, 0, 0,
                                              n * n * sizeof(cl_uint), 0, nullptr, nullptr);
    require_success(status, "clEnqueueCopyBuffer");
    for (int via = 0; via < n; ++via) {
      bench.bind(kernel, out, n, via);
      bench.launch(kernel, {{n, n}, {16, 16}});
    }
  });
  for (int via = 0; via < n; ++via) {
    for (int from = 0; from < n; ++from) {
      cl_uint* row = &distance[from * n];
      for (int to = 0; to < n; ++to) row[to] = std::min(row[to], row[via] + distance[via * n + to]);
    }
  }
  bench.check(out, [&](int i) { return distance[i]; });
}

const Family family{
    {"kmeans", kmeans},
    {"pathfinder", pathfinder},
    {"alignment", alignment},
    {"breadth_first", breadth_first},
    {"shortest_paths", shortest_paths},
};

}  // namespace
}  // namespace weft
