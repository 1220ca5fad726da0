// What the window says about itself: progress and the badge in the toolbar, and notices in a row at the foot.
#include "analysis/labels.h"
#include "gui/core/badge.h"
#include "gui/window/features.h"
#include "gui/window/main_window.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenuBar>
#include <QStyle>
#include <QToolBar>
#include <QToolButton>

#include <algorithm>

namespace warpsight {
namespace {

/// The toolbar's right end.
class StatusArea : public QWidget {
public:
    explicit StatusArea(Workbench& workbench) : m_workbench(workbench) {
        setObjectName("status");
        setAccessibleName("Status");
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        setMinimumSize(150, badgeHeight + 9);
        connect(&workbench, &Workbench::statusChanged, this, [this] { refresh(); });
        connect(&workbench.player(), &Player::traceChanged, this, [this] { refresh(); });
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        const ViewState& state = m_workbench.player().state();
        const Canvas canvas(painter, size(), state.theme, m_texts);
        QRectF room = canvas.bounds().adjusted(6, 2, 0, -7);
        const std::optional<Jobs::Status> status = m_workbench.status();
        if (status) {
            const QRectF box(room.left(), room.top(), std::clamp(room.width() - 250, 90.0, 170.0), room.height());
            const QRectF track(box.left(), box.bottom() - 5, box.width(), 3);
            canvas.text(box.adjusted(0, 0, 0, -6), status->label + "…", Type::Small, state.theme.text);
            canvas.fill(track, state.theme.line);
            if (status->progress < 0) canvas.hatch(track, state.theme.accent);
            if (status->progress > 0)
                canvas.fill({track.topLeft(), QSizeF(track.width() * status->progress, 3)}, state.theme.accent);
            room.setLeft(box.right() + 8);
        }
        if (state.index) drawBadge(canvas, room, state.trace());
    }

private:
    void refresh() {
        const Player& player = m_workbench.player();
        setAccessibleDescription(m_workbench.status()
                                     .value_or(Jobs::Status{player.hasTrace() ? badgeText(player.state().trace()) : ""})
                                     .label);
        update();
    }

    Workbench& m_workbench;
    TextCache m_texts;
};

/// A line that stays until it is dismissed or overtaken; nothing that the window has to say stops the user's work.
class NoticeBar : public QToolBar {
public:
    explicit NoticeBar(MainWindow& window) : m_window(window), m_box(new QWidget), m_label(new QLabel) {
        setObjectName("notices");
        setMovable(false);
        toggleViewAction()->setVisible(false);
        m_box->setObjectName("notice");
        m_box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        m_label->setObjectName("noticeText");
        m_label->setTextFormat(Qt::PlainText);
        m_label->setWordWrap(true);
        m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        auto* dismiss = new QToolButton;
        dismiss->setText("✕");
        dismiss->setAccessibleName("Dismiss the notice");
        connect(dismiss, &QToolButton::clicked, this, [this] { say({}, Severity::Note); });
        auto* layout = new QHBoxLayout(m_box);
        layout->setContentsMargins(12, 10, 4, 3);
        layout->addWidget(m_label, 1);
        layout->addWidget(dismiss, 0, Qt::AlignTop);
        addWidget(m_box);
        hide();
    }

    void say(const QString& text, Severity severity) {
        if (text.isEmpty() && isHidden()) return m_label->clear();
        m_label->setText(text.section('\n', 0, 3).left(700).trimmed());
        m_box->setProperty("problem", severity == Severity::Problem);
        m_box->style()->polish(m_box);
        m_window.keepControlsStill([&] {
            fit();
            setVisible(!text.isEmpty());
        });
    }

protected:
    void resizeEvent(QResizeEvent* event) override {
        QToolBar::resizeEvent(event);
        fit();
    }
    void showEvent(QShowEvent*) override {
        if (m_label->text().isEmpty()) QTimer::singleShot(0, this, [this] { setVisible(!m_label->text().isEmpty()); });
    }

private:
    /// A toolbar does not ask a wrapping label for its height.
    void fit() {
        m_label->setFixedHeight(
            static_cast<int>(Canvas::heightOf(m_label->text(), Type::Body, window()->width() - 90)) + 4);
    }

    MainWindow& m_window;
    QWidget* m_box;
    QLabel* m_label;
};

/// Beside the menus: whether Run can work, and if not, what it would need.
void addLiveHint(MainWindow& window) {
    auto* hint = new QLabel;
    hint->setObjectName("muted");
    hint->setTextFormat(Qt::PlainText);
    hint->setAccessibleName("Live runs");
    hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    hint->setFixedSize(700, 24);
    window.menuBar()->setCornerWidget(hint);
    RecorderClient& recorder = window.workbench().recorder();
    QObject::connect(&recorder, &RecorderClient::helloChanged, hint, [hint, &recorder] {
        const Hello hello = recorder.hello().value_or(Hello{.advice = "Looking for a GPU…"});
        QString text = hello.device       ? "Live runs on " + qt(hello.device->name) + ". "
                       : recorder.hello() ? "No live runs. "
                                          : "";
        text = (text + qt(hello.advice)).simplified();
        hint->setText(hint->fontMetrics().elidedText(text, Qt::ElideRight, hint->width()));
        hint->setToolTip("<p>" + text.toHtmlEscaped() + "</p>");
    });
}

} // namespace

void addStatus(MainWindow& window) {
    Workbench& workbench = window.workbench();
    window.addToToolbar(new StatusArea(workbench));
    addLiveHint(window);

    auto* notices = new NoticeBar(window);
    // At the foot, so that a notice does not push a slider from under the pointer.
    window.addToolBar(Qt::BottomToolBarArea, notices);
    QObject::connect(&workbench, &Workbench::notice, notices, &NoticeBar::say);
    QObject::connect(&window.player(), &Player::traceChanged, notices, [notices, &player = window.player()] {
        QStringList caveats;
        if (player.hasTrace()) {
            for (const std::string& caveat : caveatsOf(player.state().trace())) caveats << qt(caveat);
        }
        notices->say(caveats.join(' '), Severity::Note);
    });
}

} // namespace warpsight
