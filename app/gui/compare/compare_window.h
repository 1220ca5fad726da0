// Two sides on one playhead, axis and palette. Each has its own Player and the usual views.
#pragma once

#include "analysis/order/comparison.h"
#include "gui/core/player.h"
#include "gui/work/jobs.h"

#include <QWidget>

class QLabel;
class QSlider;
class QSpinBox;
class QToolButton;

namespace warpsight {

class CompareWindow : public QWidget {
public:
    /// It takes its theme from `main`.
    CompareWindow(const Player& main, QWidget* parent);
    ~CompareWindow() override;

    /// Matches the blocks in the background, and then plays both sides.
    void compare(SideChoice first, SideChoice second);

    Player& player(int side) { return m_sides[side].player; }

    /// Null until the first result has arrived.
    const Comparison* comparison() const { return m_result ? &m_result->comparison : nullptr; }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Side {
        SideChoice choice;
        Player player;
        QLabel* name = nullptr;
        QSpinBox* chooser = nullptr;
    };
    struct Result {
        Comparison comparison;
        std::array<std::shared_ptr<const std::set<BlockRef>>, 2> moved; ///< Null if there are too many to mark.
    };

    QLayout* makeTransport();
    QLayout* makeSide(int side);
    void present(Result result);
    double textScale() const;
    void applyTheme();
    void mirror(int from);
    void refreshTransport();

    const Player& m_main;
    std::array<Side, 2> m_sides;
    std::optional<Result> m_result;
    QToolButton* m_play = nullptr;
    QSlider* m_scrubber = nullptr;
    QLabel* m_time = nullptr;
    QLabel* m_assumptions = nullptr;
    QLabel* m_summary = nullptr;
    bool m_mirroring = false;
    Jobs m_jobs;
};

} // namespace warpsight
