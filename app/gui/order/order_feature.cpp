// The order explorer's panel, and Run ×100.
#include "gui/compare/compare.h"
#include "gui/order/order_view.h"
#include "gui/window/features.h"
#include "gui/window/main_window.h"

#include <QAction>

namespace warpsight {

void addOrderExplorer(MainWindow& window) {
    window.addView("order", Place::Gpu);
    ViewWidget* widget = window.viewWidget("order");
    auto& view = dynamic_cast<OrderView&>(widget->view());
    view.countWith([&window, widget](TraceIndexPtr index, Repeats launches, const OrderView::Deliver& deliver) {
        // It is asked for on the thread that paints.
        QMetaObject::invokeMethod(
            widget, [&window, widget, index = std::move(index), launches = std::move(launches), deliver] {
                window.workbench().jobs().start(
                    "order", "Counting orders",
                    [index, launches](const JobControl&) { return orderStatsOf(*index, launches); },
                    [widget, deliver](OrderStats stats) {
                        deliver(std::move(stats));
                        widget->redraw();
                    });
            });
    });
    view.onCompare([&window](const Repeats& launches, Index first, Index second) {
        const TraceIndexPtr& index = window.player().state().index;
        compareSides(window, {index, launches, first}, {index, launches, second});
    });

    QAction* runMany = window.addCommand(Menu::Run, "Run ×&100", {"Ctrl+F5"}, [&window] {
        window.workbench().run([&window](RecordRequest& request) {
            request.runs = 100;
            window.raisePanel("order");
        });
    });
    runMany->setToolTip("Run the program 100 times and see which orders vary (Ctrl+F5)");
    window.addButton(runMany);
}

} // namespace warpsight
