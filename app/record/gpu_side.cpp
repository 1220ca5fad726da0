#include "record/gpu_side.h"

#include "raw/kernel_name.h"
#include "record/launch_notes.h"
#include "record/paths.h"
#include "record/stamps.h"
#include "record/unfinished.h"
#include "trace/text.h"
#include "trace/words.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {
namespace {

using Status = Launch::Status;

/// A launch, with whichever of the two records it has.
struct Seen {
    const Logged<raw::LaunchRecord>* wrapped = nullptr;
    const Logged<raw::KernelRecord>* bar = nullptr;
    Index call = none;
    Nanos issuedNs = 0;
};

class LaunchReader {
public:
    LaunchReader(RunInProgress& run, const Manifest& manifest)
        : m_run(run), m_trace(run.trace), m_manifest(manifest), m_wrapped(run.raw.all<raw::LaunchRecord>()),
          m_bars(run.raw.all<raw::KernelRecord>()), m_first(m_trace.launches.size()), m_faultNs(noteFault(run)) {
        for (const SourceFile& source : m_trace.sources) m_sourceLines.push_back(splitLines(source.text));
    }

    std::vector<PrintCall> read() {
        for (const Seen& seen : join()) add(seen);
        ExpandedRecords expanded;
        std::map<Index, GpuClock> clocks;
        for (auto& [device, records] : m_records) {
            expandShortRecords(m_trace, records, expanded);
            const GpuClock& clock = clocks.try_emplace(device, m_trace, records).first->second;
            m_trace.devices[device].timerStepNs = clock.stepNs(m_trace.devices[device].timerStepNs);
            for (const LaunchRecords& launch : records) addStamps(launch, clock);
        }
        settleUnfinished(m_trace, std::span(m_trace.launches).subspan(m_first), cutNs());
        PathReader paths(m_run.raw, m_manifest, m_trace);
        for (const auto& record : m_wrapped)
            if (const auto index = m_bySerial.find({record.process, record->serial}); index != m_bySerial.end())
                if (record->twin == raw::Twin::Lines) paths.addPaths(record, m_trace.launches[index->second]);
        return readPrints(clocks);
    }

private:
    Nanos cutNs() const { return m_faultNs.value_or(m_run.stopNs); }

    std::vector<Seen> join() const {
        std::vector<Seen> all;
        std::map<Index, std::size_t> byCall;
        for (const auto& wrapped : m_wrapped) {
            const auto call = m_run.callsByOffset.find(wrapped->callAt);
            if (call == m_run.callsByOffset.end()) continue;
            byCall[call->second] = all.size();
            all.push_back({&wrapped, nullptr, call->second, m_trace.calls[call->second].startNs});
        }
        for (const auto& bar : m_bars) {
            const Index call = m_run.callOf(bar.process, bar->correlation);
            if (const auto wrapped = byCall.find(call); wrapped != byCall.end())
                all[wrapped->second].bar = &bar;
            else
                all.push_back(
                    {nullptr, &bar, call, call == none ? m_run.toTrace(bar->startNs) : m_trace.calls[call].startNs});
        }
        const auto order = [](const Seen& seen) {
            return std::pair(seen.issuedNs, seen.bar ? seen.bar->record.startNs : 0);
        };
        std::stable_sort(all.begin(), all.end(), [&](const Seen& a, const Seen& b) { return order(a) < order(b); });
        return all;
    }

    const KernelNotes* notesOn(std::string_view mangled) const {
        const auto notes = m_manifest.kernels.find(std::string(mangled));
        return notes == m_manifest.kernels.end() ? nullptr : &notes->second;
    }

    Index kernelIndex(std::string_view mangled, Kernel figures) {
        // Two files may each have a static kernel of one name, and a program may raise a kernel's limits as it goes.
        const auto key =
            std::tuple(mangled, figures.registers, figures.staticSharedBytes, figures.maxDynamicSharedBytes);
        if (const auto known = m_kernels.find(key); known != m_kernels.end()) return known->second;
        figures.name = raw::kernelName(mangled);
        if (const KernelNotes* notes = notesOn(mangled)) {
            figures.where = notes->where;
            figures.ptx = notes->ptx;
        }
        const Index index =
            std::find(m_trace.kernels.begin(), m_trace.kernels.end(), figures) - m_trace.kernels.begin();
        if (index == m_trace.kernels.size()) m_trace.kernels.push_back(std::move(figures));
        return m_kernels[key] = index;
    }

