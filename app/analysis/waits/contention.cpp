#include "analysis/waits/contention.h"

#include "analysis/carveout.h"
#include "analysis/waits/dependencies.h"
#include "analysis/waits/work.h"

#include <algorithm>

namespace warpsight {
namespace {

/// The GPU is examined this long before a wait ends: clear of the blocks that are already leaving to make room.
constexpr Nanos lookBackNs = 15'000;

/// Far more than a GPU runs at once. It keeps the cost linear, however many streams stand ready.
constexpr std::size_t mostRivals = 512;

/// An amount of each resource, indexed by Limiter.
using Amounts = std::array<std::uint64_t, 4>;

Occupancy occupancyOfLaunch(const Trace& trace, Index id) {
    const Launch& launch = trace.launches[id];
    return occupancyOf(trace.deviceOf(launch), trace.kernels[launch.kernel], launch.shape);
}

struct BlockNeeds {
    Amounts amounts{};
    Carveout carveout;
};

BlockNeeds blockNeeds(const Trace& trace, Index id) {
    const Launch& launch = trace.launches[id];
    const Occupancy occupancy = occupancyOfLaunch(trace, id);
    return {{launch.shape.warpsPerBlock(), occupancy.registersPerBlock, occupancy.sharedBytesPerBlock, 1},
            carveoutOf(trace.deviceOf(launch), occupancy, launch.shape)};
}

/// What the blocks of some launches held on each SM at one time.
class Residents {
public:
    Residents(const TraceIndex& index, const Device& device, const std::vector<Index>& launches, Nanos timeNs)
        : m_trace(index.trace()), m_device(device), m_sms(device.smIds.back() + 1) {
        for (const Index launch : launches) {
            if (m_trace.launches[launch].startNs > timeNs) continue;
            const BlockNeeds needs = blockNeeds(m_trace, launch);
            std::uint64_t blocks = 0;
            index.blocks(launch).during(instant(timeNs), [&](Index, const Stamp& block) {
                BlockNeeds& held = m_sms[block.sm];
                for (std::size_t i = 0; i < needs.amounts.size(); ++i) held.amounts[i] += needs.amounts[i];
                held.carveout.chosenBytes = std::max(held.carveout.chosenBytes, needs.carveout.chosenBytes);
                ++blocks;
            });
            for (std::size_t i = 0; i < needs.amounts.size(); ++i)
                m_largestShare[i] = std::max(m_largestShare[i], {blocks * needs.amounts[i], launch});
        }
    }

    /// What keeps the launch's blocks off the most SMs; nothing if an SM has room for one.
    std::optional<Shortage> shortageFor(Index launch) const {
        const BlockNeeds needs = blockNeeds(m_trace, launch);
        const Amounts totals{m_device.warpsPerSm, m_device.registersPerSm, m_device.sharedBytesPerSm,
                             m_device.blocksPerSm};
        Amounts smsLacking{};
        bool fitsButForCarveout = false;
        for (const SmId sm : m_device.smIds) {
            const BlockNeeds& held = m_sms[sm];
            if (held.amounts.back() == 0) return std::nullopt;
            std::size_t i = 0;
            while (i < totals.size() && held.amounts[i] + needs.amounts[i] <= totals[i]) ++i;
            if (i < totals.size()) {
                ++smsLacking[i];
                continue;
            }
            constexpr auto shared = static_cast<std::size_t>(Limiter::Shared);
            if (std::max<std::uint64_t>(needs.carveout.leastBytes, held.amounts[shared] + needs.amounts[shared]) <=
                held.carveout.chosenBytes)
                return std::nullopt;
            fitsButForCarveout = true;
        }
        if (fitsButForCarveout) return Shortage{Shortage::Kind::Carveout, Limiter::Shared};
        return Shortage{Shortage::Kind::Full,
                        static_cast<Limiter>(std::ranges::max_element(smsLacking) - smsLacking.begin())};
    }

