#include "gui/lesson/gallery.h"

#include "gui/views.h"
#include "lesson/input.h"
#include "trace/error.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QScreen>
#include <QStyledItemDelegate>

#include <algorithm>

namespace warpsight {
namespace {

constexpr QSize thumbnailSize{272, 140};
constexpr QSize galleryCardSize{292, 224};
constexpr int questionRole = Qt::UserRole;

/// The step that makes the lesson's thumbnail: the one that asks for that, or else the first.
Step coverOf(const Lesson& lesson) {
    const auto cover = std::ranges::find(lesson.steps, true, &Step::isCover);
    if (cover != lesson.steps.end()) return *cover;
    return lesson.steps.empty() ? Step{.views = {"gpu"}} : lesson.steps.front();
}

/// The cover's last view, as it looks once answered. Null with no recording.
QImage thumbnailOf(const Lesson& lesson, const Theme& theme, double pixelRatio) try {
    const Step chosen = coverOf(lesson);
    const TraceIndexPtr index = indexTrace(loadStep(lesson, chosen));
    ViewState state = stillOfStep(chosen, sceneOf(lesson, chosen, *index), index, theme, Stage::Answered);
    const QString view = viewsOf(chosen, Stage::Answered).back();
    state.theme.scale = view == "output" ? 0.9 : 0.6; // A few lines of text are all that there is to it.
    state.theme.avoidsTiny = true;
    QImage image(thumbnailSize * pixelRatio, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    QPainter painter(&image);
    makeView(view)->paint(painter, thumbnailSize, state);
    painter.end();
    return image;
} catch (const Error&) {
    return {}; // Choosing the lesson says what is wrong.
}

class LessonCard : public QStyledItemDelegate {
public:
    LessonCard(const Theme& theme, QObject* parent) : QStyledItemDelegate(parent), m_theme(theme) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return galleryCardSize; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& item) const override {
        painter->save();
        painter->translate(option.rect.topLeft());
        const Canvas canvas(*painter, option.rect.size(), m_theme, m_texts);
        const bool pointed = option.state & (QStyle::State_Selected | QStyle::State_MouseOver);
        canvas.rounded(canvas.bounds(), 8, m_theme.card, pointed ? m_theme.accent : m_theme.line);
        const QRectF title(12, 8, canvas.bounds().width() - 24, 22);
        canvas.text(title, item.data().toString(), Type::Title, m_theme.text);
        canvas.paragraph(QRectF(title.bottomLeft(), QSizeF(title.width(), 34)), item.data(questionRole).toString(),
                         Type::Small, m_theme.muted);
        painter->drawImage(QPoint(10, galleryCardSize.height() - thumbnailSize.height() - 10),
                           item.data(Qt::DecorationRole).value<QImage>());
        painter->restore();
    }

private:
    Theme m_theme;
    mutable TextCache m_texts;
};

class Gallery : public QDialog {
public:
    Gallery(LessonWalk& walk, QWidget* parent) : QDialog(parent), m_theme(walk.workbench().player().state().theme) {
        m_theme.scale = 1;
        setObjectName("gallery");
        setWindowTitle("Lessons");
        setAttribute(Qt::WA_DeleteOnClose);
        // The title bar needs room too.
        resize(QSize(1250, 780).boundedTo(screen()->availableSize() - QSize(0, 60)));
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(makeList(walk));
        for (const std::string& mistake : m_course.mistakes) layout->addWidget(makeNote(qt(mistake), "mistake"));
        layout->addWidget(
            makeNote("To add a lesson of your own, put its folder in " + qt(ownLessonsDir().string()), "muted"));
        drawThumbnails(0);
    }

private:
    static QLabel* makeNote(const QString& text, const char* name) {
        auto* note = new QLabel(text);
        note->setObjectName(name);
        note->setTextFormat(Qt::PlainText);
        note->setWordWrap(true);
        note->setTextInteractionFlags(Qt::TextSelectableByMouse);
        return note;
    }

    QListWidget* makeList(LessonWalk& walk) {
        m_list->setAccessibleName("Lessons");
        m_list->setViewMode(QListView::IconMode);
        m_list->setMovement(QListView::Static);
        m_list->setResizeMode(QListView::Adjust);
        m_list->setSpacing(5);
        m_list->setMouseTracking(true);
        m_list->setStyleSheet("QListWidget { border: none; background: transparent; }");
        m_list->setItemDelegate(new LessonCard(m_theme, m_list));
        for (const Lesson& lesson : m_course.lessons) {
            auto* item = new QListWidgetItem(QString("%1. ").arg(m_list->count() + 1) + qt(lesson.title), m_list);
            item->setData(questionRole, qt(lesson.question));
            if (walk.lesson() && walk.lesson()->name == lesson.name) m_list->setCurrentItem(item);
        }
        const auto choose = [this, &walk](const QListWidgetItem* item) {
            if (!isVisible()) return; // Some styles activate on the same click.
            accept();
            walk.begin(m_course.lessons[m_list->row(item)]);
        };
        connect(m_list, &QListWidget::itemClicked, this, choose);
        connect(m_list, &QListWidget::itemActivated, this, choose);
        return m_list;
    }

    /// One after another, so that the first cards fill first.
    void drawThumbnails(int row) {
        if (row >= m_list->count()) return;
        m_jobs.start(
            "thumbnail", {},
            [lesson = m_course.lessons[row], theme = m_theme, ratio = devicePixelRatioF()](const JobControl&) {
                return thumbnailOf(lesson, theme, ratio);
            },
            [this, row](const QImage& image) {
                m_list->item(row)->setData(Qt::DecorationRole, image);
                drawThumbnails(row + 1);
            });
    }

    Course m_course = loadCourse();
    Theme m_theme;
    QListWidget* m_list = new QListWidget;
    Jobs m_jobs;
};

} // namespace

QDialog* openGallery(LessonWalk& walk, QWidget* parent) {
    auto* gallery = new Gallery(walk, parent);
    gallery->open();
    return gallery;
}

} // namespace warpsight
