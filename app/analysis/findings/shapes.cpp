// Launch shapes that leave lanes, SMs or warp slots unused.
#include "analysis/findings/checks.h"

#include "analysis/tweak/launch_fit.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {
namespace {

constexpr double leastIdleSmShare = 0.1;
constexpr double fullestTailWave = 0.75;
constexpr double leastTailWaste = 0.08; ///< Of the launch's slot time.
constexpr double highestLowOccupancy = 0.5;

double shareOf(std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
}

/// The most SMs that the launches running at a time could have been using between them.
class SmDemand {
public:
    explicit SmDemand(const TraceIndex& index) : m_steps(index.trace().devices.size()) {
        const Trace& trace = index.trace();
        for (Index id = 0; id < trace.launches.size(); ++id) {
            const Launch& launch = trace.launches[id];
            if (!launch.hasTimes()) continue;
            const auto sms = static_cast<std::int64_t>(of(trace, launch));
            m_steps[index.deviceOf(id)].push_back({launch.startNs, sms});
            m_steps[index.deviceOf(id)].push_back({spanOf(launch).endNs, -sms});
        }
        for (auto& steps : m_steps) {
            std::ranges::sort(steps);
            for (std::size_t i = 1; i < steps.size(); ++i) steps[i].second += steps[i - 1].second;
        }
    }

    static std::uint64_t of(const Trace& trace, const Launch& launch) {
        return std::min<std::uint64_t>(launch.shape.grid.count(), trace.deviceOf(launch).smIds.size());
    }

    /// The time must lie within a launch on that device.
    std::uint64_t at(Index device, Nanos timeNs) const {
        return std::prev(std::ranges::upper_bound(m_steps[device], timeNs, {}, &Step::first))->second;
    }

private:
    using Step = std::pair<Nanos, std::int64_t>;
    std::vector<std::vector<Step>> m_steps;
};

class ShapeCheck {
public:
    ShapeCheck(const TraceIndex& index, Index id, FindingList& list)
        : m_index(index), m_trace(index.trace()), m_id(id), m_launch(m_trace.launches[id]),
          m_kernel(m_trace.kernels[m_launch.kernel]), m_device(m_trace.deviceOf(m_launch)),
          m_occupancy(occupancyOf(m_device, m_kernel, m_launch.shape)), m_blocks(m_launch.shape.grid.count()),
          m_sms(m_device.smIds.size()), m_wave(m_occupancy.blocksPerWave), m_list(list) {}

    void partialWarp() {
        const std::uint64_t threads = m_launch.shape.block.count();
        const std::uint64_t lanes = m_launch.shape.warpsPerBlock() * lanesPerWarp;
        if (threads == lanes) return;
        const double waste = shareOf(lanes - threads, lanes);
        Finding* finding = add("partial-warp", waste);
        if (!finding) return;
        finding->title = "Each block has a partly empty warp";
        finding->message =
            fmt::format("{} has {} in a block, so each block's last warp uses {} of its 32 lanes, and {} "
                        "of all lanes do nothing.",
                        phrase(), formatCount(threads, "thread"), threads % lanesPerWarp, formatShare(waste));
        finding->advice = fmt::format("Use a multiple of 32 threads, such as {}.", lanes);
    }

    void idleSms(const SmDemand& demand) {
        const std::uint64_t wanted = demand.at(m_index.deviceOf(m_id), spanOf(m_launch).middleNs());
        if (wanted >= m_sms || shareOf(m_sms - wanted, m_sms) < leastIdleSmShare) return;
        Finding* finding = add("idle-sms", shareOf(m_sms - wanted, m_sms) * shareOf(m_blocks, wanted));
        if (!finding) return;
        finding->title = 2 * wanted < m_sms ? "Most SMs had nothing to do" : "Some SMs had nothing to do";
        finding->message =
            fmt::format("{} has {} for {} SMs, and a block runs on one SM, so {}{} had no work.", phrase(),
                        formatCount(m_blocks, "block"), m_sms, wanted > m_blocks ? "even with the other launches " : "",
                        formatCount(m_sms - wanted, "SM"));
        finding->advice = fmt::format("Launch at least {} blocks, with fewer threads in each if need be.", m_sms);
    }

