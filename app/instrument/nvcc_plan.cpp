#include "instrument/nvcc_plan.h"

#include "trace/words.h"

#include <algorithm>
#include <sstream>

namespace warpsight {
namespace {

/// nvcc names its own folders by variable: "$CICC_PATH/cicc".
void expandFolder(std::string& word, const std::vector<std::string>& environment) {
    const std::size_t slash = word.find('/');
    if (!word.starts_with('$') || slash == std::string::npos) return;
    for (const std::string& setting : environment)
        if (setting.starts_with(word.substr(1, slash - 1) + "=")) {
            word.replace(0, slash, setting.substr(slash));
            return;
        }
}

/// Not tidying up, nor "-- Filter Dependencies --", which nvcc does itself for a makefile.
bool isWork(const NvccStep& step) {
    return !step.words.empty() && step.tool() != "rm" && step.tool() != "--";
}

} // namespace

std::string NvccStep::tool() const {
    return words.front().substr(words.front().rfind('/') + 1);
}

bool NvccStep::has(std::string_view word) const {
    return std::find(words.begin(), words.end(), word) != words.end();
}

std::string NvccStep::after(std::string_view option) const {
    const auto found = std::find(words.begin(), words.end() - 1, option);
    return found == words.end() - 1 ? "" : *(found + 1);
}

std::string NvccStep::endingIn(std::string_view suffix) const {
    const auto found =
        std::find_if(words.begin(), words.end(), [&](const auto& word) { return word.ends_with(suffix); });
    return found == words.end() ? "" : *found;
}

NvccPlan parseNvccPlan(const std::string& dryRun) {
    NvccPlan plan;
    std::istringstream lines(dryRun);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("#$ ")) continue;
        line.erase(0, 3);
        if (line.find('=') < line.find_first_of(" \"")) {
            plan.environment.push_back(line);
        } else if (NvccStep step{splitWords(line)}; isWork(step)) {
            // Under --threads, nvcc sends each step's words to files, to print them in order.
            if (step.words.back().starts_with("2>"))
                step.words.erase(std::ranges::find(step.words, ">"), step.words.end());
            for (std::string& word : step.words) expandFolder(word, plan.environment);
            plan.steps.push_back(std::move(step));
        }
    }
    return plan;
}

} // namespace warpsight
