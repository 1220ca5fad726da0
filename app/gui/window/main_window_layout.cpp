// Where MainWindow's panels start out, and how large.
#include "gui/window/main_window.h"

#include <QLayout>

#include <algorithm>

namespace warpsight {

void MainWindow::resetLayout() {
    std::map<Place, Panel*> fronts;
    for (const auto& [each, place] : m_panels) {
        each->setFloating(false);
        removeDockWidget(each);
        fronts.try_emplace(place, each);
    }
    // Each place is split off the first of the given ones that has a panel.
    const auto put = [&](Place place, std::initializer_list<Place> neighbours, Qt::Orientation direction) {
        if (!fronts.contains(place)) return;
        addDockWidget(Qt::LeftDockWidgetArea, fronts[place], direction);
        fronts[place]->show();
        const auto* neighbour = std::ranges::find_if(neighbours, [&](Place other) { return fronts.contains(other); });
        if (neighbour != neighbours.end()) splitDockWidget(fronts[*neighbour], fronts[place], direction);
    };
    put(Place::Source, {}, Qt::Horizontal);
    put(Place::Grid, {Place::Source}, Qt::Horizontal);
    put(Place::Controls, {Place::Source}, Qt::Vertical);
    put(Place::Notes, {Place::Controls, Place::Source}, Qt::Vertical);
    put(Place::Timeline, {Place::Grid}, Qt::Vertical);
    put(Place::Gpu, {Place::Grid}, Qt::Horizontal);
    put(Place::Details, {Place::Timeline}, Qt::Horizontal);
    for (const auto& [each, place] : m_panels) {
        if (each != fronts[place]) tabifyDockWidget(fronts[place], each);
        each->show();
    }
    for (const auto& [place, front] : fronts) front->raise();
    m_needsSizing = true;
    if (isVisible()) sizePanels();
}

void MainWindow::sizePanels() {
    m_needsSizing = false;
    const auto share = [&](Qt::Orientation direction, const std::map<Place, double>& shares) {
        QList<QDockWidget*> docks;
        QList<int> sizes;
        for (const auto& [each, place] : m_panels) {
            if (!shares.contains(place)) continue;
            docks << each;
            sizes << static_cast<int>(shares.at(place) * (direction == Qt::Horizontal ? width() : height()));
        }
        layout()->activate();
        if (!docks.empty()) resizeDocks(docks, sizes, direction);
    };
    using enum Place;
    share(Qt::Horizontal, {{Source, 0.25}, {Grid, 0.21}, {Gpu, 0.54}, {Timeline, 0.59}, {Details, 0.16}});
    share(Qt::Vertical, {{Source, 0.3},
                         {Controls, 0.39},
                         {Notes, 0.22},
                         {Grid, 0.555},
                         {Gpu, 0.555},
                         {Timeline, 0.355},
                         {Details, 0.355}});
}

void MainWindow::resizePanel(Panel* panel, QSize size) {
    // Qt shares each difference among all the neighbours, this panel included, so one request falls short.
    for (int attempt = 0; attempt < 12 && panel->size() != size; ++attempt) {
        resizeDocks({panel}, {size.width()}, Qt::Horizontal);
        resizeDocks({panel}, {size.height()}, Qt::Vertical);
        layout()->activate();
    }
}

void MainWindow::keepControlsStill(const std::function<void()>& change) {
    const auto above = std::ranges::find_if(m_panels, [](const auto& entry) {
        return entry.second == Place::Source && !entry.first->isFloating() && !entry.first->visibleRegion().isEmpty();
    });
    if (above == m_panels.end()) return change();
    const QSize size = above->first->size();
    change();
    layout()->activate();
    resizePanel(above->first, size);
}

/// A layout saved with another set of panels would leave the new ones without a place.
int MainWindow::layoutVersion() const {
    QByteArray names;
    for (const auto& [each, place] : m_panels) names += each->objectName().toUtf8();
    return qChecksum(names);
}

void MainWindow::refreshTabs() {
    for (const auto& [each, place] : m_panels) {
        const QList<QDockWidget*> others = tabifiedDockWidgets(each);
        QList<Panel*> group;
        for (const auto& [other, otherPlace] : m_panels) {
            if (other == each || (others.contains(other) && !other->isHidden() && !other->isFloating())) group << other;
        }
        each->setTabs(group);
    }
}

} // namespace warpsight
