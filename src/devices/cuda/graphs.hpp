// Replays a run of launches that keeps recurring as one CUDA graph, which costs the host about as
// much as two launches do.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "devices/cuda/context.hpp"
#include "runtime/stream.hpp"

namespace weft::cuda {

/// One stream's. A run recurs if its code does. Ranges and arguments that change are set anew.
class Graphs {
 public:
  explicit Graphs(Context& context) : context_(context) {}

  /// Returns false, having launched nothing, unless the run has a graph or has now earned one.
  bool replay(std::span<const BoundLaunch> launches, StreamHandle stream);

 private:
  /// Its nodes serve to name those of the executable.
  class Graph {
   public:
    explicit Graph(Context& context) : context_(context) {}
    Graph(const Graph&) = delete;
    ~Graph();

    /// Returns false if the driver refuses.
    bool build(std::span<const BoundLaunch> launches);
    void launch(std::span<const BoundLaunch> launches, StreamHandle stream);

   private:
    /// What one launch has become.
    struct Step {
      std::vector<NodeHandle> nodes;
      LaunchBlock range;
      std::vector<std::byte> arguments;

      bool is_set_for(const BoundLaunch& launch) const;
    };

    Context& context_;
    GraphHandle graph_ = nullptr;
    ExecutableHandle executable_ = nullptr;
    std::vector<Step> steps_;
    std::vector<void*> parameters_;
  };

  struct Run {
    std::uint32_t sightings = 0;
    std::uint64_t last_seen = 0;
    std::optional<Graph> graph;
  };

  Run& find(std::span<const BoundLaunch> launches);

  Context& context_;
  std::map<std::vector<std::uint64_t>, Run> runs_;
  std::vector<std::uint64_t> key_;  ///< Kept, so that a run that is known allocates nothing.
  std::uint64_t clock_ = 0;
};

}  // namespace weft::cuda
