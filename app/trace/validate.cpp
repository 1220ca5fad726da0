#include "trace/validate.h"

#include "trace/error.h"
#include "trace/parallel.h"
#include "trace/validate_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <span>

namespace warpsight {
namespace {

constexpr Nanos longestTraceNs = Nanos{1} << 50;
constexpr std::size_t stampsPerShare = 16384;
constexpr std::size_t smIdLimit = 2048;
constexpr std::uint32_t slotLimit = 128;
constexpr std::size_t deviceLimit = 64;
constexpr Index hostThreadLimit = 1 << 16;
constexpr Index eventLimit = 1 << 24;
constexpr double blockThreadLimit = 2048;
constexpr double gridBlockLimit = 0x1p52;

bool isTime(Nanos time) {
    return time >= -longestTraceNs && time <= longestTraceNs;
}

bool isSpan(const auto& item) {
    return item.startNs >= -longestTraceNs && item.startNs <= item.endNs && item.endNs <= longestTraceNs;
}

bool isNoneOrIn(Index index, const auto& list) {
    return index == none || index < list.size();
}

/// In doubles, since Dim3::count() can wrap.
bool countsUpTo(Dim3 extent, double limit) {
    const double count = static_cast<double>(extent.x) * extent.y * extent.z;
    return count >= 1 && count <= limit;
}

class Validator {
public:
    explicit Validator(const Trace& trace) : m_trace(trace) {}

    void checkAll() {
        require(m_trace.origin <= Trace::Origin::Predicted, "has an unknown origin");
        require(!m_trace.devices.empty() && m_trace.devices.size() <= deviceLimit, "needs 1 to 64 GPUs");
        require(!m_trace.runs.empty(), "has no run");
        checkEach("GPU", m_trace.devices);
        checkEach("run", m_trace.runs);
        checkEach("kernel", m_trace.kernels);
        checkEach("stream", m_trace.streams);
        checkEach("call", m_trace.calls);
        checkEach("launch", m_trace.launches);
        checkEach("transfer", m_trace.transfers);
        checkEach("range", m_trace.ranges);
        checkEach("output line", m_trace.output);
    }

private:
    void require(bool holds, const char* fault) const {
        if (!holds) [[unlikely]]
            refuse(fault);
    }

    [[noreturn]] void refuse(const char* fault) const {
        const std::string subject = m_noun ? fmt::format("{} {}", m_noun, m_index) : "it";
        throw Error(fmt::format("The trace is inconsistent: {} {}.", subject, fault));
    }

    template <class Item>
    void checkEach(const char* noun, const std::vector<Item>& items) {
        m_noun = noun;
        for (m_index = 0; m_index < items.size(); ++m_index) {
            const Item& item = items[m_index];
            if constexpr (requires { item.run; }) require(item.run < m_trace.runs.size(), "names a missing run");
            if constexpr (requires { item.where; }) checkLine(item.where);
            check(item);
        }
    }

    /// The item before the one being checked; for the first, itself.
    template <class Item>
    const Item& previous(const std::vector<Item>& items) const {
        return items[m_index == 0 ? 0 : m_index - 1];
    }

    void checkSpan(const auto& item) const { require(isSpan(item), "ends before it starts, or is out of range"); }
    void checkLine(SourceLine where) const {
        require(isNoneOrIn(where.file, m_trace.sources), "names a missing source file");
    }

    void check(const Device& device) {
        const auto& ids = device.smIds;
        require(!ids.empty() && ids.back() < smIdLimit, "needs SMs, with ids below 2048");
        require(std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end(), "has SM ids out of order");
        std::vector<SmId> grouped;
        for (const auto& gpc : device.gpcs) {
            require(!gpc.empty(), "has an empty GPC");
            grouped.insert(grouped.end(), gpc.begin(), gpc.end());
        }
        std::ranges::sort(grouped);
        require(grouped.empty() || grouped == ids, "has GPCs that do not hold each SM once");
        require(device.warpsPerSm >= 1 && device.warpsPerSm <= slotLimit, "needs 1 to 128 warp slots on an SM");
        require(device.blocksPerSm >= 1 && device.blocksPerSm <= slotLimit, "needs 1 to 128 block slots on an SM");
        require(device.registersPerSm > 0 && device.sharedBytesPerSm > 0 && device.threadsPerBlock > 0,
                "has a limit of zero");
        require(device.timerStepNs > 0, "has a timer step of zero");
        require(device.copyEngines <= slotLimit, "has more than 128 copy engines");
        auto& present = m_smsOfDevice.emplace_back();
        for (const SmId id : ids) present.set(id);
    }

    void check(const Run& run) const {
        checkSpan(run);
        require(m_index == 0 || previous(m_trace.runs).endNs <= run.startNs, "starts before the last has ended");
        require(run.ending <= Run::Ending::Predicted, "has an unknown ending");
        require(isNoneOrIn(run.faultCall, m_trace.calls), "names a missing call");
    }

