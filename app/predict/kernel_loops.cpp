#include "predict/kernel_loops.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace warpsight {
namespace {

/// The opcode and operands of one line, without its guard and comment.
std::vector<std::string_view> instructionWords(std::string_view line) {
    constexpr std::string_view separators = " \t,;";
    line = line.substr(0, line.find("//"));
    std::vector<std::string_view> words;
    for (std::size_t first = line.find_first_not_of(separators); first != std::string_view::npos;) {
        const std::size_t last = line.find_first_of(separators, first);
        if (line[first] != '@') words.push_back(line.substr(first, last - first));
        first = line.find_first_not_of(separators, last);
    }
    return words;
}

using Registers = std::unordered_set<std::string_view>;

struct Instruction {
    std::vector<std::string_view> words;

    std::string_view operation() const { return words[0].substr(0, words[0].find('.')); }
    std::string_view result() const { return words[1]; }
    bool reads(const Registers& registers) const {
        return std::any_of(words.begin() + 2, words.end(), [&](auto word) { return registers.contains(word); });
    }
    bool scales() const {
        return operation() == "mov" || operation() == "cvt" || operation() == "mul" || operation() == "shl";
    }
};

/// Shows `isWanted` each instruction that has a result, in order. True if one that it wanted lies in a loop.
bool hasLoopWith(std::string_view ptx, const std::function<bool(const Instruction&)>& isWanted) {
    if (ptx.find("%nctaid") == std::string_view::npos) return false;
    std::unordered_map<std::string_view, std::size_t> labels;
    std::optional<std::size_t> lastWanted;
    for (std::size_t at = 0, end = 0; at < ptx.size(); at = end + 1) {
        end = std::min(ptx.find('\n', at), ptx.size());
        const Instruction line{instructionWords(ptx.substr(at, end - at))};
        if (line.words.empty()) continue;
        const std::string_view operation = line.operation();
        if (operation.ends_with(':')) labels.emplace(operation.substr(0, operation.size() - 1), at);
        if (operation == "bra" && lastWanted) {
            const auto target = labels.find(line.words.back());
            if (target != labels.end() && target->second < *lastWanted) return true;
        }
        if (line.words.size() >= 3 && isWanted(line)) lastWanted = at;
    }
    return false;
}

Registers gridSizes() {
    return {"%nctaid.x", "%nctaid.y", "%nctaid.z"};
}

} // namespace

bool hasGridStrideLoop(std::string_view ptx) {
    Registers strides = gridSizes();
    Registers positions{"%tid.x", "%tid.y", "%tid.z", "%ctaid.x", "%ctaid.y", "%ctaid.z"};
    return hasLoopWith(ptx, [&](const Instruction& line) {
        const bool advances = line.operation() == "add" && line.reads(strides);
        // `y * gridDim.x * blockDim.x` is a row's offset, not a stride.
        if (line.reads(positions))
            positions.insert(line.result());
        else if (line.scales() && line.reads(strides))
            strides.insert(line.result());
        return advances;
    });
}

bool hasGridBarrier(std::string_view ptx) {
    Registers sizes = gridSizes();
    Registers polled;
    return hasLoopWith(ptx, [&](const Instruction& line) {
        const std::string_view opcode = line.words[0];
        // A queue of work is also a counter, but each visit adds to it.
        const bool polls = opcode.starts_with("ld.volatile") || opcode.starts_with("ld.acquire") ||
                           opcode.starts_with("ld.relaxed") || (line.operation() == "atom" && line.words.back() == "0");
        if (polls) polled.insert(line.result());
        if (line.scales() && line.reads(sizes)) sizes.insert(line.result());
        return line.operation() == "setp" && line.reads(polled) && line.reads(sizes);
    });
}

} // namespace warpsight
