#include "predict/predict.h"

#include "analysis/occupancy.h"
#include "lesson/input.h"
#include "predict/gpus.h"
#include "predict/kernel_loops.h"
#include "predict/sandbox_cases.h"
#include "support/trace_builder.h"
#include "trace/error.h"
#include "trace/sandbox.h"
#include "trace/validate.h"

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <utility>

namespace warpsight::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Nanos blockNs = 100'000;
constexpr Shape fullWave{{8}, {1024}}; // On the builder's four SMs.

constexpr const char* gridStridePtx = R"(
    mov.u32 %r1, %ntid.x;
    mov.u32 %r2, %tid.x;
    mov.u32 %r3, %nctaid.x;
    mul.lo.s32 %r4, %r1, %r3;
$L__BB0_2:
    add.s32 %r2, %r2, %r4;
    @%p2 bra $L__BB0_2;
)";

Trace predictWith(const Trace& trace, const std::string& edit) {
    Trace result = predict(trace, {.edits = {parseLaunchEdit(edit)}});
    validateTrace(result);
    return result;
}

/// To the nearest whole block duration.
Nanos inBlocks(Nanos ns) {
    return (ns + blockNs / 2) / blockNs;
}

Nanos lengthInBlocks(const Launch& launch) {
    return inBlocks(launch.endNs - launch.startNs);
}

Trace oneWave() {
    TraceBuilder builder;
    builder.launch("work", fullWave, 3000, blockNs);
    builder.synchronize();
    return builder.build();
}

TEST(Predict, OneBlockMoreTakesASecondWave) {
    const Trace result = predictWith(oneWave(), "work<<<9,1024>>>");
    EXPECT_EQ(lengthInBlocks(result.launches[0]), 2);
    EXPECT_EQ(result.launches[0].unedited, fullWave);
    EXPECT_EQ(result.origin, Trace::Origin::Predicted);
    EXPECT_THAT(result.assumptions, Contains(HasSubstr("whatever their size")));
    EXPECT_EQ(lengthInBlocks(predict(oneWave(), {.device = describedGpu("tx2")}).launches[0]), 2);
}

TEST(Predict, AGridStrideLoopSharesFixedWork) {
    Trace trace = oneWave();
    trace.kernels[0].ptx = gridStridePtx;
    const Trace result = predictWith(trace, "work<<<2,1024>>>");
    EXPECT_EQ(lengthInBlocks(result.launches[0]), 4);
    EXPECT_THAT(result.assumptions, Contains(HasSubstr("grid-stride")));

    std::string rowOffset = gridStridePtx;
    rowOffset.replace(rowOffset.find("%r4, %r1"), 8, "%r4, %r2");
    EXPECT_FALSE(hasGridStrideLoop(rowOffset));
    EXPECT_FALSE(hasGridStrideLoop(std::string_view(gridStridePtx).substr(0, rowOffset.find('@'))));
}

TEST(Predict, SaysFirstWhenAGridWideBarrierWouldBehaveOtherwise) {
    const auto firstSaid = [](const char* lesson, const char* edit) {
        return predictWith(loadInput(lesson), edit).assumptions.at(0);
    };
    EXPECT_THAT(firstSaid("block-barrier/fits", "meet<<<265,1024>>>"), HasSubstr("Only 264 of these 265 fit"));
    EXPECT_THAT(firstSaid("block-barrier/one-more", "meet<<<1,32>>>"), HasSubstr("would not stall"));
    EXPECT_THAT(firstSaid("block-barrier/fits", "meet<<<100,1024>>>"), HasSubstr("as long as a recorded one"));
    for (const Lesson& lesson : allLessons())
        for (const Kernel& kernel : loadInput(lesson.name).kernels)
            EXPECT_EQ(hasGridBarrier(kernel.ptx), lesson.name == "block-barrier") << lesson.name;
}

