#pragma once

#include "gui/core/fonts.h"

#include <QWidget>

namespace warpsight {

class Player;

/// The badge of a player's trace, with its caveats as the tool tip.
class BadgeWidget : public QWidget {
public:
    explicit BadgeWidget(const Player& player);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();

    const Player& m_player;
    TextCache m_texts;
};

} // namespace warpsight
