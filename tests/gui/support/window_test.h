// The real window, offscreen, with settings and drafts of its own, and the means to use it as a person would.
#pragma once

#include "gui/window/main_window.h"
#include "trace/files.h"

#include <gmock/gmock.h>

#include <QTest>

namespace warpsight::testing {

/// Starts Qt offscreen if need be, with no settings and no drafts.
class FreshProfile {
public:
    FreshProfile();

private:
    TemporaryDir m_home;
};

class WindowTest : public ::testing::Test {
protected:
    void SetUp() override;

    /// Until no job and no run is under way, and all is painted.
    void settle(int mostSeconds = 20);
    /// A lesson or a file, paused.
    void open(const QString& input);
    /// By way of a file, so it is validated.
    void open(const Trace& made);
    /// A recorder on a made-up GPU.
    void connectGpu();
    /// A recorder behind this command, chosen in the dialog.
    void runThrough(const QString& via);

    /// Throws if no widget has this accessible name.
    template <class Widget = QWidget>
    Widget& control(const QString& name) {
        for (QWidget* widget : window.findChildren<QWidget*>())
            if (widget->accessibleName() == name && dynamic_cast<Widget*>(widget))
                return *dynamic_cast<Widget*>(widget);
        throw std::runtime_error("no control is named " + name.toStdString());
    }

    /// As "Shift+F5", to whatever has the keyboard.
    void press(const QKeySequence& keys);
    /// Triggers the menu entry whose text starts with this.
    void command(const QString& text);
    /// Acts on the next modal dialog. Call it before whatever opens the dialog.
    void whenAsked(const std::function<void(QWidget& dialog)>& answer);

    /// Brought to the front, and painted.
    ViewWidget& view(const QString& name);
    /// The middle of where the view draws this. Throws if it does not.
    QPoint pointOf(const QString& name, const Subject& subject);

    /// Clicks on that point.
    void clickOn(const QString& name, const Subject& subject);
    /// The words that the view draws at its present size, one piece on each line.
    std::string textOf(const QString& name);
    bool isInFront(const QString& panel);

    const ViewState& state() { return window.player().state(); }
    const TraceIndex& index() { return *state().index; }
    const Trace& trace() { return state().trace(); }
    std::string notice();

    /// Saves the window, or another, as NAME.png in the folder that WARPSIGHT_SCREENSHOTS names, if it names one.
    void screenshot(const QString& name, QWidget* other = nullptr);

    FreshProfile profile;
    TemporaryDir folder;
    MainWindow window;
};

} // namespace warpsight::testing
