#include "analysis/explanation.h"

#include "support/trace_builder.h"

#include <gmock/gmock.h>

#include <csignal>

namespace warpsight {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::TraceBuilder;

constexpr Shape oneFullWave{{8}, {1024}};

std::vector<Finding> findingsIn(TraceBuilder& builder) {
    const TraceIndexPtr index = indexTrace(builder.build());
    return index->explanation().findings;
}

std::vector<std::string_view> idsIn(TraceBuilder& builder) {
    std::vector<std::string_view> ids;
    for (const Finding& finding : findingsIn(builder)) ids.push_back(finding.id);
    return ids;
}

std::vector<std::string_view> idsOfShape(Shape shape) {
    TraceBuilder builder;
    builder.launch("k", shape, 5000, 100'000);
    return idsIn(builder);
}

TEST(Findings, ShapesAreJudgedAtTheirEdges) {
    EXPECT_THAT(idsOfShape(oneFullWave), IsEmpty());
    EXPECT_THAT(idsOfShape({{4}, {10, 10}}), ElementsAre("partial-warp"));
    EXPECT_THAT(idsOfShape({{3}, {256}}), ElementsAre("idle-sms"));
    EXPECT_THAT(idsOfShape({{9}, {1024}}), ElementsAre("tail-wave"));
    EXPECT_THAT(idsOfShape({{15}, {1024}}), IsEmpty());
    EXPECT_THAT(idsOfShape({{801}, {1024}}), IsEmpty());
    EXPECT_THAT(idsOfShape({{128}, {32}}), ElementsAre("low-occupancy"));
    EXPECT_THAT(idsOfShape({{8}, {32}}), IsEmpty());
}

TEST(Findings, SmsThatAnotherLaunchUsesAreNotIdle) {
    TraceBuilder builder;
    builder.launch("a", {{2}, {256}}, 5000, 100'000, builder.stream());
    builder.launch("b", {{2}, {256}}, 6000, 100'000, builder.stream());
    EXPECT_THAT(idsIn(builder), IsEmpty());
}

TEST(Findings, ATailThatTookNoTimeIsNotReported) {
    TraceBuilder builder;
    Launch& launch = builder.launch("k", {{9}, {1024}}, 5000, 100'000);
    for (Stamp& warp : std::span(launch.warps).last(32)) launch.endNs = warp.endNs = warp.startNs + 1000;
    EXPECT_THAT(idsIn(builder), IsEmpty());
}

TEST(Findings, RepeatsMergeAndFailuresComeFirst) {
    TraceBuilder builder;
    for (Nanos startNs = 0; builder.trace().runs.size() <= 3; startNs = builder.nextRun())
        builder.launch("few", {{1}, {32}}, startNs + 5000, 100'000);
    Launch& refused = builder.launch("big", oneFullWave, 0, 0);
    refused.status = Launch::Status::Rejected;
    refused.shape.block = {33, 32};
    refused.warps.clear();
    const std::vector<Finding> findings = findingsIn(builder);
    ASSERT_EQ(findings.size(), 2U);
    EXPECT_THAT(findings[0].text(),
                AllOf(HasSubstr("33 x 32 = 1056 threads; the limit is 1024"), HasSubstr("cudaGetLastError")));
    EXPECT_EQ(findings[0].where.line, 11U);
    EXPECT_THAT(findings[1].text(), AllOf(HasSubstr("3 SMs had no work"), HasSubstr("Seen 3 times")));
}

TEST(Findings, AFaultNamesTheLaterCallAndIsNoPrintfOverflow) {
    TraceBuilder builder;
    Launch& launch = builder.launch("k", oneFullWave, 5000, 1000);
    launch.status = Launch::Status::Faulted;
    launch.printCalls = 5;
    builder.synchronize().where = {0, 42};
    builder.trace().runs[0] = {.deviceFault = "cudaErrorIllegalAddress", .faultCall = 1};
    ASSERT_THAT(idsIn(builder), ElementsAre("device-fault"));
    EXPECT_THAT(findingsIn(builder)[0].message, HasSubstr("cudaDeviceSynchronize on line 42"));
    builder.trace().runs[0].faultCall = none;
    EXPECT_THAT(findingsIn(builder)[0].message, HasSubstr("never heard"));
}

TEST(Findings, AHangSaysWhoWaitedOnlyIfEntryMarksTell) {
    TraceBuilder builder;
    Launch& launch = builder.launch("spin", {{11}, {1024}}, 5000, 1000);
    launch.status = Launch::Status::Unfinished;
    for (std::size_t warp = 0; warp < launch.warps.size(); ++warp)
        launch.warps[warp].state = warp < 8 * 32 ? Stamp::Entered : Stamp::Missing;
    builder.trace().runs[0].ending = Run::Ending::TimedOut;
    ASSERT_THAT(idsIn(builder), ElementsAre("timeout"));
    EXPECT_THAT(findingsIn(builder)[0].message, AllOf(HasSubstr("8 blocks had started"), HasSubstr("3 still waited")));
    launch.warps.clear();
    EXPECT_THAT(findingsIn(builder)[0].message, HasSubstr("unknown"));
}

TEST(Findings, ACrashPointsAtTheLastCall) {
    TraceBuilder builder;
    builder.call("cudaMalloc", Call::Kind::Other).where = {0, 7};
    builder.call("drain", Call::Kind::Collector);
    builder.trace().runs[0] = {.ending = Run::Ending::Crashed, .code = SIGSEGV};
    ASSERT_THAT(idsIn(builder), ElementsAre("host-crash"));
    EXPECT_EQ(findingsIn(builder)[0].where.line, 7U);
}

TEST(Findings, ACallThatFailsIsReportedButNotAPollOrAnEcho) {
    TraceBuilder builder;
    const auto fail = [&](const char* name, Call::Kind kind, std::uint32_t line, const char* error) {
        Call& call = builder.call(name, kind);
        call.where = {0, line};
        call.error = error;
    };
    fail("cudaEventQuery", Call::Kind::Query, 5, "cudaErrorNotReady");
    fail("cudaMemcpy", Call::Kind::Copy, 7, "cudaErrorInvalidValue");
    fail("cudaGetLastError", Call::Kind::Other, 8, "cudaErrorInvalidValue");
    ASSERT_THAT(idsIn(builder), ElementsAre("failed-call"));
    EXPECT_EQ(findingsIn(builder)[0].message, "cudaMemcpy on line 7 returned cudaErrorInvalidValue.");
    EXPECT_THAT(findingsIn(builder)[0].advice, HasSubstr("direction"));

    builder.trace().runs[0].deviceFault = builder.trace().calls[1].error = "cudaErrorIllegalAddress";
    EXPECT_THAT(idsIn(builder), ElementsAre("device-fault"));
}

TEST(Findings, ALimitThatIsRefusedIsSaidToBeSetEarlier) {
    TraceBuilder builder;
    Call& call = builder.call("cudaDeviceSetLimit", Call::Kind::Other);
    call.where = {0, 9};
    call.error = "cudaErrorInvalidValue";
    EXPECT_THAT(findingsIn(builder).at(0).advice, HasSubstr("before the first launch"));
}

TEST(Findings, LostAndSkippedRecordsAreReported) {
    TraceBuilder builder;
    builder.launch("k", oneFullWave, 5000, 1000).warps[3] = {};
    builder.trace().losses = {"CUPTI dropped 12 records."};
    const std::vector<Finding> findings = findingsIn(builder);
    ASSERT_THAT(idsIn(builder), ElementsAre("records-dropped", "records-dropped"));
    EXPECT_THAT(findings[0].message, HasSubstr("255 of the 256 warps"));
    EXPECT_EQ(findings[1].message, "CUPTI dropped 12 records.");
}

TEST(Findings, ASmallPageableCopyToTheGpuDoesNotBlock) {
    for (const std::uint64_t bytes : {4096U, 1U << 20}) {
        TraceBuilder builder;
        builder.transfer(Transfer::Kind::HostToDevice, bytes, 3000, 9000).pageable = true;
        EXPECT_EQ(idsIn(builder).size(), bytes > 4096 ? 1U : 0U);
    }
}

} // namespace
} // namespace warpsight
