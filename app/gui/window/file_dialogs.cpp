#include "gui/window/file_dialogs.h"

#include "gui/views.h"

#include <QFileDialog>
#include <QMenu>
#include <QSettings>

namespace warpsight {
namespace {

QString chosenIn(QFileDialog& dialog) {
    if (dialog.exec() != QDialog::Accepted) return {};
    QSettings().setValue("files/folder", dialog.directory().absolutePath());
    return dialog.selectedFiles().value(0);
}

} // namespace

QString askWhatToOpen(QWidget& parent, const QString& title, const QString& filter) {
    QFileDialog dialog(&parent, title, QSettings().value("files/folder").toString(), filter);
    dialog.setFileMode(QFileDialog::ExistingFile);
    return chosenIn(dialog);
}

QString askWhereToSave(QWidget& parent, const QString& title, const QString& suggestedName,
                       const QStringList& filters) {
    QFileDialog dialog(&parent, title, QSettings().value("files/folder").toString(), filters.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto takeSuffix = [&](const QString& filter) { dialog.setDefaultSuffix(filter.section('.', -1).chopped(1)); };
    takeSuffix(filters.front());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, takeSuffix);
    dialog.selectFile(QFileInfo(QString(suggestedName).replace('/', '-')).completeBaseName());
    return chosenIn(dialog);
}

void offerViews(QMenu& menu, const std::function<void(const QString&)>& chosen) {
    for (const QString& name : QStringList{"all"} + viewNames())
        menu.addAction((name == "all" ? "All views" : makeView(name)->title()) + "…", &menu, [=] { chosen(name); });
}

} // namespace warpsight
