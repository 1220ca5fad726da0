// Puts a View on the screen: repaints it when its Player changes, and turns mouse events into hovers and gestures.
#pragma once

#include "gui/core/player.h"
#include "gui/core/view.h"

#include <QWidget>

class QSinglePointEvent;

namespace warpsight {

class ViewImage;

class ViewWidget : public QWidget {
public:
    ViewWidget(std::unique_ptr<View> shown, Player& player, QWidget* parent = nullptr);
    ~ViewWidget() override;

    View& view() const;
    const ViewState& state() const { return m_player.state(); }
    /// For when the view has changed and its Player has not.
    void redraw();
    QSize minimumSizeHint() const override { return {120, 50}; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void send(Gesture::Kind kind, const QSinglePointEvent& event, QPointF notches = {});

    static void paintFrame();
    void startIfOutdated();

    std::unique_ptr<ViewImage> m_picture;
    bool m_changed = true;   ///< Since its picture was started.
    bool m_onScreen = false; ///< All of it has been painted in this frame, as what lies under an overlay is.
    Player& m_player;
    QPointF m_pressedAt;
    Qt::MouseButton m_button = Qt::NoButton;
    bool m_dragging = false;
};

} // namespace warpsight
