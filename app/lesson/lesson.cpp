#include "lesson/lesson.h"

#include "lesson/lesson_file.h"
#include "lesson/sections.h"
#include "trace/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace warpsight {
namespace fs = std::filesystem;
namespace {

constexpr const char* lessonsVariable = "WARPSIGHT_LESSONS";

fs::path bundledLessonsDir() {
    return resourceDir() / "lessons";
}

/// Its lesson.txt, or else a near miss such as Lesson.txt or Notepad's lesson.txt.txt. Empty if it has neither.
fs::path lessonFileIn(const fs::path& folder) {
    std::error_code unreadable;
    if (fs::is_regular_file(folder / lessonFileName, unreadable)) return folder / lessonFileName;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable))
        if (lowerCase(entry.path().filename().string()).starts_with(lessonFileName)) return entry.path();
    return {};
}

bool holdsLesson(const fs::path& folder) {
    return !lessonFileIn(folder).empty();
}

/// The bundled lessons' folders, then teachers' own.
std::vector<fs::path> lessonFolders() {
    std::vector<fs::path> folders;
    for (const fs::path& parent : {bundledLessonsDir(), ownLessonsDir()}) {
        std::error_code absent;
        const auto first = static_cast<std::ptrdiff_t>(folders.size());
        for (const fs::directory_entry& entry : fs::directory_iterator(parent, absent))
            if (holdsLesson(entry.path())) folders.push_back(entry.path());
        std::sort(folders.begin() + first, folders.end());
    }
    return folders;
}

Lesson loadLesson(const fs::path& folder) {
    const fs::path file = lessonFileIn(folder);
    if (file.filename() != lessonFileName)
        throw LessonError(file, 1, fmt::format("rename this file to {}.", lessonFileName));
    Lesson lesson = parseLesson(readFile(file), file);
    std::error_code absent;
    lesson.bundled = fs::equivalent(folder.parent_path(), bundledLessonsDir(), absent);
    return lesson;
}

/// A lesson's name wins over a folder of that name in the current directory, which "./NAME" still reaches.
std::optional<fs::path> folderOf(const fs::path& name) {
    if (name.empty()) return std::nullopt;
    for (const fs::path& folder : lessonFolders())
        if (lowerCase(folder.filename().string()) == lowerCase(name.string())) return folder;
    if (holdsLesson(name)) return fs::canonical(name);
    return std::nullopt;
}

} // namespace

fs::path ownLessonsDir() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return fs::path(value ? value : "");
    };
    if (fs::path chosen = variable(lessonsVariable); !chosen.empty()) return chosen;
    const fs::path data = variable("XDG_DATA_HOME");
    return (data.empty() ? variable("HOME") / ".local/share" : data) / "warpsight/lessons";
}

Course loadCourse() {
    Course course;
    std::error_code absent;
    if (const char* chosen = std::getenv(lessonsVariable); chosen && *chosen && !fs::is_directory(chosen, absent))
        course.mistakes.push_back(fmt::format("{} names {}, which is not a folder.", lessonsVariable, chosen));
    for (const fs::path& folder : lessonFolders()) {
        try {
            Lesson lesson = loadLesson(folder);
            const auto nameOf = [](const Lesson& other) { return lowerCase(other.name); };
            if (std::ranges::count(course.lessons, nameOf(lesson), nameOf) != 0)
                throw LessonError(lesson.file, 1, "another lesson has this folder's name. Rename the folder.");
            course.lessons.push_back(std::move(lesson));
        } catch (const Error& mistake) {
            course.mistakes.emplace_back(mistake.what());
        }
    }
    std::ranges::stable_sort(course.lessons, {},
                             [](const Lesson& lesson) { return std::pair(!lesson.bundled, lesson.order); });
    return course;
}

std::vector<Lesson> allLessons() {
    return loadCourse().lessons;
}

std::optional<LessonChoice> findLesson(std::string_view name) {
    const fs::path path(name);
    std::string wanted;
    std::optional<fs::path> folder = folderOf(path);
    if (!folder) {
        const bool namesTheFile = path.filename() == lessonFileName;
        if (!namesTheFile) wanted = path.filename().string();
        folder = folderOf(namesTheFile ? fs::absolute(path).parent_path() : path.parent_path());
        // A program or a recording that lies in a lesson's folder is just a file.
        std::error_code absent;
        if (!folder || (!namesTheFile && path.has_extension() && fs::is_regular_file(path, absent))) return {};
    }

    const Lesson lesson = loadLesson(*folder);
    std::vector<std::string_view> names;
    for (const Variant& variant : lesson.variants) {
        if (wanted.empty() || lowerCase(variant.name) == lowerCase(wanted)) return LessonChoice{lesson, variant};
        names.push_back(variant.name);
    }
    throw Error(
        fmt::format("The lesson {} has no variant \"{}\". It has: {}.", lesson.name, wanted, fmt::join(names, ", ")));
}

std::optional<LessonChoice> lessonIfReadable(std::string_view name) try {
    return findLesson(name);
} catch (const Error&) {
    return std::nullopt;
}

} // namespace warpsight
