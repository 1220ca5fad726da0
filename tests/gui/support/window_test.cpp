#include "gui/support/window_test.h"

#include "gui/support/drawn_text.h"
#include "gui/views.h"
#include "trace/warp_file.h"

#include <QApplication>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QSettings>

namespace warpsight::testing {

namespace {

/// Qt's own exit handlers would otherwise delete windows after their parts of Qt have gone.
class ApplicationEnd : public ::testing::Environment {
    void TearDown() override { delete qApp; }
};
const auto* const applicationEnd = ::testing::AddGlobalTestEnvironment(new ApplicationEnd);

} // namespace

FreshProfile::FreshProfile() {
    static int argc = 0;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false"); // The offscreen platform reports all that it lacks.
    if (!qApp) new QApplication(argc, nullptr);
    qputenv("XDG_DATA_HOME", m_home.path().c_str());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, m_home.path().c_str());
}

void WindowTest::SetUp() {
    window.resize(1600, 900);
    window.show();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
}

void WindowTest::settle(int mostSeconds) {
    ASSERT_TRUE(QTest::qWaitFor([&] { return !window.workbench().status(); }, mostSeconds * 1000));
    QCoreApplication::processEvents();
}

void WindowTest::open(const QString& input) {
    window.workbench().open(input);
    settle();
    window.player().setPlaying(false);
}

void WindowTest::open(const Trace& made) {
    saveTrace(made, folder.path() / "made-up.warp");
    open(qt((folder.path() / "made-up.warp").string()));
}

void WindowTest::runThrough(const QString& via) {
    whenAsked([via](QWidget& dialog) {
        dialog.findChild<QLineEdit*>()->setText(via);
        QTest::keyClick(&dialog, Qt::Key_Return);
    });
    command("Run on another machine");
    ASSERT_TRUE(QTest::qWaitFor([&] { return window.workbench().recorder().hello().has_value(); }, 30'000));
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
}

void WindowTest::connectGpu() {
    window.workbench().recorder().start({QCoreApplication::applicationDirPath() + "/stand-in-recorder"});
    ASSERT_TRUE(QTest::qWaitFor([&] { return window.workbench().recorder().hasDevice(); }));
}

void WindowTest::press(const QKeySequence& keys) {
    QTest::keySequence(window.focusWidget() ? window.focusWidget() : &window, keys);
    QCoreApplication::processEvents();
}

void WindowTest::command(const QString& text) {
    for (const QMenu* menu : window.findChildren<QMenu*>())
        for (QAction* action : menu->actions())
            if (action->isEnabled() && action->text().remove('&').startsWith(text)) return action->trigger();
    FAIL() << "no command starts with " << text.toStdString();
}

void WindowTest::whenAsked(const std::function<void(QWidget&)>& answer) {
    auto* watch = new QTimer(&window);
    QObject::connect(watch, &QTimer::timeout, watch, [this, watch, answer] {
        QWidget* const dialog = QApplication::activeModalWidget();
        if (!dialog) return;
        watch->stop();
        answer(*dialog);
        window.activateWindow(); // With no window manager, nothing else hands the keyboard back.
    });
    watch->start(1);
}

ViewWidget& WindowTest::view(const QString& name) {
    window.raisePanel(name);
    QCoreApplication::processEvents();
    ViewWidget& widget = *window.viewWidget(name);
    widget.repaint();
    return widget;
}

QPoint WindowTest::pointOf(const QString& name, const Subject& subject) {
    const std::optional<QRectF> place = view(name).view().locate(subject, state());
    if (!place) throw std::runtime_error("the " + name.toStdString() + " view does not show the subject");
    return {static_cast<int>(place->center().x()), static_cast<int>(place->center().y())};
}

void WindowTest::clickOn(const QString& name, const Subject& subject) {
    const QPoint point = pointOf(name, subject);
    QTest::mouseClick(window.viewWidget(name), Qt::LeftButton, {}, point);
}

std::string WindowTest::textOf(const QString& name) {
    const QSize size = view(name).size();
    std::string text;
    for (const QString& piece :
         textDrawnBy(size, [&](QPainter& to) { makeView(name)->paint(to, size, state()); }).pieces)
        text += piece.trimmed().toStdString() + '\n';
    return text;
}

bool WindowTest::isInFront(const QString& panel) {
    QCoreApplication::processEvents();
    return !window.panel(panel)->visibleRegion().isEmpty();
}

std::string WindowTest::notice() {
    return window.findChild<QLabel*>("noticeText")->text().toStdString();
}

void WindowTest::screenshot(const QString& name, QWidget* other) {
    const QString where = qEnvironmentVariable("WARPSIGHT_SCREENSHOTS");
    if (where.isEmpty()) return;
    QCoreApplication::processEvents();
    EXPECT_TRUE((other ? other : &window)->grab().save(QDir(where).filePath(name + ".png")));
}

} // namespace warpsight::testing
