// What any desktop program owes its user.
#include "gui/support/window_test.h"
#include "gui/window/features.h"
#include "support/paths.h"
#include "trace/warp_file.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QSettings>

namespace warpsight::testing {
namespace {

using ::testing::HasSubstr;

class DesktopTest : public WindowTest {
protected:
    std::string liveHint() { return control("Live runs").toolTip().toStdString(); }

    QString recording = qt(fixture("format-1/hello.warp").string());
};

TEST_F(DesktopTest, StartsOnALessonThatIsPlaying) {
    startWindow(window, {});
    settle();
    EXPECT_TRUE(window.player().isPlaying());
    EXPECT_EQ(trace().origin, Trace::Origin::Measured);
    EXPECT_FALSE(trace().lesson.empty());
}

TEST_F(DesktopTest, WithNoGpuItSaysWhatLiveRunsNeed) {
    open("waves/full");
    runThrough("CUDA_VISIBLE_DEVICES= '" + QCoreApplication::applicationDirPath() + "/warpsight'");
    EXPECT_THAT(liveHint(), HasSubstr("No live runs"));
    press(Qt::Key_F5);
    EXPECT_THAT(notice(), HasSubstr("GPU"));
    EXPECT_EQ(trace().lesson, "waves/full");
}

TEST_F(DesktopTest, RunsGoThroughTheCommandThatWasChosen) {
    open("waves/full");
    runThrough("echo 'no route to the machine' >&2; false");
    EXPECT_THAT(liveHint(), HasSubstr("no route to the machine"));
    runThrough("'" + QCoreApplication::applicationDirPath() + "/stand-in-recorder'");
    EXPECT_THAT(liveHint(), HasSubstr("Live runs on Made-up GPU"));
    press(Qt::Key_F5);
    settle();
    EXPECT_EQ(trace().devices[0].name, "Made-up GPU");

    MainWindow next;
    startRecorder(next);
    EXPECT_TRUE(QTest::qWaitFor([&] { return next.workbench().recorder().hasDevice(); }));
}

TEST_F(DesktopTest, ADroppedFileOpensAndBecomesARecentOne) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(recording)});
    QDragEnterEvent enter({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QDropEvent drop({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &drop);
    settle();
    ASSERT_TRUE(window.player().hasTrace());
    const std::string title = trace().title;

    open("waves/full");
    auto* recent = window.findChild<QMenu*>("recentFiles");
    recent->popup({});
    ASSERT_EQ(recent->actions().size(), 1);
    QTest::keyClick(recent, Qt::Key_Down);
    QTest::keyClick(recent, Qt::Key_Return);
    settle();
    EXPECT_EQ(trace().title, title);
}

TEST_F(DesktopTest, ATraceIsSavedAsItIs) {
    open("waves/tail");
    whenAsked([&](QWidget& dialog) {
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(qt((folder.path() / "kept").string()));
        QTest::keyClick(&dialog, Qt::Key_Return);
    });
    press({"Ctrl+Shift+S"});
    settle();
    EXPECT_EQ(loadTrace(folder.path() / "kept.warp").launches.back().warps, trace().launches.back().warps);
}

TEST_F(DesktopTest, ABadFileOrAStopLeavesWhatWasOpen) {
    open("waves/full");
    writeFile(folder.path() / "cut.warp", readFile(recording.toStdString()).substr(0, 300));
    open(qt((folder.path() / "cut.warp").string()));
    EXPECT_THAT(notice(), HasSubstr("cut.warp"));
    window.workbench().open(recording);
    EXPECT_THAT(control("Status").accessibleDescription().toStdString(), HasSubstr("Opening hello.warp"));
    command("Stop");
    QTest::qWait(100);
    EXPECT_EQ(trace().lesson, "waves/full");
}

TEST_F(DesktopTest, TheThemeAndTheLayoutAreRememberedAndTheLayoutResets) {
    press({"Ctrl+Shift+L"});
    EXPECT_EQ(view("grid").grab().toImage().pixel(1, 1), lightTheme().card.rgb());
    window.panel("inspector")->close();
    window.panel("grid")->setFloating(true);
    ASSERT_TRUE(window.close());

    MainWindow next;
    next.show();
    EXPECT_FALSE(next.player().state().theme.dark);
    EXPECT_FALSE(next.panel("inspector")->isVisible());
    EXPECT_TRUE(next.panel("grid")->isFloating());
    next.resetLayout();
    EXPECT_TRUE(next.panel("inspector")->isVisible());
    EXPECT_FALSE(next.panel("grid")->isFloating());
}

TEST_F(DesktopTest, EveryControlHasANameAndEveryKeyOneMeaning) {
    open("waves/full");
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        if (!widget->isVisible() || !(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy()) continue;
        if (widget->parentWidget() == &window || widget->inherits("QAbstractScrollArea")) continue;
        const auto* button = qobject_cast<const QAbstractButton*>(widget);
        EXPECT_NE(widget->accessibleName() + (button ? button->text() : ""), "")
            << widget->metaObject()->className() << " in " << widget->parentWidget()->metaObject()->className();
    }
    QSet<QKeySequence> taken;
    for (const QAction* action : window.findChildren<QAction*>()) {
        for (const QKeySequence& key : action->shortcuts()) {
            EXPECT_FALSE(taken.contains(key)) << key.toString().toStdString();
            taken << key;
        }
    }
}

TEST_F(DesktopTest, F1ListsTheKeysOnASmallScreen) {
    QString text;
    QSize size;
    whenAsked([&](QWidget& dialog) {
        for (const QLabel* label : dialog.findChildren<QLabel*>()) text += label->text();
        size = dialog.sizeHint();
        QTest::keyClick(&dialog, Qt::Key_Escape);
    });
    press(Qt::Key_F1);
    EXPECT_THAT(text.toStdString(), ::testing::ContainsRegex("Space.*Play or pause.*Shift\\+F5.*Stop"));
    EXPECT_EQ(size.boundedTo({1280, 720}), size);
}

TEST_F(DesktopTest, FitsASmallScreen) {
    open("streams/priority");
    window.resize(1280, 720);
    settle();
    EXPECT_EQ(window.size(), QSize(1280, 720));
    EXPECT_TRUE(control("Status").isVisible());
}

} // namespace
} // namespace warpsight::testing
