#include "gui/compare/compare_window.h"

#include "gui/core/badge_widget.h"
#include "gui/core/view_widget.h"
#include "gui/views.h"
#include "gui/window/icons.h"
#include "gui/window/panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QShortcut>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>

#include <algorithm>
#include <utility>

namespace warpsight {
namespace {

constexpr int scrubberSteps = 1000;
constexpr std::uint64_t mostBlocksMarked = 200'000;

template <class Label = QLabel>
QLabel* plainLabel(const char* name) {
    auto* label = new Label;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

/// Cut short with an ellipsis, since a launch's numbers would be misread without one.
class ElidedLabel : public QLabel {
protected:
    void paintEvent(QPaintEvent*) override {
        QPainter(this).drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideMiddle, width()));
    }
};

Panel* comparedView(const QString& name, int side, Player& player) {
    auto* widget = new ViewWidget(makeView(name), player);
    widget->setObjectName(name + "AB"[side]);
    auto* panel = new Panel({}, widget->view().title(), widget, player);
    panel->setFeatures(QDockWidget::NoDockWidgetFeatures);
    return panel;
}

std::shared_ptr<const std::set<BlockRef>> movedBlocks(const Comparison& comparison, int side) {
    if (comparison.movedCount() > mostBlocksMarked) return nullptr;
    std::set<BlockRef> moved;
    for (const Index launch : comparison.side(side).launches)
        for (Index block = 0; block < comparison.side(side).index->blocks(launch).stamps().size(); ++block)
            if (comparison.moved(side, {launch, block})) moved.insert(moved.end(), {launch, block});
    return std::make_shared<const std::set<BlockRef>>(std::move(moved));
}

} // namespace

CompareWindow::CompareWindow(const Player& main, QWidget* parent) : QWidget(parent, Qt::Window), m_main(main) {
    setWindowTitle("Compare");
    setObjectName("compareWindow");
    resize(parent->size());
    auto* sides = new QHBoxLayout;
    sides->setSpacing(14);
    for (const int side : {0, 1}) sides->addLayout(makeSide(side), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(7, 7, 7, 7);
    layout->addLayout(makeTransport());
    layout->addLayout(sides, 1);
    m_assumptions = plainLabel("muted");
    m_assumptions->setAccessibleName("What the prediction assumes");
    m_assumptions->setWordWrap(true);
    layout->addWidget(m_assumptions);

    Player& leader = player(0);
    const auto onKey = [this](const QKeySequence& key, const auto& act) { new QShortcut(key, this, this, act); };
    const auto scrub = [&leader](int direction) {
        leader.setPlaying(false);
        leader.seek(leader.state().playheadNs + direction * (leader.state().zoom.lengthNs() / 100 + 1));
    };
    onKey(Qt::Key_Space, [this] { m_play->click(); });
    onKey(Qt::Key_Left, [scrub] { scrub(-1); });
    onKey(Qt::Key_Right, [scrub] { scrub(1); });
    onKey(Qt::Key_Escape, [this] { close(); });
    connect(&main, &Player::changed, this, [this] {
        const Theme& shown = player(0).state().theme;
        if (m_main.state().theme.dark != shown.dark || textScale() != shown.scale) applyTheme();
    });
    connect(&m_jobs, &Jobs::failed, m_summary, &QLabel::setText);
    applyTheme();
}

CompareWindow::~CompareWindow() {
    // The views refer to the players, which would otherwise go first.
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

QLayout* CompareWindow::makeTransport() {
    m_play = new QToolButton;
    m_play->setAccessibleName("Play or pause both sides");
    m_play->setToolTip("Play or pause (Space)");
    connect(m_play, &QToolButton::clicked, this, [this] { player(0).setPlaying(!player(0).isPlaying()); });
    m_scrubber = new QSlider(Qt::Horizontal);
    m_scrubber->setAccessibleName("Playhead");
    m_scrubber->setRange(0, scrubberSteps);
    m_scrubber->setFixedWidth(240);
    connect(m_scrubber, &QSlider::valueChanged, this, [this](int step) {
        if (!m_result) return;
        player(0).setPlaying(false);
        player(0).seek(comparison()->side(0).span.startNs + comparison()->lengthNs() * step / scrubberSteps);
    });
    m_time = plainLabel("muted");
    m_time->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    m_time->setFixedWidth(90);
    m_summary = plainLabel("summary");
    m_summary->setWordWrap(true);
    connect(&player(0), &Player::changed, this, &CompareWindow::refreshTransport);
    connect(&player(0), &Player::playingChanged, this, &CompareWindow::applyTheme);

    auto* row = new QHBoxLayout;
    row->setSpacing(10);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_play, m_scrubber, m_time}) row->addWidget(widget);
    row->addWidget(m_summary, 1);
    return row;
}

QLayout* CompareWindow::makeSide(int which) {
    Side& side = m_sides[which];
    side.name = plainLabel<ElidedLabel>("sideName");
    side.name->setFont(fontFor(Type::Title));
    side.chooser = new QSpinBox;
    side.chooser->setObjectName(QString("chooser") + "AB"[which]);
    side.chooser->setAccessibleName(QString("What side %1 shows").arg("AB"[which]));
    side.chooser->setKeyboardTracking(false);
    connect(side.chooser, &QSpinBox::valueChanged, this, [this, &side](int number) {
        side.choice.chosen = number - 1;
        compare(m_sides[0].choice, m_sides[1].choice);
    });
    connect(&side.player, &Player::changed, this, [this, which] { mirror(which); });

    auto* head = new QHBoxLayout;
    head->setSpacing(8);
    head->addWidget(side.name, 2);
    head->addWidget(side.chooser);
    auto* badge = new BadgeWidget(side.player, BadgeWidget::Growth::None);
    badge->setMinimumWidth(300);
    head->addWidget(badge, 3);
    auto* top = new QHBoxLayout;
    top->addWidget(comparedView("grid", which, side.player), 3);
    top->addWidget(comparedView("gpu", which, side.player), 7);
    auto* column = new QVBoxLayout;
    column->setSpacing(7);
    column->addLayout(head);
    column->addLayout(top, 1);
    column->addWidget(comparedView("timeline", which, side.player), 1);
    return column;
}

