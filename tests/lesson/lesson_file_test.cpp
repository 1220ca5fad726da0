#include "lesson/input.h"
#include "lesson/lesson_file.h"
#include "support/trace_builder.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/warp_file.h"

#include <gmock/gmock.h>

#include <random>

namespace warpsight {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

const std::string sampleLesson = R"(# A comment.
title: Café
order: 5

[variant small]
arguments: 4 "two words"
launch: add<<<2, 64>>>
runs: 3
detail: warps

[step Première]
show: GPU, timeline
ask: How many: one,
  or two?
answer: {blocks}.
check: blocks == 2
check: threads == 64
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

TEST(LessonFile, ReadsTheSameHoweverItWasSaved) {
    for (const std::string& text :
         {sampleLesson, "\xEF\xBB\xBF" + replaced(sampleLesson, "\n", "\r\n"), replaced(sampleLesson, "\n", "\r"),
          "  " + replaced(sampleLesson, "\n", " \t\n  "), replaced(sampleLesson, "  or", "\tor"),
          replaced(replaced(sampleLesson, "title:", "Title :"), "[step", "[ STEP")}) {
        const Lesson lesson = parseLesson(text, "my lessons/sum/lesson.txt");
        EXPECT_EQ(lesson.name, "sum");
        EXPECT_EQ(lesson.title, "Café");
        EXPECT_EQ(lesson.program, "my lessons/sum/sum.cu");
        const Variant& variant = lesson.variants.at(0);
        EXPECT_THAT(variant.arguments, ElementsAre("4", "two words"));
        EXPECT_THAT(variant.edits, ElementsAre("add<<<2, 64>>>"));
        EXPECT_EQ(variant.runs, 3);
        EXPECT_EQ(variant.detail, Detail::Warps);
        const Step& step = lesson.steps.at(0);
        EXPECT_EQ(step.title, "Première");
        EXPECT_THAT(step.views, ElementsAre("gpu", "timeline"));
        EXPECT_EQ(step.viewsBefore, step.views);
        EXPECT_EQ(step.ask.text, "How many: one, or two?");
        EXPECT_EQ(step.checks.at(1).line, 17);
    }
}

TEST(LessonFile, ReportsEachMistakeWithItsFileAndLine) {
    struct Mistake {
        std::string right, wrong;
        int line;
        std::string says;
    };
    const std::vector<Mistake> mistakes{
        {"title: Café\n", "", 1, "title"},
        {"Café", "Caf\xE9", 2, "UTF-8"},
        {"order: 5", "\x1b[32morder: 5", 3, "escape code"},
        {"order: 5", "ordre: 5", 3, "unknown key \"ordre\""},
        {"order: 5", "program: ../../secret.cu", 3, "own folder"},
        {"[variant small]", "[variant ../small]", 5, "slashes"},
        {"[variant small]", "[varient small]", 5, "variant, step"},
        {"words\"", "words", 6, "quotation mark"},
        {"64>>>", "64", 7, ">>>"},
        {"runs: 3", "runs: 3,5", 8, "whole number"},
        {"detail: warps", "runs: 4", 9, "already given on line 8"},
        {"[step Première]", "[step Première", 11, "closing ]"},
        {"GPU, timeline", "gpus", 12, "\"gpus\" is not one of"},
        {"GPU, timeline", "gpu, sm, grid", 12, "one or two"},
        {"check: threads == 64", "before: code", 17, "\"code\" is not one of"},
        {"answer: {blocks}.", "", 13, "go together"},
        {"  or two", "or two", 14, "indent"},
        {"{blocks}", "{bloks}", 15, "no value called \"bloks\""},
        {"{blocks}", "{sm_of}", 15, "sm_of(block)"},
        {"blocks == 2", "blocks + 2", 16, "comparison"},
        {"check: threads == 64", "at: 5", 17, "a time"},
        {"check: threads == 64", "variant: large", 17, "small"},
        {"check: threads == 64", "gpu: h1000", 17, "classroom"},
    };
    for (const Mistake& mistake : mistakes) {
        EXPECT_THAT([&] { parseLesson(replaced(sampleLesson, mistake.right, mistake.wrong), "sum/lesson.txt"); },
                    ThrowsMessage<Error>(AllOf(StartsWith("sum/lesson.txt:" + std::to_string(mistake.line) + ": "),
                                               HasSubstr(mistake.says))))
            << mistake.wrong;
    }
}

TEST(LessonFile, DamageGivesALessonOrALine) {
    std::mt19937 random(1);
    for (int i = 0; i < 2000; ++i) {
        std::string text = sampleLesson;
        text[random() % text.size()] = static_cast<char>(random());
        text.erase(random() % text.size(), random() % 8);
        try {
            EXPECT_FALSE(parseLesson(text, "sum/lesson.txt").variants.empty());
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), StartsWith("sum/lesson.txt:"));
        }
    }
}

