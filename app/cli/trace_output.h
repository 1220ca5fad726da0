#pragma once

#include <filesystem>
#include <vector>

namespace warpsight {

/// Throws if a trace cannot be written to `output`, or would replace one of `inputs` or a file of another kind. It
/// comes before the work, so that a long recording is not made in vain.
void checkTraceOutput(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs);

} // namespace warpsight