void CompareWindow::compare(SideChoice first, SideChoice second) {
    m_sides[0].choice = std::move(first);
    m_sides[1].choice = std::move(second);
    for (Side& side : m_sides) {
        const QSignalBlocker quiet(side.chooser);
        side.chooser->setRange(1, static_cast<int>(side.choice.count()));
        side.chooser->setValue(static_cast<int>(side.choice.chosen + 1));
        side.chooser->setPrefix(side.choice.repeats.empty() ? "Run " : "Launch ");
        side.chooser->setVisible(side.choice.count() > 1);
    }
    m_jobs.start(
        "compare", "Comparing",
        [a = m_sides[0].choice, b = m_sides[1].choice](const JobControl&) {
            Result result{Comparison(a, b)};
            for (const int side : {0, 1}) result.moved[side] = movedBlocks(result.comparison, side);
            return result;
        },
        [this](Result result) { present(std::move(result)); });
}

void CompareWindow::present(Result result) {
    const bool play = m_result && player(0).state().index == result.comparison.side(0).index ? player(0).isPlaying()
                                                                                             : m_main.state().motion;
    m_result = std::move(result);
    const Comparison& both = m_result->comparison;
    m_mirroring = true;
    QStringList assumptions;
    for (const int which : {0, 1}) {
        const ComparedSide& side = both.side(which);
        for (const std::string& assumption : side.index->trace().assumptions) assumptions << qt(assumption);
        player(which).show(side.index);
        player(which).setPlaying(false);
        player(which).change([&](ViewState& state) {
            state.frame(Span{0, both.lengthNs()}.widened(both.lengthNs() / 25 + 1).shifted(side.span.startNs));
            state.originNs = side.span.startNs;
            state.loop = state.zoom;
            state.pace.skipIdle = false;
            state.motion = false;
            state.marked = m_result->moved[which];
            if (!play) state.playheadNs = busiestMoment(*side.index, side.span);
        });
        m_sides[which].name->setText(QString("%1  %2").arg("AB"[which]).arg(qt(side.name)));
        m_sides[which].name->setToolTip("<p>" + qt(side.name).toHtmlEscaped() + "</p>");
    }
    m_mirroring = false;
    assumptions.removeDuplicates();
    m_assumptions->setText("The prediction assumes: " + assumptions.join(' '));
    m_assumptions->setVisible(!assumptions.empty());
    applyTheme();
    m_summary->setText(qt(both.summary()) + (!m_result->moved[0]     ? " Too many moved to mark them."
                                             : both.movedCount() > 0 ? " Blocks that moved are marked."
                                                                     : ""));
    player(0).setPlaying(play && isVisible());
}

/// The main window's, as far as six views have room for it.
double CompareWindow::textScale() const {
    const double fitting = std::floor(4 * std::min(width() / 1020.0, height() / 600.0)) / 4;
    return std::min(m_main.state().theme.scale, std::max(fitting, 1.0));
}

void CompareWindow::applyTheme() {
    for (const int which : {0, 1}) {
        Theme theme = m_main.state().theme;
        theme.scale = textScale();
        if (m_result) {
            const ComparedSide& side = comparison()->side(which);
            for (const Index launch : side.launches)
                theme.hues[side.index->hueOf(launch)] =
                    m_main.state().theme.hue(comparison()->pairOf(which, launch)->hue);
        }
        player(which).change([&](ViewState& state) { state.theme = theme; });
    }
    m_play->setIcon(tintedIcon(player(0).isPlaying() ? "pause" : "play", m_main.state().theme.text));
}

void CompareWindow::mirror(int from) {
    if (!m_result || std::exchange(m_mirroring, true)) return;
    const ViewState& source = player(from).state();
    const Nanos shiftNs = comparison()->side(1 - from).span.startNs - comparison()->side(from).span.startNs;
    const auto shifted = [&](const std::optional<Span>& span) {
        return span ? std::optional(span->shifted(shiftNs)) : std::nullopt;
    };
    player(1 - from).change([&](ViewState& state) {
        state.playheadNs = source.playheadNs + shiftNs;
        state.zoom = source.zoom.shifted(shiftNs);
        state.loop = shifted(source.loop);
        state.measured = shifted(source.measured);
        state.pace = source.pace;
        state.colorBy = source.colorBy;
        // What has no counterpart must not be cleared by its own empty reflection.
        if (comparison()->across(1 - from, state.hover) != source.hover)
            state.hover = comparison()->across(from, source.hover);
        if (comparison()->across(1 - from, state.selection) != source.selection)
            state.selection = comparison()->across(from, source.selection);
    });
    m_mirroring = false;
}

void CompareWindow::refreshTransport() {
    if (!m_result) return;
    const ViewState& state = player(0).state();
    const QSignalBlocker quiet(m_scrubber);
    const double share = static_cast<double>(state.playheadNs - state.originNs) / comparison()->lengthNs();
    m_scrubber->setValue(static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * scrubberSteps)));
    m_time->setText(rulerTime(state, state.playheadNs));
}

void CompareWindow::resizeEvent(QResizeEvent*) {
    applyTheme();
}

void CompareWindow::hideEvent(QHideEvent*) {
    player(0).setPlaying(false);
}

} // namespace warpsight