    void check(const Kernel& kernel) const { require(kernel.registers <= 1024, "has more than 1024 registers"); }

    void check(const Stream& stream) const {
        require(stream.kind <= Stream::Kind::PerThread, "is of an unknown kind");
        require(stream.device < m_trace.devices.size(), "names a missing GPU");
    }

    void check(const Call& call) const {
        checkSpan(call);
        require(previous(m_trace.calls).startNs <= call.startNs, "is out of order");
        require(call.kind <= Call::Kind::Collector, "is of an unknown kind");
        require(isNoneOrIn(call.stream, m_trace.streams), "names a missing stream");
        require(call.thread < hostThreadLimit, "has a thread number out of range");
        require(call.event == none || call.event < eventLimit, "has an event number out of range");
    }

    template <class Work>
    void checkIssued(const Work& work, const std::vector<Work>& all) const {
        require(previous(all).run <= work.run, "is out of order");
        require(work.stream < m_trace.streams.size(), "names a missing stream");
        require(isNoneOrIn(work.call, m_trace.calls), "names a missing call");
    }

    void check(const Launch& launch) {
        checkIssued(launch, m_trace.launches);
        require(launch.kernel < m_trace.kernels.size(), "names a missing kernel");
        require(launch.status <= Launch::Status::NotStarted, "has an unknown status");
        require(launch.detail <= Detail::Lines, "has an unknown level of detail");
        require(isTime(launch.startNs) && isTime(launch.endNs) && isTime(launch.loadNs) && launch.loadNs >= 0,
                "has a time out of range");
        if (launch.hasTimes()) checkSpan(launch);

        const Shape& shape = launch.shape;
        if (launch.status == Launch::Status::Rejected) {
            require(launch.warps.empty() && launch.threads.empty() && launch.prints.empty() && !launch.lines,
                    "was rejected, yet ran");
            return;
        }
        require(countsUpTo(shape.grid, gridBlockLimit) && countsUpTo(shape.block, blockThreadLimit) &&
                    countsUpTo(shape.cluster, blockThreadLimit),
                "has a shape that no GPU accepts");
        checkStamps(launch, launch.warps, shape.warpCount());
        checkStamps(launch, launch.threads, shape.threadCount());
        if (const char* fault = faultInLines(m_trace, launch)) refuse(fault);
        Nanos lastNs = -longestTraceNs;
        for (const Print& print : launch.prints) {
            require(print.block < shape.grid.count() && print.thread < shape.block.count(),
                    "has a printf from a thread outside it");
            require(isTime(print.timeNs) && lastNs <= print.timeNs, "has a printf out of order");
            require(isNoneOrIn(print.output, m_trace.output), "names a missing output line");
            checkLine(print.where);
            lastNs = print.timeNs;
        }
    }

    void checkStamps(const Launch& launch, const std::vector<Stamp>& stamps, std::uint64_t expected) {
        require(stamps.empty() || stamps.size() == expected, "has records that do not match its shape");
        m_stamps += stamps.size();
        require(m_stamps <= maxStamps, "takes the trace past its limit of records");
        const auto& present = m_smsOfDevice[m_trace.streams[launch.stream].device];
        forEachShare(stamps.size(), stampsPerShare, [&](std::size_t begin, std::size_t end) {
            for (const Stamp& stamp : std::span(stamps).subspan(begin, end - begin)) {
                if (stamp.state == Stamp::Missing) continue;
                require(present[stamp.sm], "has a record on an SM that its GPU lacks");
                require(isSpan(stamp), "has a record that ends before it starts, or is out of range");
            }
        });
    }

    void check(const Transfer& transfer) const {
        checkIssued(transfer, m_trace.transfers);
        checkSpan(transfer);
        require(transfer.kind <= Transfer::Kind::Set, "is of an unknown kind");
    }

    void check(const Range& range) const {
        checkSpan(range);
        require(previous(m_trace.ranges).startNs <= range.startNs, "is out of order");
        require(range.thread < hostThreadLimit, "has a thread number out of range");
    }

    void check(const OutputLine& line) const {
        require(line.channel <= OutputLine::Channel::Device, "has an unknown channel");
        require(isTime(line.deliveredNs), "has a time out of range");
        require(isNoneOrIn(line.launch, m_trace.launches), "names a missing launch");
        require(line.print == none || (line.launch != none && line.print < m_trace.launches[line.launch].prints.size()),
                "names a missing printf");
    }

    const Trace& m_trace;
    std::vector<std::bitset<smIdLimit>> m_smsOfDevice;
    std::uint64_t m_stamps = 0;
    const char* m_noun = nullptr;
    std::size_t m_index = 0;
};

} // namespace

void validateTrace(const Trace& trace) {
    Validator(trace).checkAll();
}

} // namespace warpsight
