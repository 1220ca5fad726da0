#include "instrument/assemble_twins.h"

#include <algorithm>
#include <span>
#include <sstream>

namespace warpsight {
namespace {

/// Registers are allocated in eights.
constexpr std::uint32_t registerStep = 8;
constexpr std::uint32_t mostRegisters = 255;

std::map<std::string, std::uint32_t> registersByKernel(const std::string& verboseOutput) {
    constexpr std::string_view compiling = "Compiling entry function '";
    constexpr std::string_view used = ": Used ";
    std::map<std::string, std::uint32_t> registers;
    std::string kernel;
    std::istringstream lines(verboseOutput);
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t at = line.find(compiling); at != std::string::npos) {
            kernel = line.substr(at + compiling.size());
            kernel.resize(std::min(kernel.find('\''), kernel.size()));
        } else if (const std::size_t count = line.find(used); count != std::string::npos) {
            registers[kernel] = std::strtoul(line.c_str() + count + used.size(), nullptr, 10);
        }
    }
    return registers;
}

bool makesCalls(const ptx::Function& kernel) {
    return std::ranges::any_of(kernel.body, [](const ptx::Statement& statement) { return statement.is("call"); });
}

/// A long kernel's twins would be slow to assemble twice, so they wait for its count of registers, and are all capped.
bool waitsForCap(const ptx::Function& kernel) {
    return isLong(kernel) && !makesCalls(kernel);
}

std::string firstError(const std::string& output) {
    const std::size_t colon = output.find(": ", std::min(output.find("error"), output.find("fatal")));
    return colon == std::string::npos ? "ptxas failed" : output.substr(colon + 2, output.find('\n', colon) - colon - 2);
}

/// Finds the kernels among `suspects` whose twins do not assemble, by halving.
void findFailing(const TwinWriter& writer, const Assembler& assemble, TwinLimits limits,
                 std::span<const std::string> suspects, std::map<std::string, std::string>& failing) {
    const std::vector<std::string> all = writer.kernelNames();
    limits.dropped = {all.begin(), all.end()};
    for (const std::string& name : suspects) limits.dropped.erase(name);
    const Captured result = assemble(writer.write(limits));
    if (result.status.succeeded()) return;
    if (suspects.size() == 1) {
        failing[suspects.front()] = firstError(result.output);
        return;
    }
    findFailing(writer, assemble, limits, suspects.first(suspects.size() / 2), failing);
    findFailing(writer, assemble, limits, suspects.subspan(suspects.size() / 2), failing);
}

} // namespace

AssembledTwins assembleTwins(const TwinWriter& writer, const Assembler& assemble, Linking linking) {
    const std::vector<std::string> kernels = writer.kernelNames();
    AssembledTwins result;
    TwinLimits limits;
    for (const std::string& name : kernels)
        if (waitsForCap(writer.kernel(name))) limits.dropped.insert(name);
    const bool anyWaits = !limits.dropped.empty();
    const auto assembleWhatWorks = [&] {
        result.last = assemble(writer.write(limits));
        if (result.last.status.succeeded()) return;
        const std::string cause = firstError(result.last.output);
        const TwinLimits noTwins{.dropped = {kernels.begin(), kernels.end()}};
        result.last = assemble(writer.write(noTwins));
        if (!result.last.status.succeeded() || kernels.empty()) return;

        findFailing(writer, assemble, limits, kernels, result.dropped);
        for (const auto& [name, reason] : result.dropped) limits.dropped.insert(name);
        result.last = assemble(writer.write(limits));
        if (result.last.status.succeeded()) return;
        // Each assembles alone, but together they pass some limit of the file's.
        for (const std::string& name : kernels) result.dropped.emplace(name, cause);
        limits = noTwins;
        result.last = assemble(writer.write(limits));
    };

    assembleWhatWorks();
    if (!result.last.status.succeeded()) return result;
    std::map<std::string, std::uint32_t> registers = registersByKernel(result.last.output);
    for (const std::string& name : kernels) {
        if (result.dropped.contains(name)) continue;
        // The linker refuses a kernel that is capped below what it calls, which only the linker knows.
        if (linking == Linking::Later && makesCalls(writer.kernel(name))) continue;
        const bool waited = limits.dropped.erase(name) > 0;
        const std::uint32_t cap = std::clamp((registers[name] + registerStep - 1) / registerStep * registerStep,
                                             raw::freeRegisters, mostRegisters);
        for (std::size_t twin = 0; twin < raw::twinSuffixes.size(); ++twin)
            if (registers[name] > 0 && (waited || registers[name + std::string(raw::twinSuffixes[twin])] > cap))
                limits.registerCaps[capKey(name, static_cast<raw::Twin>(twin))] = cap;
    }
    if (!limits.registerCaps.empty() || anyWaits) assembleWhatWorks();
    return result;
}

} // namespace warpsight
