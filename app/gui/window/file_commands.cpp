// Opening and saving: dialogs, recent files, and files dropped on the window.
#include "gui/picture/picture_file.h"
#include "gui/window/features.h"
#include "gui/window/file_dialogs.h"
#include "gui/window/main_window.h"

#include <QDropEvent>
#include <QFileInfo>
#include <QMenu>
#include <QMimeData>
#include <QSettings>

namespace warpsight {
namespace {

const char* const recentKey = "files/recent";

void rememberFile(const QString& input) {
    const QFileInfo file(input);
    if (!file.isFile()) return;
    QStringList recent = QSettings().value(recentKey).toStringList();
    recent.removeAll(file.absoluteFilePath());
    recent.prepend(file.absoluteFilePath());
    QSettings().setValue(recentKey, recent.mid(0, 10));
}

void addRecentFiles(MainWindow& window) {
    Workbench& workbench = window.workbench();
    QMenu* const menu = window.menu(Menu::File)->addMenu("Open &recent");
    menu->setObjectName("recentFiles");
    QObject::connect(&workbench, &Workbench::opened, menu, rememberFile);
    QObject::connect(&workbench, &Workbench::sourceUsed, menu, rememberFile);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, &workbench] {
        menu->clear();
        for (const QString& path : QSettings().value(recentKey).toStringList()) {
            menu->addAction(QString(path).replace('&', "&&"), &workbench, [&workbench, path] { workbench.open(path); });
        }
        if (menu->isEmpty()) menu->addAction("No files yet")->setEnabled(false);
    });
}

class FileDrop : public QObject {
public:
    explicit FileDrop(MainWindow& window) : QObject(&window), m_workbench(window.workbench()) {
        window.setAcceptDrops(true);
        window.installEventFilter(this);
    }

    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) return false;
        auto* drop = static_cast<QDropEvent*>(event);
        const QUrl url = drop->mimeData()->urls().value(0);
        if (!url.isLocalFile()) return false;
        drop->setDropAction(Qt::CopyAction);
        drop->accept();
        if (event->type() == QEvent::Drop) m_workbench.open(url.toLocalFile());
        return true;
    }

private:
    Workbench& m_workbench;
};

void exportPictureOf(MainWindow& window, const QString& view) {
    const ViewState& state = window.player().state();
    const QString path = askWhereToSave(window, "Export a picture", qt(state.trace().title),
                                        {"PNG image (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"});
    ViewState still = state;
    still.hover = {};
    window.workbench().write("Exporting", path,
                             [=](const JobControl&) { savePicture(path, view, defaultPictureSize, still); });
}

} // namespace

void addFileCommands(MainWindow& window) {
    Workbench& workbench = window.workbench();
    window.addCommand(Menu::File, "&Open…", QKeySequence::Open, [&] {
        const QString path =
            askWhatToOpen(window, "Open a trace or a program", "Traces and CUDA programs (*.warp *.cu);;All files (*)");
        if (!path.isEmpty()) workbench.open(path);
    });
    addRecentFiles(window);
    window.needsTrace(window.addCommand(Menu::File, "Save &trace as…", {"Ctrl+Shift+S"}, [&] {
        const QString path = askWhereToSave(window, "Save the trace", qt(window.player().state().trace().title),
                                            {"Warpsight trace (*.warp)"});
        workbench.save(path);
    }));
    QMenu* const pictures = window.menu(Menu::File)->addMenu("Export a &picture");
    window.needsTrace(pictures->menuAction());
    offerViews(*pictures, [&window](const QString& name) { exportPictureOf(window, name); });
    new FileDrop(window);
}

} // namespace warpsight
