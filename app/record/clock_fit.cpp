#include "record/clock_fit.h"

#include <algorithm>

namespace warpsight {
namespace {

/// The clocks drift by less than 100 ns in this time, so one offset serves it.
constexpr Nanos windowNs = 4'000'000;
/// How far a bar reaches beyond its warps at one end, where the other end is not there to tell.
constexpr Nanos marginNs = 400;
/// A kernel's first warp follows its bar's start closely. The bar's end may wait far longer, as for pending atomics.
constexpr Nanos longestLeadNs = 600;

} // namespace

void ClockFit::addKernel(Nanos firstGpuNs, Nanos lastGpuNs, Nanos barStartNs, Nanos barEndNs) {
    addStart(firstGpuNs, barStartNs);
    m_bounds.push_back({lastGpuNs, barEndNs - lastGpuNs, false});
}

void ClockFit::addStart(Nanos firstGpuNs, Nanos barStartNs) {
    m_bounds.push_back({firstGpuNs, barStartNs - firstGpuNs, true});
}

void ClockFit::solve() {
    std::sort(m_bounds.begin(), m_bounds.end(), [](const Bound& a, const Bound& b) { return a.gpuNs < b.gpuNs; });
    for (std::size_t first = 0, end = 0; first < m_bounds.size(); first = end) {
        std::optional<Nanos> lower;
        std::optional<Nanos> upper;
        for (; end < m_bounds.size() && m_bounds[end].gpuNs < m_bounds[first].gpuNs + windowNs; ++end) {
            const Bound& bound = m_bounds[end];
            if (bound.isLower)
                lower = std::max(lower.value_or(bound.offsetNs), bound.offsetNs);
            else
                upper = std::min(upper.value_or(bound.offsetNs), bound.offsetNs);
        }
        const Nanos least = lower.value_or(upper.value_or(0) - 2 * marginNs);
        const Nanos most = upper.value_or(least + 2 * marginNs);
        const Nanos from = m_bounds[first].gpuNs;
        m_knots.push_back(
            {from + (m_bounds[end - 1].gpuNs - from) / 2, least + std::min((most - least) / 2, longestLeadNs), 0});
    }
    for (std::size_t i = 0; i + 1 < m_knots.size(); ++i)
        m_knots[i].slope = std::max(static_cast<double>(m_knots[i + 1].offsetNs - m_knots[i].offsetNs) /
                                        static_cast<double>(m_knots[i + 1].gpuNs - m_knots[i].gpuNs),
                                    -1.0);
}

Nanos ClockFit::operator()(Nanos gpuNs) const {
    if (m_knots.empty()) return gpuNs;
    const auto next =
        std::partition_point(m_knots.begin(), m_knots.end(), [&](const Knot& knot) { return knot.gpuNs <= gpuNs; });
    if (next == m_knots.begin()) return gpuNs + next->offsetNs;
    const Knot& knot = *(next - 1);
    return gpuNs + knot.offsetNs + static_cast<Nanos>(knot.slope * static_cast<double>(gpuNs - knot.gpuNs));
}

} // namespace warpsight
