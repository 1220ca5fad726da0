#include "gui/inspector/inspector_view.h"

#include "analysis/description.h"
#include "gui/core/scroller.h"

namespace warpsight {
namespace {

class InspectorView : public View {
public:
    QString title() const override { return "Inspector"; }

protected:
    QString purpose() const override { return "The recorded values of whatever you point at."; }
    bool react(const Gesture& gesture, Player&) override {
        m_scroller.react(gesture);
        return true; // A click here must not clear what is being inspected.
    }

    void draw(const Canvas& canvas, const ViewState& state) override {
        const Description about =
            describe(*state.index, state.pointed(), state.playheadNs, state.hideFuture, state.originNs);
        std::size_t key = qHashMulti(0, qt(about.title), qt(about.summary), m_scroller.offset());
        for (const Description::Field& field : about.fields) key = qHashMulti(key, qt(field.value));
        stillPart().draw(canvas, canvas.bounds(), key, [&](const Canvas& layer) { drawDescription(layer, about); });
        m_scroller.drawBar(canvas);
    }

private:
    void drawDescription(const Canvas& canvas, const Description& about) {
        const QRectF area = canvas.area();
        const double offset = m_scroller.offset();
        m_scroller.fit(area, layOut(canvas, about, area.top() - offset) - area.top() + offset);
        if (m_scroller.offset() == offset) return;
        canvas.fill(canvas.bounds(), canvas.theme().card); // A shorter text has pulled the scroll back.
        layOut(canvas, about, area.top() - m_scroller.offset());
    }

    /// Draws from `y` down, and returns where it ended.
    static double layOut(const Canvas& canvas, const Description& about, double y) {
        constexpr double rowHeight = 19;
        const Theme& theme = canvas.theme();
        const QRectF area = canvas.area();
        const auto wrap = [&](const std::string& text, Type type, const QColor& color) {
            if (!text.empty()) y += 3 + canvas.paragraph({area.left(), y, area.width(), 0}, qt(text), type, color);
        };
        wrap(about.title, Type::Strong, theme.text);
        wrap(about.summary, Type::Small, theme.muted);
        y += 3;
        for (const Description::Field& field : about.fields) {
            const QRectF row(area.left(), y, area.width(), rowHeight);
            const QString value = qt(field.value);
            canvas.fill({row.left(), row.top(), row.width(), canvas.pixel()}, theme.empty);
            const double nameWidth = canvas.text(row, qt(field.name), Type::Small, theme.muted);
            y += rowHeight;
            if (canvas.widthOf(value, Type::SmallCode) + nameWidth + 8 <= row.width()) {
                canvas.text(row, value, Type::SmallCode, theme.text, Qt::AlignRight);
            } else {
                wrap(field.value, Type::SmallCode, theme.text);
            }
        }
        y += 5;
        for (const std::string& note : about.notes) wrap(note, Type::Small, theme.warning);
        return y;
    }

    Scroller m_scroller;
};

} // namespace

std::unique_ptr<View> makeInspectorView() {
    return std::make_unique<InspectorView>();
}

} // namespace warpsight
