// The few things that views draw, in the theme's units, alike on the screen, in images and in vector files.
#pragma once

#include "gui/core/fonts.h"
#include "gui/core/theme.h"

#include <QImage>
#include <QPainter>

#include <cmath>
#include <functional>

namespace warpsight {

enum class Emphasis : std::uint8_t { None, Hovered, Selected };

class Canvas {
public:
    Canvas(QPainter& painter, QSizeF size, const Theme& theme, TextCache& texts);

    QPainter& painter() const { return m_painter; }
    const Theme& theme() const { return m_theme; }
    TextCache& texts() const { return m_texts; }
    QRectF bounds() const { return {{}, m_size}; }

    /// Inside a card's margins.
    QRectF area() const { return bounds().adjusted(12, 3, -12, -4); }

    bool isRaster() const { return m_isRaster; }

    /// The side of one device pixel. Cells whose pitch is a multiple of it come out even.
    double pixel() const { return m_pixel; }
    double snap(double length) const { return std::floor(length / m_pixel + 1e-6) * m_pixel; }

    /// Not antialiased, and quick enough for thousands a frame.
    void fill(const QRectF& rect, const QColor& color) const { m_painter.fillRect(rect, color); }
    /// Inside the rectangle's edge.
    void outline(const QRectF& rect, const QColor& color, double width = 1) const;
    /// Antialiased, and so for dozens a frame. An invalid colour is left out.
    void rounded(const QRectF& rect, double radius, const QColor& color, const QColor& border = {}) const;
    void hatch(const QRectF& rect, const QColor& color) const;
    void line(QPointF from, QPointF to, const QColor& color, double width = 1,
              Qt::PenStyle style = Qt::SolidLine) const;
    void arrow(QPointF from, QPointF to, const QColor& color, double width = 1.2) const;

    /// Stretched without smoothing, also in vector files.
    void image(const QRectF& rect, const QImage& image) const;

    /// The ring around what is hovered or selected.
    void mark(const QRectF& rect, Emphasis emphasis) const;

    /// One line of plain text, centred in height and cut short if need be. Returns the width that it took.
    double text(const QRectF& rect, const QString& text, Type type, const QColor& color,
                Qt::Alignment alignment = Qt::AlignLeft) const;
    double widthOf(const QString& text, Type type) const;

    /// Wrapped plain text from the top, or in the middle if centred. Returns the height that it took.
    double paragraph(const QRectF& rect, const QString& text, Type type, const QColor& color,
                     Qt::Alignment alignment = Qt::AlignLeft) const;
    static double heightOf(const QString& paragraph, Type type, double width);

    /// What stands in the middle of a view that has nothing to show.
    void placeholder(const QRectF& rect, const QString& heading, const QString& hint = {}) const;

private:
    QPainter& m_painter;
    QSizeF m_size;
    const Theme& m_theme;
    TextCache& m_texts;
    bool m_isRaster;
    double m_pixel;
};

/// Keeps drawing inside a rectangle for as long as it lives.
class Clip {
public:
    Clip(const Canvas& canvas, const QRectF& rect);
    ~Clip() { m_painter.restore(); }
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;

private:
    QPainter& m_painter;
};

/// A part of a view that seldom changes, and has nothing under it. While its key, place and theme stay the same, it is
/// copied from an earlier frame, except into a vector file.
class Layer {
public:
    void draw(const Canvas& canvas, const QRectF& rect, std::size_t key,
              const std::function<void(const Canvas&)>& content);

private:
    std::size_t m_askedKey = 0;
    std::size_t m_drawnKey = 0;
    QImage m_image;
};

} // namespace warpsight
