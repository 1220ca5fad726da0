#include "analysis/tweak/launch_fit.h"
#include "analysis/tweak/sweep.h"
#include "analysis/tweak/tweaks.h"
#include "support/trace_builder.h"

#include <gmock/gmock.h>

namespace warpsight::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

TEST(LaunchFit, PutsWavesAndLimitsIntoWords) {
    const Device device = madeUpDevice(132);
    const Occupancy occupancy = occupancyOf(device, {.registers = 16}, {{1}, {1024}});
    EXPECT_EQ(describeLimit(occupancy), "2 blocks fit on an SM, limited by warp slots");
    EXPECT_EQ(describeWaves(occupancy, {{100}}), "Part of one wave: 100 of 264 blocks");
    EXPECT_EQ(describeWaves(occupancy, {{528}}), "2 full waves of 264 blocks");
    EXPECT_EQ(describeWaves(occupancy, {{265}}), "1 full wave of 264, and a tail of 1 block");
    EXPECT_FALSE(describeTextbook(occupancy));
    EXPECT_EQ(describeTextbook(occupancyOf(device, {.registers = 34}, {{1}, {256}})),
              "The textbook division gives 7, but registers are given out in batches.");
}

TEST(LaunchFit, ObservesBlocksAndSlotsInUse) {
    TraceBuilder builder;
    builder.launch("tail", {{12}, {1024}}, 0, 1000);
    builder.launch("sampled", {{8000}, {1024}}, 0, 1000);
    builder.launch("bare", {{1}, {1}}, 0, 1000).warps.clear();
    const Trace trace = builder.build();
    const auto observed = [&](Index launch) {
        return observedOccupancy(trace, trace.launches[launch], BlockIndex(trace.launches[launch]))
            .value_or(ObservedOccupancy{});
    };
    EXPECT_EQ(observed(0).mostBlocksPerSm, 2U);
    EXPECT_DOUBLE_EQ(observed(0).slotShare, 0.75);
    EXPECT_NEAR(observed(1).slotShare, 1, 0.001);
    EXPECT_FALSE(observedOccupancy(trace, trace.launches[2], BlockIndex(trace.launches[2])));
}

TEST(ShapeFields, TheLockCoversTheSameThreadsWithoutDrifting) {
    const Shape total{{10, 4}, {100, 8}};
    Shape shape = withValueKeeping(total, total, ShapeField::BlockX, 256);
    EXPECT_EQ(shape, (Shape{{4, 4}, {256, 8}}));
    shape = withValueKeeping(total, shape, ShapeField::GridY, 16);
    EXPECT_EQ(withValueKeeping(total, shape, ShapeField::BlockX, 100), (Shape{{10, 16}, {100, 2}}));
}

TEST(ShapeFields, SlidersRestAtTheEdgesThatTeach) {
    const auto stops = [](ShapeField field) { return stopsFor(field, madeUpDevice(132), {}, {{777}, {1024}}); };
    EXPECT_THAT(stops(ShapeField::GridX), IsSupersetOf({1, 132, 264, 265, 777}));
    EXPECT_THAT(stops(ShapeField::BlockX), IsSupersetOf({1, 32, 1024, 1056}));
    EXPECT_THAT(stops(ShapeField::Shared), IsSupersetOf({0, 49152, 232448}));
}

TEST(Sweep, SpacesItsValuesAndSummarisesThem) {
    EXPECT_THAT(sweepValues(ShapeField::BlockX, 1, 256, 4), ElementsAre(1, 96, 192, 256));
    EXPECT_THAT(sweepValues(ShapeField::GridX, 3, 1, 32), ElementsAre(1, 2, 3));
    EXPECT_EQ(sweepValues(ShapeField::BlockX, 32, 1024, 32).size(), 32U);

    TraceBuilder builder;
    for (const Nanos ns : {900, 100, 200}) builder.launch("k", {{4}, {1024}}, 0, ns);
    SweepSamples samples(4);
    for (const Launch& launch : builder.trace().launches) samples.add(builder.trace(), launch);
    const SweepPoint point = samples.point();
    EXPECT_THAT((std::array{point.timeNs.least, point.timeNs.median, point.timeNs.most}), ElementsAre(100, 200, 900));
    EXPECT_EQ(point.slotShare.value_or(Spread{}).median, 0.5);
    EXPECT_EQ(point.theoreticalShare, 1);
}

TEST(Tweaks, ASiteKeepsOneEditAndLosesItWhenPutBack) {
    const TweakTarget target{"add", 2};
    const Shape unedited{{4}, {256}, 16};
    Tweaks tweaks = withShape({{}, {"other<<<1,1>>>"}}, target, unedited, {{8}, {256}, 16});
    tweaks = withShape(tweaks, target, unedited, {{9}, {256}, 16});
    EXPECT_THAT(tweaks.edits, ElementsAre("other<<<1,1>>>", "add#2<<<9,256>>>"));
    EXPECT_EQ(tweakedShape(tweaks, target, unedited), (Shape{{9}, {256}, 16}));
    EXPECT_EQ(tweakedShape(tweaks, {"add", 1}, unedited), unedited);
    EXPECT_THAT(withShape(tweaks, target, unedited, unedited).edits, ElementsAre("other<<<1,1>>>"));
}

TEST(Tweaks, TheSandboxChangesOneArgument) {
    EXPECT_THAT(withShape({}, {"hold", 1, 1}, {}, {{7}, {64}}).arguments,
                ElementsAre("blocks=400,threads=1024,us=300", "blocks=7,threads=64,us=300"));
}

} // namespace
} // namespace warpsight::testing
