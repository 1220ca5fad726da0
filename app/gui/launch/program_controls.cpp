#include "gui/core/view.h"
#include "gui/launch/controls.h"
#include "gui/launch/panel_control.h"
#include "lesson/lesson.h"
#include "trace/error.h"
#include "trace/words.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

#include <utility>

namespace warpsight {
namespace {

void setArguments(Tweaker& tweaker, const QString& text) {
    try {
        Tweaks tweaks{splitWords(text.toStdString()), tweaker.tweaks().edits};
        if (tweaks.arguments == tweaker.tweaks().arguments) return;
        if (isSandbox(tweaker.shown().lesson))
            tweaks = withSandboxLaunches(tweaks, parseSandboxLaunches(tweaks.arguments));
        else
            tweaks.edits.clear(); // Other arguments may reach other launch sites, and then an edit matches nothing.
        tweaker.change(std::move(tweaks));
    } catch (const UsageError& error) {
        Q_EMIT tweaker.workbench().notice(error.what(), Severity::Problem);
    }
}

void addVariantRow(Tweaker& tweaker, QGridLayout& grid) {
    QComboBox* const chooser = makeChooser("Variant");
    QLabel* const label = makeRowLabel("Variant", chooser);
    grid.addWidget(label, grid.rowCount(), 0);
    grid.addWidget(chooser, grid.rowCount() - 1, 1, 1, 2);
    const auto names = std::make_shared<QStringList>();
    whenTweaked(tweaker, chooser, [=, &tweaker, listed = std::optional<std::string>()]() mutable {
        const std::string& name = tweaker.shown().lesson;
        if (std::exchange(listed, name) == name) return;
        QStringList titles;
        names->clear();
        for (const Lesson& lesson : name.empty() ? std::vector<Lesson>() : allLessons()) {
            if (!name.starts_with(lesson.name + "/")) continue;
            for (const Variant& variant : lesson.variants) {
                titles << qt(variant.title);
                *names << qt(lesson.name + "/" + variant.name);
            }
        }
        showChoices(*chooser, titles, static_cast<int>(names->indexOf(qt(name))));
        label->setVisible(titles.size() > 1);
        chooser->setVisible(titles.size() > 1);
    });
    QObject::connect(chooser, &QComboBox::activated, &tweaker,
                     [names, &tweaker](int entry) { tweaker.workbench().open(names->at(entry)); });
}

void addArgumentsRow(Tweaker& tweaker, QGridLayout& grid) {
    auto* field = new PanelControl<QLineEdit>;
    field->setAccessibleName("Arguments");
    field->setFont(fontFor(Type::SmallCode));
    grid.addWidget(makeRowLabel("Arguments", field), grid.rowCount(), 0);
    grid.addWidget(field, grid.rowCount() - 1, 1, 1, 2);
    whenTweaked(tweaker, field, [field, &tweaker] {
        const bool usable = tweaker.isLive() || isSandbox(tweaker.shown().lesson);
        field->setEnabled(usable);
        field->setToolTip(usable ? "The program's arguments; Enter runs it"
                                 : "Only a live run can show what the program does with other arguments");
        if (field->isModified() && field->hasFocus()) return;
        field->setText(qt(joinWords(tweaker.tweaks().arguments)));
        field->setCursorPosition(0);
    });
    QObject::connect(field, &QLineEdit::returnPressed, &tweaker, [field, &tweaker] {
        field->setModified(false);
        setArguments(tweaker, field->text());
    });
}

} // namespace

void addProgramControls(Tweaker& tweaker, QGridLayout& grid) {
    addVariantRow(tweaker, grid);
    addArgumentsRow(tweaker, grid);
}

} // namespace warpsight