    void add(const Seen& seen) {
        Launch launch{.run = m_run.index(), .call = seen.call, .status = Status::NotStarted};
        Call* call = seen.call == none ? nullptr : &m_trace.calls[seen.call];
        if (call) launch.where = call->where;
        launch.stream = call && call->stream != none ? call->stream : 0;
        if (seen.bar) {
            const Logged<raw::KernelRecord>& bar = *seen.bar;
            const Index stream = m_run.streams.indexOf({bar.process, bar->context, bar->stream});
            if (stream != none) launch.stream = stream;
            if (call && call->stream == none) call->stream = stream;
            launch.shape = bar->shape;
            if (bar->startNs > 0) {
                launch.status = bar->endNs >= bar->startNs ? Status::Finished : Status::Unfinished;
                launch.startNs = m_run.toTrace(bar->startNs);
                launch.endNs = std::max(launch.startNs, m_run.toTrace(bar->endNs));
            }
            if (!seen.wrapped) {
                launch.kernel =
                    kernelIndex(bar.tail, {.registers = bar->registers, .staticSharedBytes = bar->staticSharedBytes});
                launch.note = noteOn(bar.record, !m_manifest.sources.empty());
            }
        }
        if (seen.wrapped && call) addWrapped(*seen.wrapped, *call, launch);
        if (launch.status == Status::Unfinished) launch.endNs = std::max(launch.startNs, cutNs());
        m_trace.launches.push_back(std::move(launch));
    }

    void addWrapped(const Logged<raw::LaunchRecord>& record, Call& call, Launch& launch) {
        launch.kernel = kernelIndex(record.tail, {.registers = record->registers,
                                                  .staticSharedBytes = record->staticSharedBytes,
                                                  .maxThreadsPerBlock = record->maxThreads,
                                                  .maxDynamicSharedBytes = record->maxDynamicSharedBytes});
        if (record->chevrons && call.where.known())
            launch.where = call.where = chevronLine(m_sourceLines[call.where.file], call.where);
        // Only CUPTI knows of clusters that the kernel itself declares.
        const Dim3 cluster = launch.shape.cluster.count() > 1 ? launch.shape.cluster : record->shape.cluster;
        launch.shape = record->shape;
        launch.shape.cluster = cluster;
        if (record->unedited != record->shape)
            launch.unedited = {record->unedited.grid, record->unedited.block, record->unedited.sharedBytes, cluster};
        launch.site = record->site;
        if (record->loaded) launch.loadNs = ownTimeOf(launch.call);
        const KernelNotes* const notes = notesOn(record.tail);
        launch.note = noteOn(record.record, notes);
        if (notes && notes->launchesKernels) noteDeviceLaunches(m_trace, launch);
        const bool neverReturned = record->skip == raw::Skip::Illegal && launch.status == Status::NotStarted;
        if (record->rejected || neverReturned) launch.status = Status::Rejected;
        if (launch.status == Status::Rejected || !record->hasTwin || launch.shape.warpCount() > maxStamps) return;

        launch.printCalls = record->printCalls;
        m_bySerial[{record.process, record->serial}] = m_trace.launches.size();
        const std::uint64_t bytes =
            raw::recordBytes(record->twin, launch.shape.grid.count(), launch.shape.block.count());
        LaunchRecords records{static_cast<Index>(m_trace.launches.size()), record->twin,
                              m_run.raw.bytesAt(record->stampsAt, bytes),
                              m_run.raw.bytesAt(record->marksAt, launch.shape.grid.count() * sizeof(raw::EntryMark)),
                              launch.status != Status::NotStarted};
        const bool entered = records.marks.find_first_not_of('\0') != std::string_view::npos;
        // With no marks, only its records can tell; it goes back to NotStarted if they are all missing.
        if ((entered || (records.marks.empty() && !records.stamps.empty())) && launch.status == Status::NotStarted) {
            launch.status = Status::Unfinished;
            launch.startNs = call.startNs;
        }
        if (records.stamps.empty() && launch.status != Status::NotStarted)
            launch.note = fmt::format(
                "{} {}", m_faultNs ? "The fault lost the warps' records." : "The warps' records could not be saved.",
                entered ? "Only each block's start is known." : "This launch is too large for entry marks.");
        if (entered || !records.stamps.empty()) m_records[m_trace.streams[launch.stream].device].push_back(records);
    }

