#include "instrument/path_probes.h"

#include "instrument/probes.h"
#include "raw/paths.h"

#include <fmt/core.h>

#include <cstddef>

namespace warpsight {
namespace {

bool isNegated(std::string_view guard) {
    return guard.find('!') != std::string_view::npos;
}

/// A thread outside the chosen blocks has 0 in %ws_paths and in %ws_room, so it stores nothing.
constexpr std::string_view declareCursor = ".reg .b32 %ws_count, %ws_room, %ws_row;\n";

constexpr std::string_view loadCursor = R"({
.reg .pred %ws_p;
.reg .b32 %ws_unused;
mov.u32 %ws_count, 0;
mov.u32 %ws_room, 0;
mov.u32 %ws_row, 0;
setp.ne.u64 %ws_p, %ws_paths, 0;
@%ws_p ld.global.v4.b32 {%ws_count, %ws_room, %ws_row, %ws_unused}, [%ws_paths];
}
)";

/// `prepare` leaves the step's value in %ws_value, and may change %ws_site.
std::string logStep(std::uint32_t site, std::string_view prepare, std::string_view guard) {
    const std::string skip = guard.empty() ? ""
                                           : fmt::format("@{}{} mov.u32 %ws_site, {};\n", isNegated(guard) ? "" : "!",
                                                         ptx::predicateOf(guard), raw::skippedSite);
    return fmt::format(R"({{
.reg .pred %ws_p;
.reg .b32 %ws_site, %ws_now, %ws_low, %ws_high;
.reg .b64 %ws_value, %ws_at;
mov.u32 %ws_site, {};
{}{}mov.u32 %ws_now, %clock;
mov.b64 {{%ws_low, %ws_high}}, %ws_value;
setp.lt.u32 %ws_p, %ws_count, %ws_room;
@%ws_p add.u32 %ws_count, %ws_count, 1;
mad.wide.u32 %ws_at, %ws_count, %ws_row, %ws_paths;
@%ws_p st.global.v4.b32 [%ws_at], {{%ws_site, %ws_now, %ws_low, %ws_high}};
@%ws_p st.global.b32 [%ws_paths], %ws_count;
}}
)",
                       site, prepare, skip);
}

/// Constant memory lies within the global window.
std::string classifyGeneric(std::uint32_t site) {
    return fmt::format(R"(isspacep.global %ws_p, %ws_value;
selp.u32 %ws_site, %ws_site, {skipped}, %ws_p;
isspacep.const %ws_p, %ws_value;
selp.u32 %ws_site, {skipped}, %ws_site, %ws_p;
isspacep.shared %ws_p, %ws_value;
selp.u32 %ws_site, {shared}, %ws_site, %ws_p;
cvta.to.shared.u64 %ws_at, %ws_value;
selp.b64 %ws_value, %ws_at, %ws_value, %ws_p;
)",
                       fmt::arg("skipped", raw::skippedSite), fmt::arg("shared", site | raw::sharedSiteFlag));
}

} // namespace

std::string pathEntry() {
    // Every thread of a block goes round this loop alike. %ws_r5 counts the chosen blocks in earlier ranges.
    return fmt::format(R"({declare}{{
.reg .pred %ws_p;
.reg .b32 %ws_r<9>;
.reg .b64 %ws_range, %ws_log;
{flatten}ld.global.u32 %ws_r4, [%ws_paths];
add.u64 %ws_range, %ws_paths, {ranges};
mov.u32 %ws_r5, 0;
mov.u32 %ws_r6, -1;
$ws_next_range:
ld.global.v2.u32 {{%ws_r2, %ws_r3}}, [%ws_range];
sub.u32 %ws_r7, %ws_r0, %ws_r2;
sub.u32 %ws_r8, %ws_r3, %ws_r2;
setp.le.u32 %ws_p, %ws_r7, %ws_r8;
@%ws_p add.u32 %ws_r6, %ws_r5, %ws_r7;
add.u32 %ws_r5, %ws_r5, %ws_r8;
add.u32 %ws_r5, %ws_r5, 1;
add.u64 %ws_range, %ws_range, {rangeBytes};
sub.u32 %ws_r4, %ws_r4, 1;
setp.ne.u32 %ws_p, %ws_r4, 0;
@%ws_p bra.uni $ws_next_range;
mul.lo.u32 %ws_r7, %ws_r6, %ws_warps;
mad.lo.u32 %ws_r7, %ws_r7, {lanes}, %ws_r1;
mad.wide.u32 %ws_log, %ws_r7, {stepBytes}, %ws_paths;
add.u64 %ws_log, %ws_log, {planBytes};
setp.ne.u32 %ws_p, %ws_r6, -1;
selp.b64 %ws_paths, %ws_log, 0, %ws_p;
}}
{load})",
                       fmt::arg("declare", declareCursor), fmt::arg("flatten", flattenedIndices()),
                       fmt::arg("ranges", offsetof(raw::PathPlan, ranges)), fmt::arg("rangeBytes", sizeof(BlockRange)),
                       fmt::arg("lanes", lanesPerWarp), fmt::arg("stepBytes", sizeof(raw::LaneStep)),
                       fmt::arg("planBytes", sizeof(raw::PathPlan)), fmt::arg("load", loadCursor));
}

std::string pathCloneEntry() {
    return fmt::format("{}{}", declareCursor, loadCursor);
}

std::string pathResume() {
    return "{\n.reg .pred %ws_p;\nsetp.ne.u32 %ws_p, %ws_room, 0;\n@%ws_p ld.global.b32 %ws_count, [%ws_paths];\n}\n";
}

std::string stepProbe(std::uint32_t site, std::string_view value, std::string_view guard) {
    return logStep(site, fmt::format("mov.u32 %ws_low, {};\ncvt.u64.u32 %ws_value, %ws_low;\n", value), guard);
}

std::string releaseProbe(std::uint32_t site, std::string_view guard) {
    // A warp runs on past a barrier until it touches memory, so the clock is read after a store.
    return logStep(site,
                   fmt::format("mov.u64 %ws_value, 0;\nsetp.ne.u32 %ws_p, %ws_room, 0;\n"
                               "@%ws_p st.global.b32 [%ws_paths+{}], %ws_count;\n",
                               offsetof(raw::LaneCursor, scratch)),
                   guard);
}

std::string branchProbe(std::uint32_t site, const ptx::Statement& branch) {
    if (branch.is("brx")) return stepProbe(site, branch.operands.front(), branch.guard);
    const std::string_view predicate = ptx::predicateOf(branch.guard);
    return logStep(site, fmt::format("selp.u64 %ws_value, 1, 0, {};\n", predicate), {});
}

std::string accessProbe(std::uint32_t site, const AddressOperand& address, std::string_view guard) {
    using Space = AddressOperand::Space;
    // A shared address may be in a register of either width; cvt takes the low half of a wide one.
    const bool isNarrow = address.isRegister && address.space == Space::Shared;
    std::string prepare = fmt::format("{} %ws_value, {};\n", isNarrow ? "cvt.u64.u32" : "mov.u64", address.base);
    if (!address.offset.empty()) prepare += fmt::format("add.s64 %ws_value, %ws_value, {};\n", address.offset);
    if (address.space == Space::Generic) prepare += classifyGeneric(site);
    return logStep(site, prepare, guard);
}

} // namespace warpsight
