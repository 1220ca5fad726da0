// Assembly from the raw logs of real H100 runs, as they are and as other GPUs and careless programs would leave them.
#include "record/assembler.h"

#include "lesson/input.h"
#include "record/clock_fit.h"
#include "support/raw_fixture.h"
#include "trace/error.h"
#include "trace/validate.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <span>

namespace warpsight {
namespace {

using ::testing::HasSubstr;
using testing::loadRawFixture;
using testing::RawFixture;
using Status = Launch::Status;

const Device& h100() {
    static const Device device = loadInput("waves").devices.at(0);
    return device;
}

Trace assemble(const RawFixture& fixture, const Device& device = h100(), int runs = 1) {
    TraceAssembler assembler(fixture.manifest, {{.device = device}});
    for (int i = 0; i < runs; ++i) assembler.addRun(RawRun(fixture.log));
    validateTrace(assembler.trace());
    return assembler.trace();
}

/// The warp records of mixed.cu's last launch, in place. Its entry marks were not kept, as it was drained.
std::span<raw::WarpRecord> lastRecords(RawFixture& fixture) {
    const raw::LaunchRecord launch = RawRun(fixture.log).all<raw::LaunchRecord>().at(2).record;
    return {reinterpret_cast<raw::WarpRecord*>(&fixture.log[launch.stampsAt]), launch.shape.warpCount()};
}

std::size_t countIn(const Launch& launch, Stamp::State state) {
    return std::count_if(launch.warps.begin(), launch.warps.end(),
                         [&](const Stamp& warp) { return warp.state == state; });
}

TEST(Assembler, EveryWarpOfEachKindOfTwinLiesInItsBar) {
    const Trace trace = assemble(loadRawFixture("mixed"));
    ASSERT_EQ(trace.launches.size(), 3U);
    EXPECT_EQ(trace.launches[0].threads.size(), 120U);
    EXPECT_GT(trace.launches[2].startNs - trace.launches[1].startNs, 1'000'000'000);
    for (const Launch& launch : trace.launches) {
        EXPECT_EQ(countIn(launch, Stamp::Complete), launch.shape.warpCount());
        for (const Stamp& warp : launch.warps) {
            ASSERT_GE(warp.startNs, launch.startNs);
            ASSERT_LE(warp.endNs, launch.endNs);
            ASSERT_NEAR(warp.cycles / 1.98, warp.endNs - warp.startNs, 150 + 0.15 * (warp.endNs - warp.startNs));
        }
    }
    for (std::size_t block = 0; block < 13000; ++block) {
        const Stamp& warp = trace.launches[1].warps.at(block);
        ASSERT_EQ(warp.endNs - warp.startNs >= 20'000, block % 100 == 7) << block;
    }
}

TEST(Assembler, CallsStreamsCopiesAndOutputAreJoined) {
    const Trace trace = assemble(loadRawFixture("mixed"));
    EXPECT_EQ(trace.runs.at(0).code, 4);
    EXPECT_FALSE(trace.runs[0].leftUnwaited);
    EXPECT_EQ(trace.launches.at(0).where, (SourceLine{0, 18}));
    EXPECT_EQ(trace.launches.at(2).site, 2U);
    EXPECT_EQ(trace.streams.at(trace.launches[2].stream).kind, Stream::Kind::NonBlocking);
    ASSERT_EQ(trace.transfers.size(), 2U); // The collector's own copies are not among them.
    EXPECT_EQ(trace.calls.at(trace.transfers[1].call).name, "cudaMemcpy");
    EXPECT_TRUE(trace.transfers[1].pageable);

    ASSERT_EQ(trace.output.size(), 8U);
    EXPECT_EQ(trace.output[0].channel, OutputLine::Channel::Host);
    ASSERT_EQ(trace.launches[0].prints.size(), 6U);
    for (const Print& print : trace.launches[0].prints)
        EXPECT_EQ(trace.output.at(print.output).text,
                  "block " + std::to_string(print.block) + ", thread " + std::to_string(print.thread));
}

TEST(Assembler, RunsFollowOneAnotherAndShareTheirTables) {
    const Trace trace = assemble(loadRawFixture("mixed"), h100(), 3);
    EXPECT_EQ(trace.launches.size(), 9U);
    EXPECT_EQ(trace.streams.size(), 2U);
    EXPECT_EQ(trace.kernels.size(), 2U);
    EXPECT_GT(trace.launches[6].warps.at(0).startNs, trace.runs[1].endNs);
}

TEST(Assembler, AFaultLeavesEntryMarks) {
    const Trace trace = assemble(loadRawFixture("fault"));
    EXPECT_EQ(trace.runs.at(0).deviceFault, "cudaErrorIllegalAddress");
    EXPECT_EQ(countIn(trace.launches.at(0), Stamp::Complete), 16U);
    EXPECT_EQ(trace.launches.at(1).status, Status::Faulted);
    EXPECT_EQ(countIn(trace.launches[1], Stamp::Entered), 16U);
    EXPECT_EQ(trace.launches.at(2).status, Status::NotStarted);
}

TEST(Assembler, AHangLeavesDoneResidentAndWaitingBlocks) {
    const Trace trace = assemble(loadRawFixture("hang"));
    EXPECT_EQ(trace.launches.at(0).status, Status::Finished);
    const Launch& stuck = trace.launches.at(1);
    EXPECT_EQ(stuck.status, Status::Unfinished);
    EXPECT_EQ(countIn(stuck, Stamp::Complete), 32U);
    EXPECT_EQ(countIn(stuck, Stamp::Entered), 264U * 32);
    EXPECT_EQ(countIn(stuck, Stamp::Missing), 10U * 32);
}

TEST(Assembler, ACoarseTimerKeepsTiesAndGivesShortWarpsTheirLength) {
    RawFixture fixture = loadRawFixture("mixed");
    for (raw::WarpRecord& record : lastRecords(fixture)) {
        record.start &= ~31U;
        record.endLow &= ~1023U;
    }
    // The other launches would show the fine timer.
    for (const auto& launch : RawRun(fixture.log).all<raw::LaunchRecord>())
        if (launch->serial < 2) reinterpret_cast<raw::LaunchRecord*>(&fixture.log[launch.at])->stampsAt = 0;
    Device coarse = h100();
    coarse.timerStepNs = 1024;
    const Trace trace = assemble(fixture, coarse);
    const Launch& launch = trace.launches.at(2);
    EXPECT_EQ(trace.devices[0].timerStepNs, 1024U);
    EXPECT_EQ(countIn(launch, Stamp::Complete), launch.warps.size());
    for (const Stamp& warp : launch.warps) {
        ASSERT_EQ((warp.startNs - launch.warps[0].startNs) % 1024, 0);
        ASSERT_GT(warp.endNs, warp.startNs);
    }
}

TEST(Assembler, AWarpThatEndedOnAnotherSmIsMarkedAsMoved) {
    RawFixture fixture = loadRawFixture("mixed");
    raw::WarpRecord& late = lastRecords(fixture)[7 * 32 + 5];
    late.place ^= 1;
    late.endLow += 640;
    const Trace trace = assemble(fixture);
    EXPECT_EQ(countIn(trace.launches.at(2), Stamp::Moved), 1U);
    EXPECT_EQ(trace.launches[2].warps.at(7 * 32 + 5).state, Stamp::Moved);
}

TEST(Assembler, OverwrittenRecordsAreLeftOutAndReported) {
    RawFixture fixture = loadRawFixture("mixed");
    std::mt19937 random(5);
    for (raw::WarpRecord& record : lastRecords(fixture).subspan(64, 96))
        for (std::uint32_t* word : {&record.start, &record.cycles, &record.endLow, &record.place}) *word = random();
    const Trace trace = assemble(fixture);
    const Launch& launch = trace.launches.at(2);
    EXPECT_EQ(countIn(launch, Stamp::Missing), 96U);
    EXPECT_THAT(launch.note, HasSubstr("96 warps cannot be true"));
    EXPECT_NEAR(launch.warps[0].startNs, launch.startNs, 3000);
}

TEST(Assembler, ADamagedLogGivesATraceOrAnError) {
    const RawFixture whole = loadRawFixture("fault");
    std::mt19937 random(11);
    int assembled = 0;
    for (int i = 0; i < 2000; ++i) {
        RawFixture damaged = whole;
        for (int byte = 0; byte < 4; ++byte) damaged.log[random() % damaged.log.size()] = static_cast<char>(random());
        try {
            assembled += !assemble(damaged).runs.empty();
        } catch (const Error&) {
        }
    }
    EXPECT_GT(assembled, 1000);
}

TEST(ClockFit, WarpsStayNearTheStartOfABarThatOutlastsThem) {
    ClockFit fit;
    fit.addKernel(1000, 3000, 50'000, 92'000);
    fit.solve();
    EXPECT_EQ(fit(1000), 50'600);
}

} // namespace
} // namespace warpsight
