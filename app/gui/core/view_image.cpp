#include "gui/core/view_image.h"

#include <QThreadPool>
#include <QtMath>

#include <array>

namespace warpsight {
namespace {

/// In turn. They are only as many as the window's usual views, since each loads the fonts anew, and each ends with the
/// last view that uses it.
std::shared_ptr<QThreadPool> nextPaintingThread() {
    static std::array<std::weak_ptr<QThreadPool>, 6> threads;
    static int turn = 0;
    std::weak_ptr<QThreadPool>& next = threads[turn++ % std::min<int>(threads.size(), QThread::idealThreadCount())];
    if (auto running = next.lock()) return running;
    auto thread = std::make_shared<QThreadPool>();
    thread->setMaxThreadCount(1);
    thread->setExpiryTimeout(-1);
    next = thread;
    return thread;
}

} // namespace

ViewImage::~ViewImage() {
    if (!m_thread) return;
    start([this] { m_view.reset(); });
    m_work.wait();
}

void ViewImage::start(std::function<void()> work) {
    const auto task = std::make_shared<std::packaged_task<void()>>(std::move(work));
    m_work = task->get_future();
    m_thread->start([task] { (*task)(); });
}

void ViewImage::paint(QSize size, double pixelRatio, const ViewState& state) {
    finish();
    if (!m_thread) m_thread = nextPaintingThread();
    if (!fits(size, pixelRatio)) {
        m_size = size;
        m_pixelRatio = pixelRatio;
        m_image = QImage(qCeil(size.width() * pixelRatio), qCeil(size.height() * pixelRatio), QImage::Format_RGB32);
        m_image.setDevicePixelRatio(pixelRatio);
    }
    start([this, state] {
        QPainter painter(&m_image);
        // At a fractional ratio, the image is a part of a pixel larger than the widget.
        m_view->paint(painter, m_image.deviceIndependentSize(), state);
    });
}

void ViewImage::finish() {
    if (m_work.valid()) m_work.get();
}

View& ViewImage::view() {
    finish();
    return *m_view;
}

const QImage& ViewImage::image() {
    finish();
    return m_image;
}

void ViewImage::discard() {
    finish();
    m_view->rest();
    m_image = {};
    m_size = {};
}

} // namespace warpsight
