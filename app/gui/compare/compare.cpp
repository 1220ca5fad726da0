#include "gui/compare/compare.h"

#include "analysis/explanation.h"
#include "analysis/moment.h"
#include "gui/compare/compare_window.h"
#include "gui/core/view_widget.h"
#include "gui/launch/tweaker.h"
#include "gui/views.h"
#include "gui/window/features.h"
#include "gui/window/file_dialogs.h"
#include "gui/window/main_window.h"
#include "lesson/input.h"
#include "trace/error.h"

#include <QMenu>
#include <QToolButton>

namespace warpsight {
namespace {

SideChoice runOnShow(const ViewState& state) {
    return {state.index, {}, runAt(state.trace(), state.playheadNs)};
}

void compareWithInput(MainWindow& window, const std::string& input) {
    if (input.empty()) return;
    window.workbench().jobs().start(
        "compare", "Opening the trace to compare",
        [input](const JobControl& control) { return indexTrace(loadInput(input), control.stop); },
        [&window, shown = runOnShow(window.player().state())](TraceIndexPtr other) {
            compareSides(window, shown, {std::move(other)});
        });
}

void offerVariants(QMenu& menu, MainWindow& window) {
    const std::string& shown = window.player().state().trace().lesson;
    try {
        const std::optional<LessonChoice> choice = shown.empty() ? std::nullopt : findLesson(shown);
        if (!choice) return;
        for (const Variant& variant : choice->lesson.variants) {
            if (variant.name == choice->variant.name) continue;
            menu.addAction(
                "With the variant “" + qt(variant.title).replace('&', "&&") + "”", &window,
                [&window, input = choice->lesson.name + '/' + variant.name] { compareWithInput(window, input); });
        }
    } catch (const Error&) {
        // The lesson has lost the trace's variant since it was recorded, so there is nothing to offer.
    }
}

void compareWithPrediction(MainWindow& window) {
    const Tweaker& tweaker = Tweaker::of(window.workbench());
    window.workbench().jobs().start(
        "compare", "Predicting",
        [predict = tweaker.predictor(tweaker.tweaks())](const JobControl& control) {
            return indexTrace(predict(control.stop), control.stop);
        },
        [&window, shown = window.player().state().index](TraceIndexPtr predicted) {
            compareTraces(window, shown, std::move(predicted));
        });
}

void fillCompareMenu(QMenu& menu, MainWindow& window) {
    menu.clear();
    const ViewState& state = window.player().state();
    const SideChoice shown = runOnShow(state);
    const std::vector<Repeats>& groups = state.index->explanation().repeats;
    const auto offer = [&](const QString& text, bool possible, const SideChoice& first, const SideChoice& second) {
        menu.addAction(text, &window, [&window, first, second] { compareSides(window, first, second); })
            ->setEnabled(possible);
    };
    if (shown.count() == 1 && !groups.empty() && groups.front().size() > 1)
        offer("&Two launches of this trace", true, {state.index, groups.front(), 0}, {state.index, groups.front(), 1});
    else
        offer("&Two runs of this trace", shown.count() > 1, shown,
              {state.index, {}, (shown.chosen + 1) % shown.count()});
    offer("With the &previous result", state.ghost != nullptr, {state.ghost}, shown);
    menu.addAction("With its p&rediction", &window, [&window] { compareWithPrediction(window); })
        ->setEnabled(Tweaker::of(window.workbench()).isReady() && state.trace().origin == Trace::Origin::Measured);
    menu.addAction("With a trace &file…", &window, [&window] {
        compareWithInput(window, askWhatToOpen(window, "Compare with", "Warpsight traces (*.warp)").toStdString());
    });
    menu.addSeparator();
    offerVariants(menu, window);
}

} // namespace

void compareSides(MainWindow& window, SideChoice first, SideChoice second) {
    // One that has been closed lingers until the event loop deletes it.
    CompareWindow* compare = nullptr;
    for (QWidget* open : window.findChildren<QWidget*>("compareWindow"))
        if (open->isVisible()) compare = dynamic_cast<CompareWindow*>(open);
    if (!compare) compare = new CompareWindow(window.player(), &window);
    compare->setAttribute(Qt::WA_DeleteOnClose);
    window.player().setPlaying(false);
    for (const QString& name : viewNames())
        if (const ViewWidget* covered = window.viewWidget(name)) covered->view().rest();
    compare->compare(std::move(first), std::move(second));
    compare->show();
    compare->raise();
    compare->activateWindow();
}

void compareTraces(MainWindow& window, TraceIndexPtr first, TraceIndexPtr second) {
    compareSides(window, {std::move(first)}, {std::move(second)});
}

void addCompare(MainWindow& window) {
    QMenu* menu = window.menu(Menu::View)->addMenu("&Compare");
    menu->setObjectName("compareMenu");
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, &window] { fillCompareMenu(*menu, window); });
    QAction* action = window.needsTrace(menu->menuAction());
    action->setToolTip("Show two runs or two traces side by side");
    qobject_cast<QToolButton*>(window.addButton(action))->setPopupMode(QToolButton::InstantPopup);
}

} // namespace warpsight
