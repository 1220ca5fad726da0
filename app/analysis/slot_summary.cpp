#include "analysis/slot_summary.h"

#include "analysis/trace_index.h"
#include "trace/error.h"
#include "trace/parallel.h"

#include <algorithm>
#include <bit>

namespace warpsight {
namespace {

constexpr int tileBits = 8;
constexpr Nanos bucketsPerTile = 1 << tileBits;

Span tileSpan(int shift, Nanos startNs) {
    return {startNs, startNs + (bucketsPerTile << shift)};
}

/// The part of the window in which there may be warps.
Span busyPart(const TraceIndex& index, Span window) {
    std::optional<Span> hull;
    index.launchesDuring(window, [&](Index launch) {
        const SpanTree::Group all = index.blocks(launch).tree().all();
        if (all.count && all.hull.overlaps(window)) hull = hull.value_or(all.hull).united(all.hull);
    });
    if (!hull) return {window.startNs, window.startNs};
    return {std::max(hull->startNs, window.startNs), std::min(hull->endNs, window.endNs)};
}

SlotUse emptyCover(Span window, int shift, std::size_t rows) {
    const Nanos first = window.startNs >> shift;
    const Nanos count = window.lengthNs() > 0 ? ((window.endNs - 1) >> shift) - first + 1 : 0;
    return {first << shift, shift, static_cast<std::size_t>(count), rows};
}

/// Sums the warps themselves. Each costs two updates however long it is: a running sum fills the buckets between.
SlotUse sumWarps(const TraceIndex& index, Span window, int shift) {
    SlotUse use = emptyCover(busyPart(index, window), shift, index.sms().size());
    if (use.buckets == 0) return use;
    struct Change {
        Nanos lateNs = 0; ///< How far into the bucket its starts lie, less how far its ends do.
        Nanos warps = 0;  ///< Starts less ends.
    };
    struct Marked {
        std::size_t begin = 0;
        std::size_t end = 0;
    };
    const Span cover = use.span();
    const Nanos withinBucket = (Nanos{1} << shift) - 1;
    const std::size_t stride = use.buckets + 1;
    std::vector<Change> changes(stride * use.rows());
    std::vector<Marked> marked(use.rows() * hueCount); // Saves marking again under the many blocks that overlap.
    const auto offsetOf = [&](Nanos timeNs) { return std::clamp(timeNs, cover.startNs, cover.endNs) - cover.startNs; };

    index.launchesDuring(cover, [&](Index launch) {
        const BlockIndex& blocks = index.blocks(launch);
        const std::span<const Index> rowOf = index.rowsBySm(launch);
        const int hue = index.hueOf(launch);
        blocks.during(cover, [&](Index block, const Stamp& stamp) {
            const std::size_t row = rowOf[stamp.sm];
            Change* const line = &changes[row * stride];
            for (const Stamp& warp : blocks.warpsOf(block)) {
                if (warp.state == Stamp::Missing) continue;
                const Nanos from = offsetOf(warp.startNs);
                const Nanos to = offsetOf(spanOf(warp).endNs);
                line[from >> shift].lateNs += from & withinBucket;
                ++line[from >> shift].warps;
                line[to >> shift].lateNs -= to & withinBucket;
                --line[to >> shift].warps;
            }
            std::size_t begin = offsetOf(stamp.startNs) >> shift;
            const std::size_t end = ((offsetOf(spanOf(stamp).endNs) - 1) >> shift) + 1;
            Marked& done = marked[row * hueCount + hue];
            if (begin < done.begin || begin > done.end) done = {begin, begin};
            std::uint8_t* const hues = &use.hues[row * use.buckets];
            for (begin = done.end; begin < end; ++begin) hues[begin] |= 1U << hue;
            done.end = begin;
        });
    });

    const double perNs = 1.0 / static_cast<double>(withinBucket + 1);
    for (std::size_t row = 0; row < use.rows(); ++row) {
        Nanos resident = 0;
        for (std::size_t bucket = 0; bucket < use.buckets; ++bucket) {
            const Change& change = changes[row * stride + bucket];
            resident += change.warps;
            use.warps[row * use.buckets + bucket] = static_cast<float>(resident - change.lateNs * perNs);
        }
    }
    return use;
}

/// Adds `half`, whose buckets are half as wide, to `whole`.
void addHalf(const SlotUse& half, SlotUse& whole) {
    const std::size_t offset = (half.startNs - whole.startNs) >> half.shift;
    const std::size_t count = half.buckets;
    for (std::size_t row = 0; row < half.rows(); ++row) {
        const float* const fromWarps = &half.warps[row * count];
        const std::uint8_t* const fromHues = &half.hues[row * count];
        float* const warps = &whole.warps[row * whole.buckets];
        std::uint8_t* const hues = &whole.hues[row * whole.buckets];
        for (std::size_t bucket = 0; bucket < count; ++bucket) {
            warps[(offset + bucket) / 2] += fromWarps[bucket] / 2;
            hues[(offset + bucket) / 2] |= fromHues[bucket];
        }
    }
}

void copyOverlap(const SlotUse& from, SlotUse& to) {
    const Nanos startNs = std::max(from.startNs, to.startNs);
    const Nanos count = (std::min(from.span().endNs, to.span().endNs) - startNs) >> to.shift;
    if (count <= 0) return;
    for (std::size_t row = 0; row < to.rows(); ++row) {
        const std::size_t source = row * from.buckets + ((startNs - from.startNs) >> to.shift);
        const std::size_t target = row * to.buckets + ((startNs - to.startNs) >> to.shift);
        std::copy_n(&from.warps[source], count, &to.warps[target]);
        std::copy_n(&from.hues[source], count, &to.hues[target]);
    }
}

} // namespace

SlotUse::SlotUse(Nanos firstNs, int bucketShift, std::size_t bucketCount, std::size_t rows)
    : startNs(firstNs), shift(bucketShift), buckets(bucketCount), warps(buckets * rows), hues(buckets * rows) {}

struct SlotSummary::Builder {
    /// A sample decides only which tiles to keep, never what they hold.
    static constexpr std::size_t samplesPerTile = 256;

