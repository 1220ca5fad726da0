// A launch's blocks, found by time.
#pragma once

#include "analysis/span_tree.h"

#include <span>

namespace warpsight {

class BlockIndex {
public:
    /// One pass over the launch's warps. The launch must outlive the index.
    explicit BlockIndex(const Launch& launch);

    /// A stamp for each block, from its first warp's start to its last warp's end; empty if no warps were recorded.
    /// It is Missing only if all its warps are, and Entered if any is. `slot` is the lowest of its warps'.
    std::span<const Stamp> stamps() const { return m_warpsPerBlock == 1 ? m_warps : m_stamps; }

    std::span<const Stamp> warpsOf(Index block) const {
        return m_warps.subspan(block * m_warpsPerBlock, m_warpsPerBlock);
    }
    const SpanTree& tree() const { return m_tree; }

    /// Blocks that were seen to start but not to end.
    Index enteredOnly() const { return m_enteredOnly; }
    Nanos shortestNs() const { return m_shortestNs; }
    Nanos longestNs() const { return m_longestNs; }
    /// The time for which its warps were resident, added up.
    double warpNs() const { return m_warpNs; }

    /// Calls `visit(block, stamp)` for each recorded block that overlaps the window, in order of block.
    template <class Visit>
    void during(Span window, const Visit& visit) const {
        const std::span<const Stamp> all = stamps();
        m_tree.near(window, [&](std::size_t block) {
            const Stamp& stamp = all[block];
            if (stamp.state != Stamp::Missing && spanOf(stamp).overlaps(window))
                visit(static_cast<Index>(block), stamp);
        });
    }

    /// How many recorded blocks had started by this time, those that start at it included.
    Index startedBy(Nanos timeNs) const;

private:
    std::span<const Stamp> m_warps;
    std::size_t m_warpsPerBlock;
    std::vector<Stamp> m_stamps; ///< Left empty for blocks of one warp, which are their warps.
    SpanTree m_tree;
    Index m_enteredOnly = 0;
    Nanos m_shortestNs = 0;
    Nanos m_longestNs = 0;
    double m_warpNs = 0;
};

} // namespace warpsight
