#include "gui/core/view_widget.h"

#include "analysis/description.h"
#include "gui/core/view_image.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPointer>
#include <QToolTip>
#include <QWindow>

#include <utility>

namespace warpsight {
namespace {

/// Those that have changed since the last frame.
QList<QPointer<ViewWidget>> awaitingFrame;

} // namespace

ViewWidget::ViewWidget(std::unique_ptr<View> shown, Player& player, QWidget* parent)
    : QWidget(parent), m_picture(std::make_unique<ViewImage>(std::move(shown))), m_player(player) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAccessibleName(view().title() + " view");
    connect(&player, &Player::changed, this, &ViewWidget::redraw);
    connect(&player, &Player::selectionChanged, this, [this] {
        const ViewState& state = m_player.state();
        const bool selected = state.index && state.selection;
        setAccessibleDescription(
            selected
                ? "Selected: " + qt(describe(*state.index, state.selection, state.playheadNs, state.hideFuture).title)
                : "");
    });
}

ViewWidget::~ViewWidget() = default;

View& ViewWidget::view() const {
    return m_picture->view();
}

void ViewWidget::redraw() {
    m_changed = true;
    if (awaitingFrame.isEmpty()) QMetaObject::invokeMethod(qApp, &ViewWidget::paintFrame, Qt::QueuedConnection);
    if (!awaitingFrame.contains(this)) awaitingFrame.append(this);
}

bool ViewWidget::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const ViewState& state = m_player.state();
    const Subject subject = view().hitTest(help->pos(), state);
    if (!subject || subject.kind == Subject::Kind::Line) {
        QToolTip::hideText();
        return true;
    }
    const Description about = describe(*state.index, subject, state.playheadNs, state.hideFuture);
    QToolTip::showText(help->globalPos(),
                       "<b>" + qt(about.title).toHtmlEscaped() + "</b><br>" + qt(about.summary).toHtmlEscaped(), this,
                       QRect(help->pos(), QSize(1, 1)).adjusted(-3, -3, 3, 3));
    return true;
}

/// The views paint on their threads while Qt paints the other widgets, and are then put on the screen together.
void ViewWidget::paintFrame() {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    std::vector<ViewWidget*> due;
    for (ViewWidget* each : std::exchange(awaitingFrame, {})) {
        if (!each) continue;
        const QWindow* const frame = each->window()->windowHandle();
        if (frame && frame->isExposed() && !each->visibleRegion().isEmpty()) {
            each->startIfOutdated();
            each->m_onScreen = false;
            due.push_back(each);
        } else {
            each->m_picture->discard();
            each->update();
        }
    }
    QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
    for (ViewWidget* each : due)
        if (!each->m_onScreen) each->update();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
    for (ViewWidget* each : due) each->m_picture->finish();
}

void ViewWidget::startIfOutdated() {
    if (std::exchange(m_changed, false) || !m_picture->fits(size(), devicePixelRatio()))
        m_picture->paint(size(), devicePixelRatio(), state());
}

void ViewWidget::paintEvent(QPaintEvent* event) {
    m_onScreen = event->region() == rect();
    startIfOutdated();
    QPainter(this).drawImage(0, 0, m_picture->image());
}

void ViewWidget::send(Gesture::Kind kind, const QSinglePointEvent& event, QPointF notches) {
    view().handle({kind, event.position(), m_pressedAt, m_button, event.modifiers(), notches}, m_player);
    redraw();
}

void ViewWidget::mousePressEvent(QMouseEvent* event) {
    m_pressedAt = event->position();
    m_button = event->button();
    m_dragging = false;
    send(Gesture::Kind::Press, *event);
}

void ViewWidget::mouseMoveEvent(QMouseEvent* event) {
    if (m_button == Qt::NoButton) return m_player.hover(view().hitTest(event->position(), state()));
    m_dragging = m_dragging || (event->position() - m_pressedAt).manhattanLength() > 3;
    if (m_dragging) send(Gesture::Kind::Drag, *event);
}

void ViewWidget::mouseReleaseEvent(QMouseEvent* event) {
    if (m_button != Qt::NoButton && !m_dragging) send(Gesture::Kind::Click, *event);
    m_button = Qt::NoButton;
}

void ViewWidget::mouseDoubleClickEvent(QMouseEvent* event) {
    m_button = event->button();
    send(Gesture::Kind::DoubleClick, *event);
    m_button = Qt::NoButton;
}

void ViewWidget::wheelEvent(QWheelEvent* event) {
    send(Gesture::Kind::Wheel, *event, QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep);
}

void ViewWidget::leaveEvent(QEvent*) {
    m_player.hover({});
}

} // namespace warpsight