    const TraceIndex& index;
    std::map<std::pair<int, Nanos>, SlotUse>& tiles;
    std::size_t stride;
    std::vector<Nanos> edges;

    void sampleEdges() {
        std::size_t next = 0;
        for (const Launch& launch : index.trace().launches) {
            for (; next < launch.warps.size(); next += stride) {
                const Stamp& warp = launch.warps[next];
                if (warp.state != Stamp::Missing) edges.insert(edges.end(), {warp.startNs, warp.endNs});
            }
            next -= launch.warps.size();
        }
        std::ranges::sort(edges);
    }

    bool isHeavy(Span tile) const {
        const auto count = std::ranges::lower_bound(edges, tile.endNs) - std::ranges::lower_bound(edges, tile.startNs);
        return static_cast<std::size_t>(count) > samplesPerTile;
    }

    /// Notes the tile and those within it, as far as they are heavy.
    void choose(int shift, Nanos startNs) {
        const Span tile = tileSpan(shift, startNs);
        if (!isHeavy(tile)) return;
        tiles[{shift, startNs}] = {};
        if (shift == 0) return;
        choose(shift - 1, startNs);
        choose(shift - 1, tile.middleNs());
    }

    /// The tile without the halves that are kept as finer tiles.
    SlotUse sumOwnWarps(int shift, Nanos startNs) const {
        const Span tile = tileSpan(shift, startNs);
        SlotUse whole = emptyCover(busyPart(index, tile), shift, index.sms().size());
        for (const Span half : {Span{startNs, tile.middleNs()}, Span{tile.middleNs(), tile.endNs}})
            if (!tiles.contains({shift - 1, half.startNs})) copyOverlap(sumWarps(index, half, shift), whole);
        return whole;
    }
};

SlotSummary::SlotSummary(const TraceIndex& index, const std::stop_token& stop, std::size_t edgesPerTile) {
    Builder builder{index, m_tiles, (edgesPerTile / Builder::samplesPerTile) | 1};
    builder.sampleEdges();
    builder.choose(std::bit_width(static_cast<std::uint64_t>(index.whole().endNs >> tileBits)), 0);

    std::vector<decltype(m_tiles)::pointer> chosen;
    for (auto& tile : m_tiles) chosen.push_back(&tile);
    forEachInParallel(chosen.size(), [&](std::size_t i) {
        if (stop.stop_requested()) throw Error("Stopped");
        auto& [place, use] = *chosen[i];
        use = builder.sumOwnWarps(place.first, place.second);
    });
    // The finest come first, so each is whole before it is added to the one around it.
    for (const auto& [place, use] : m_tiles) {
        const auto [shift, startNs] = place;
        const auto around = m_tiles.find({shift + 1, startNs & -(bucketsPerTile << (shift + 1))});
        if (around != m_tiles.end()) addHalf(use, around->second);
    }
}

SlotUse SlotSummary::query(const TraceIndex& index, Span window, std::size_t mostBuckets) const {
    // Wider buckets than the top tile's would have no kept tile to come from.
    const auto most = std::max<std::uint64_t>(mostBuckets, 1);
    int shift = std::bit_width(static_cast<std::uint64_t>(std::max<Nanos>(window.lengthNs(), 1) - 1) / most);
    if (!m_tiles.empty()) shift = std::min(shift, m_tiles.rbegin()->first.first);

    SlotUse use = emptyCover(window, shift, index.sms().size());
    const Span cover = use.span();
    const Nanos tileNs = bucketsPerTile << shift;
    const Nanos firstNs = cover.startNs & -tileNs;
    forEachInParallel((cover.endNs - firstNs + tileNs - 1) / tileNs, [&](std::size_t tile) {
        const Nanos startNs = firstNs + static_cast<Nanos>(tile) * tileNs;
        if (const auto kept = m_tiles.find({shift, startNs}); kept != m_tiles.end()) {
            copyOverlap(kept->second, use);
        } else {
            const Span part{std::max(startNs, cover.startNs), std::min(startNs + tileNs, cover.endNs)};
            copyOverlap(sumWarps(index, part, shift), use);
        }
    });
    return use;
}

} // namespace warpsight