TEST(Predict, AHostWaitMovesWhatFollowsIt) {
    TraceBuilder builder;
    builder.launch("work", fullWave, 3000, blockNs);
    builder.synchronize();
    builder.idleUntil(3 * blockNs);
    builder.launch("next", {{1}, {32}}, 3 * blockNs + 3000, blockNs, builder.stream());
    builder.trace().ranges = {{"all", 0, 0, 0, 3 * blockNs}};
    const Trace result = predictWith(builder.build(), "work<<<24,1024>>>");
    EXPECT_EQ(inBlocks(result.calls[1].endNs), 3);
    EXPECT_EQ(inBlocks(result.launches[1].startNs), 5);
    EXPECT_EQ(inBlocks(result.ranges[0].endNs), 5);
    EXPECT_EQ(inBlocks(result.endNs()), 6);
}

TEST(Predict, AnEventHoldsAnotherStreamAndAPollingHost) {
    TraceBuilder builder;
    const Index first = builder.stream();
    const Index second = builder.stream();
    builder.launch("work", {{1}, {1024}}, 3000, blockNs, first);
    builder.call("cudaEventRecord", Call::Kind::EventRecord, first, 0);
    builder.call("cudaStreamWaitEvent", Call::Kind::StreamWaitsForEvent, second, 0);
    builder.launch("next", {{1}, {32}}, blockNs + 5000, blockNs, second);
    Call& poll = builder.call("cudaEventQuery", Call::Kind::Query, none, 0);
    poll.repeats = 500;
    poll.endNs = blockNs + 4000;
    const Trace result = predictWith(builder.build(), "work<<<17,1024>>>");
    EXPECT_EQ(inBlocks(result.launches[1].startNs), 3);
    EXPECT_EQ(inBlocks(result.calls.back().endNs), 3);
}

TEST(Predict, TheDefaultStreamPartsBlockingStreamsOnly) {
    const Trace trace = predictSandbox({"stream=1", "stream=0", "stream=2", "us=100", "stream=2"});
    std::vector<Nanos> starts;
    for (const Launch& launch : trace.launches) starts.push_back(inBlocks(launch.startNs));
    EXPECT_THAT(starts, ::testing::ElementsAre(0, 1, 2, 0, 3));
}

TEST(Predict, CopiesShareAnEngineByDirection) {
    TraceBuilder builder;
    builder.transfer(Transfer::Kind::HostToDevice, 1, 2000, 2000 + blockNs, builder.stream());
    builder.transfer(Transfer::Kind::DeviceToHost, 1, 3000, 3000 + blockNs, builder.stream());
    builder.transfer(Transfer::Kind::HostToDevice, 1, 2000 + blockNs, 2000 + 2 * blockNs, builder.stream());
    const auto startsOn = [&](const char* gpu) {
        std::vector<Nanos> starts;
        for (const Transfer& copy : predict(builder.build(), {.device = describedGpu(gpu)}).transfers)
            starts.push_back(inBlocks(copy.startNs));
        return starts;
    };
    EXPECT_THAT(startsOn("a100"), ::testing::ElementsAre(0, 0, 1));
    EXPECT_THAT(startsOn("tx2"), ::testing::ElementsAre(0, 1, 2));
}

TEST(Predict, AnIllegalShapeIsRejectedAndCanBeMended) {
    const Trace rejected = predictWith(oneWave(), "work<<<1,(33,32)>>>");
    EXPECT_EQ(rejected.launches[0].status, Launch::Status::Rejected);
    EXPECT_EQ(rejected.calls[0].error, "cudaErrorInvalidValue");
    EXPECT_EQ(inBlocks(rejected.endNs()), 0);

    const Trace mended = predictWith(rejected, "work<<<1,32>>>");
    EXPECT_EQ(mended.launches[0].warps.size(), 1U);
    EXPECT_EQ(mended.calls[0].error, "");
    EXPECT_THAT(mended.assumptions, Contains(HasSubstr("never ran")));
}

