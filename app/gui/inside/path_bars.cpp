#include "gui/inside/path_bars.h"

#include "analysis/labels.h"
#include "analysis/lines/wording.h"
#include "trace/text.h"

namespace warpsight {
namespace {

constexpr double controlHeight = 20;
constexpr double controlGap = 10;
constexpr double arrowWidth = 20;

using MaybeTarget = std::optional<PathTarget>;

void drawStepArrow(PathScene& scene, const QRectF& rect, int direction, MaybeTarget target) {
    const Theme& theme = scene.canvas.theme();
    const QPointF tip = rect.center() + QPointF(2 * direction, 0);
    for (const double rise : {-4.0, 4.0})
        scene.canvas.line(tip + QPointF(-4 * direction, rise), tip + QPointF(0.4 * direction, -rise / 10),
                          target ? theme.text : theme.tint(theme.faint, 0.6), 1.5);
    if (target) scene.targets.push_back({rect, target->subject, target->timeNs});
}

/// "‹ label ›" from the left of `row`, which it shortens; a plain label if there is nowhere to go.
void drawArrowed(PathScene& scene, QRectF& row, const QString& label, double labelWidth, const MaybeTarget& before,
                 const MaybeTarget& after) {
    const Canvas& canvas = scene.canvas;
    const double side = before || after ? arrowWidth : 8;
    const QRectF box(row.topLeft(), QSizeF(std::ceil(labelWidth) + 2 * side, controlHeight));
    canvas.rounded(box, 5, canvas.theme().tint(canvas.theme().empty, 0.75));
    canvas.text(box.adjusted(side - 2, 0, 2 - side, 0), label, Type::Small, canvas.theme().text, Qt::AlignHCenter);
    if (before || after) {
        drawStepArrow(scene, {box.topLeft(), QSizeF(side, controlHeight)}, -1, before);
        drawStepArrow(scene, {box.right() - side, box.top(), side, controlHeight}, 1, after);
    }
    row.setLeft(box.right() + controlGap);
}

/// That warp, as far into its block as `cycle` is.
MaybeTarget targetInside(const PathScene& scene, const std::optional<Inside>& other, std::int64_t cycle) {
    if (!other) return std::nullopt;
    const BlockClock clock(*scene.state.index, *other);
    const Nanos timeNs = clock.timeOf(std::clamp<std::int64_t>(cycle, 0, clock.lastCycle()));
    return PathTarget{{}, insideSubject(*scene.state.index, *other), timeNs};
}

void drawWarpChoice(PathScene& scene, QRectF row) {
    const Canvas& canvas = scene.canvas;
    const Theme& theme = canvas.theme();
    const Inside& inside = scene.inside;
    const auto warpTarget = [&](Index warp) -> MaybeTarget {
        if (warp >= inside.warpsPerBlock()) return std::nullopt;
        return PathTarget{{}, insideSubject(*scene.state.index, inside.at(inside.firstPathOfBlock() + warp))};
    };
    const Index shown = inside.warp().warp;
    const double labelWidth = std::ceil(canvas.widthOf("Warp", Type::Small)) + 6;
    const double pitch = std::min(26.0, std::floor((row.width() - labelWidth) / inside.warpsPerBlock()));
    if (pitch < 20 || inside.warpsPerBlock() == 1)
        return drawArrowed(scene, row, QString("Warp %1").arg(shown), canvas.widthOf("Warp 00", Type::Small),
                           warpTarget(shown - 1), warpTarget(shown + 1));
    canvas.text(row, "Warp", Type::Small, theme.muted);
    for (Index warp = 0; warp < inside.warpsPerBlock(); ++warp) {
        const QRectF chip(row.left() + labelWidth + warp * pitch, row.top(), pitch - 2, controlHeight);
        const bool isSplit = !scene.state.hideFuture && splits(inside.at(inside.firstPathOfBlock() + warp));
        const QColor& hue = colorOfSide(theme, isSplit ? 1 : 0);
        canvas.rounded(chip, 5, warp == shown ? hue : theme.tint(hue, 0.18));
        canvas.text(chip, QString::number(warp), Type::Small, warp == shown ? textOn(hue) : theme.text,
                    Qt::AlignHCenter);
        scene.targets.push_back({chip, warpTarget(warp)->subject});
    }
}

} // namespace

void drawChooser(PathScene& scene, WarpChoice warps) {
    const Canvas& canvas = scene.canvas;
    const Trace& trace = scene.state.trace();
    const Inside& inside = scene.inside;
    QRectF row(scene.room.topLeft(), QSizeF(scene.room.width(), controlHeight));
    scene.room.setTop(row.bottom() + (scene.isLow() ? 4 : 10));

    if (row.width() >= 400) {
        const QString build = inside.lines().asWritten ? "As written (-G)" : "As optimised";
        const double width = std::ceil(canvas.widthOf(build, Type::Small)) + 18;
        const QRectF tag(row.right() - width, row.top(), width, controlHeight);
        canvas.rounded(tag, controlHeight / 2, {}, canvas.theme().line);
        canvas.text(tag, build, Type::Small, canvas.theme().muted, Qt::AlignHCenter);
        row.setRight(tag.left() - controlGap);
    }
    if (row.width() >= 380) {
        const QString kernel = qt(trace.kernels[inside.launch->kernel].name);
        drawArrowed(scene, row, kernel, std::min(canvas.widthOf(kernel, Type::Small), 110.0),
                    targetInside(scene, neighbourLaunch(trace, inside, -1), INT64_MAX),
                    targetInside(scene, neighbourLaunch(trace, inside, 1), INT64_MAX));
    }
    const QString block = "Block " + qt(indexLabel(inside.warp().block, inside.launch->shape.grid));
    drawArrowed(scene, row, block, canvas.widthOf(block, Type::Small),
                targetInside(scene, neighbourBlock(inside, -1), scene.cycle),
                targetInside(scene, neighbourBlock(inside, 1), scene.cycle));
    if (warps == WarpChoice::Shown) drawWarpChoice(scene, row);

    const Subject& wanted = scene.state.selection;
    if (wanted.block != none && wanted.blockRef() != inside.blockRef())
        drawCaution(scene, "The selected block was not recorded line by line. Step inside (F10) records it.");
}

void drawStepper(PathScene& scene, const Stepping& stepping, const QString& sentence) {
    const Canvas& canvas = scene.canvas;
    // The room for the sentence does not depend on it, so that the picture keeps still.
    const double height = scene.room.width() >= 760 ? controlHeight : 30;
    QRectF row(scene.room.left(), scene.room.bottom() - (height + controlHeight) / 2, scene.room.width(),
               controlHeight);
    scene.room.setBottom(scene.room.bottom() - height - 8);

    const auto targetOf = [&](Index position) -> MaybeTarget {
        if (position >= stepping.count) return std::nullopt;
        return PathTarget{.timeNs = scene.clock.timeOf(stepping.cycleOf(position))};
    };
    const auto labelOf = [&](std::uint64_t number) {
        const QString label = QString(stepping.noun) + " " + qt(formatCount(number));
        return scene.state.hideFuture ? label : label + " of " + qt(formatCount(stepping.count));
    };
    const Index next = stepping.position + 1;
    drawArrowed(scene, row, labelOf(next), canvas.widthOf(labelOf(stepping.count), Type::Small) + 4,
                targetOf(stepping.position - 1), targetOf(next));
    if (Canvas::heightOf(sentence, Type::Small, row.width()) > height + 2)
        canvas.text(row, sentence, Type::Small, canvas.theme().text);
    else
        canvas.paragraph(row, sentence, Type::Small, canvas.theme().text, Qt::AlignVCenter);
}

void drawCaution(PathScene& scene, const QString& text) {
    if (text.isEmpty()) return;
    const Canvas& canvas = scene.canvas;
    const QColor& color = canvas.theme().warning;
    const double height = std::ceil(Canvas::heightOf(text, Type::Small, scene.room.width() - 10));
    const QRectF rect(scene.room.left(), scene.room.bottom() - height, scene.room.width(), height);
    canvas.rounded({rect.topLeft(), QSizeF(3, height)}, 1.5, color);
    canvas.paragraph(rect.adjusted(10, 0, 0, 0), text, Type::Small, color);
    scene.room.setBottom(rect.top() - 6);
}

const QColor& colorOfSide(const Theme& theme, int side) {
    return theme.hue(side == 2 ? 3 : side);
}

} // namespace warpsight
