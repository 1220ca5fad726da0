#include "gui/command_line.h"

#include "analysis/moment.h"
#include "gui/views.h"
#include "lesson/input.h"
#include "trace/error.h"

#include <QCommandLineParser>
#include <QElapsedTimer>
#include <QRegularExpression>

#include <utility>

namespace warpsight {
namespace {

const char* const guiUsage = R"(Usage: warpsight-gui [INPUT | PROGRAM.cu]
       warpsight-gui --export OUT INPUT [--at TIME] [--view NAME] [--size WxH] [--theme dark|light]
       warpsight-gui --export OUT.pdf LESSON --handout blank|answered
       warpsight-gui --export OUT.html LESSON --handout web

INPUT is a .warp file or a lesson's name. Exporting needs no display.
  --at TIME    from the trace's start (312.4ms), from the ruler's zero (+380us), or through the part shown (40%)
  --view NAME  all, or one or more of these, joined by commas: )";

QSize parsePictureSize(const QString& text) {
    const QRegularExpressionMatch match = QRegularExpression(R"(^\s*(\d{1,6})\s*[xX×]\s*(\d{1,6})\s*$)").match(text);
    const QSize size(match.captured(1).toInt(), match.captured(2).toInt());
    if (size.width() < 160 || size.height() < 90 || std::max(size.width(), size.height()) > 8192) {
        throw UsageError("--size takes WIDTHxHEIGHT, from 160x90 to 8192x8192, not '" + text.toStdString() + "'.");
    }
    return size;
}

Handout parseHandout(const QCommandLineParser& parser) {
    const qsizetype number = QStringList{"blank", "answered", "web"}.indexOf(parser.value("handout").toLower());
    if (number < 0) throw UsageError("--handout is blank, answered or web.");
    const auto kind = static_cast<Handout>(number);
    if (!parser.value("export").endsWith(suffixOf(kind), Qt::CaseInsensitive))
        throw UsageError("This handout's name must end in " + suffixOf(kind).toStdString() + ".");
    for (const char* option : {"at", "view", "size", "theme"})
        if (parser.isSet(option)) throw UsageError(std::string("--") + option + " does not go with --handout.");
    return kind;
}

/// Counts up in tenths on stderr, but only once the work has taken a while.
JobControl terminalProgress() {
    QElapsedTimer clock;
    clock.start();
    return {.progress = [clock, shown = 0](double done) mutable {
        const int percent = static_cast<int>(done * 10) * 10;
        if (clock.hasExpired(500) && std::exchange(shown, percent) != percent)
            std::fprintf(stderr, "Exporting: %d%%\n", percent);
    }};
}

} // namespace

GuiCommand parseGuiCommand(const QStringList& arguments) {
    QCommandLineParser parser;
    const QStringList pictureOptions{"export", "at", "view", "size", "theme", "handout"};
    for (const QString& name : pictureOptions) parser.addOption({name, {}, "value"});
    parser.addOption(QCommandLineOption(QStringList{"h", "help"}));
    if (!parser.parse(arguments)) throw UsageError(parser.errorText().toStdString());
    if (parser.isSet("help")) return {.help = guiUsage + viewNames().join(", ") + "\n"};

    const QStringList inputs = parser.positionalArguments();
    if (inputs.size() > 1) throw UsageError("Unexpected argument '" + inputs[1].toStdString() + "'.");
    GuiCommand command{inputs.value(0), parser.value("export")};
    if (parser.optionNames().isEmpty()) return command;
    if (command.output.isEmpty()) throw UsageError("--at, --view, --size, --theme and --handout go with --export OUT.");
    if (command.input.isEmpty()) throw UsageError("--export needs an INPUT: a .warp file or a lesson's name.");
    if (parser.isSet("handout")) command.handout = parseHandout(parser);
    if (namesAnimation(command.output)) command.size = defaultFilmSize;
    if (parser.isSet("view")) command.views = parser.value("view").toLower().remove(' ');
    if (command.views != "all") {
        for (const QString& name : command.views.split(',')) {
            if (name == "all") throw UsageError("The view 'all' cannot be joined with others.");
            makeView(name);
        }
    }
    if (parser.isSet("size")) command.size = parsePictureSize(parser.value("size"));
    if (parser.isSet("at")) command.at = parseTime(parser.value("at").toStdString());
    const QString theme = parser.value("theme").toLower();
    command.light = theme == "light";
    if (parser.isSet("theme") && !command.light && theme != "dark") throw UsageError("--theme is dark or light.");
    return command;
}

ViewState stateFor(const GuiCommand& command, TraceIndexPtr index) {
    ViewState state = stillOf(std::move(index), command.light ? lightTheme() : darkTheme());
    // A large picture is the same picture made sharper, and a small one is made to fit.
    const QSizeF room = command.views == "all" ? QSizeF(1200, 675) : QSizeF(560, 315);
    const double times = std::min(command.size.width() / room.width(), command.size.height() / room.height());
    const double beyondFullHd = std::min(command.size.width() / 1920.0, command.size.height() / 1080.0);
    state.theme.scale = times < 1 ? times : std::max(1.0, std::floor(beyondFullHd * 2) / 2);
    if (!command.at) return state;

    const Nanos timeNs = std::min(command.at->resolve(state.originNs, state.zoom), state.index->whole().endNs);
    if (!state.zoom.contains(timeNs)) state.frame(interestingPart(*state.index, runAt(state.trace(), timeNs)));
    state.zoom = pagedTo(state.zoom, timeNs);
    state.playheadNs = timeNs;
    return state;
}

void runExport(const GuiCommand& command) {
    const std::string input = command.input.toStdString();
    if (command.handout) {
        const std::optional<LessonChoice> lesson = findLesson(input);
        if (!lesson) throw Error("\"" + input + "\" is not a lesson. `warpsight lessons` lists them.");
        return saveHandout(command.output, lesson->lesson, *command.handout, terminalProgress());
    }
    ViewState state = stateFor(command, indexTrace(loadInput(input)));
    if (!namesAnimation(command.output)) return savePicture(command.output, command.views, command.size, state);

    state.motion = true;
    if (command.at) state.loop = Span{state.playheadNs, state.zoom.endNs};
    saveAnimation(command.output, {command.views.split(','), command.size, state}, lessonBehind(input, state.trace()),
                  terminalProgress());
}

} // namespace warpsight
