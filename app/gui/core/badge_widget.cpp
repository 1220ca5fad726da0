#include "gui/core/badge_widget.h"

#include "analysis/labels.h"
#include "gui/core/badge.h"
#include "gui/core/player.h"

namespace warpsight {

BadgeWidget::BadgeWidget(const Player& player) : m_player(player) {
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
    painter.scale(state.theme.scale, state.theme.scale);
    const Canvas canvas(painter, QSizeF(size()) / state.theme.scale, state.theme, m_texts);
    drawBadge(canvas, canvas.bounds(), state.trace());
}

} // namespace warpsight
