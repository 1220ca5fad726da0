// A ShortRecord keeps 2.1 s of its end. CUPTI's bars tell which 2.1 s, to far better than that.
#include "record/launch_records.h"
#include "record/warp_record.h"
#include "trace/parallel.h"

namespace warpsight {
namespace {

using raw::ShortRecord;
using raw::WarpRecord;

constexpr int endStepBits = 32 - ShortRecord::slotBits;
constexpr Nanos shortPeriodNs = Nanos{1} << (endStepBits + raw::startShift);

std::uint64_t startOf(const WarpRecord& record) {
    return timerOf(record.endLow, record.place) - durationOf(record);
}

class ShortRecords {
public:
    explicit ShortRecords(std::string_view bytes)
        : m_count(bytes.size() / (sizeof(WarpRecord) + sizeof(ShortRecord))), m_long(bytes),
          m_short(bytes.substr(m_count * sizeof(WarpRecord))) {}

    std::size_t count() const { return m_count; }
    bool isLong(std::size_t warp) const { return valueAt<ShortRecord>(m_short, warp).lengthSm == ShortRecord::isLong; }

    /// A short warp's end is taken as the one nearest to the timer value `near`.
    WarpRecord at(std::size_t warp, std::uint64_t near) const {
        if (isLong(warp)) return valueAt<WarpRecord>(m_long, m_count - 1 - warp);
        const auto [endSlot, lengthSm] = valueAt<ShortRecord>(m_short, warp);
        const std::uint64_t nearSteps = near >> raw::startShift;
        const auto ahead =
            static_cast<std::int32_t>(((endSlot >> ShortRecord::slotBits) - nearSteps) << ShortRecord::slotBits);
        const std::uint64_t endSteps = nearSteps + (ahead >> ShortRecord::slotBits);
        const std::uint64_t end = endSteps << raw::startShift;
        const std::uint32_t steps = lengthSm >> raw::smBits & ((1U << ShortRecord::stepBits) - 1);
        const std::uint32_t slot = endSlot & ((1U << ShortRecord::slotBits) - 1);
        return {static_cast<std::uint32_t>(endSteps - steps), lengthSm >> (raw::smBits + ShortRecord::stepBits),
                static_cast<std::uint32_t>(end),
                static_cast<std::uint32_t>(end >> 32) << (64 - raw::endBits) | slot << raw::smBits | smOf(lengthSm)};
    }

private:
    std::size_t m_count;
    std::string_view m_long;
    std::string_view m_short;
};

/// The timer less the trace's time, roughly: from the first block of a launch with whole times, if there is one.
std::uint64_t roughOffset(const Trace& trace, std::span<const LaunchRecords> launches) {
    std::optional<std::uint64_t> wrapped;
    for (const LaunchRecords& records : launches) {
        const Launch& launch = trace.launches[records.launch];
        if (!records.marks.empty())
            if (const auto mark = valueAt<raw::EntryMark>(records.marks, 0); mark.timeLow || mark.place)
                return timerOf(mark.timeLow, mark.place) - launch.startNs;
        if (launch.status != Launch::Status::Finished || records.stamps.empty()) continue;
        if (records.twin != raw::Twin::Warps1D) return startOf(valueAt<WarpRecord>(records.stamps, 0)) - launch.startNs;

        const ShortRecords warps(records.stamps);
        for (std::size_t warp = 0; warp < warps.count(); ++warp) {
            if (!warps.isLong(warp)) continue;
            // Walking back to the first warp carries this whole time there.
            std::uint64_t start = startOf(warps.at(warp, 0));
            while (warp-- > 0) start = startOf(warps.at(warp, start));
            return start - launch.startNs;
        }
        if (!wrapped) wrapped = startOf(warps.at(0, startPeriodNs)) - launch.startNs;
    }
    return wrapped.value_or(0);
}

} // namespace

void expandShortRecords(const Trace& trace, std::span<LaunchRecords> launches, ExpandedRecords& storage) {
    std::optional<std::uint64_t> offset;
    for (LaunchRecords& records : launches) {
        if (records.twin != raw::Twin::Warps1D) continue;
        if (!offset) offset = roughOffset(trace, launches);
        const Launch& launch = trace.launches[records.launch];
        const ShortRecords warps(records.stamps);
        // In a long launch, blocks start roughly in order, so each warp is near the one before it.
        const bool follows = launch.endNs - launch.startNs > shortPeriodNs / 2;
        const std::uint64_t firstNear = *offset + launch.startNs + (follows ? 0 : (launch.endNs - launch.startNs) / 2);
        // In an unfinished launch, a short record cannot be told from one that an earlier launch left.
        const WarpRecord noRecord{.place = (1U << raw::smBits) - 1};
        WarpRecord* const expanded =
            storage.emplace_back(std::make_unique_for_overwrite<WarpRecord[]>(warps.count())).get();
        const bool finished = launch.status == Launch::Status::Finished;
        forEachShare(warps.count(), follows ? warps.count() : recordsPerShare, [&](std::size_t begin, std::size_t end) {
            std::uint64_t near = firstNear;
            for (std::size_t warp = begin; warp < end; ++warp) {
                expanded[warp] = finished || warps.isLong(warp) ? warps.at(warp, near) : noRecord;
                if (follows) near = startOf(expanded[warp]);
            }
        });
        records.twin = raw::Twin::Warps;
        records.stamps = {reinterpret_cast<const char*>(expanded), warps.count() * sizeof(WarpRecord)};
    }
}

} // namespace warpsight
