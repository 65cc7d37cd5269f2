// A queue's work, on a CUDA stream of its own.
#pragma once

#include <memory>

#include "devices/cuda/card.hpp"
#include "runtime/stream.hpp"

namespace weft::cuda {

std::unique_ptr<Stream> create_stream(Card& card);

}  // namespace weft::cuda
