// A scene, built for a device.
#pragma once

#include "common/device.hpp"
#include "common/picture.hpp"
#include "toy/scene.hpp"

namespace weft::toy {

class Shader {
 public:
  /// Takes the scene's only kernel, or else the one named like the scene. Its arguments must be
  /// (global uint* rgba, float width, float height, int width), then optionally (float time).
  Shader(const OpenDevice& device, const Scene& scene);

  bool takes_time() const { return takes_time_; }
  Picture render(Extent extent, double time = 0);

 private:
  const OpenDevice& device_;
  cl::Kernel kernel_;
  bool takes_time_;
};

}  // namespace weft::toy