    void tailWave(const SmDemand& demand) {
        if (m_wave == 0 || m_blocks <= m_wave || m_launch.status != Launch::Status::Finished) return;
        const std::uint64_t rest = m_blocks % m_wave;
        const std::uint64_t waves = m_blocks / m_wave + 1;
        const double empty = 1 - shareOf(rest, m_wave);
        if (rest == 0 || shareOf(rest, m_wave) > fullestTailWave || empty / waves < leastTailWaste) return;
        // Behind another launch, blocks trickle in and form no waves.
        const Nanos earlyNs = m_launch.startNs + (m_launch.endNs - m_launch.startNs) / static_cast<Nanos>(2 * waves);
        if (demand.at(m_index.deviceOf(m_id), earlyNs) >= 2 * m_sms) return;

        const std::optional<Span> tail = measuredTail(rest);
        const double timeShare = tail ? shareOf(tail->lengthNs(), spanOf(m_launch).lengthNs()) : 1.0 / waves;
        if (timeShare * empty < leastTailWaste) return;
        Finding* finding = add("tail-wave", timeShare * empty);
        if (!finding) return;
        finding->title = "The last wave is partly empty";
        finding->message =
            fmt::format("{} has {} blocks and {} fit at once, so the last of its {} waves holds only {}, "
                        "{} of what would fit.",
                        phrase(), formatCount(m_blocks), formatCount(m_wave), waves, formatCount(rest, "block"),
                        formatShare(1 - empty));
        if (tail) {
            finding->message += fmt::format(" It took {}, {} of the launch.", formatDuration(tail->lengthNs()),
                                            formatShare(std::min(timeShare, 1.0)));
            finding->span = *tail;
        }
        finding->advice =
            fmt::format("Use a multiple of {} blocks with a grid-stride loop, or many more and shorter blocks.",
                        formatCount(m_wave));
    }

    void lowOccupancy() {
        const std::uint64_t warps = m_occupancy.blocksPerSm * m_launch.shape.warpsPerBlock();
        const double share = theoreticalSlotShare(m_device, m_occupancy, m_launch.shape);
        const Limiter limiter = m_occupancy.limiter;
        // With few blocks it is the grid that leaves the slots empty, not the limit.
        const bool enoughBlocks = m_blocks >= (limiter == Limiter::Blocks ? m_wave : m_sms);
        if (warps == 0 || share > highestLowOccupancy || !enoughBlocks) return;
        Finding* finding = add("low-occupancy", (1 - share) / 2);
        if (!finding) return;
        finding->title = fmt::format("Occupancy is limited by {}", limiterInWords(limiter));
        finding->message = fmt::format("An SM holds {} of {}, which use {} of its {} warp slots ({}), because ",
                                       formatCount(m_occupancy.blocksPerSm, "block"), phrase(), warps,
                                       m_device.warpsPerSm, formatShare(share));
        if (limiter == Limiter::Shared) {
            finding->message +=
                fmt::format("each takes {} of its {} of shared memory.", formatBytes(m_occupancy.sharedBytesPerBlock),
                            formatBytes(m_device.sharedBytesPerSm));
            finding->advice = "Use less shared memory in a block, or more threads to share it.";
        } else if (limiter == Limiter::Registers) {
            finding->message += fmt::format("each thread takes {} registers.", m_kernel.registers);
            finding->advice = "Cap the registers with __launch_bounds__, and time it: fewer warps can still be faster.";
        } else {
            finding->message += fmt::format("it has no more {}.", limiterInWords(limiter));
            finding->advice = "Use blocks of 128 or 256 threads.";
        }
    }

private:
    std::string phrase() const { return launchLabel(m_trace, m_id); }

    Finding* add(std::string_view id, double wastedShare) {
        const double costNs = wastedShare * static_cast<double>(spanOf(m_launch).lengthNs());
        Finding* finding = m_list.add({id, Finding::Severity::Cost, m_launch.where, m_kernel.name, costNs});
        if (finding) pointAtLaunch(*finding, m_index, m_id);
        return finding;
    }

    /// From the start of the `rest` blocks that started last. Line probes distort times, so they give nothing.
    std::optional<Span> measuredTail(std::uint64_t rest) const {
        const BlockIndex& blocks = m_index.blocks(m_id);
        if (blocks.tree().all().count != m_blocks || m_launch.detail == Detail::Lines) return std::nullopt;
        std::vector<Nanos> starts;
        for (const Stamp& block : blocks.stamps()) starts.push_back(block.startNs);
        const auto first = starts.end() - static_cast<std::ptrdiff_t>(rest);
        std::ranges::nth_element(starts, first);
        return Span{*first, blocks.tree().all().hull.endNs};
    }

    const TraceIndex& m_index;
    const Trace& m_trace;
    Index m_id;
    const Launch& m_launch;
    const Kernel& m_kernel;
    const Device& m_device;
    Occupancy m_occupancy;
    std::uint64_t m_blocks;
    std::uint64_t m_sms;
    std::uint64_t m_wave;
    FindingList& m_list;
};

} // namespace

void checkShapes(const TraceIndex& index, FindingList& list) {
    const SmDemand demand(index);
    for (Index id = 0; id < index.trace().launches.size(); ++id) {
        if (!index.trace().launches[id].hasTimes()) continue;
        ShapeCheck check(index, id, list);
        check.partialWarp();
        check.idleSms(demand);
        check.tailWave(demand);
        check.lowOccupancy();
    }
}

} // namespace warpsight