    /// A call's length, less the collector's work inside it.
    Nanos ownTimeOf(Index index) const {
        const Call& call = m_trace.calls[index];
        Nanos ownNs = call.endNs - call.startNs;
        for (Index later = index + 1; later < m_trace.calls.size() && m_trace.calls[later].startNs < call.endNs;
             ++later)
            if (const Call& inner = m_trace.calls[later];
                inner.kind == Call::Kind::Collector && inner.thread == call.thread)
                ownNs -= inner.endNs - inner.startNs;
        return std::max<Nanos>(ownNs, 0);
    }

    void addStamps(const LaunchRecords& records, const GpuClock& clock) {
        Launch& launch = m_trace.launches[records.launch];
        if (!launch.hasTimes()) return;
        if (const std::uint64_t untrue = readStamps(records, clock, m_trace.deviceOf(launch), launch))
            launch.note = fmt::format(
                "The records of {} cannot be true and were left out. The program may have written over them.",
                formatCount(untrue, "warp"));
        const auto isMissing = [](const Stamp& warp) { return warp.state == Stamp::Missing; };
        if (records.hasBarStart || !std::all_of(launch.warps.begin(), launch.warps.end(), isMissing)) return;
        launch.status = Status::NotStarted;
        launch.detail = Detail::Timeline;
        launch.warps = launch.threads = {};
    }

    std::vector<PrintCall> readPrints(const std::map<Index, GpuClock>& clocks) {
        std::vector<std::pair<Nanos, PrintCall>> timed;
        for (const auto& block : m_run.raw.all<raw::PrintsRecord>())
            for (std::size_t i = 0; i < block.tail.size() / sizeof(raw::PrintRecord); ++i) {
                const auto record = valueAt<raw::PrintRecord>(block.tail, i);
                const auto index = m_bySerial.find({block.process, record.launch});
                if (index == m_bySerial.end() || record.site >= m_manifest.prints.size()) continue;
                const Launch& launch = m_trace.launches[index->second];
                const auto clock = clocks.find(m_trace.streams[launch.stream].device);
                if (clock == clocks.end() || !launch.hasTimes() || record.block >= launch.shape.grid.count() ||
                    record.thread >= launch.shape.block.count())
                    continue;
                const Nanos timeNs = clock->second.toTrace(clock->second.unwrap(record.time));
                timed.emplace_back(std::clamp(timeNs, launch.startNs - 2000, launch.endNs + 2000),
                                   PrintCall{index->second, 0, record});
            }
        std::stable_sort(timed.begin(), timed.end(), [](const auto& a, const auto& b) { return a.first < b.first; });

        std::vector<PrintCall> calls;
        for (auto& [timeNs, call] : timed) {
            std::vector<Print>& prints = m_trace.launches[call.launch].prints;
            call.print = prints.size();
            prints.push_back({call.record.block, static_cast<std::uint32_t>(call.record.thread), timeNs,
                              m_manifest.prints[call.record.site].where});
            calls.push_back(call);
        }
        return calls;
    }

    RunInProgress& m_run;
    Trace& m_trace;
    const Manifest& m_manifest;
    std::vector<Logged<raw::LaunchRecord>> m_wrapped;
    std::vector<Logged<raw::KernelRecord>> m_bars;
    std::size_t m_first;
    std::optional<Nanos> m_faultNs;
    std::vector<std::vector<std::string_view>> m_sourceLines;
    std::map<std::tuple<std::string_view, std::uint32_t, std::uint32_t, std::uint32_t>, Index> m_kernels;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Index> m_bySerial;
    std::map<Index, std::vector<LaunchRecords>> m_records; ///< By device.
};

} // namespace

std::vector<PrintCall> addLaunches(RunInProgress& run, const Manifest& manifest) {
    return LaunchReader(run, manifest).read();
}

} // namespace warpsight
