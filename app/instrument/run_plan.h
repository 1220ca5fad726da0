#pragma once

#include "instrument/nvcc_plan.h"
#include "instrument/process.h"

#include <functional>

namespace warpsight {

/// Performs the steps, with the host's front end on a second thread beside the device's work, which pays for the
/// twins. Each thread keeps the plan's order. Returns what the steps said, as nvcc would have said it, or throws that
/// as a BuildError, up to the first step that failed.
std::string runPlan(NvccPlan plan, const std::function<Captured(const NvccStep&)>& perform);

} // namespace warpsight
