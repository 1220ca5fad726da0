#include "lesson/values/values.h"

#include "analysis/findings/findings.h"
#include "lesson/values/query.h"
#include "trace/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {
namespace {

const std::vector<NamedValue>& namedValues() {
    static const std::vector<NamedValue> all = [] {
        std::vector<NamedValue> values;
        for (const auto group : {launchValues, blockValues, programValues, orderValues, lineValues})
            std::ranges::copy(group(), std::back_inserter(values));
        return values;
    }();
    return all;
}

std::size_t parameterCount(const NamedValue& value) {
    return std::ranges::count(value.usage, '(') + std::ranges::count(value.usage, ',');
}

const NamedValue& valueCalled(const std::string& name, const std::vector<Value>& arguments) {
    const auto found = std::ranges::find(namedValues(), name, &NamedValue::name);
    if (found == namedValues().end()) throw Error(fmt::format("there is no value called \"{}\".", name));

    const std::size_t required = parameterCount(*found);
    bool fits = arguments.size() == required || arguments.size() == required + 1;
    const bool takesText = found->usage.find('"') != std::string_view::npos; // Always as its first parameter.
    for (std::size_t i = 0; i < arguments.size(); ++i)
        fits = fits && arguments[i].kind == (i == 0 && takesText ? Value::Kind::Text : Value::Kind::Number);
    if (!fits) throw Error(fmt::format("\"{}\" is used as {}.", name, found->usage));
    if (name == "found" && std::ranges::count(findingIds, arguments[0].text) == 0)
        throw Error(fmt::format("there is no finding \"{}\".", arguments[0].text));
    return *found;
}

} // namespace

ValueSource valuesOf(const TraceIndex& index, Index launch) {
    return [&index, launch](const std::string& name, const std::vector<Value>& arguments) {
        const NamedValue& value = valueCalled(name, arguments);
        Query query{index, arguments, std::nullopt, launch};
        if (arguments.size() > parameterCount(value)) {
            query.which = arguments.back().number;
            query.arguments.pop_back();
        }
        return value.text ? Value{value.kind, 0, value.text(query)} : Value{value.kind, value.number(query)};
    };
}

ValueSource sampleValues() {
    return [](const std::string& name, const std::vector<Value>& arguments) {
        return Value{valueCalled(name, arguments).kind, 1};
    };
}

std::vector<std::string_view> valueNames() {
    std::vector<std::string_view> names;
    for (const NamedValue& value : namedValues()) names.push_back(value.name());
    return names;
}

} // namespace warpsight
