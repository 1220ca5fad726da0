// A view draws a ViewState and says what lies under a point. It needs no widget, so the screen, pictures and videos
// all use the same code. It may keep caches and its last layout, so each place that shows it makes its own.
#pragma once

#include "gui/core/canvas.h"
#include "gui/core/view_state.h"

#include <QString>

namespace warpsight {

class Player;

/// What the mouse did, in the view's own units.
struct Gesture {
    enum class Kind : std::uint8_t { Press, Drag, Click, DoubleClick, Wheel };
    Kind kind = Kind::Press;
    QPointF at;
    QPointF pressedAt;
    Qt::MouseButton button = Qt::LeftButton;
    Qt::KeyboardModifiers modifiers;
    QPointF notches; ///< Of the wheel; y is positive away from the user.
};

class View {
public:
    virtual ~View() = default;

    virtual QString title() const = 0;
    /// A few words beside the title. Asked only while a trace is open.
    virtual QString subtitle(const ViewState&) const { return {}; }

    /// Fills (0, 0, size), with the theme's scale applied.
    void paint(QPainter& painter, QSizeF size, const ViewState& state);

    /// Gives back the memory that only makes the next frame quicker.
    void rest() { m_stillPart = {}; }

    // These refer to the picture last painted, in its painter's units, and find nothing once the trace has changed.
    Subject hitTest(QPointF point, const ViewState& state) const;
    std::optional<QRectF> locate(const Subject& subject, const ViewState& state) const;
    /// Lets the view act on a gesture. If it does not, a click selects what is hit and a double click reveals it.
    void handle(Gesture gesture, Player& player);

protected:
    // These are called only with a trace, and work in the canvas's units.
    virtual void draw(const Canvas& canvas, const ViewState& state) = 0;
    virtual Subject subjectAt(QPointF, const ViewState&) const { return {}; }
    virtual std::optional<QRectF> placeOf(const Subject&, const ViewState&) const { return std::nullopt; }
    /// True if the gesture was used up.
    virtual bool react(const Gesture&, Player&) { return false; }
    /// What the view will show once there is a trace.
    virtual QString purpose() const { return {}; }

    Layer& stillPart() { return m_stillPart; }

private:
    bool isCurrent(const ViewState& state) const { return state.index && state.index->serial() == m_paintedSerial; }

    TextCache m_texts;
    Layer m_stillPart;
    std::uint64_t m_paintedSerial = 0;
};

/// How to mark something, given a test of whether a subject means it.
template <class Means>
Emphasis emphasisOf(const ViewState& state, const Means& means) {
    if (state.selection && means(state.selection)) return Emphasis::Selected;
    return state.hover && means(state.hover) ? Emphasis::Hovered : Emphasis::None;
}

/// Calls `mark(subject, emphasis)` for the hover and then the selection, where there is one.
template <class Mark>
void forEachPointed(const ViewState& state, const Mark& mark) {
    if (state.hover) mark(state.hover, Emphasis::Hovered);
    if (state.selection) mark(state.selection, Emphasis::Selected);
}

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// A time as the ruler gives it, to a precision that suits the zoom.
QString rulerTime(const ViewState& state, Nanos timeNs);

} // namespace warpsight
