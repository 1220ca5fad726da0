#include "analysis/tweak/sweep.h"

#include "analysis/tweak/launch_fit.h"

#include <algorithm>

namespace warpsight {
namespace {

Spread spreadOf(std::vector<double> values) {
    std::ranges::sort(values);
    return {values.front(), (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2, values.back()};
}

} // namespace

std::vector<std::uint32_t> sweepValues(ShapeField field, std::uint32_t from, std::uint32_t to, std::uint32_t count) {
    if (from > to) std::swap(from, to);
    const std::uint64_t unit = field == ShapeField::BlockX && to - from >= 4 * lanesPerWarp ? lanesPerWarp : 1;
    const std::uint64_t gaps = std::max(2U, count) - 1;
    const std::uint64_t step = std::max<std::uint64_t>(1, (to - from + gaps * unit - 1) / (gaps * unit)) * unit;
    std::vector<std::uint32_t> values{from};
    for (std::uint64_t value = from / unit * unit + step; value < to; value += step) values.push_back(value);
    if (to != from) values.push_back(to);
    return values;
}

void SweepSamples::add(const Trace& trace, const Launch& launch) {
    const Device& device = trace.deviceOf(launch);
    const Kernel& kernel = trace.kernels[launch.kernel];
    m_point.theoreticalShare = theoreticalSlotShare(device, occupancyOf(device, kernel, launch.shape), launch.shape);
    if (launch.status == Launch::Status::Rejected)
        m_point.refusal = whyIllegal(device, kernel, launch.shape).value_or("CUDA refused the launch");
    if (launch.status != Launch::Status::Finished) return;
    m_timesNs.push_back(static_cast<double>(launch.endNs - launch.startNs));
    if (const auto observed = observedOccupancy(trace, launch, BlockIndex(launch)))
        m_slotShares.push_back(observed->slotShare);
}

SweepPoint SweepSamples::point() const {
    SweepPoint point = m_point;
    point.samples = m_timesNs.size();
    if (!m_timesNs.empty()) point.timeNs = spreadOf(m_timesNs);
    if (!m_slotShares.empty()) point.slotShare = spreadOf(m_slotShares);
    return point;
}

} // namespace warpsight
