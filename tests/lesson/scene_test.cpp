#include "lesson/lesson_file.h"
#include "lesson/scene.h"
#include "support/trace_builder.h"

#include <gmock/gmock.h>

namespace warpsight {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Blocks of 1024 threads and 100 µs, from 10 µs on, and a copy from 60 to 160 µs.
TraceIndexPtr wavesOn(std::uint32_t sms, std::uint32_t blocks) {
    testing::TraceBuilder builder(sms);
    builder.launch("work", {{blocks}, {1024}}, 10'000, 100'000);
    builder.transfer(Transfer::Kind::HostToDevice, 64, 60'000, 160'000, builder.stream());
    builder.synchronize();
    builder.trace().output.push_back({.text = "sum:  42 apples"});
    return indexTrace(builder.build());
}

Scene sceneFrom(const std::string& fields, const TraceIndexPtr& index) {
    const Lesson lesson = parseLesson("title: t\n[variant v]\n[step s]\nshow: gpu\n" + fields, "t/lesson.txt");
    return sceneOf(lesson, lesson.steps[0], *index);
}

TEST(Scene, NumbersComeFromTheTraceOnShow) {
    const std::string step =
        "say: {wave} fit, {peak_blocks} did, on {sms_used}: {waves} x {block_time}, {copy_overlap}";
    EXPECT_EQ(sceneFrom(step, wavesOn(4, 9)).say, "8 fit, 8 did, on 4: 2 x 100.0 µs, 100.0 µs");
    EXPECT_THAT(sceneFrom(step, wavesOn(16, 9)).say, HasSubstr("32 fit, 9 did, on 9: 1 x 100.0 µs, 50."));
    EXPECT_EQ(sceneFrom("say: {printed(\"sum:\") / 2}, {output(\"sum:\")}", wavesOn(4, 9)).say, "21, 42 apples");
}

TEST(Scene, NumbersBetweenChevronsAreCode) {
    EXPECT_EQ(sceneFrom("say: <<<{blocks}, {threads}>>> has {threads}", wavesOn(4, 9)).say, "<<<9, 1024>>> has 1,024");
}

TEST(Scene, SetsTimesSelectionAndFocus) {
    const Scene scene = sceneFrom("say: x\nfrom: 2us\nto: 50us\nat: block_start(0)\nuntil: block_end(0)\n"
                                  "block: blocks - 1\nthread: 70\nsms: 2",
                                  wavesOn(4, 8));
    EXPECT_THAT(scene.doubts, ElementsAre());
    EXPECT_EQ(scene.atNs, 10'000);
    EXPECT_EQ(scene.untilNs, 110'000);
    EXPECT_EQ(scene.window, (Span{2000, 110'001}));
    EXPECT_EQ(scene.selection.block, 7);
    EXPECT_EQ(scene.selection.warp, 2);
    EXPECT_THAT(scene.focus, ElementsAre(0, scene.selection.row));
}

TEST(Scene, WaitsAtItsLaunchUnlessItSaysWhereToStart) {
    const TraceIndexPtr index = wavesOn(4, 9);
    EXPECT_EQ(sceneFrom("say: x", index).atNs, index->trace().launches[0].startNs);
    EXPECT_EQ(sceneFrom("say: x\nfrom: 2us", index).atNs, 2000);
}

TEST(Scene, InsteadOfItsAnswerAPredictionGivesWhatItAssumes) {
    Trace predicted = wavesOn(4, 8)->trace();
    predicted.assumptions = {"Blocks last as before."};
    EXPECT_THAT(sceneFrom("say: x\ncheck: waves == 2", indexTrace(predicted)).instead,
                ::testing::ContainsRegex("is predicted to take .* Blocks last as before"));
}

TEST(Scene, DoubtsWhatTheTraceDoesNotBearOut) {
    const std::string step = "say: SM {sm_of(8)}\ncheck: waves == 2";
    EXPECT_THAT(sceneFrom(step, wavesOn(4, 9)).doubts, ElementsAre());
    const Scene scene = sceneFrom(step, wavesOn(4, 8));
    EXPECT_EQ(scene.say, "SM ?");
    EXPECT_THAT(scene.instead, HasSubstr("work<<<8, 1024>>> takes 10"));
    EXPECT_THAT(scene.doubts, ElementsAre("t/lesson.txt:5: in \"sm_of(8)\": this trace has no block 8.",
                                          "t/lesson.txt:6: \"waves == 2\" does not hold."));
}

TEST(Scene, EveryBundledStepCopesWithAnyTrace) {
    const std::vector<Lesson> lessons = allLessons();
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        const TraceIndexPtr index = indexTrace(testing::randomTrace(seed));
        for (const Lesson& lesson : lessons) {
            for (const Step& step : lesson.steps) {
                const Scene scene = sceneOf(lesson, step, *index);
                EXPECT_TRUE(scene.window.contains(scene.atNs) && scene.window.contains(scene.untilNs)) << step.title;
            }
        }
    }
}

} // namespace
} // namespace warpsight
