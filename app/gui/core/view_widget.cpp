#include "gui/core/view_widget.h"

#include "analysis/description.h"
#include "gui/core/view_image.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

namespace warpsight {
namespace {

std::vector<ViewWidget*> allViewWidgets;

} // namespace

ViewWidget::ViewWidget(std::unique_ptr<View> shown, Player& player, QWidget* parent)
    : QWidget(parent), m_picture(std::make_unique<ViewImage>(std::move(shown))), m_player(player) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAccessibleName(view().title() + " view");
    allViewWidgets.push_back(this);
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

ViewWidget::~ViewWidget() {
    std::erase(allViewWidgets, this);
}

View& ViewWidget::view() const {
    return m_picture->view();
}

void ViewWidget::redraw() {
    m_changed = true;
    update();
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

bool ViewWidget::isOutdated() const {
    return m_changed || !m_picture->fits(size(), devicePixelRatio());
}

/// Qt asks for one widget after another, so the first to be asked has all of the frame's views painted at once.
void ViewWidget::paintWithTheOthers() {
    std::vector<std::future<void>> paintings;
    for (ViewWidget* each : allViewWidgets) {
        if (each != this && (!each->isOutdated() || each->visibleRegion().isEmpty())) continue;
        each->m_changed = false;
        paintings.push_back(each->m_picture->paint(each->size(), each->devicePixelRatio(), each->state()));
    }
    for (const std::future<void>& painting : paintings) painting.wait();
    for (std::future<void>& painting : paintings) painting.get();
}

void ViewWidget::paintEvent(QPaintEvent*) {
    if (isOutdated()) paintWithTheOthers();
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