    Index largestHolderOf(Limiter resource) const {
        const auto& [share, launch] = m_largestShare[static_cast<std::size_t>(resource)];
        return share > 0 ? launch : m_largestShare.back().second;
    }

private:
    const Trace& m_trace;
    const Device& m_device;
    std::vector<BlockNeeds> m_sms; ///< By id: the sum of their blocks' amounts, and the largest carveout among them.
    std::array<std::pair<std::uint64_t, Index>, 4> m_largestShare{};
};

/// For a launch without records: whether its shape alone says that it takes the whole GPU while it runs.
bool mustFillGpu(const Trace& trace, Index id) {
    const Launch& launch = trace.launches[id];
    const Occupancy occupancy = occupancyOfLaunch(trace, id);
    const Device& device = trace.deviceOf(launch);
    const std::uint64_t wave = occupancy.blocksPerWave;
    const bool takesEverySlot = occupancy.blocksPerSm * launch.shape.warpsPerBlock() == device.warpsPerSm;
    return wave > 0 && launch.shape.grid.count() >= wave + (takesEverySlot ? 0 : 1);
}

} // namespace

Contention::Contention(const TraceIndex& index, std::vector<Nanos> readyNs)
    : m_index(index), m_trace(index.trace()), m_readyNs(std::move(readyNs)),
      m_contenders(m_readyNs.size(), [&](std::size_t i) {
          const Launch& launch = m_trace.launches[i];
          return launch.hasTimes() ? std::optional(Span{m_readyNs[i], spanOf(launch).endNs}) : std::nullopt;
      }) {
    for (Index launch = 0; launch < m_trace.launches.size(); ++launch) {
        Nanos& lastNs = m_lastBlockNs.emplace_back(startOf(launch));
        for (const Stamp& block : index.blocks(launch).stamps())
            if (block.state != Stamp::Missing) lastNs = std::max(lastNs, block.startNs);
    }
}

int Contention::priorityOf(Index launch) const {
    return m_trace.streams[m_trace.launches[launch].stream].priority;
}

std::uint64_t Contention::blocksWaitingAt(Index launch, Nanos timeNs) const {
    const BlockIndex& blocks = m_index.blocks(launch);
    return blocks.tree().all().count - blocks.startedBy(timeNs);
}

std::vector<Index> Contention::rivalsOf(Index launch, Span window) const {
    std::vector<Index> rivals;
    const auto worthEntering = [&](const SpanTree::Group& group) {
        return rivals.size() < mostRivals && group.hull.overlaps(window);
    };
    m_contenders.walk(worthEntering, [&](Index other) {
        const Launch& rival = m_trace.launches[other];
        if (other != launch && rival.hasTimes() && m_index.deviceOf(other) == m_index.deviceOf(launch) &&
            Span{m_readyNs[other], rival.endNs}.overlaps(window))
            rivals.push_back(other);
    });
    return rivals;
}

/// A running launch that was still placing blocks. It takes room as fast as room appears, even if slots look free.
std::optional<Contention::Obstacle> Contention::queueAhead(Index launch, const std::vector<Index>& rivals,
                                                           Nanos timeNs) const {
    for (const Index rival : rivals) {
        if (startOf(rival) + clockSlackNs > timeNs) continue;
        const bool recorded = m_index.blocks(rival).tree().all().count > 0;
        if (recorded ? m_lastBlockNs[rival] <= timeNs : !mustFillGpu(m_trace, rival)) continue;
        const bool queued = recorded && priorityOf(rival) <= priorityOf(launch);
        return Obstacle{
            rival, {queued ? Shortage::Kind::Queue : Shortage::Kind::Full, occupancyOfLaunch(m_trace, rival).limiter}};
    }
    return std::nullopt;
}

std::optional<Contention::Obstacle> Contention::obstacleTo(Index launch, Span gap) const {
    const Nanos timeNs = gap.endNs - std::min(gap.lengthNs() / 2, lookBackNs);
    const std::vector<Index> rivals = rivalsOf(launch, instant(timeNs));
    if (rivals.empty()) return std::nullopt;
    if (auto queue = queueAhead(launch, rivals, timeNs)) return queue;

    const Residents residents(m_index, m_trace.deviceOf(m_trace.launches[launch]), rivals, timeNs);
    if (const auto shortage = residents.shortageFor(launch))
        return Obstacle{residents.largestHolderOf(shortage->resource), *shortage};
    for (const Index rival : rivals) {
        const bool ahead =
            std::pair(priorityOf(rival), m_readyNs[rival]) <= std::pair(priorityOf(launch), m_readyNs[launch]);
        if (const auto shortage = ahead && startOf(rival) > timeNs ? residents.shortageFor(rival) : std::nullopt)
            return Obstacle{rival, {Shortage::Kind::Queue, shortage->resource}};
    }
    return std::nullopt;
}

/// First the time in the queue, while earlier launches placed their blocks, and then the time at its head.
void Contention::addWaitsForRoom(Index launch, Span gap, std::vector<Wait>& waits) const {
    Nanos headNs = gap.startNs;
    for (const Index rival : rivalsOf(launch, gap))
        if (m_lastBlockNs[rival] < gap.endNs) headNs = std::max(headNs, m_lastBlockNs[rival]);
    if (headNs - gap.startNs < 2 * lookBackNs || gap.endNs - headNs < 2 * lookBackNs) headNs = gap.endNs;
    for (const Span span : {Span{gap.startNs, headNs}, Span{headNs, gap.endNs}}) {
        if (span.lengthNs() == 0) continue;
        Wait& wait = waits.emplace_back(Wait{launchWork(m_trace, launch), WaitReason::Unknown, span});
        const std::optional<Obstacle> obstacle = obstacleTo(launch, span);
        if (!obstacle) continue;
        wait = {wait.work, WaitReason::NoRoom, span, launchWork(m_trace, obstacle->launch), obstacle->shortage};
        if (wait.shortage.kind == Shortage::Kind::Queue)
            wait.shortage.blocksAhead = blocksWaitingAt(obstacle->launch, span.startNs + clockSlackNs);
    }
}

std::vector<Wait> Contention::explain(Index launch, Span gap) const {
    const TrackItem work = launchWork(m_trace, launch);
    std::vector<Wait> waits;
    addWaitsForRoom(launch, gap, waits);
    if (std::ranges::count(waits, WaitReason::NoRoom, &Wait::reason) == 0) return {};

    // Higher priorities are to blame from when the first was given room that this launch was waiting for.
    std::optional<Wait> outranked;
    for (const Index rival : rivalsOf(launch, gap)) {
        if (priorityOf(rival) >= priorityOf(launch)) continue;
        const Nanos firstNs = startOf(rival);
        const bool wasPlacing = firstNs > gap.startNs || m_lastBlockNs[rival] > gap.startNs + clockSlackNs;
        const Span span{std::max(firstNs, gap.startNs), std::min(m_trace.launches[rival].endNs, gap.endNs)};
        if (!wasPlacing || span.lengthNs() < clockSlackNs) continue;
        if (!outranked) outranked = {work, WaitReason::Priority, span};
        if (span.endNs >= outranked->span.endNs) outranked->cause = launchWork(m_trace, rival);
        outranked->span = outranked->span.united(span);
    }
    if (!outranked) return waits;

    waits.clear();
    Span& span = outranked->span;
    if (span.startNs - gap.startNs < lookBackNs) span.startNs = gap.startNs;
    if (gap.endNs - span.endNs < lookBackNs) span.endNs = gap.endNs;
    if (span.startNs > gap.startNs) addWaitsForRoom(launch, {gap.startNs, span.startNs}, waits);
    waits.push_back(*outranked);
    if (span.endNs < gap.endNs) addWaitsForRoom(launch, {span.endNs, gap.endNs}, waits);
    return waits;
}

std::vector<Overtaking> Contention::overtakings() const {
    std::vector<Overtaking> found;
    if (m_trace.streams.empty()) return found;
    const int lowest = std::ranges::max(m_trace.streams, {}, &Stream::priority).priority;
    for (Index by = 0; by < m_trace.launches.size(); ++by) {
        if (!m_trace.launches[by].hasTimes() || priorityOf(by) == lowest) continue;
        const Nanos firstNs = startOf(by);
        for (const Index rival : rivalsOf(by, instant(firstNs))) {
            if (priorityOf(rival) <= priorityOf(by) || startOf(rival) + clockSlackNs > firstNs) continue;
            const Nanos endNs = std::min(m_trace.launches[by].endNs, m_trace.launches[rival].endNs);
            const std::uint64_t waiting = blocksWaitingAt(rival, firstNs + clockSlackNs);
            if (waiting == 0) continue;
            found.push_back({rival, by, {firstNs, endNs}, waiting});
            break;
        }
    }
    return found;
}

} // namespace warpsight
