#include "gui/findings/findings_view.h"

#include "analysis/explanation.h"
#include "analysis/labels.h"
#include "analysis/order/order_text.h"
#include "gui/core/player.h"
#include "gui/core/scroller.h"
#include "gui/inside/inside_views.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {
namespace {

constexpr std::size_t mostFindingCards = 50;
constexpr double findingIndent = 11;
constexpr double findingGap = 11;

struct FindingCard {
    const Finding* finding = nullptr; ///< Null for the card on block order, and for the closing words.
    QString title;
    QString tag;
    QString message;
    QString advice;
    double top = 0;
    double height = 0;
};

FindingCard cardOf(const Trace& trace, const Finding& finding) {
    QStringList tags;
    if (finding.severity == Finding::Severity::Failure) tags << "error";
    if (finding.count > 1) tags << "×" + qt(formatCount(finding.count));
    if (finding.where.known()) tags << qt(lineLabel(trace, finding.where));
    return {&finding, qt(finding.title), tags.join(" · "), qt(finding.message), "→ " + qt(finding.advice)};
}

std::vector<FindingCard> cardsOf(const TraceIndex& index) {
    const Trace& trace = index.trace();
    const Explanation& explanation = index.explanation();
    std::vector<FindingCard> cards;
    for (std::size_t i = 0; i < std::min(explanation.findings.size(), mostFindingCards); ++i)
        cards.push_back(cardOf(trace, explanation.findings[i]));
    const std::size_t more = explanation.findings.size() - cards.size();
    if (trace.origin == Trace::Origin::Measured && !explanation.repeats.empty()) {
        const Repeats& launches = explanation.repeats.front();
        cards.push_back({.title = qt(placementHeadline(historyOf(index, launches, 0), 0)),
                         .message = qt(fmt::format("Observed in {} of {}. {}",
                                                   launches.size() == 1 ? "this launch"
                                                                        : formatCount(launches.size()) + " launches",
                                                   launchLabel(trace, launches.front()), orderDisclaimer))});
    }
    cards.push_back({.message = qt((more ? "warpsight report --json lists " + formatCount(more) + " more. " : "") +
                                   whatWasChecked(trace))});
    return cards;
}

class FindingsView : public View {
public:
    QString title() const override { return "What happened"; }
    QString subtitle(const ViewState& state) const override {
        const std::size_t count = state.index->explanation().findings.size();
        return state.hideFuture || count == 0 ? QString() : qt(formatCount(count, "finding"));
    }

protected:
    QString purpose() const override { return "What went wrong or cost time, and what to try."; }

    void draw(const Canvas& canvas, const ViewState& state) override {
        // Even an early finding's numbers and rank depend on what follows it.
        if (state.hideFuture) {
            m_cards.clear();
            return canvas.placeholder(canvas.area(), "Hidden until you reveal it", "What do you expect to happen?");
        }
        m_area = canvas.area();
        if (const std::pair key{state.index->serial(), m_area.width()}; m_cards.empty() || key != m_laidOutFor) {
            if (key.first != m_laidOutFor.first) m_scroller = {};
            m_laidOutFor = key;
            m_cards = cardsOf(*state.index);
            layOut(canvas);
        }
        m_scroller.fit(m_area, m_cards.back().top + m_cards.back().height);
        std::size_t key = qHashMulti(0, state.index->serial(), m_scroller.offset());
        for (const FindingCard& card : m_cards) key = qHashMulti(key, static_cast<int>(emphasisFor(card, state)));
        stillPart().draw(canvas, canvas.bounds(), key, [&](const Canvas& layer) {
            for (const FindingCard& card : m_cards)
                if (rectOf(card).intersects(layer.bounds())) drawCard(layer, card, emphasisFor(card, state));
        });
        m_scroller.drawBar(canvas);
    }

    Subject subjectAt(QPointF point, const ViewState&) const override {
        const FindingCard* card = cardAt(point);
        return card && card->finding ? card->finding->evidence : Subject{};
    }

    std::optional<QRectF> placeOf(const Subject& subject, const ViewState&) const override {
        for (const FindingCard& card : m_cards)
            if (card.finding && card.finding->evidence == subject) return rectOf(card);
        return std::nullopt;
    }