TEST(Predict, AHugeGridKeepsItsBarWithoutWarps) {
    const Launch launch = predictWith(oneWave(), "work<<<8000000,1024>>>").launches[0];
    EXPECT_TRUE(launch.warps.empty());
    EXPECT_THAT(launch.note, HasSubstr("at most"));
    EXPECT_NEAR(lengthInBlocks(launch), 1'000'000, 10'000);
}

TEST(Predict, AClusterStartsTogetherInOneGpc) {
    TraceBuilder builder(8);
    builder.trace().devices[0].gpcs = {{0, 2, 4, 6}, {1, 3, 5, 7}};
    builder.launch("work", {{8, 6}, {1024}, 0, {2, 2}}, 3000, blockNs);
    const Launch launch = predict(builder.build(), {}).launches[0];
    for (std::uint64_t block = 0; block < 48; ++block) {
        const Dim3 index = unflatten(block, launch.shape.grid);
        const Stamp& leader = launch.warps[32 * flatten({index.x & ~1U, index.y & ~1U, 0}, launch.shape.grid)];
        EXPECT_EQ(launch.warps[32 * block].sm % 2, leader.sm % 2);
        EXPECT_NEAR(launch.warps[32 * block].startNs, leader.startNs, 10);
    }
    EXPECT_EQ(predict(builder.build(), {.device = describedGpu("a100")}).launches[0].status, Launch::Status::Rejected);
}

TEST(Predict, SaysWhatIsWrongWithARequest) {
    EXPECT_THAT([] { predictWith(oneWave(), "work#2<<<1,1>>>"); }, ThrowsMessage<Error>(HasSubstr("has work#1")));
    EXPECT_THROW(predict(oneWave(), {.sandboxLaunches = {"blocks=1"}}), UsageError);
    EXPECT_THAT([] { describedGpu("h900"); }, ThrowsMessage<UsageError>(HasSubstr("classroom")));
    EXPECT_EQ(describedGpu("RTX 4090").smIds.size(), 128U);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(predict(oneWave(), {}, stop.get_token()), Error);
}

TEST(Predict, AnyTraceGivesAValidOneWithNoOutput) {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const Trace result = predict(randomTrace(seed), {.device = describedGpus()[seed % 8].device});
        EXPECT_NO_THROW(validateTrace(result)) << seed;
        EXPECT_TRUE(result.output.empty());
        for (const Launch& launch : result.launches) EXPECT_TRUE(launch.prints.empty());
    }
}

void expectWithinLimits(const Trace& trace) {
    const Device& device = trace.devices[0];
    std::map<int, std::map<Nanos, Nanos>> staysInSlot;
    std::map<int, std::multimap<Nanos, std::int64_t>> sharedChanges;
    for (const Launch& launch : trace.launches) {
        const std::int64_t shared = occupancyOf(device, trace.kernels[0], launch.shape).sharedBytesPerBlock;
        for (std::size_t i = 0; i < launch.warps.size(); ++i) {
            const Stamp& warp = launch.warps[i];
            ASSERT_EQ(warp.state, Stamp::Complete);
            ASSERT_LT(warp.slot, device.warpsPerSm);
            ASSERT_TRUE(launch.startNs <= warp.startNs && warp.endNs <= launch.endNs);
            ASSERT_TRUE((staysInSlot[warp.sm * 64 + warp.slot].emplace(warp.startNs, warp.endNs).second));
            if (i % launch.shape.warpsPerBlock() == 0)
                sharedChanges[warp.sm].insert({{warp.startNs, shared}, {warp.endNs, -shared}});
        }
    }
    for (const auto& slot : staysInSlot) {
        Nanos freeNs = 0;
        for (const auto& [startNs, endNs] : slot.second) ASSERT_GE(startNs, std::exchange(freeNs, endNs));
    }
    for (const auto& sm : sharedChanges) {
        std::int64_t used = 0;
        for (const auto& change : sm.second) ASSERT_LE(used += change.second, device.sharedBytesPerSm);
    }
}

TEST(Predict, NoSmEverHoldsMoreThanItsLimits) {
    std::mt19937 random(1);
    const auto upTo = [&](std::uint32_t most) { return 1 + static_cast<std::uint32_t>(random() % most); };
    for (int round = 0; round < 40; ++round) {
        const DescribedGpu& gpu = describedGpus()[round % 8];
        std::vector<std::string> launches(upTo(5));
        for (std::string& launch : launches)
            launch = toString(SandboxLaunch{upTo(5 * gpu.device.smIds.size()), upTo(1024), upTo(40'000),
                                            1000 * upTo(100), std::nullopt, -static_cast<int>(upTo(3))});
        const Trace trace = predictSandbox(launches, gpu.key);
        expectWithinLimits(trace);
        EXPECT_EQ(trace.launches.back().warps, predictSandbox(launches, gpu.key).launches.back().warps);
    }
}

} // namespace
} // namespace warpsight::testing
