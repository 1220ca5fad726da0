#include "lesson/scene.h"

#include "analysis/moment.h"
#include "analysis/pacing.h"
#include "lesson/sections.h"
#include "lesson/values/query.h"
#include "lesson/values/values.h"
#include "trace/launch_edit.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <cmath>

namespace warpsight {
namespace {

/// Works out a step's formulas, and notes each one that fails instead of giving up.
struct StepFormulas {
    const Lesson& lesson;
    ValueSource values;
    std::vector<LessonError> failures;

    template <class Work>
    void attempt(const LessonText& where, std::string_view formula, const Work& work) {
        try {
            work();
        } catch (const Error& error) {
            failures.emplace_back(lesson.file, where.line, fmt::format("in \"{}\": {}", formula, error.what()));
        }
    }

    std::string words(const LessonText& text) {
        std::string filled;
        attempt(text, "{...}", [&] {
            filled = fillIn(text.text, [&](std::string_view formula, std::string_view before) {
                std::string shown = "?";
                attempt(text, formula, [&] { shown = toString(evaluate(formula, values)); });
                // Between chevrons, "1,000" would read as two numbers.
                const std::size_t opening = before.rfind("<<<");
                if (opening != std::string_view::npos && before.find(">>>", opening) == std::string_view::npos)
                    std::erase(shown, ',');
                return shown;
            });
        });
        return filled;
    }

    /// Nothing if the step does not give it, or if it fails.
    std::optional<double> number(const LessonText& formula, Value::Kind kind, std::string_view expected) {
        std::optional<double> result;
        if (formula.empty()) return result;
        attempt(formula, formula.text, [&] {
            const Value value = evaluate(formula.text, values);
            if (value.kind != kind) throw Error(fmt::format("this must be {}.", expected));
            result = value.number;
        });
        return result;
    }

    std::optional<double> count(const LessonText& formula) { return number(formula, Value::Kind::Number, "a number"); }
    std::optional<double> time(const LessonText& formula) {
        return number(formula, Value::Kind::Time, "a time, as in start + 5us");
    }
    bool isFalse(const LessonText& formula) { return number(formula, Value::Kind::Truth, "a comparison") == 0.0; }

    /// `none` if the step does not give it, or if there is no such thing.
    Index position(const LessonText& formula, std::size_t among, std::string_view noun, int first = 0) {
        Index result = none;
        if (const auto given = count(formula))
            attempt(formula, formula.text, [&] { result = positionAmong(*given, among, noun, first); });
        return result;
    }
};

Subject selectionIn(const Step& step, const TraceIndex& index, Index launch, StepFormulas& formulas) {
    if (launch >= index.trace().launches.size()) return {};
    const Shape& shape = index.trace().launches[launch].shape;
    const BlockRef block{launch, formulas.position(step.block, index.blocks(launch).stamps().size(), "block")};
    if (block.block == none) return step.launch.empty() ? Subject{} : launchSubject(index, launch);
    if (const Index thread = formulas.position(step.thread, shape.block.count(), "thread"); thread != none)
        return threadSubject(index, block, thread);
    const Index warp = formulas.position(step.warp, shape.warpsPerBlock(), "warp");
    return warp == none ? blockSubject(index, block) : warpSubject(index, block, warp);
}

void setTimes(Scene& scene, const Step& step, const TraceIndex& index, Index launch, StepFormulas& formulas) {
    const Span limits = index.whole().united({0, 3 * index.whole().endNs});
    const auto timeOr = [&](const LessonText& formula, Nanos otherwiseNs) {
        const std::optional<double> timeNs = formulas.time(formula);
        if (!timeNs || std::isnan(*timeNs)) return otherwiseNs;
        return static_cast<Nanos>(std::clamp<double>(*timeNs, limits.startNs, limits.endNs));
    };
    const Span usual = interestingPart(index);
    scene.window = {timeOr(step.from, usual.startNs), timeOr(step.to, usual.endNs)};
    if (scene.window.lengthNs() <= 0) scene.window = usual;
    // As its launch starts, a step's blocks are all there to be seen, and none has been placed.
    const std::vector<Launch>& launches = index.trace().launches;
    const bool atLaunch = step.from.empty() && launch < launches.size() && launches[launch].hasTimes() &&
                          scene.window.contains(launches[launch].startNs);
    scene.atNs = timeOr(step.at, atLaunch ? launches[launch].startNs : scene.window.startNs);
    scene.untilNs = std::max(scene.atNs, timeOr(step.until, busiestMoment(index, scene.window)));
    scene.window = scene.window.united({scene.atNs, scene.untilNs + 1});
}

std::string wordsInsteadOfAnswer(const Trace& trace, Index number) {
    std::string words = "This is not the run that the lesson describes, so go by the picture, or press Reset.";
    if (number >= trace.launches.size()) return words;
    const Launch& launch = trace.launches[number];
    const std::string name = trace.kernels[launch.kernel].name + toString(launch.shape);
    if (launch.status == Launch::Status::Rejected) return fmt::format("Here CUDA refuses {}. {}", name, words);
    if (!launch.hasTimes()) return words;
    const std::string time = formatDuration(spanOf(launch).lengthNs());
    if (trace.assumptions.empty()) return fmt::format("Here {} takes {}. {}", name, time, words);
    return fmt::format("This is not the run that the lesson describes: {} is predicted to take {}. {}", name, time,
                       trace.assumptions.front());
}

} // namespace

Scene sceneOf(const Lesson& lesson, const Step& step, const TraceIndex& index) {
    StepFormulas formulas{lesson, valuesOf(index, 0)};
    Index launch = formulas.position(step.launch, index.trace().launches.size(), "launch", 1);
    if (launch == none) launch = 0;
    formulas.values = valuesOf(index, launch);

    Scene scene{formulas.words(step.say), formulas.words(step.ask), formulas.words(step.answer)};
    scene.selection = selectionIn(step, index, launch, formulas);
    setTimes(scene, step, index, launch, formulas);
    if (const std::optional<double> sms = formulas.count(step.sms); sms >= 1.0)
        scene.focus = fewSms(index, scene.window, std::min<double>(*sms, index.sms().size()), scene.selection.row);
    if (!step.code.empty())
        formulas.attempt(step.code, step.code.text,
                         [&] { scene.code = lineHolding(index.trace(), step.code.text, launch); });
    for (const LessonText& check : step.checks)
        if (formulas.isFalse(check))
            formulas.failures.emplace_back(lesson.file, check.line, fmt::format("\"{}\" does not hold.", check.text));
    for (const LessonError& failure : formulas.failures) scene.doubts.emplace_back(failure.what());
    if (scene.doubts.empty()) return scene;
    // After a "what if?" the step's own span may be far too short for the launch.
    scene.window = scene.window.united(interestingPart(index));
    scene.instead = wordsInsteadOfAnswer(index.trace(), launch);
    return scene;
}

void checkFormulas(const Lesson& lesson, const Step& step) {
    StepFormulas formulas{lesson, sampleValues()};
    for (const LessonText* text : {&step.say, &step.ask, &step.answer}) formulas.words(*text);
    for (const LessonText* time : {&step.from, &step.to, &step.at, &step.until}) formulas.time(*time);
    for (const LessonText* count : {&step.launch, &step.block, &step.warp, &step.thread, &step.sms})
        formulas.count(*count);
    for (const LessonText& check : step.checks) formulas.isFalse(check);
    if (!formulas.failures.empty()) throw LessonError(formulas.failures.front());
}

} // namespace warpsight