    bool react(const Gesture& gesture, Player& player) override {
        if (m_scroller.react(gesture) || gesture.kind != Gesture::Kind::Click) return true;
        const FindingCard* card = cardAt(gesture.at);
        if (card && card->finding)
            showEvidence(*card->finding, player);
        else if (card && !card->title.isEmpty())
            Q_EMIT player.viewWanted("order");
        return true;
    }

private:
    static void showEvidence(const Finding& finding, Player& player) {
        const Span shown = finding.span.united(timeOf(*player.state().index, finding.evidence).value_or(finding.span));
        player.setPlaying(false);
        player.showPart(shown.widened(shown.lengthNs() / 8 + 1));
        player.select(finding.evidence);
        player.seek(finding.span.middleNs());
        Q_EMIT player.viewWanted("timeline");
        if (const char* view = pathViewOf(finding)) Q_EMIT player.viewWanted(view);
    }

    static Emphasis emphasisFor(const FindingCard& card, const ViewState& state) {
        return emphasisOf(state,
                          [&](const Subject& subject) { return card.finding && card.finding->evidence == subject; });
    }

    QRectF rectOf(const FindingCard& card) const {
        return {m_area.left(), m_area.top() + card.top - m_scroller.offset(), m_area.width(), card.height};
    }

    const FindingCard* cardAt(QPointF point) const {
        const auto card =
            std::ranges::find_if(m_cards, [&](const FindingCard& each) { return rectOf(each).contains(point); });
        return card == m_cards.end() ? nullptr : &*card;
    }

    /// Calls `put(rect, text, type, color)`, which returns a height, for each paragraph; returns their total.
    template <class Put>
    static double flow(const Canvas& canvas, const FindingCard& card, QRectF rect, const Put& put) {
        const Theme& theme = canvas.theme();
        const double top = rect.top();
        if (!card.title.isEmpty()) {
            rect.setLeft(rect.left() + findingIndent);
            const QRectF beside = rect.adjusted(0, 0, -tagWidth(canvas, card, rect) - 6, 0);
            rect.moveTop(rect.top() + put(beside, card.title, Type::Strong, theme.text) + 2);
        }
        rect.moveTop(rect.top() + put(rect, card.message, Type::Small, theme.muted));
        if (!card.advice.isEmpty())
            rect.moveTop(rect.top() + 2 + put(rect.translated(0, 2), card.advice, Type::Small, theme.text));
        return rect.top() - top;
    }

    static double tagWidth(const Canvas& canvas, const FindingCard& card, const QRectF& rect) {
        return std::min(canvas.widthOf(card.tag, Type::Small), rect.width() / 2);
    }

    void layOut(const Canvas& canvas) {
        double top = 0;
        for (FindingCard& card : m_cards) {
            card.top = top;
            card.height =
                flow(canvas, card, m_area, [](const QRectF& rect, const QString& text, Type type, const QColor&) {
                    return Canvas::heightOf(text, type, rect.width());
                });
            top += std::ceil(card.height) + findingGap;
        }
    }

    void drawCard(const Canvas& canvas, const FindingCard& card, Emphasis emphasis) const {
        const Theme& theme = canvas.theme();
        const QRectF rect = rectOf(card);
        const auto severity = card.finding ? card.finding->severity : Finding::Severity::Note;
        const QColor& color = severity == Finding::Severity::Failure ? theme.error
                              : severity == Finding::Severity::Cost  ? theme.warning
                                                                     : theme.faint;
        if (emphasis != Emphasis::None)
            canvas.rounded(rect.adjusted(-5, -3, 3, 4), 5,
                           theme.tint(theme.text, emphasis == Emphasis::Selected ? 0.09 : 0.04));
        if (!card.title.isEmpty()) canvas.rounded({rect.left(), rect.top() + 1, 3, rect.height() - 1}, 1.5, color);
        const double width = tagWidth(canvas, card, rect.adjusted(findingIndent, 0, 0, 0));
        canvas.text({rect.right() - width, rect.top(), width, 17}, card.tag, Type::Small,
                    severity == Finding::Severity::Failure ? theme.error : theme.muted, Qt::AlignRight);
        flow(canvas, card, rect, [&](const QRectF& at, const QString& text, Type type, const QColor& ink) {
            return canvas.paragraph(at, text, type, ink);
        });
    }

    std::vector<FindingCard> m_cards;
    std::pair<std::uint64_t, double> m_laidOutFor;
    QRectF m_area;
    Scroller m_scroller;
};

} // namespace

std::unique_ptr<View> makeFindingsView() {
    return std::make_unique<FindingsView>();
}

} // namespace warpsight
