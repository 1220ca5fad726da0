// The lessons: what to run, which recording stands in when there is no GPU, and the steps that teach from it.
#pragma once

#include "analysis/block_colors.h"

#include <filesystem>
#include <string_view>

namespace warpsight {

struct Variant {
    std::string name;
    std::string title;
    std::vector<std::string> arguments;
    std::vector<std::string> edits;
    std::uint32_t runs = 1;
    std::optional<Detail> detail;
    std::string blocks;     ///< For Detail::Lines, as `--blocks`.
    bool asWritten = false; ///< Built with -G, so that the source's branches survive.
    std::filesystem::path recording;
};

/// The value of one `key: value` in a lesson's file. It keeps its line so that a later mistake can name it.
struct LessonText {
    std::string text;
    std::uint32_t line = 0;

    bool empty() const { return text.empty(); }
};

/// One screen of a lesson, as written. Its formulas are worked out against a trace by sceneOf().
struct Step {
    std::string title;
    Index variant = 0;
    LessonText gpu;                       ///< If set, the step shows a prediction of the variant on this GPU.
    std::vector<std::string> views;       ///< One or two.
    std::vector<std::string> viewsBefore; ///< While its question is open; often the same.
    LessonText say;                       ///< Texts, with formulas in braces.
    LessonText ask;
    LessonText answer;
    std::vector<LessonText> checks; ///< Formulas that are true of any trace that the answer describes.
    LessonText from;                ///< Formulas for the span of time on show.
    LessonText to;
    LessonText at; ///< Formulas for where the playhead waits, and where it stops once the answer is out.
    LessonText until;
    LessonText launch; ///< Formulas for what is selected with the answer.
    LessonText block;
    LessonText warp;
    LessonText thread;
    LessonText sms;  ///< A formula for how many SMs to focus on.
    LessonText code; ///< A piece of the source line to mark.
    ColorBy colorBy = ColorBy::State;
    bool isCover = false; ///< Its last view is the lesson's thumbnail.
};

struct Lesson {
    std::string name;
    std::string title;
    std::string question;          ///< What learners ask, or wrongly believe.
    std::uint32_t order = 1000;    ///< Its place in the course.
    std::filesystem::path file;    ///< Its lesson.txt.
    std::filesystem::path program; ///< Its `.cu` file.
    bool bundled = true;           ///< It comes with Warpsight, already built; a teacher's own is compiled when run.
    bool reentrant = false;        ///< Its `main` can be called again in one process.
    std::vector<Variant> variants; ///< At least one; the first is the default.
    std::vector<Step> steps;
};

struct LessonChoice {
    Lesson lesson;
    Variant variant;

    std::string name() const { return lesson.name + "/" + variant.name; }
};

struct Course {
    std::vector<Lesson> lessons;       ///< The bundled ones, then teachers' own, each in their `order`.
    std::vector<std::string> mistakes; ///< One for each folder that could not be read: "FILE:LINE: what is wrong".
};

/// Where teachers' lesson folders are looked for: $WARPSIGHT_LESSONS, or warpsight/lessons in the user's data folder.
std::filesystem::path ownLessonsDir();

Course loadCourse();

/// Every lesson that can be read, in the order of the course.
std::vector<Lesson> allLessons();

/// By "LESSON" or "LESSON/VARIANT", where LESSON is a name or the path of a lesson's folder. Nothing if there is no
/// such lesson; throws Error if only the variant is unknown, or if the lesson's file has a mistake.
std::optional<LessonChoice> findLesson(std::string_view name);

/// As findLesson(), but nothing in place of an error: a trace still plays when its lesson has since been broken.
std::optional<LessonChoice> lessonIfReadable(std::string_view name);

} // namespace warpsight
