#include "record/stamps.h"

#include "record/warp_record.h"
#include "trace/parallel.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <mutex>

namespace warpsight {
namespace {

using raw::ThreadRecord;
using raw::WarpRecord;

constexpr std::uint32_t fineStepNs = 64;

class StampReader {
public:
    StampReader(const LaunchRecords& records, const GpuClock& clock, const Device& device, const Launch& launch)
        : m_records(records), m_clock(clock), m_launch(launch), m_cyclesPerNs(device.clockKhz / 1e6),
          m_finished(launch.status == Launch::Status::Finished) {
        for (const SmId sm : device.smIds) m_sms.set(sm);
    }

    Stamp warp(std::size_t index, std::uint64_t block) const { return read(stampAt(m_records, index), block); }

    Stamp thread(std::size_t index, std::uint64_t block, std::uint32_t thread) const {
        const auto record = valueAt<ThreadRecord>(m_records.stamps, index);
        const Dim3 blockIdx{record.blockX, record.blockYZ & 0xffff, record.blockYZ >> 16};
        const Dim3 threadIdx{record.threadXYZ & 0x7ff, record.threadXYZ >> 11 & 0x7ff, record.threadXYZ >> 22};
        if (flatten(blockIdx, m_launch.shape.grid) != block || flatten(threadIdx, m_launch.shape.block) != thread ||
            record.entrySmLane >> 16 != thread % lanesPerWarp)
            return entered(block);
        Stamp stamp = read(record.stamp, block);
        if (stamp.state == Stamp::Complete && stamp.sm != (record.entrySmLane & 0xffff)) markMoved(stamp);
        return stamp;
    }

    /// All that an entry mark tells of the block's warps.
    Stamp entered(std::uint64_t block) const {
        const auto mark = markOf(m_records, block);
        if (!mark || !m_sms[smOf(mark->place)]) return {};
        const Nanos startNs = m_clock.toTrace(m_clock.unwrap(timerOf(mark->timeLow, mark->place)));
        if (!isWithin(startNs, startNs)) return {};
        return {startNs, std::max(startNs, m_launch.endNs), 0, smOf(mark->place), 0, Stamp::Entered};
    }

private:
    static void markMoved(Stamp& stamp) {
        stamp.state = Stamp::Moved;
        stamp.cycles = 0;
    }

    bool isWithin(Nanos startNs, Nanos endNs) const {
        // A stopped program's kernels run on for the moment that the rescue takes.
        constexpr Nanos rescueNs = 3'000'000'000;
        return startNs >= m_launch.startNs - slackNs && endNs <= m_launch.endNs + (m_finished ? slackNs : rescueNs);
    }

    Stamp read(const WarpRecord& record, std::uint64_t block) const {
        const Nanos endGpuNs = m_clock.unwrap(timerOf(record.endLow, record.place));
        Nanos durationNs = durationOf(record);
        const Nanos endNs = m_clock.toTrace(endGpuNs);
        const auto mark = markOf(m_records, block);
        if (!m_finished) {
            // Where a warp has not yet written, an earlier launch's record may still stand.
            const bool waits = !m_records.marks.empty() && !mark;
            if (waits || endNs < m_launch.startNs) return entered(block);
        }
        if (endNs - durationNs - startPeriodNs >= m_launch.startNs - slackNs) {
            if (mark) {
                const Nanos sinceEntry = endGpuNs - m_clock.unwrap(timerOf(mark->timeLow, mark->place));
                durationNs +=
                    std::max<Nanos>(sinceEntry - durationNs + startPeriodNs / 2, 0) / startPeriodNs * startPeriodNs;
            } else if (record.cycles < 0.1 * m_cyclesPerNs * durationNs ||
                       record.cycles > 2 * m_cyclesPerNs * (durationNs + 2048)) {
                return {};
            }
        }
        const Nanos startNs = m_clock.toTrace(endGpuNs - durationNs);
        if (!m_sms[smOf(record.place)] || !isWithin(startNs, endNs)) return entered(block);

        constexpr double cyclePeriod = 0x1p32;
        const double spare = static_cast<double>(durationNs) * m_cyclesPerNs - record.cycles;
        const auto wraps = spare < cyclePeriod / 2 ? 0 : static_cast<std::uint64_t>(std::round(spare / cyclePeriod));
        Stamp stamp{startNs,
                    endNs,
                    (wraps << 32) + record.cycles,
                    smOf(record.place),
                    record.place >> raw::smBits & 0x7f,
                    Stamp::Complete};
        if (mark && smOf(mark->place) != stamp.sm) markMoved(stamp);
        return stamp;
    }

