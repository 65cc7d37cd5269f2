#include "devices/cuda/graphs.hpp"

#include <algorithm>

#include "devices/cuda/driver.hpp"
#include "devices/cuda/kernel.hpp"
#include "support/log.hpp"

namespace weft::cuda {
namespace {

/// Building a graph costs about as much as launching its run so many times.
constexpr std::uint32_t sightings_for_a_graph = 3;
constexpr std::size_t most_runs = 64;

const Kernel& kernel_of(const BoundLaunch& launch) {
  return static_cast<const Kernel&>(*launch.kernel);
}

}  // namespace

bool Graphs::replay(std::span<const BoundLaunch> launches, StreamHandle stream) {
  Run& run = find(launches);
  // If the driver refuses, the launches can still go one by one.
  if (!run.graph && ++run.sightings == sightings_for_a_graph &&
      !run.graph.emplace(context_).build(launches)) {
    run.graph.reset();
  }
  if (run.graph) run.graph->launch(launches, stream);
  return run.graph.has_value();
}

Graphs::Run& Graphs::find(std::span<const BoundLaunch> launches) {
  key_.clear();
  for (const BoundLaunch& launch : launches) {
    const Kernel& kernel = kernel_of(launch);
    key_.insert(key_.end(), {kernel.serial(), kernel.count_calls(*launch.block)});
  }
  const auto [found, is_new] = runs_.try_emplace(key_);
  found->second.last_seen = ++clock_;
  if (is_new && runs_.size() > most_runs) {
    runs_.erase(
        std::ranges::min_element(runs_, {}, [](auto& run) { return run.second.last_seen; }));
  }
  return found->second;
}

bool Graphs::Graph::build(std::span<const BoundLaunch> launches) {
  Result result = driver().create_graph(&graph_, 0);
  NodeHandle last = nullptr;
  const auto add = [&](const KernelCall& call) {
    const NodeHandle before = last;
    if (result != Result::success) return;
    result =
        driver().add_kernel_node(&last, graph_, before ? &before : nullptr, before ? 1 : 0, &call);
    steps_.back().nodes.push_back(last);
  };
  for (const BoundLaunch& launch : launches) {
    steps_.push_back(
        {.range = *launch.block, .arguments = {launch.arguments.begin(), launch.arguments.end()}});
    kernel_of(launch).for_each_call(*launch.block, launch.arguments, parameters_, add);
  }
  if (result == Result::success) result = driver().instantiate_graph(&executable_, graph_, 0);
  if (result == Result::success) log(LogLevel::info, "made a graph of %zu launches", steps_.size());
  return result == Result::success;
}

bool Graphs::Graph::Step::is_set_for(const BoundLaunch& launch) const {
  return std::ranges::equal(launch.arguments, arguments) &&
         std::ranges::equal(std::as_bytes(std::span(launch.block, 1)),
                            std::as_bytes(std::span(&range, 1)));
}

/// Setting a node's arguments does not affect launches of the graph that the card already has.
void Graphs::Graph::launch(std::span<const BoundLaunch> launches, StreamHandle stream) {
  for (std::size_t index = 0; index < launches.size(); ++index) {
    const BoundLaunch& launch = launches[index];
    Step& step = steps_[index];
    if (step.is_set_for(launch)) continue;
    const NodeHandle* node = step.nodes.data();
    kernel_of(launch).for_each_call(
        *launch.block, launch.arguments, parameters_, [&](const KernelCall& call) {
          check(driver().set_kernel_node(executable_, *node++, &call), "change a graph");
        });
    step.range = *launch.block;
    std::ranges::copy(launch.arguments, step.arguments.begin());
  }
  check(driver().launch_graph(executable_, stream), "launch a graph");
}

Graphs::Graph::~Graph() {
  const Context::Scope scope(context_);
  context_.streams().when_idle([graph = graph_, executable = executable_] {
    if (executable != nullptr) driver().destroy_executable(executable);
    if (graph != nullptr) driver().destroy_graph(graph);
  });
}

}  // namespace weft::cuda
