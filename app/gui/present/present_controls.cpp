// Present's heading and its row of buttons.
#include "analysis/moment.h"
#include "gui/core/badge_widget.h"
#include "gui/present/present_window.h"

#include <QAction>
#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>

namespace warpsight {
namespace {

QMenu* menuUnder(QToolButton* button) {
    button->setMenu(new QMenu(button));
    button->setPopupMode(QToolButton::InstantPopup);
    return button->menu();
}

/// Calls `refresh` now, and whenever the signal comes for as long as `owner` lives.
template <class Sender, class Signal, class Refresh>
void keepFresh(QObject* owner, Sender& sender, Signal signal, const Refresh& refresh) {
    QObject::connect(&sender, signal, owner, refresh);
    refresh();
}

} // namespace

QToolButton* PresentWindow::addControl(QBoxLayout& row, const char* name, const QString& text, const QString& hint,
                                       const QKeySequence& shortcut, const std::function<void()>& act) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setAccessibleName(hint);
    button->setToolTip(shortcut.isEmpty() ? hint : hint + " (" + shortcut.toString(QKeySequence::NativeText) + ")");
    button->setFocusPolicy(Qt::TabFocus);
    row.addWidget(button);
    if (!act) return button;
    auto* key = new QAction(this);
    key->setShortcut(shortcut);
    addAction(key);
    connect(key, &QAction::triggered, button, &QToolButton::click);
    connect(button, &QToolButton::clicked, this, act);
    return button;
}

QBoxLayout* PresentWindow::makeHeading() {
    auto* row = new QHBoxLayout;
    QToolButton* const title = addControl(*row, "presentTitle", {}, "Choose a lesson", {}, {});
    title->setProperty("title", true);
    QMenu* const lessons = menuUnder(title);
    for (const Lesson& lesson : allLessons())
        lessons->addAction(qt(lesson.title).replace('&', "&&"), this, [this, lesson] { m_walk.begin(lesson); });
    keepFresh(title, *this, &PresentWindow::changed, [this, title] {
        QString text = m_player.hasTrace() ? qt(m_player.state().trace().title) : "Warpsight";
        if (const Lesson* lesson = m_walk.lesson()) text = qt(lesson->title);
        if (const Step* step = m_walk.step(); step && !showsTitle())
            text = QString("%1/%2  ").arg(m_walk.stepNumber() + 1).arg(m_walk.lesson()->steps.size()) + qt(step->title);
        title->setText(title->fontMetrics()
                           .elidedText(text, Qt::ElideRight, 24 * title->fontMetrics().height())
                           .replace('&', "&&") +
                       " ▾");
    });
    row->addWidget(new BadgeWidget(m_player, BadgeWidget::Growth::WithText), 1);
    return row;
}

QWidget* PresentWindow::makeControls() {
    auto* bar = new QWidget;
    bar->setObjectName("controls");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins({});
    row->setSpacing(6);
    addControl(*row, "back", "Back", "Back", Qt::Key_PageUp, [this] { m_walk.previous(); });
    QToolButton* const next = addControl(*row, "primary", {}, "Reveal, or go on", Qt::Key_PageDown, [this] { goOn(); });
    keepFresh(next, *this, &PresentWindow::changed, [this, next] {
        const QString label = showsTitle() ? "Start" : m_walk.nextLabel();
        next->setText(label.isEmpty() ? "Next" : label.section(' ', 0, 0));
        next->setEnabled(!label.isEmpty());
    });
    QToolButton* const play = addControl(*row, "play", {}, "Play or pause (Space)", {},
                                         [this] { m_player.setPlaying(!m_player.isPlaying()); });
    keepFresh(play, m_player, &Player::playingChanged,
              [this, play] { play->setText(m_player.isPlaying() ? "Pause" : "Play"); });
    addControl(*row, "hide", "Hide", "Rewind and hide what is to come", Qt::Key_H, [this] { m_walk.cover(); });
    row->addSpacing(24);
    addChoices(*row);
    row->addStretch();
    addControl(*row, "smallerText", "A−", "Smaller text", {"Ctrl+-"}, [this] { resizeText(-1); });
    addControl(*row, "largerText", "A+", "Larger text", {"Ctrl+="}, [this] { resizeText(1); });
    addControl(*row, "leave", "Exit", "Back to the window", Qt::Key_Escape, [this] { close(); });
    return bar;
}

void PresentWindow::addChoices(QBoxLayout& row) {
    addControl(row, "whatIfButton", "What if?", "Show the launch's sliders", Qt::Key_W, [this] {
        m_whatIf->setVisible(m_whatIf->isHidden());
    })->setCheckable(true);
    addControl(row, "reset", "Reset", "Back to the step's own run", Qt::Key_R, [this] { m_walk.reset(); });

    QToolButton* const focus = addControl(row, "focus", {}, "How many SMs to show", {}, {});
    QMenu* const counts = menuUnder(focus);
    for (const int count : {1, 2, 4, 8, 16, 0}) {
        counts->addAction(count == 0 ? "All" : QString::number(count), this, [this, count] {
            m_player.change([&](ViewState& state) {
                state.focus.clear();
                if (state.index && count != 0)
                    state.focus = fewSms(*state.index, state.zoom, count, state.selection.row);
            });
        });
    }
    keepFresh(focus, m_player, &Player::changed, [&state = m_player.state(), focus] {
        const std::size_t all = state.index ? state.index->sms().size() : 0;
        const bool few = !state.focus.empty() && state.focus.size() < all;
        focus->setText(few ? QString("%1 of %2 SMs ▾").arg(state.focus.size()).arg(all) : "All SMs ▾");
    });

    QMenu* const second =
        menuUnder(addControl(row, "secondChoice", "Views ▾", "Choose a second view, or none", {}, {}));
    second->addAction("Only one", this, [this] { m_slots[1]->showView({}); });
    second->addSeparator();
    m_slots[1]->fillMenu(*second);
}

} // namespace warpsight
