#include "analysis/block_index.h"

#include <limits>

namespace warpsight {
namespace {

Stamp stampOfBlock(std::span<const Stamp> warps) {
    const auto first = std::ranges::find_if(warps, [](const Stamp& warp) { return warp.state != Stamp::Missing; });
    if (first == warps.end()) return {};
    // In plain variables, since updating a Stamp's bit fields for each warp takes several times as long.
    Span span = spanOf(*first);
    std::uint64_t slot = first->slot;
    std::uint64_t state = first->state;
    for (const Stamp& warp : warps) {
        if (warp.state == Stamp::Missing) continue;
        span = span.united(spanOf(warp));
        slot = std::min<std::uint64_t>(slot, warp.slot);
        if (state != Stamp::Entered && warp.state != Stamp::Complete) state = warp.state;
    }
    return {span.startNs, span.endNs, first->cycles, first->sm, slot, state};
}

} // namespace

BlockIndex::BlockIndex(const Launch& launch) : m_warps(launch.warps), m_warpsPerBlock(launch.shape.warpsPerBlock()) {
    if (m_warps.empty()) return;
    const std::size_t count = m_warps.size() / m_warpsPerBlock;
    if (m_warpsPerBlock > 1) m_stamps.reserve(count);
    Nanos shortestNs = std::numeric_limits<Nanos>::max();
    m_tree = SpanTree(count, [&](std::size_t block) -> std::optional<Span> {
        const Stamp& stamp =
            m_warpsPerBlock == 1 ? m_warps[block] : m_stamps.emplace_back(stampOfBlock(warpsOf(block)));
        if (stamp.state == Stamp::Missing) return std::nullopt;
        if (stamp.state == Stamp::Entered) ++m_enteredOnly;
        Nanos warpNs = 0;
        for (const Stamp& warp : warpsOf(block)) warpNs += warp.state == Stamp::Missing ? 0 : warp.endNs - warp.startNs;
        m_warpNs += static_cast<double>(warpNs);
        const Span span = spanOf(stamp);
        shortestNs = std::min(shortestNs, span.lengthNs());
        m_longestNs = std::max(m_longestNs, span.lengthNs());
        return span;
    });
    m_shortestNs = std::min(shortestNs, m_longestNs);
}

Index BlockIndex::startedBy(Nanos timeNs) const {
    const std::span<const Stamp> all = stamps();
    Index count = 0;
    m_tree.walk(
        [&](const SpanTree::Group& group) {
            if (group.hull.endNs <= timeNs) count += group.count;
            return group.hull.contains(timeNs);
        },
        [&](std::size_t block) { count += all[block].state != Stamp::Missing && all[block].startNs <= timeNs; });
    return count;
}

} // namespace warpsight
