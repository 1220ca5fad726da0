#include "gui/takeaway/export_commands.h"

#include "gui/lesson/lesson_walk.h"
#include "gui/takeaway/takeaway.h"
#include "gui/window/file_dialogs.h"
#include "gui/window/main_window.h"

#include <QMenu>
#include <QToolButton>

namespace warpsight {
namespace {

void exportAnimation(MainWindow& window, const LessonWalk& walk, const QStringList& views) {
    Shot shot{views, defaultFilmSize, window.player().state()};
    shot.state.theme.scale = 1;
    std::optional<LessonChoice> lesson;
    if (walk.step()) lesson = {*walk.lesson(), walk.lesson()->variants[walk.step()->variant]};
    const QString path = askWhereToSave(window, "Export an animation", qt(shot.state.trace().title),
                                        {"Web page that plays it (*.html)", "MP4 video (*.mp4)", "GIF (*.gif)"});
    window.workbench().write("Exporting", path, [=](const JobControl& control) {
        saveAnimation(path, shot, lesson ? lesson : lessonIfReadable(shot.state.trace().lesson), control);
    });
}

void exportHandout(MainWindow& window, const Lesson& lesson, Handout kind) {
    const QString name = qt(lesson.name) + (kind == Handout::Answered ? "-answers" : "-handout");
    const QString path = askWhereToSave(window, "Export a handout", name, {"Handout (*" + suffixOf(kind) + ")"});
    window.workbench().write("Exporting", path,
                             [=](const JobControl& control) { saveHandout(path, lesson, kind, control); });
}

} // namespace

void addExportCommands(MainWindow& window, const LessonWalk& walk) {
    QMenu* const file = window.menu(Menu::File);
    QMenu* const animations = file->addMenu("Export an &animation");
    animations->setObjectName("exportAnimation");
    window.needsTrace(animations->menuAction());
    QAction* const ofStep = animations->addAction(
        "This step's views…", &window, [&] { exportAnimation(window, walk, viewsOf(*walk.step(), Stage::Answered)); });
    offerViews(*animations, [&window, &walk](const QString& name) { exportAnimation(window, walk, {name}); });
    QMenu* const handouts = file->addMenu("Export a &handout");
    handouts->setObjectName("exportHandout");
    const auto addHandout = [&](const QString& text, Handout kind) {
        // A copy, since the lesson can change while the dialog is open.
        handouts->addAction(text, &window,
                            [&window, &walk, kind] { exportHandout(window, Lesson(*walk.lesson()), kind); });
    };
    addHandout("Blank sheets…", Handout::Blank);
    addHandout("Sheets with answers…", Handout::Answered);
    addHandout("Web page of every step…", Handout::Web);
    const auto refresh = [&walk, ofStep, handouts] {
        ofStep->setVisible(walk.step());
        handouts->setEnabled(walk.lesson() && !walk.lesson()->steps.empty());
    };
    QObject::connect(&walk, &LessonWalk::changed, handouts, refresh);
    refresh();

    // The button offers whatever the File menu can export, whichever feature added it.
    auto* button = new QToolButton;
    button->setObjectName("export");
    button->setText("Export ▾");
    button->setPopupMode(QToolButton::InstantPopup);
    auto* exports = new QMenu(button);
    button->setMenu(exports);
    QObject::connect(exports, &QMenu::aboutToShow, exports, [file, exports] {
        exports->clear();
        for (QAction* action : file->actions())
            if (action->iconText().startsWith("Export")) exports->addAction(action);
    });
    window.addToToolbar(button);
}

} // namespace warpsight
