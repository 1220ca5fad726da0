// The loops in a kernel's PTX that make its blocks' durations depend on its grid.
#pragma once

#include <string_view>

namespace warpsight {

/// Whether a kernel's PTX has a loop that advances by a multiple of the grid's size, as `i += gridDim.x * blockDim.x`.
bool hasGridStrideLoop(std::string_view ptx);

/// Whether it has a loop that reads a counter until that reaches the grid's size: a barrier for all of its blocks.
bool hasGridBarrier(std::string_view ptx);

} // namespace warpsight
