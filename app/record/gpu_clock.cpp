#include "record/gpu_clock.h"

#include "record/warp_record.h"
#include "trace/parallel.h"

#include <algorithm>
#include <mutex>
#include <numeric>

namespace warpsight {
namespace {

using raw::EntryMark;
using raw::WarpRecord;

constexpr std::size_t stepSamples = 4096;

/// Of a sample, so that it is true although some records have been overwritten. There must be a record.
std::uint64_t medianEnd(const LaunchRecords& records) {
    std::array<std::uint64_t, 15> ends{};
    for (std::size_t i = 0; i < ends.size(); ++i) {
        const WarpRecord record = stampAt(records, countOf(records) * i / ends.size());
        ends[i] = timerOf(record.endLow, record.place);
    }
    std::sort(ends.begin(), ends.end());
    return ends[ends.size() / 2];
}

std::optional<std::uint64_t> anyTimerOf(const LaunchRecords& records, const Launch& launch) {
    if (launch.status == Launch::Status::Finished && countOf(records) > 0) return medianEnd(records);
    for (std::uint64_t block = 0; block < records.marks.size() / sizeof(EntryMark); ++block)
        if (const auto mark = markOf(records, block)) return timerOf(mark->timeLow, mark->place);
    return std::nullopt;
}

std::optional<Nanos> firstMarkNs(const LaunchRecords& records, const GpuClock& clock) {
    std::optional<Nanos> first;
    for (std::uint64_t block = 0; block < records.marks.size() / sizeof(EntryMark); ++block)
        if (const auto mark = markOf(records, block)) {
            const Nanos time = clock.unwrap(timerOf(mark->timeLow, mark->place));
            first = std::min(first.value_or(time), time);
        }
    return first;
}

} // namespace

GpuClock::GpuClock(const Trace& trace, std::span<const LaunchRecords> launches) {
    for (const LaunchRecords& records : launches)
        if (const auto timer = anyTimerOf(records, trace.launches[records.launch])) {
            m_origin = *timer;
            break;
        }
    for (const LaunchRecords& records : launches) {
        const Launch& launch = trace.launches[records.launch];
        const std::size_t count =
            launch.status == Launch::Status::Finished && records.hasBarStart ? countOf(records) : 0;
        const Nanos barNs = launch.endNs - launch.startNs;
        const Nanos mostNs = barNs + barNs / 10'000 + slackNs;
        const Nanos typical = count > 0 ? unwrap(medianEnd(records)) : 0;
        // A record that is further from the rest than the bar is long has been damaged.
        const auto forEachSound = [&](std::size_t begin, std::size_t end, std::size_t step, const auto& visit) {
            for (std::size_t i = begin; i < end; i += step) {
                const WarpRecord record = stampAt(records, i);
                const Nanos endNs = unwrap(timerOf(record.endLow, record.place));
                const Nanos startNs = endNs - durationOf(record);
                if (endNs <= typical + mostNs && startNs >= typical - mostNs) visit(startNs, endNs);
            }
        };
        const std::size_t perWarp = records.twin == raw::Twin::Threads ? lanesPerWarp : 1;
        forEachSound(0, std::min(count, (stepSamples - m_samples.size()) * perWarp), perWarp,
                     [&](Nanos, Nanos endNs) { m_samples.push_back(endNs); });
        Nanos first = INT64_MAX;
        Nanos last = INT64_MIN;
        std::mutex bounding;
        forEachShare(count, recordsPerShare, [&](std::size_t begin, std::size_t end) {
            Nanos earliest = INT64_MAX;
            Nanos latest = INT64_MIN;
            forEachSound(begin, end, 1, [&](Nanos startNs, Nanos endNs) {
                earliest = std::min(earliest, startNs);
                latest = std::max(latest, endNs);
            });
            const std::lock_guard lock(bounding);
            first = std::min(first, earliest);
            last = std::max(last, latest);
        });
        const auto marked = firstMarkNs(records, *this);
        if (count > 0 && barNs > startPeriodNs && marked) first = *marked;
        if (first <= last && last - first <= mostNs)
            m_fit.addKernel(first, last, launch.startNs, launch.endNs);
        else if (marked && records.hasBarStart)
            m_fit.addStart(*marked, launch.startNs);
    }
    // With no bar at all, the first block is put at its launch call's end: right to some microseconds on an idle GPU.
    for (const LaunchRecords& records : launches) {
        const Launch& launch = trace.launches[records.launch];
        if (!m_fit.empty()) break;
        if (const auto marked = firstMarkNs(records, *this))
            m_fit.addStart(*marked, launch.call == none ? launch.startNs : trace.calls[launch.call].endNs);
        else if (const auto timer = anyTimerOf(records, launch))
            m_fit.addStart(unwrap(*timer), launch.startNs + (launch.endNs - launch.startNs) / 2);
    }
    m_fit.solve();
    std::sort(m_samples.begin(), m_samples.end());
    m_samples.erase(std::unique(m_samples.begin(), m_samples.end()), m_samples.end());
}

Nanos GpuClock::unwrap(std::uint64_t timer) const {
    constexpr int dropped = 64 - raw::endBits;
    return static_cast<Nanos>((timer - m_origin) << dropped) >> dropped;
}

std::uint32_t GpuClock::stepNs(std::uint32_t described) const {
    // A profiler can make the timer finer than it was when described, and a few readings cannot show it coarser.
    constexpr std::size_t enoughToTell = 12;
    Nanos least = described;
    Nanos common = 0;
    for (std::size_t i = 1; i < m_samples.size(); ++i) {
        least = std::min(least, m_samples[i] - m_samples[i - 1]);
        common = std::gcd(common, m_samples[i] - m_samples[i - 1]);
    }
    return m_samples.size() >= enoughToTell ? std::clamp<Nanos>(common, least, std::max<Nanos>(least, 2048)) : least;
}

} // namespace warpsight
