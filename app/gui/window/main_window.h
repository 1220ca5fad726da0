// The window is a frame of menus, a toolbar and places for panels. The features, listed in features.cpp, fill it.
#pragma once

#include "gui/core/view_widget.h"
#include "gui/window/panel.h"
#include "gui/work/workbench.h"

#include <QMainWindow>

#include <array>

namespace warpsight {

enum class Menu : std::uint8_t { File, Run, Playback, View, Help };

/// Where a panel starts out. Panels in one place become tabs, with the first added in front.
///
///     Source   | Grid | Gpu
///     Controls |------+---------------
///     Notes    | Timeline   | Details
enum class Place : std::uint8_t { Source, Controls, Notes, Grid, Gpu, Timeline, Details };

class MainWindow : public QMainWindow {
public:
    /// With every feature, and nothing open. The recorder is not started.
    MainWindow();
    ~MainWindow() override;

    Workbench& workbench() { return m_workbench; }
    Player& player() { return m_workbench.player(); }

    Panel* addPanel(const QString& name, const QString& title, QWidget* content, Place place);
    /// A panel for the view of this name in views.cpp.
    Panel* addView(const QString& name, Place place);
    /// Null if there is none.
    Panel* panel(const QString& name) const;
    ViewWidget* viewWidget(const QString& name) const;
    void raisePanel(const QString& name);
    void resizePanel(Panel* panel, QSize size);
    /// Makes a change to the room for the panels, and leaves the launch controls where they were.
    void keepControlsStill(const std::function<void()>& change);
    void resetLayout();

    QMenu* menu(Menu which) const { return m_menus[static_cast<std::size_t>(which)]; }
    QAction* addCommand(Menu which, const QString& text, const QKeySequence& shortcut,
                        const std::function<void()>& act);
    /// Keeps the action disabled while no trace is open, and returns it.
    QAction* needsTrace(QAction* action);
    /// A toolbar button for the action, labelled with its icon text.
    QWidget* addButton(QAction* action);
    void addToToolbar(QWidget* widget);

    /// Asked before the window closes; false keeps it open.
    void addCloseCheck(std::function<bool()> check) { m_closeChecks.push_back(std::move(check)); }

protected:
    void closeEvent(QCloseEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    int layoutVersion() const;
    void sizePanels();
    void refreshTabs();

    Workbench m_workbench;
    std::array<QMenu*, 5> m_menus{};
    QMenu* m_panelMenu;
    QToolBar* m_toolbar;
    std::vector<std::pair<Panel*, Place>> m_panels;
    std::vector<std::function<bool()>> m_closeChecks;
    QTimer m_tabRefresh;
    bool m_needsSizing = false;
};

} // namespace warpsight