class OwnLessons : public ::testing::Test {
protected:
    void SetUp() override { setenv("WARPSIGHT_LESSONS", m_dir.path().c_str(), 1); }
    void TearDown() override { unsetenv("WARPSIGHT_LESSONS"); }

    std::filesystem::path add(const std::string& name, const std::string& text) {
        std::filesystem::path folder = m_dir.path() / name;
        std::filesystem::create_directories(folder);
        writeFile(folder / "lesson.txt", text);
        return folder;
    }

private:
    TemporaryDir m_dir;
};

TEST_F(OwnLessons, FollowTheCourseAndDoNotSpoilIt) {
    const std::size_t bundled = allLessons().size();
    add("Première leçon", sampleLesson);
    add("broken", "title: x\nnonsense\n");
    add("Waves", sampleLesson);
    const Course course = loadCourse();
    ASSERT_EQ(course.lessons.size(), bundled + 1);
    EXPECT_EQ(course.lessons.back().name, "Première leçon");
    EXPECT_FALSE(course.lessons.back().bundled);
    EXPECT_THAT(course.mistakes, ElementsAre(HasSubstr("Rename"), HasSubstr("broken/lesson.txt:2: ")));
    EXPECT_THROW(findLesson("broken"), Error);
    EXPECT_TRUE(findLesson("WAVES/Tail").value_or(LessonChoice{}).variant.name == "tail");
}

TEST_F(OwnLessons, AMisnamedFileOrFolderIsNamed) {
    const std::filesystem::path folder = add("sum", sampleLesson);
    rename(folder / "lesson.txt", folder / "Lesson.txt.txt");
    EXPECT_THAT(loadCourse().mistakes, ElementsAre(HasSubstr("Lesson.txt.txt:1: rename")));
    EXPECT_THAT([&] { loadInput(folder.string()); }, ThrowsMessage<Error>(HasSubstr("rename")));
    setenv("WARPSIGHT_LESSONS", (folder / "absent").c_str(), 1);
    EXPECT_THAT(loadCourse().mistakes, ElementsAre(HasSubstr("not a folder")));
}

TEST_F(OwnLessons, ARecordingOfAnotherLaunchIsRefused) {
    testing::TraceBuilder builder;
    builder.launch("add", {{3}, {64}}, 5000, 1000);
    saveTrace(builder.build(), add("sum", sampleLesson) / "small.warp");
    EXPECT_THAT([] { loadInput("sum"); }, ThrowsMessage<Error>(HasSubstr("only an older one")));
}

TEST(LessonFile, AMisspeltFindingIsAMistake) {
    EXPECT_THAT([] { parseLesson(sampleLesson + "check: not found(\"tailwave\")\n", "lesson.txt"); },
                ThrowsMessage<Error>(HasSubstr("no finding \"tailwave\"")));
}

TEST(LessonFile, ADirectiveMayContinueAText) {
    const std::string text = replaced(sampleLesson, "  or two?", "  # A comment.\n  #pragma unroll");
    EXPECT_EQ(parseLesson(text, "lesson.txt").steps.at(0).ask.text, "How many: one, #pragma unroll");
}

TEST_F(OwnLessons, OpenByNameOrPath) {
    const std::filesystem::path folder = add("sum", sampleLesson);
    EXPECT_THAT([] { loadInput("sum"); }, ThrowsMessage<Error>(HasSubstr("warpsight record")));
    testing::TraceBuilder builder;
    builder.launch("add", {{2}, {64}}, 5000, 1000);
    saveTrace(builder.build(), folder / "small.warp");
    for (const std::filesystem::path& input :
         {{"sum"}, {"sum/small"}, folder, folder / "", folder / "small", folder / "lesson.txt", folder / "small.warp"})
        EXPECT_EQ(loadInput(input.string()).kernels.at(0).name, "add") << input;
    EXPECT_THAT([] { loadInput("sum/large"); }, ThrowsMessage<Error>(HasSubstr("It has: small")));
    EXPECT_THAT([] { loadInput("summ"); }, ThrowsMessage<Error>(HasSubstr("neither a file nor a lesson")));
    EXPECT_THAT([] { loadInput("sum.cu"); }, ThrowsMessage<Error>(HasSubstr("Record it first")));
}

} // namespace
} // namespace warpsight
