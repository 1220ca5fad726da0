#include "analysis/trace_index.h"

#include "analysis/explanation.h"
#include "trace/error.h"

#include <algorithm>
#include <atomic>
#include <tuple>

namespace warpsight {
namespace {

std::atomic<std::uint64_t> lastIndexSerial;

Span launchLife(const Trace& trace, const Launch& launch, const BlockIndex& blocks) {
    const Run& run = trace.runs[launch.run];
    const Nanos uncalledNs = launch.hasTimes() ? launch.startNs : run.startNs;
    Span life = launch.call == none ? instant(uncalledNs) : spanOf(trace.calls[launch.call]);
    if (launch.status == Launch::Status::NotStarted) life = life.united(instant(run.endNs));
    if (launch.hasTimes()) life = instant(life.startNs).united(spanOf(launch));
    // Warps are timed by another clock than their kernel's bar, and may stick out of it by a little.
    if (const SpanTree::Group all = blocks.tree().all(); all.count) life = life.united(all.hull);
    return life;
}

} // namespace

TraceIndex::TraceIndex(TracePtr trace, const std::stop_token& stop)
    : m_trace(std::move(trace)), m_serial(++lastIndexSerial), m_whole{0, std::max<Nanos>(m_trace->endNs(), 1)} {
    indexSms();
    indexLaunches(stop);
    indexTracks();
    std::size_t warps = 0;
    for (const Launch& launch : m_trace->launches) warps += launch.warps.size();
    // A small trace needs no kept tiles: in any trace, a query over a screen's eight may have to sum as many warps.
    if (2 * warps > 4 * SlotSummary::defaultEdgesPerTile) m_slots = SlotSummary(*this, stop);
    for (const Launch& launch : m_trace->launches) m_lineTables.push_back(lineTableOf(launch));
    m_explanation = std::make_shared<const Explanation>(*this);
}

void TraceIndex::indexSms() {
    for (Index device = 0; device < m_trace->devices.size(); ++device) {
        std::vector<Index>& rows = m_rows.emplace_back();
        for (const SmId id : m_trace->devices[device].smIds) {
            rows.resize(id + 1, none);
            rows[id] = static_cast<Index>(m_sms.size());
            m_sms.push_back({device, id});
        }
    }
}

void TraceIndex::indexLaunches(const std::stop_token& stop) {
    std::map<std::tuple<Index, Index, Index>, std::size_t> hues;
    m_blocks.reserve(m_trace->launches.size());
    for (Index i = 0; i < m_trace->launches.size(); ++i) {
        if (stop.stop_requested()) throw Error("Stopped");
        const Launch& launch = m_trace->launches[i];
        m_lives.push_back(launchLife(*m_trace, launch, m_blocks.emplace_back(launch)));
        m_hues.push_back(
            hues.try_emplace({launch.stream, launch.kernel, launch.site}, hues.size() % hueCount).first->second);
        m_whole.endNs = std::max(m_whole.endNs, m_lives.back().endNs);
        if (launch.where.known()) m_launchesByLine[launch.where].push_back(i);
        if (launch.call != none)
            m_issued.try_emplace(launch.call, TrackItem{m_lives.back(), TrackItem::Kind::Launch, i});
    }
    m_lifeTree = SpanTree(m_lives.size(), [&](std::size_t i) { return m_lives[i]; });
}

void TraceIndex::indexTracks() {
    for (Index i = 0; i < m_trace->transfers.size(); ++i) {
        const Transfer& transfer = m_trace->transfers[i];
        if (transfer.call != none)
            m_issued.try_emplace(transfer.call, TrackItem{spanOf(transfer), TrackItem::Kind::Transfer, i});
    }
    m_tracks = tracksOf(*m_trace);
    std::vector<Span> work;
    for (const Track& track : m_tracks) {
        m_whole.endNs = std::max(m_whole.endNs, track.tree.all().hull.endNs);
        if (track.kind != Track::Kind::Stream) continue;
        for (const TrackItem& item : track.items) work.push_back(item.span);
    }
    std::ranges::sort(work, {}, &Span::startNs);
    for (const Span span : work) {
        if (!m_busy.empty() && span.startNs <= m_busy.back().endNs) {
            m_busy.back() = m_busy.back().united(span);
        } else {
            m_busy.push_back(span);
        }
    }
}

std::optional<TrackItem> TraceIndex::issuedBy(Index call) const {
    const auto found = m_issued.find(call);
    return found == m_issued.end() ? std::nullopt : std::optional(found->second);
}

std::span<const Index> TraceIndex::launchesAt(SourceLine line) const {
    const auto found = m_launchesByLine.find(line);
    return found == m_launchesByLine.end() ? std::span<const Index>() : found->second;
}

TraceIndexPtr indexTrace(Trace trace, const std::stop_token& stop) {
    return std::make_shared<const TraceIndex>(std::make_shared<const Trace>(std::move(trace)), stop);
}

} // namespace warpsight
