// Real H100 recordings, in pairs that differ in one detail; tests/fixtures/findings/record.sh makes them.
#include "analysis/explanation.h"

#include "support/paths.h"
#include "trace/warp_file.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace warpsight {
namespace {

using ::testing::HasSubstr;
using enum WaitReason;

TraceIndexPtr recordingOf(const std::string& name, bool shows) {
    return indexTrace(loadTrace(testing::fixture("findings") / (name + (shows ? "-yes.warp" : "-no.warp"))));
}

const Finding* findingWithId(const TraceIndex& index, std::string_view id) {
    const std::vector<Finding>& findings = index.explanation().findings;
    for (const Finding& each : findings) EXPECT_THAT(findingIds, ::testing::Contains(each.id));
    const auto found = std::ranges::find(findings, id, &Finding::id);
    return found == findings.end() ? nullptr : &*found;
}

Nanos longestWaitNs(const TraceIndex& index, WaitReason reason) {
    Nanos longestNs = 0;
    for (const Wait& wait : index.explanation().waits.waits)
        if (wait.reason == reason) longestNs = std::max(longestNs, wait.span.lengthNs());
    return longestNs;
}

TEST(RecordedFindings, EachIsFoundInOneOfItsPairOnly) {
    const std::vector<std::array<const char*, 3>> cases = {
        {"stream-order", "wait-stream-order", "came before it in the same stream"},
        {"default-stream", "wait-default-stream", "take turns"},
        {"event", "wait-event", "recorded after hold (stream 1"},
        {"no-room", "wait-no-room", "enough warp slots"},
        {"no-room-shared", "wait-no-room", "enough shared memory"},
        {"no-room-carveout", "wait-no-room", "for an SM to empty"},
        {"no-room-queue", "wait-no-room", "for room"},
        {"priority", "wait-priority", "hold (stream 3"},
        {"copy-engine", "wait-copy-engine", "busy with the copy to the GPU"},
        {"pageable", "pageable-copy", "32 MiB"},
        {"first-launch-load", "first-launch-load", "first use"},
        {"partial-warp", "partial-warp", "4 of its 32 lanes"},
        {"idle-sms", "idle-sms", "100 SMs had no work"},
        {"tail-wave", "tail-wave", "265 blocks and 264 fit at once"},
        {"low-occupancy", "low-occupancy", "8 of its 64 warp slots"},
        {"printf-overflow", "printf-overflow", "6,144 times"},
        {"rejected-launch", "rejected-launch", "1025 threads; the limit is 1024"},
        {"missing-sync", "missing-sync", "4 lines"},
        {"device-fault", "device-fault", "cudaMemcpy"},
        {"assert", "device-fault", "failed an assert"},
        {"timeout", "timeout", "36 still waited"},
        {"host-crash", "host-crash", "abort()"},
    };
    for (const auto& [name, id, words] : cases) {
        SCOPED_TRACE(name);
        const TraceIndexPtr showing = recordingOf(name, true);
        const Finding* finding = findingWithId(*showing, id);
        EXPECT_THAT(finding ? finding->message : "not found", HasSubstr(words));
        EXPECT_TRUE(finding && finding->where.known());
        EXPECT_EQ(findingWithId(*recordingOf(name, false), id), nullptr);
    }
}

TEST(RecordedFindings, EachWaitIsSeenInOneOfItsPairOnly) {
    const std::vector<std::pair<const char*, WaitReason>> cases = {
        {"stream-order", StreamOrder},
        {"default-stream", DefaultStream},
        {"event", Event},
        {"no-room", NoRoom},
        {"priority", Priority},
        {"copy-engine", CopyEngine},
        {"pageable", Pageable},
        {"first-launch-load", Loading},
        {"many-streams", Unknown},
    };
    for (const auto& [name, reason] : cases) {
        SCOPED_TRACE(name);
        const TraceIndexPtr showing = recordingOf(name, true);
        const TraceIndexPtr missing = recordingOf(name, false);
        EXPECT_GT(longestWaitNs(*showing, reason), 10'000);
        EXPECT_EQ(longestWaitNs(*missing, reason), 0);
        EXPECT_EQ(longestWaitNs(*missing, Unknown), 0);
        EXPECT_EQ(longestWaitNs(*showing, Unknown) > 0, reason == Unknown);
    }
}

TEST(RecordedFindings, ALaunchWithNothingInItsWayHasOnlyLatency) {
    for (const bool queued : {true, false}) {
        const TraceIndexPtr index = recordingOf("stream-order", queued);
        EXPECT_EQ(index->explanation().waits.of(TrackItem::Kind::Launch, 1).front().reason,
                  queued ? StreamOrder : Latency);
    }
}

TEST(RecordedFindings, ABlockThatFitsStillWaitsBehindOneThatDoesNot) {
    const TraceIndexPtr index = recordingOf("no-room-queue", true);
    const Wait& wait = index->explanation().waits.of(TrackItem::Kind::Launch, 2).front();
    EXPECT_EQ(wait.shortage.kind, Shortage::Kind::Queue);
    EXPECT_EQ(wait.cause.value_or(TrackItem{}).index, 1U);
}

TEST(RecordedFindings, AFullWaveRaisesNothing) {
    EXPECT_EQ(recordingOf("tail-wave", false)->explanation().findings.size(), 0U);
}

} // namespace
} // namespace warpsight
