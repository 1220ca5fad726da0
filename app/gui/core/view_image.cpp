#include "gui/core/view_image.h"

#include <QtMath>

namespace warpsight {

ViewImage::ViewImage(std::unique_ptr<View> view) : m_view(std::move(view)) {
    m_thread.setMaxThreadCount(1);
    m_thread.setExpiryTimeout(-1);
}

ViewImage::~ViewImage() {
    if (!m_image.isNull()) m_thread.start([this] { m_view.reset(); });
}

bool ViewImage::fits(QSize size, double pixelRatio) const {
    return size == m_size && pixelRatio == m_image.devicePixelRatio();
}

std::future<void> ViewImage::paint(QSize size, double pixelRatio, const ViewState& state) {
    if (!fits(size, pixelRatio)) {
        m_size = size;
        m_image = QImage(qCeil(size.width() * pixelRatio), qCeil(size.height() * pixelRatio), QImage::Format_RGB32);
        m_image.setDevicePixelRatio(pixelRatio);
    }
    const auto task = std::make_shared<std::packaged_task<void()>>([this, &state] {
        QPainter painter(&m_image);
        // At a fractional ratio, the image is a part of a pixel larger than the widget.
        m_view->paint(painter, m_image.deviceIndependentSize(), state);
    });
    std::future<void> painted = task->get_future();
    m_thread.start([task] { (*task)(); });
    return painted;
}

} // namespace warpsight
