#include "gui/core/canvas.h"

#include <QPaintEngine>
#include <QTextLayout>

#include <algorithm>
#include <utility>

namespace warpsight {
namespace {

/// Antialiasing for one shape; rectangles are much quicker without.
class Smooth {
public:
    explicit Smooth(QPainter& painter) : m_painter(painter) { m_painter.setRenderHint(QPainter::Antialiasing); }
    ~Smooth() { m_painter.setRenderHint(QPainter::Antialiasing, false); }
    Smooth(const Smooth&) = delete;
    Smooth& operator=(const Smooth&) = delete;

private:
    QPainter& m_painter;
};

Type enlarged(Type type, const Theme& theme) {
    if (!theme.avoidsTiny) return type;
    return type == Type::Tiny ? Type::Small : type == Type::TinyCode ? Type::SmallCode : type;
}

} // namespace

Canvas::Canvas(QPainter& painter, QSizeF size, const Theme& theme, TextCache& texts)
    : m_painter(painter), m_size(size), m_theme(theme), m_texts(texts),
      m_isRaster(painter.paintEngine()->type() == QPaintEngine::Raster),
      m_pixel(1 / (m_isRaster ? painter.deviceTransform().m11() : theme.scale)) {}

void Canvas::outline(const QRectF& rect, const QColor& color, double width) const {
    width = std::max(snap(width), m_pixel);
    if (rect.width() <= 2 * width || rect.height() <= 2 * width) return fill(rect, color);
    fill({rect.left(), rect.top(), rect.width(), width}, color);
    fill({rect.left(), rect.bottom() - width, rect.width(), width}, color);
    fill({rect.left(), rect.top() + width, width, rect.height() - 2 * width}, color);
    fill({rect.right() - width, rect.top() + width, width, rect.height() - 2 * width}, color);
}

void Canvas::rounded(const QRectF& rect, double radius, const QColor& color, const QColor& border) const {
    const Smooth smooth(m_painter);
    m_painter.setPen(border.isValid() ? QPen(border, 1) : QPen(Qt::NoPen));
    m_painter.setBrush(color.isValid() ? QBrush(color) : QBrush());
    radius = std::min({radius, rect.width() / 2, rect.height() / 2});
    m_painter.drawRoundedRect(border.isValid() ? rect.adjusted(0.5, 0.5, -0.5, -0.5) : rect, radius, radius);
}

void Canvas::hatch(const QRectF& rect, const QColor& color) const {
    if (m_isRaster) return m_painter.fillRect(rect, QBrush(color, Qt::BDiagPattern));
    constexpr double pitch = 8;
    const double height = rect.height();
    QList<QLineF> lines;
    for (int i = 1; i * pitch < rect.width() + height; ++i) {
        const double along = i * pitch;
        const double before = std::max(0.0, height - along);
        const double beyond = std::max(0.0, along - rect.width());
        lines.emplace_back(rect.left() + along - height + before, rect.bottom() - before, rect.left() + along - beyond,
                           rect.top() + beyond);
    }
    m_painter.setPen(QPen(color, 0.7));
    m_painter.drawLines(lines);
}

void Canvas::line(QPointF from, QPointF to, const QColor& color, double width, Qt::PenStyle style) const {
    const Smooth smooth(m_painter);
    m_painter.setPen(QPen(color, width, style, Qt::FlatCap));
    m_painter.drawLine(from, to);
}

void Canvas::arrow(QPointF from, QPointF to, const QColor& color, double width) const {
    const QPointF along = (to - from) / std::max(QLineF(from, to).length(), 1e-6);
    const QPointF across = QPointF(-along.y(), along.x()) * (1.8 + width);
    const QPointF neck = to - along * (4.5 + width);
    line(from, neck, color, width);
    const Smooth smooth(m_painter);
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(color);
    m_painter.drawPolygon(QPolygonF({to, neck + across, neck - across}));
}

void Canvas::image(const QRectF& rect, const QImage& image) const {
    // Viewers of vector files blur a stretched image, so theirs is enlarged beforehand.
    m_painter.drawImage(rect, m_isRaster ? image : image.scaled((rect.size() * 2 / m_pixel).toSize()));
}

void Canvas::mark(const QRectF& rect, Emphasis emphasis) const {
    if (emphasis == Emphasis::None) return;
    const double width = emphasis == Emphasis::Selected ? 2 : 1;
    outline(rect.adjusted(-1, -1, 1, 1), m_theme.card);
    outline(rect.adjusted(-1 - width, -1 - width, 1 + width, 1 + width), m_theme.text, width);
}

double Canvas::text(const QRectF& rect, const QString& text, Type type, const QColor& color,
                    Qt::Alignment alignment) const {
    if (text.isEmpty() || rect.width() < 4) return 0;
    const Type asked = std::exchange(type, enlarged(type, m_theme));
    // What was a label at its own size must not become a smudge or a lone ellipsis.
    if (type != asked && (rect.height() < 10 || rect.width() + 0.5 < std::min(widthOf(text, type), 44.0))) return 0;
    const QStaticText& laidOut = m_texts.line(text, type, rect.width());
    const QSizeF size = laidOut.size();
    const double spare = rect.width() - size.width();
    const double x = rect.left() + (alignment & Qt::AlignRight ? spare : alignment & Qt::AlignHCenter ? spare / 2 : 0);
    m_painter.setFont(fontFor(type));
    m_painter.setPen(color);
    m_painter.drawStaticText(QPointF(snap(x), snap(rect.center().y() - size.height() / 2 + m_pixel / 2)), laidOut);
    return size.width();
}

double Canvas::widthOf(const QString& text, Type type) const {
    return m_texts.line(text, enlarged(type, m_theme), 1e6).size().width();
}

double Canvas::paragraph(const QRectF& rect, const QString& text, Type type, const QColor& color,
                         Qt::Alignment alignment) const {
    const QTextLayout& laidOut = layOutParagraph(text, type, rect.width(), alignment & Qt::AlignHorizontal_Mask);
    const double height = laidOut.boundingRect().height();
    m_painter.setPen(color);
    laidOut.draw(&m_painter,
                 rect.topLeft() + QPointF(0, alignment & Qt::AlignVCenter ? (rect.height() - height) / 2 : 0));
    return height;
}

double Canvas::heightOf(const QString& paragraph, Type type, double width) {
    return layOutParagraph(paragraph, type, width, Qt::AlignLeft).boundingRect().height();
}

void Canvas::placeholder(const QRectF& rect, const QString& heading, const QString& hint) const {
    const double width = std::min(rect.width(), 400.0);
    const double height =
        heightOf(heading, Type::Strong, width) + (hint.isEmpty() ? 0 : 4 + heightOf(hint, Type::Small, width));
    QRectF box(rect.center().x() - width / 2, std::max(rect.top(), rect.center().y() - height / 2), width, height);
    box.setTop(box.top() + 4 + paragraph(box, heading, Type::Strong, m_theme.muted, Qt::AlignHCenter));
    if (!hint.isEmpty()) paragraph(box, hint, Type::Small, m_theme.muted, Qt::AlignHCenter);
}

Clip::Clip(const Canvas& canvas, const QRectF& rect) : m_painter(canvas.painter()) {
    m_painter.save();
    m_painter.setClipRect(rect, Qt::IntersectClip);
}

void Layer::draw(const Canvas& canvas, const QRectF& rect, std::size_t key,
                 const std::function<void(const Canvas&)>& content) {
    if (!canvas.isRaster()) return content(canvas);
    const double ratio = 1 / canvas.pixel();
    const QRect pixels = QRectF(rect.topLeft() * ratio, rect.size() * ratio).toAlignedRect();
    if (pixels.isEmpty()) return;
    const QRectF place(QPointF(pixels.topLeft()) / ratio, QSizeF(pixels.size()) / ratio);
    key = qHashMulti(key, pixels.x(), pixels.y(), pixels.width(), pixels.height(), ratio, canvas.theme().dark);
    // While zooming or tweaking, each frame has a new key, and a copy of it would be wasted.
    if (std::exchange(m_askedKey, key) != key) {
        const Clip clip(canvas, place);
        return content(canvas);
    }
    if (std::exchange(m_drawnKey, key) != key) {
        if (m_image.size() != pixels.size()) m_image = QImage(pixels.size(), QImage::Format_RGB32);
        m_image.fill(canvas.theme().card);
        QPainter painter(&m_image);
        painter.translate(-pixels.topLeft());
        painter.scale(ratio, ratio);
        content(Canvas(painter, canvas.bounds().size(), canvas.theme(), canvas.texts()));
    }
    canvas.painter().drawImage(place, m_image);
}

} // namespace warpsight
