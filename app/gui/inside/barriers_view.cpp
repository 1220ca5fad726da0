#include "analysis/lines/wording.h"

#include "gui/core/player.h"
#include "gui/inside/barrier_chart.h"
#include "gui/inside/inside_views.h"
#include "gui/inside/path_bars.h"

#include <algorithm>
#include <utility>

namespace warpsight {
namespace {

constexpr double roundLabelsHeight = 16;

constexpr double barrierLegendHeight = 20;

class BarriersView : public PathView {
public:
    QString title() const override { return "Barriers"; }

protected:
    QString purpose() const override { return "Here a block's warps work, and wait for each other."; }

    bool react(const Gesture& gesture, Player& player) override {
        const ViewState& state = player.state();
        const std::optional<Inside> inside = insideOf(*state.index, state.selection, state.playheadNs);
        if (!inside || m_axis.plot.isEmpty()) return PathView::react(gesture, player);
        const BlockClock clock(*state.index, *inside);
        const Nanos timeNs = clock.timeOf(std::clamp(m_axis.cycleAt(gesture.at.x()), m_axis.fromCycle, m_axis.toCycle));
        if (gesture.kind == Gesture::Kind::Wheel && m_axis.plot.contains(gesture.at)) {
            player.setZoom({clock.timeOf(m_axis.fromCycle), clock.timeOf(m_axis.toCycle)});
            player.zoomBy(std::pow(1.3, gesture.notches.y()), timeNs);
        } else if (gesture.kind != Gesture::Kind::Wheel && m_axis.plot.contains(gesture.pressedAt)) {
            player.setPlaying(false);
            player.seek(timeNs);
        }
        return PathView::react(gesture, player);
    }

    void drawPaths(PathScene& scene) override {
        const Inside& inside = scene.inside;
        const std::size_t block = qHashMulti(0, scene.state.index->serial(), inside.launchIndex, inside.warp().block);
        if (std::exchange(m_block, block) != block) prepare(inside);
        drawChooser(scene, WarpChoice::Hidden);
        const Index round = roundAt(m_rounds, scene.cycle);
        drawWords(scene, round);
        m_axis = {};
        if (scene.room.height() < roundLabelsHeight + cycleRulerHeight + inside.warpsPerBlock()) return;

        layOut(scene);
        const QRectF chart = m_axis.plot.adjusted(-4, 0, 4, 0);
        stillPart().draw(scene.canvas, chart, qHashMulti(m_block, m_axis.fromCycle, m_axis.toCycle),
                         [&](const Canvas& layer) {
                             for (Index warp = 0; warp < m_stretches.size(); ++warp)
                                 drawWarpBar(layer, m_axis, inside.lines().paths[inside.firstPathOfBlock() + warp],
                                             m_stretches[warp]);
                             drawBarrierRounds(layer, m_axis, inside.lines(), m_rounds);
                         });
        const double playhead = std::clamp(m_axis.xOf(scene.cycle), chart.left(), chart.right());
        if (std::cmp_less(scene.cycle, scene.clock.lastCycle()))
            scene.canvas.fill({QPointF(playhead, chart.top()), chart.bottomRight()},
                              translucent(scene.state.theme.card, scene.state.hideFuture ? 1 : 0.55));
        drawRowLabels(scene);
        drawRoundLabels(scene, round);
        drawCycleRuler(scene.canvas, m_axis);
        if (m_axis.shows(scene.cycle))
            scene.canvas.fill({playhead - 1, chart.top() - 2, 2, chart.height() + 4}, scene.state.theme.measured);
    }

private:
    void prepare(const Inside& inside) {
        m_rounds = barrierRounds(inside.lines(), inside.firstPathOfBlock(), inside.warpsPerBlock());
        m_stretches.clear();
        m_waiting.clear();
        m_isCut = false;
        for (Index warp = 0; warp < inside.warpsPerBlock(); ++warp) {
            const Inside each = inside.at(inside.firstPathOfBlock() + warp);
            m_stretches.push_back(stretchesOf(each.lines(), each.warp(), each.presentLanes()));
            m_waiting.push_back(waitingShare(m_stretches.back()));
            m_isCut = m_isCut || each.warp().cut;
        }
    }

    void drawWords(PathScene& scene, Index round) const {
        if (!scene.isLow() && round != none) {
            const bool isHidden = scene.state.hides(scene.clock.timeOf(m_rounds[round].last().arriveCycle));
            drawStepper(scene,
                        {"Barrier", round, m_rounds.size(), [&](Index i) { return m_rounds[i].last().arriveCycle; }},
                        isHidden ? "" : qt(roundSentence(scene.inside.lines(), m_rounds[round])));
        }
        if (!scene.state.hideFuture && (m_isCut || round == none))
            drawCaution(scene, m_isCut ? "Some warps went on past their bars. " + qt(scene.inside.launch->note)
                                       : "This block met no barrier, so its warps never waited for each other.");
        drawBarrierLegend(scene.canvas, {scene.room.left(), scene.room.bottom() - 14, scene.room.width(), 14});
        scene.room.setBottom(scene.room.bottom() - barrierLegendHeight + (scene.isLow() ? 5 : 0));
    }

