#include "gui/editor/run_options.h"

#include "gui/window/file_dialogs.h"
#include "trace/files.h"
#include "trace/words.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QUrl>

namespace warpsight {
namespace {

QString runOptionsKey(const QString& programPath) {
    return "programs/" + QString::fromLatin1(QUrl::toPercentEncoding(programPath));
}

QPlainTextEdit* makeLinesField(const QString& text, const QString& hint) {
    auto* field = new QPlainTextEdit(text);
    field->setPlaceholderText(hint);
    field->setTabChangesFocus(true);
    field->setFixedHeight(80);
    return field;
}

} // namespace

void RunOptions::applyTo(RecordRequest& request) const {
    request.arguments = splitWords(arguments.toStdString());
    request.nvccFlags = nvccFlags.toStdString();
    request.input = input.toStdString();
    request.timeoutSeconds = timeoutSeconds;
    for (const QString& source : otherSources) {
        const auto path =
            (std::filesystem::path(request.files.front().path).parent_path() / source.toStdString()).lexically_normal();
        request.files.push_back({path.string(), readFile(path)});
    }
}

RunOptions loadRunOptions(const QString& programPath) {
    const QVariantMap kept = QSettings().value(runOptionsKey(programPath)).toMap();
    if (kept.isEmpty()) return {};
    return {kept["arguments"].toString(), kept["flags"].toString(), kept["input"].toString(),
            kept["timeout"].toDouble(), kept["sources"].toStringList()};
}

void storeRunOptions(const QString& programPath, const RunOptions& options) {
    QSettings().setValue(runOptionsKey(programPath), QVariantMap{{"arguments", options.arguments},
                                                                 {"flags", options.nvccFlags},
                                                                 {"input", options.input},
                                                                 {"timeout", options.timeoutSeconds},
                                                                 {"sources", options.otherSources}});
}

std::optional<RunOptions> askRunOptions(QWidget& parent, const RunOptions& present) {
    QDialog dialog(&parent);
    dialog.setWindowTitle("Program options");
    dialog.setMinimumWidth(520);
    auto* arguments = new QLineEdit(present.arguments);
    arguments->setPlaceholderText("Quotes keep words together");
    auto* flags = new QLineEdit(present.nvccFlags);
    flags->setPlaceholderText("-O3 -DN=1024 -rdc=true");
    auto* timeout = new QDoubleSpinBox;
    timeout->setRange(0.1, 86'400);
    timeout->setDecimals(1);
    timeout->setSuffix(" s");
    timeout->setValue(present.timeoutSeconds);
    QPlainTextEdit* const input = makeLinesField(present.input, "What the program reads");
    QPlainTextEdit* const sources =
        makeLinesField(present.otherSources.join('\n'), "One file on each line. Headers are found by themselves.");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(
        buttons->addButton("Add a source file…", QDialogButtonBox::ResetRole), &QPushButton::clicked, &dialog, [&] {
            const QString path = askWhatToOpen(dialog, "Add a source file", "Sources (*.cu *.cpp *.cc *.c)");
            if (!path.isEmpty()) sources->appendPlainText(path);
        });
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);

    auto* form = new QFormLayout(&dialog);
    form->addRow("&Arguments", arguments);
    form->addRow("nvcc &flags", flags);
    form->addRow("S&top after", timeout);
    form->addRow("Standard &input", input);
    form->addRow("Other &sources", sources);
    form->addRow(buttons);
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    RunOptions options{arguments->text(), flags->text(), input->toPlainText(), timeout->value()};
    for (const QString& line : sources->toPlainText().split('\n')) {
        if (!line.trimmed().isEmpty()) options.otherSources << line.trimmed();
    }
    return options;
}

} // namespace warpsight
