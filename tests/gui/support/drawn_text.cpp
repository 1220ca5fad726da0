#include "gui/support/drawn_text.h"

#include "gui/core/view_widget.h"

#include <QFontInfo>
#include <QImage>
#include <QPaintEngine>
#include <QWidget>

namespace warpsight::testing {
namespace {

/// A surface that keeps only the text that is drawn on it.
class TextSurface : public QPaintDevice, public QPaintEngine {
public:
    explicit TextSurface(QSize size) : QPaintEngine(AllFeatures), m_size(size) {}

    DrawnText drawn;

private:
    void drawTextItem(const QPointF&, const QTextItem& item) override {
        drawn.pieces << item.text();
        const double pixels = QFontInfo(item.font()).pixelSize() * state->transform().m22();
        if (pixels >= drawn.smallestPixels) return;
        drawn.smallestPixels = pixels;
        drawn.smallest = item.text();
    }

    int metric(PaintDeviceMetric which) const override {
        if (which == PdmWidth || which == PdmHeight) return which == PdmWidth ? m_size.width() : m_size.height();
        if (which == PdmDevicePixelRatio || which == PdmDevicePixelRatioScaled) return QPaintDevice::metric(which);
        return which == PdmDepth ? 32 : 96;
    }

    QPaintEngine* paintEngine() const override { return const_cast<TextSurface*>(this); }
    Type type() const override { return User; }
    bool begin(QPaintDevice*) override { return true; }
    bool end() override { return true; }
    void updateState(const QPaintEngineState&) override {}
    void drawPath(const QPainterPath&) override {}
    void drawRects(const QRectF*, int) override {}
    void drawRects(const QRect*, int) override {}
    void drawPolygon(const QPointF*, int, PolygonDrawMode) override {}
    void drawPolygon(const QPoint*, int, PolygonDrawMode) override {}
    void drawPixmap(const QRectF&, const QPixmap&, const QRectF&) override {}
    void drawImage(const QRectF&, const QImage&, const QRectF&, Qt::ImageConversionFlags) override {}

    QSize m_size;
};

} // namespace

DrawnText textDrawnBy(QSize size, const std::function<void(QPainter&)>& paint) {
    TextSurface surface(size);
    QPainter painter(&surface);
    paint(painter);
    return surface.drawn;
}

DrawnText textDrawnBy(QWidget& widget) {
    return textDrawnBy(widget.size(), [&](QPainter& painter) {
        widget.render(&painter);
        // A view reaches its widget as an image, so it is asked for its text apart.
        for (const QWidget* child : widget.findChildren<QWidget*>())
            if (const auto* shown = dynamic_cast<const ViewWidget*>(child); shown && shown->isVisible())
                shown->view().paint(painter, shown->size(), shown->state());
    });
}

} // namespace warpsight::testing
