// A view with the picture that it last painted. It paints on one of a few threads, so that a frame takes about as long
// as its slowest view, and always on the same one, because the text that it keeps belongs to that thread's fonts.
#pragma once

#include "gui/core/view.h"

#include <future>

class QThreadPool;

namespace warpsight {

class ViewImage {
public:
    explicit ViewImage(std::unique_ptr<View> view) : m_view(std::move(view)) {}
    ~ViewImage();
    ViewImage(const ViewImage&) = delete;
    ViewImage& operator=(const ViewImage&) = delete;

    bool fits(QSize size, double pixelRatio) const { return size == m_size && pixelRatio == m_pixelRatio; }

    /// Starts to paint. The calls below wait for that to end.
    void paint(QSize size, double pixelRatio, const ViewState& state);
    void finish();
    View& view();
    const QImage& image();
    /// Gives the picture's memory back.
    void discard();

private:
    void start(std::function<void()> work);

    std::unique_ptr<View> m_view;
    QImage m_image;
    QSize m_size;
    double m_pixelRatio = 0;
    std::shared_ptr<QThreadPool> m_thread;
    std::future<void> m_work;
};

} // namespace warpsight
