#include "gui/core/phase_marks.h"

namespace warpsight {

QColor phaseColor(const Theme& theme, Phase phase, const QColor& hue) {
    switch (phase) {
    case Phase::Waiting: return theme.empty;
    case Phase::Resident: return hue;
    case Phase::Done: return theme.tint(hue, theme.dark ? 0.34 : 0.36);
    case Phase::CutShort: return theme.tint(theme.error, 0.5);
    case Phase::Unknown: break;
    }
    return theme.tint(theme.faint, 0.35);
}

void drawPhase(const Canvas& canvas, const QRectF& cell, Phase phase, const QColor& hue, const QString& label) {
    const Theme& theme = canvas.theme();
    const double side = std::min(cell.width(), cell.height());
    const QColor color = phaseColor(theme, phase, hue);
    if (side < 5) return canvas.fill(cell, color);
    if (phase == Phase::Waiting) {
        const QColor edge = theme.tint(hue, 0.55);
        if (side >= 20) {
            canvas.rounded(cell, 3, {}, edge);
        } else {
            canvas.fill(cell, edge);
            const double inset = std::max(canvas.snap(1), canvas.pixel());
            canvas.fill(cell.adjusted(inset, inset, -inset, -inset), theme.card);
        }
    } else if (side >= 20) {
        canvas.rounded(cell, 3, color);
    } else {
        canvas.fill(cell, color);
    }
    const QRectF inner = cell.adjusted(side / 5, side / 5, -side / 5, -side / 5);
    if (phase == Phase::CutShort || phase == Phase::Unknown) {
        const QColor& stroke = phase == Phase::CutShort ? theme.text : theme.faint;
        canvas.line(inner.bottomLeft(), inner.topRight(), stroke);
        if (phase == Phase::CutShort) canvas.line(inner.topLeft(), inner.bottomRight(), stroke);
    } else if (!label.isEmpty()) {
        const QColor ink = phase == Phase::Resident ? textOn(color) : phase == Phase::Done ? theme.text : theme.muted;
        canvas.text(cell, label, side >= 30 && label.size() * 8 < side ? Type::SmallCode : Type::TinyCode, ink,
                    Qt::AlignHCenter);
    } else if (phase == Phase::Done && side >= 7) {
        const double inset = canvas.snap(side * 0.42);
        canvas.fill(cell.adjusted(inset, inset, -inset, -inset), theme.tint(hue, 0.75));
    }
}

void drawMarkedSign(const Canvas& canvas, const QRectF& cell) {
    const double side = std::min(cell.width(), cell.height());
    if (side < 5 * canvas.pixel()) return canvas.fill(cell, translucent(canvas.theme().text, 0.55));
    const double fold = std::min(side * 0.6, 11.0);
    canvas.painter().setPen(Qt::NoPen);
    canvas.painter().setBrush(canvas.theme().text);
    canvas.painter().drawPolygon(
        QPolygonF({cell.topRight(), cell.topRight() + QPointF(0, fold), cell.topRight() - QPointF(fold, 0)}));
}

std::vector<QPointF> Legend::places(const Canvas& canvas, double width) const {
    std::vector<QPointF> result;
    QPointF next;
    for (const Entry& entry : m_entries) {
        const double needed = 15 + std::ceil(canvas.widthOf(entry.text, Type::Small));
        if (next.x() > 0 && next.x() + needed > width) next = {0, next.y() + lineHeight};
        result.push_back(next);
        next.rx() += needed + 12;
    }
    return result;
}

double Legend::height(const Canvas& canvas, double width) const {
    return m_entries.empty() ? 0 : places(canvas, width).back().y() + lineHeight;
}

void Legend::draw(const Canvas& canvas, const QRectF& rect) const {
    const std::vector<QPointF> at = places(canvas, rect.width());
    for (std::size_t i = 0; i < at.size(); ++i) {
        const Entry& entry = m_entries[i];
        const QPointF corner = rect.topLeft() + at[i];
        const QRectF sign(canvas.snap(corner.x()), canvas.snap(corner.y() + 5), 10, 10);
        drawPhase(canvas, sign, entry.phase, entry.hue.isValid() ? entry.hue : canvas.theme().muted);
        if (!entry.hue.isValid()) drawMarkedSign(canvas, sign);
        canvas.text({corner.x() + 15, corner.y(), rect.right() - corner.x() - 15, lineHeight}, entry.text, Type::Small,
                    canvas.theme().muted);
    }
}

} // namespace warpsight
