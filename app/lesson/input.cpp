#include "lesson/input.h"

#include "predict/gpus.h"
#include "predict/predict.h"
#include "trace/error.h"
#include "trace/warp_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {

namespace {

bool shows(const Trace& trace, const LaunchEdit& edit) {
    return std::ranges::any_of(trace.launches, [&](const Launch& launch) {
        return edit.matches(trace.kernels[launch.kernel].name, launch.site) &&
               edit.applyTo(launch.shape) == launch.shape;
    });
}

} // namespace

Trace loadRecording(const Lesson& lesson, const Variant& variant) {
    const auto refuse = [&](std::string_view lack) {
        return Error(fmt::format(
            "The lesson {}/{} has no recording {}. Make one with: warpsight record \"{}\" -o \"{}\"", lesson.name,
            variant.name, lack, (lesson.file.parent_path() / variant.name).string(), variant.recording.string()));
    };
    if (!std::filesystem::exists(variant.recording)) throw refuse("yet");
    Trace trace = loadTrace(variant.recording);
    if (!variant.edits.empty() && !shows(trace, parseLaunchEdit(variant.edits.back())))
        throw refuse("of " + variant.edits.back() + ", only an older one");
    return trace;
}

Trace predictStep(const Step& step, const Trace& recording, const std::stop_token& stop) {
    return predict(recording, {.device = describedGpu(step.gpu.text)}, stop);
}

Trace loadStep(const Lesson& lesson, const Step& step) {
    Trace recording = loadRecording(lesson, lesson.variants[step.variant]);
    return step.gpu.empty() ? std::move(recording) : predictStep(step, recording);
}

std::optional<LessonChoice> lessonBehind(const std::string& input, const Trace& trace) {
    // A teacher's folder that was opened by its path cannot be found from the trace alone.
    const std::optional<LessonChoice> named = lessonIfReadable(input);
    return named ? named : lessonIfReadable(trace.lesson);
}

Trace loadInput(const std::string& input) {
    const std::filesystem::path path(input);
    if (path.extension() == ".cu")
        throw Error(
            fmt::format("{0} is a program, not a trace. Record it first: warpsight record \"{0}\" -o OUT.warp", input));
    std::error_code absent;
    const bool isFile = std::filesystem::is_regular_file(path, absent);
    if (path.extension() != ".warp") {
        // The name comes first: `nvcc hello.cu -o hello` must not hide the lesson.
        if (const auto choice = findLesson(input)) return loadRecording(choice->lesson, choice->variant);
        if (!isFile)
            throw Error(
                fmt::format("\"{}\" is neither a file nor a lesson. `warpsight lessons` lists the lessons.", input));
    }
    return loadTrace(path);
}

} // namespace warpsight