    void layOut(const PathScene& scene) {
        const bool isWide = scene.room.width() >= 420;
        QRectF plot = scene.room.adjusted(isWide ? 56 : 24, roundLabelsHeight, isWide ? -48 : -6, -cycleRulerHeight);
        m_axis.rowHeight = std::min(scene.canvas.snap(plot.height() / m_stretches.size()), 52.0);
        plot.setHeight(m_axis.rowHeight * m_stretches.size());
        m_axis.plot = plot;
        // It follows the timeline's zoom only when that is closer than the whole block.
        const Span block = scene.clock.span();
        const Nanos lengthNs = std::min(scene.state.zoom.lengthNs(), block.lengthNs());
        const Nanos startNs = std::clamp(scene.state.zoom.startNs, block.startNs, block.endNs - lengthNs);
        m_axis.fromCycle = scene.clock.cycleAt(startNs - 1) + 1;
        m_axis.toCycle = std::max<double>(scene.clock.cycleAt(startNs + lengthNs - 1), m_axis.fromCycle + 1);
    }

    void drawRowLabels(PathScene& scene) const {
        const Canvas& canvas = scene.canvas;
        const Theme& theme = canvas.theme();
        const QRectF& room = scene.room;
        const bool hasShares = room.right() - m_axis.plot.right() > 20 && !scene.state.hideFuture && !m_rounds.empty();
        if (hasShares)
            canvas.text({room.topLeft(), QSizeF(room.width(), roundLabelsHeight - 2)}, "waited", Type::Tiny,
                        theme.faint, Qt::AlignRight);
        const Type type = m_axis.rowHeight >= 15 ? Type::Small : Type::Tiny;
        const auto every = std::bit_ceil(static_cast<Index>(std::ceil(11 / m_axis.rowHeight)));
        for (Index warp = 0; warp < m_stretches.size(); ++warp) {
            const QRectF row(room.left(), m_axis.rowOf(warp).top(), room.width(), m_axis.rowHeight);
            const Subject subject =
                insideSubject(*scene.state.index, scene.inside.at(scene.inside.firstPathOfBlock() + warp));
            scene.targets.push_back({row, subject});
            const bool isPointed = emphasisOf(scene.state, [&](const Subject& other) {
                                       return other.blockRef() == subject.blockRef() && other.warp == warp;
                                   }) != Emphasis::None;
            if (isPointed) canvas.rounded(row.adjusted(-5, 0, 5, 0), 4, translucent(theme.text, 0.07));
            if (warp % every != 0) continue;
            const QRectF name(row.topLeft(), QPointF(m_axis.plot.left() - 6, row.bottom()));
            canvas.text(name, (name.width() > 30 ? "warp " : "") + QString::number(warp), type,
                        isPointed ? theme.text : theme.muted);
            if (hasShares)
                canvas.text(row, QString("%1%").arg(std::lround(100 * m_waiting[warp])), type, theme.muted,
                            Qt::AlignRight);
        }
    }

    /// The present round's first, and then the others that have room.
    void drawRoundLabels(const PathScene& scene, Index present) const {
        const Canvas& canvas = scene.canvas;
        const double half = canvas.widthOf("line 000", Type::Tiny) / 2;
        const auto drawLabel = [&](const BarrierRound& round, const QColor& color) {
            const double x = std::min(m_axis.xOf(round.last().arriveCycle), m_axis.plot.right() + 8 - half);
            if (!round.where.known() || !m_axis.shows(round.last().arriveCycle) ||
                scene.state.hides(scene.clock.timeOf(round.last().arriveCycle)))
                return;
            canvas.text({x - half, scene.room.top(), 2 * half, roundLabelsHeight - 2},
                        QString("line %1").arg(round.where.line), Type::Tiny, color, Qt::AlignHCenter);
        };
        if (present == none) return;
        drawLabel(m_rounds[present], canvas.theme().text);
        const double presentAt = m_axis.xOf(m_rounds[present].last().arriveCycle);
        double drawnAt = -2 * half;
        for (const BarrierRound& round : m_rounds) {
            const double x = m_axis.xOf(round.last().arriveCycle);
            if (x - drawnAt < 2 * half || std::abs(x - presentAt) < 2 * half) continue;
            drawLabel(round, canvas.theme().faint);
            drawnAt = x;
        }
    }

    std::size_t m_block = 0;
    std::vector<BarrierRound> m_rounds;
    std::vector<std::vector<WarpStretch>> m_stretches; ///< By warp.
    std::vector<double> m_waiting;
    bool m_isCut = false;
    CycleAxis m_axis;
};

} // namespace

std::unique_ptr<View> makeBarriersView() {
    return std::make_unique<BarriersView>();
}

} // namespace warpsight
