#include "gui/core/badge_widget.h"

#include "analysis/labels.h"
#include "gui/core/badge.h"
#include "gui/core/player.h"

namespace warpsight {

BadgeWidget::BadgeWidget(const Player& player, Growth growth) : m_player(player), m_growth(growth) {
    if (growth == Growth::None) setFixedHeight(static_cast<int>(badgeHeight));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    connect(&player, &Player::traceChanged, this, &BadgeWidget::refresh);
    refresh();
}

void BadgeWidget::refresh() {
    update();
    if (!m_player.hasTrace()) return;
    setAccessibleName(badgeText(m_player.state().trace()));
    QString caveats;
    for (const std::string& caveat : caveatsOf(m_player.state().trace()))
        caveats += "<p>" + qt(caveat).toHtmlEscaped() + "</p>";
    setToolTip(caveats);
}

void BadgeWidget::paintEvent(QPaintEvent*) {
    if (!m_player.hasTrace()) return;
    const ViewState& state = m_player.state();
    QPainter painter(this);
    const double scale = m_growth == Growth::WithText ? state.theme.scale : 1;
    painter.scale(scale, scale);
    const Canvas canvas(painter, QSizeF(size()) / scale, state.theme, m_texts);
    drawBadge(canvas, canvas.bounds(), state.trace());
}

} // namespace warpsight
