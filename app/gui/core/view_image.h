// A view with the picture that it last painted, and a thread of its own to paint on, so that a frame takes as long as
// its slowest view. It is always the same thread, because the text that a view keeps belongs to one thread's fonts.
#pragma once

#include "gui/core/view.h"

#include <QThreadPool>

#include <future>

namespace warpsight {

class ViewImage {
public:
    explicit ViewImage(std::unique_ptr<View> view);
    ~ViewImage();

    /// Until the future is ready, nothing else may use the view or the image, or change the state.
    std::future<void> paint(QSize size, double pixelRatio, const ViewState& state);

    View& view() const { return *m_view; }
    const QImage& image() const { return m_image; }
    bool fits(QSize size, double pixelRatio) const;

private:
    std::unique_ptr<View> m_view;
    QImage m_image;
    QSize m_size;
    QThreadPool m_thread; ///< Last, so that it has ended before the rest goes.
};

} // namespace warpsight
