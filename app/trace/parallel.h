#pragma once

#include <cstddef>
#include <functional>

namespace warpsight {

/// Calls `work` for each of 0 to count - 1, on several threads if there is enough to share. Rethrows a failure.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// Likewise, but calls `work(begin, end)` for even shares of 0 to count - 1, each of at most `mostPerShare`.
void forEachShare(std::size_t count, std::size_t mostPerShare,
                  const std::function<void(std::size_t, std::size_t)>& work);

} // namespace warpsight
