// File dialogs that start in the folder last used. Each gives an empty path if cancelled.
#pragma once

#include <QStringList>

#include <functional>

class QMenu;
class QWidget;

namespace warpsight {

QString askWhatToOpen(QWidget& parent, const QString& title, const QString& filter);

/// Each filter ends in one pattern, as "PNG image (*.png)"; a name typed without an extension gets the chosen one.
QString askWhereToSave(QWidget& parent, const QString& title, const QString& suggestedName, const QStringList& filters);

/// Adds an entry for "all" and one for each view, which calls `chosen` with its name.
void offerViews(QMenu& menu, const std::function<void(const QString&)>& chosen);

} // namespace warpsight
