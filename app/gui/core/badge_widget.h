#pragma once

#include "gui/core/fonts.h"

#include <QWidget>

namespace warpsight {

class Player;

/// The badge of a player's trace, with its caveats as the tool tip.
class BadgeWidget : public QWidget {
public:
    /// Whether it follows the theme's scale.
    enum class Growth : std::uint8_t { None, WithText };

    BadgeWidget(const Player& player, Growth growth);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();

    const Player& m_player;
    Growth m_growth;
    TextCache m_texts;
};

} // namespace warpsight
