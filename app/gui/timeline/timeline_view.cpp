#include "gui/timeline/timeline_view.h"

#include "gui/core/player.h"
#include "gui/timeline/slot_use_pictures.h"
#include "gui/timeline/sm_rows.h"
#include "gui/timeline/time_marks.h"
#include "gui/timeline/track_rows.h"

#include <algorithm>

namespace warpsight {
namespace {

/// Everything that the rows depend on. While it stays the same, a frame is a copy of them under a few marks.
std::size_t keyOfRows(const ViewState& state, const TimelineLayout& layout) {
    const BlockRef opened = layout.warps.isEmpty() ? BlockRef{} : state.selection.blockRef();
    return qHashMulti(qHashRange(state.focus.begin(), state.focus.end()), state.index->serial(), state.zoom.startNs,
                      state.zoom.endNs, state.hideFuture ? state.playheadNs : -1, state.originNs,
                      state.pace.skipIdle ? state.pace.nsPerSecond : 0, state.openRow, layout.warps.height(),
                      opened.launch, opened.block, state.ghost ? state.ghost->serial() : 0, state.ghostOriginNs,
                      state.marked.get());
}

class TimelineView : public View {
public:
    QString title() const override { return "Timeline"; }

    QString subtitle(const ViewState& state) const override {
        QStringList parts;
        if (state.ghost) parts << "dashed: the previous run";
        if (state.trace().runs.size() > 1)
            parts << QString("run %1 of %2")
                         .arg(runAt(state.trace(), state.playheadNs) + 1)
                         .arg(state.trace().runs.size());
        return parts.isEmpty() && state.focus.empty() ? "strong colour: a full SM · stripes: kernels share it"
                                                      : parts.join(" · ");
    }

protected:
    QString purpose() const override { return "Choose a lesson, open a trace, or open a .cu file and press Run."; }

    void draw(const Canvas& canvas, const ViewState& state) override {
        m_layout = {canvas, state};
        m_marked = state.marked; // Kept alive, so that its address stays a sound key.
        stillPart().draw(canvas, canvas.bounds(), keyOfRows(state, m_layout), [&](const Canvas& layer) {
            drawOverview(layer, state, m_layout);
            drawTimeBackdrop(layer, state, m_layout);
            m_smRows.draw(layer, state, m_layout);
            drawTrackRows(layer, state, m_layout);
        });
        forEachPointed(state, [&](const Subject& subject, Emphasis emphasis) {
            markTrackRows(canvas, state, m_layout, subject, subject.block == none ? emphasis : Emphasis::Hovered);
            if (const std::optional<QRectF> place = m_smRows.placeOf(subject, state, m_layout))
                canvas.mark(*place, emphasis);
            if (subject.output != none) markDelivery(canvas, state, state.trace().output[subject.output]);
        });
        drawSlotShare(canvas, state, m_layout);
        drawTimeMarks(canvas, state, m_layout);
    }

    Subject subjectAt(QPointF point, const ViewState& state) const override {
        return point.y() < m_layout.curve.top() ? trackSubjectAt(point, state, m_layout)
                                                : m_smRows.subjectAt(point, state, m_layout);
    }

    std::optional<QRectF> placeOf(const Subject& subject, const ViewState& state) const override {
        return subject.row != none ? m_smRows.placeOf(subject, state, m_layout)
                                   : trackPlaceOf(subject, state, m_layout);
    }

    bool react(const Gesture& gesture, Player& player) override {
        m_layout.zoom = player.state().zoom; // Events can outrun frames.
        if (gesture.kind == Gesture::Kind::Wheel) {
            wheel(gesture, player);
        } else if (gesture.pressedAt.y() < m_layout.plot.top()) {
            scrub(gesture, player);
        } else if (gesture.kind == Gesture::Kind::Press) {
            m_zoomAtPress = m_layout.zoom;
        } else if (gesture.kind == Gesture::Kind::Drag) {
            drag(gesture, player);
        } else {
            return openRow(gesture, player);
        }
        return true;
    }

private:
    void markDelivery(const Canvas& canvas, const ViewState& state, const OutputLine& line) const {
        const std::optional<QRectF> host = m_layout.rowOf(Track::Kind::Thread, 0);
        if (!host || !m_layout.visible.contains(line.deliveredNs)) return;
        const QPointF at(m_layout.xOf(line.deliveredNs), host->bottom());
        canvas.arrow(at + QPointF(0, 16), at, state.theme.text, 2);
    }

    void wheel(const Gesture& gesture, Player& player) const {
        const bool sideways = gesture.modifiers & Qt::ShiftModifier;
        const double pan = gesture.notches.x() + (sideways ? gesture.notches.y() : 0);
        if (pan != 0) player.setZoom(m_layout.zoom.shifted(std::llround(-pan * m_layout.zoom.lengthNs() / 10)));
        if (!sideways && gesture.notches.y() != 0)
            player.zoomBy(std::pow(1.3, gesture.notches.y()),
                          m_layout.timeAt(std::max(gesture.at.x(), m_layout.plot.left())));
    }

    void scrub(const Gesture& gesture, Player& player) const {
        if (gesture.pressedAt.x() < m_layout.plot.left()) return;
        player.setPlaying(false);
        if (gesture.pressedAt.y() >= m_layout.ruler.top())
            return player.seek(
                m_layout.timeAt(std::clamp(gesture.at.x(), m_layout.plot.left(), m_layout.plot.right())));
        const ViewState& state = player.state();
        const Nanos reachNs = static_cast<Nanos>(4 * state.index->whole().lengthNs() / m_layout.overview.width());
        const Nanos timeNs = snappedToWork(*state.index, overviewTimeAt(gesture.at.x(), state, m_layout), reachNs);
        player.setZoom(m_layout.zoom.shifted(timeNs - m_layout.zoom.startNs - m_layout.zoom.lengthNs() / 10));
        player.seek(timeNs);
    }

    void drag(const Gesture& gesture, Player& player) const {
        if (gesture.button == Qt::RightButton || gesture.modifiers & Qt::ShiftModifier) {
            const auto [startNs, endNs] =
                std::minmax({m_layout.timeAt(gesture.pressedAt.x()), m_layout.timeAt(gesture.at.x())});
            player.change([span = Span{startNs, endNs}](ViewState& state) {
                state.measured = span.lengthNs() > 0 ? std::optional(span) : std::nullopt;
            });
        } else {
            player.setZoom(
                m_zoomAtPress.shifted(std::llround((gesture.pressedAt.x() - gesture.at.x()) * m_layout.nsPerUnit())));
        }
    }

    /// A click on an SM's name, or a double click on its row, opens or closes it.
    bool openRow(const Gesture& gesture, Player& player) const {
        const bool onName = gesture.at.x() < m_layout.plot.left();
        const Subject subject = onName ? subjectAt(gesture.at, player.state()) : player.state().selection;
        if (gesture.at.y() < m_layout.curve.bottom() || subject.row == none) return false;
        if (gesture.kind == Gesture::Kind::Click && !onName) return false;
        if (gesture.kind == Gesture::Kind::DoubleClick && onName) return true;
        player.select(subject);
        player.change([&](ViewState& state) { state.openRow = state.openRow == subject.row ? none : subject.row; });
        return true;
    }

    TimelineLayout m_layout;
    SmRows m_smRows;
    std::shared_ptr<const std::set<BlockRef>> m_marked;
    Span m_zoomAtPress;
};

} // namespace

std::unique_ptr<View> makeTimelineView() {
    return std::make_unique<TimelineView>();
}

} // namespace warpsight