    const LaunchRecords& m_records;
    const GpuClock& m_clock;
    const Launch& m_launch;
    double m_cyclesPerNs;
    bool m_finished;
    std::bitset<2048> m_sms;
};

/// A warp lasts from its first lane's start to its last lane's end, and is only as well known as its least known lane.
Stamp warpOf(std::span<const Stamp> lanes) {
    Stamp warp = lanes.front();
    for (const Stamp& lane : lanes) {
        if (lane.state < Stamp::Complete) return lane;
        const Nanos startNs = std::min(warp.startNs, lane.startNs);
        if (std::pair(lane.endNs, +lane.cycles) > std::pair(warp.endNs, +warp.cycles)) warp = lane;
        warp.startNs = startNs;
    }
    return warp;
}

/// Preemption moves a whole block, so warps that ended on another SM than its first to end had been moved.
void markMovedWarps(std::span<Stamp> block) {
    const auto differs = [&](const Stamp& warp) { return warp.sm != block.front().sm; };
    const auto isComplete = [](const Stamp& warp) { return warp.state == Stamp::Complete; };
    if (std::none_of(block.begin(), block.end(), differs) || !std::all_of(block.begin(), block.end(), isComplete))
        return;
    const SmId first = std::min_element(block.begin(), block.end(), [](const Stamp& a, const Stamp& b) {
                           return a.endNs < b.endNs;
                       })->sm;
    for (Stamp& warp : block)
        if (warp.sm != first) warp = {warp.startNs, warp.endNs, 0, warp.sm, warp.slot, Stamp::Moved};
}

/// A coarse timer gives a short warp no length at all. Its cycle count does, within the step that it was seen in.
/// Starts stay, and so do their ties.
void refineEnds(std::span<Stamp> stamps, const Device& device) {
    for (Stamp& stamp : stamps)
        if (stamp.state == Stamp::Complete && stamp.endNs == stamp.startNs && device.clockKhz > 0)
            stamp.endNs += std::min<Nanos>(stamp.cycles * 1'000'000 / device.clockKhz, device.timerStepNs - 1);
}

struct Tally {
    std::uint64_t untrue = 0;
    Nanos firstNs = INT64_MAX;
    Nanos lastNs = INT64_MIN;
};

Tally tallyOf(std::span<const Stamp> warps) {
    Tally tally;
    for (const Stamp& warp : warps) {
        tally.untrue += warp.state < Stamp::Complete;
        if (warp.state == Stamp::Missing) continue;
        tally.firstNs = std::min(tally.firstNs, warp.startNs);
        tally.lastNs = std::max(tally.lastNs, warp.endNs);
    }
    return tally;
}

} // namespace

std::uint64_t readStamps(const LaunchRecords& records, const GpuClock& clock, const Device& device, Launch& launch) {
    const StampReader reader(records, clock, device, launch);
    const Shape& shape = launch.shape;
    const std::uint64_t warps = shape.warpsPerBlock();
    const std::uint64_t threads = shape.block.count();
    const bool hasThreads = records.twin == raw::Twin::Threads && !records.stamps.empty();
    launch.detail = hasThreads ? Detail::Threads : Detail::Warps;
    launch.warps.resize(shape.warpCount());
    if (hasThreads) launch.threads.resize(shape.threadCount());

    const auto readBlock = [&](std::uint64_t block) {
        for (std::uint32_t thread = 0; hasThreads && thread < threads; ++thread)
            launch.threads[block * threads + thread] = reader.thread(block * threads + thread, block, thread);
        for (std::uint64_t warp = 0; warp < warps; ++warp)
            launch.warps[block * warps + warp] =
                hasThreads ? warpOf({&launch.threads[block * threads + warp * lanesPerWarp], shape.lanesIn(warp)})
                : records.stamps.empty() ? reader.entered(block)
                                         : reader.warp(block * warps + warp, block);
        markMovedWarps({&launch.warps[block * warps], warps});
    };
    std::mutex tallying;
    Tally all;
    const std::size_t blocksPerShare = recordsPerShare / (warps + (hasThreads ? threads : 0));
    forEachShare(shape.grid.count(), blocksPerShare, [&](std::size_t begin, std::size_t end) {
        for (std::size_t block = begin; block < end; ++block) readBlock(block);
        const std::span<Stamp> read(&launch.warps[begin * warps], (end - begin) * warps);
        if (device.timerStepNs > fineStepNs) {
            refineEnds(read, device);
            if (hasThreads) refineEnds({&launch.threads[begin * threads], (end - begin) * threads}, device);
        }
        const Tally share = tallyOf(read);
        const std::lock_guard lock(tallying);
        all = {all.untrue + share.untrue, std::min(all.firstNs, share.firstNs), std::max(all.lastNs, share.lastNs)};
    });
    const auto [untrue, firstNs, lastNs] = all;
    if (!records.hasBarStart && firstNs <= lastNs) launch.startNs = firstNs;
    if (launch.status != Launch::Status::Finished) launch.endNs = std::max(launch.endNs, lastNs);
    return launch.status == Launch::Status::Finished && !records.stamps.empty() ? untrue : 0;
}

} // namespace warpsight
