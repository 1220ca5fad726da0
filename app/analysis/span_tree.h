// Finds items by time without sorting them: the hull of every 16 neighbours, of every 16 such groups, and so on.
// Items may overlap freely. Any order gives right answers; a query is quick when the order roughly follows time, as
// blocks and calls do. It takes under 2 bytes an item, and one pass to build.
#pragma once

#include "analysis/span.h"

namespace warpsight {

class SpanTree {
public:
    struct Group {
        Span hull;
        Index count = 0; ///< Of its items that have a span.
    };

    SpanTree() = default;

    /// `spanAt(i)` gives a Span, or an empty optional for an item to leave out.
    template <class SpanAt>
    SpanTree(std::size_t size, const SpanAt& spanAt) : m_size(size) {
        if (size == 0) return;
        m_levels.push_back(gather(size, [&](std::size_t i) {
            const std::optional<Span> span = spanAt(i);
            return span ? Group{*span, 1} : Group{};
        }));
        while (m_levels.back().size() > 1) {
            m_levels.push_back(gather(m_levels.back().size(), [&](std::size_t i) { return m_levels.back()[i]; }));
        }
    }

    Group all() const { return m_levels.empty() ? Group{} : m_levels.back().front(); }

    /// Asks `enter(group)` whether to look inside, from the top down, and calls `visit(i)` in order for every item of
    /// the smallest groups entered, those that were left out included.
    template <class Enter, class Visit>
    void walk(const Enter& enter, const Visit& visit) const {
        if (!m_levels.empty()) descend(m_levels.size() - 1, 0, enter, visit);
    }

    /// Visits every item that overlaps the window, and some of their neighbours.
    template <class Visit>
    void near(Span window, const Visit& visit) const {
        walk([&](const Group& group) { return group.hull.overlaps(window); }, visit);
    }

private:
    static constexpr std::size_t fanOut = 16;

    template <class GroupAt>
    static std::vector<Group> gather(std::size_t size, const GroupAt& groupAt) {
        std::vector<Group> groups((size + fanOut - 1) / fanOut);
        for (std::size_t group = 0; group < groups.size(); ++group) {
            Group whole;
            for (std::size_t i = group * fanOut; i < std::min(size, (group + 1) * fanOut); ++i) {
                const Group part = groupAt(i);
                if (part.count == 0) continue;
                whole.hull = whole.count ? whole.hull.united(part.hull) : part.hull;
                whole.count += part.count;
            }
            groups[group] = whole;
        }
        return groups;
    }

    template <class Enter, class Visit>
    void descend(std::size_t level, std::size_t at, const Enter& enter, const Visit& visit) const {
        const Group& group = m_levels[level][at];
        if (group.count == 0 || !enter(group)) return;
        const std::size_t end = std::min((at + 1) * fanOut, level ? m_levels[level - 1].size() : m_size);
        if (level == 0) {
            for (std::size_t i = at * fanOut; i < end; ++i) visit(i);
        } else {
            for (std::size_t i = at * fanOut; i < end; ++i) descend(level - 1, i, enter, visit);
        }
    }

    std::size_t m_size = 0;
    std::vector<std::vector<Group>> m_levels; ///< From the smallest groups up to one.
};

} // namespace warpsight
