#include "instrument/probes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>

namespace warpsight {
namespace {

using raw::ProbeArguments;
using raw::Twin;

struct StateRegister {
    std::string_view type;
    std::string_view name;
};

/// ptxas reads the ones that come from parameters again where they are used, so only the stamps hold registers.
constexpr std::array<StateRegister, 8> stateRegisters = {{{"b64", "ws_stamps"},
                                                          {"b64", "ws_prints"},
                                                          {"b64", "ws_paths"},
                                                          {"b32", "ws_warps"},
                                                          {"b32", "ws_launch"},
                                                          {"b32", "ws_start"},
                                                          {"b32", "ws_clock"},
                                                          {"b32", "ws_sm"}}};

constexpr std::string_view openScratch = "{\n.reg .pred %ws_p, %ws_q;\n.reg .b32 %ws_r<12>;\n.reg .b64 %ws_d<5>;\n";

/// Leaves the flattened blockIdx in %ws_r0 and the flattened threadIdx in %ws_r1. Recorded launches fit 32 bits.
constexpr std::string_view flattenIndices = R"(mov.u32 %ws_r0, %ctaid.z;
mov.u32 %ws_r2, %nctaid.y;
mov.u32 %ws_r3, %ctaid.y;
mad.lo.u32 %ws_r0, %ws_r0, %ws_r2, %ws_r3;
mov.u32 %ws_r2, %nctaid.x;
mov.u32 %ws_r3, %ctaid.x;
mad.lo.u32 %ws_r0, %ws_r0, %ws_r2, %ws_r3;
mov.u32 %ws_r1, %tid.z;
mov.u32 %ws_r2, %ntid.y;
mov.u32 %ws_r3, %tid.y;
mad.lo.u32 %ws_r1, %ws_r1, %ws_r2, %ws_r3;
mov.u32 %ws_r2, %ntid.x;
mov.u32 %ws_r3, %tid.x;
mad.lo.u32 %ws_r1, %ws_r1, %ws_r2, %ws_r3;
)";

constexpr std::string_view flattenIndices1D = "mov.u32 %ws_r0, %ctaid.x;\nmov.u32 %ws_r1, %tid.x;\n";

constexpr std::string_view readPlace = "mov.u32 %ws_r10, %smid;\nmov.u32 %ws_r11, %warpid;\n";

/// Leaves the time in %ws_d0 and the cycles in %ws_r6. It comes last, so that the rest can hide in the kernel's stalls.
constexpr std::string_view readClocks =
    "mov.u64 %ws_d0, %globaltimer;\nmov.u32 %ws_r6, %clock;\nsub.u32 %ws_r6, %ws_r6, %ws_clock;\n";

/// From the time and the place, leaves the time's low word in %ws_r4 and WarpRecord::place in %ws_r5.
std::string packTimeAndPlace() {
    return fmt::format(R"(mov.b64 {{%ws_r4, %ws_r5}}, %ws_d0;
mad.lo.u32 %ws_r2, %ws_r11, {}, %ws_r10;
mad.lo.u32 %ws_r5, %ws_r5, {}, %ws_r2;
)",
                       1 << raw::smBits, 1 << (64 - raw::endBits));
}

/// Leaves the warp's index in the launch in %ws_r0, and sets %ws_p in the lanes that are to store. Without `elect`,
/// it is cheapest to let them all store the same words.
std::string chooseWarpAndLane(bool canElect) {
    return fmt::format("shr.u32 %ws_r1, %ws_r1, 5;\nmad.lo.u32 %ws_r0, %ws_r0, %ws_warps, %ws_r1;\n{}",
                       canElect ? "activemask.b32 %ws_r2;\nelect.sync _|%ws_p, %ws_r2;\n"
                                : "setp.eq.u32 %ws_p, 0, 0;\n");
}

constexpr std::string_view storeWarp = "@%ws_p st.global.v4.b32 [%ws_d1], {%ws_start, %ws_r6, %ws_r4, %ws_r5};\n";

/// A short warp exits in here. A long one goes on, with the address of its WarpRecord in %ws_d1.
std::string storeShortWarp() {
    using raw::ShortRecord;
    return fmt::format(R"(shr.u64 %ws_d2, %ws_d0, {startShift};
cvt.u32.u64 %ws_r7, %ws_d2;
sub.u32 %ws_r8, %ws_r7, %ws_start;
setp.lt.u32 %ws_q, %ws_r8, {steps};
setp.lt.and.u32 %ws_q, %ws_r6, {cycles}, %ws_q;
mad.lo.u32 %ws_r7, %ws_r7, {slots}, %ws_r11;
mad.lo.u32 %ws_r8, %ws_r8, {sms}, %ws_r10;
mad.lo.u32 %ws_r8, %ws_r6, {cycleScale}, %ws_r8;
@%ws_p st.global.v2.b32 [%ws_d1], {{%ws_r7, %ws_r8}};
@%ws_q exit;
@%ws_p st.global.b32 [%ws_d1+4], {isLong};
not.b32 %ws_r0, %ws_r0;
mad.wide.s32 %ws_d1, %ws_r0, 16, %ws_stamps;
)",
                       fmt::arg("startShift", raw::startShift), fmt::arg("steps", 1 << ShortRecord::stepBits),
                       fmt::arg("cycles", 1 << ShortRecord::cycleBits), fmt::arg("slots", 1 << ShortRecord::slotBits),
                       fmt::arg("sms", 1 << raw::smBits),
                       fmt::arg("cycleScale", 1 << (raw::smBits + ShortRecord::stepBits)),
                       fmt::arg("isLong", ShortRecord::isLong));
}

/// Or, if it is told of warps, each lane stores the same WarpRecord.
constexpr std::string_view storeThread = R"(mov.u32 %ws_r2, %ntid.x;
mov.u32 %ws_r3, %ntid.y;
mul.lo.u32 %ws_r2, %ws_r2, %ws_r3;
mov.u32 %ws_r3, %ntid.z;
mul.lo.u32 %ws_r2, %ws_r2, %ws_r3;
mad.lo.u32 %ws_r2, %ws_r0, %ws_r2, %ws_r1;
shl.b32 %ws_r2, %ws_r2, 1;
shr.u32 %ws_r1, %ws_r1, 5;
mad.lo.u32 %ws_r0, %ws_r0, %ws_warps, %ws_r1;
setp.eq.u32 %ws_p, %ws_warps, 0;
selp.b32 %ws_r0, %ws_r2, %ws_r0, %ws_p;
mad.wide.u32 %ws_d1, %ws_r0, 16, %ws_stamps;
st.global.v4.b32 [%ws_d1], {%ws_start, %ws_r6, %ws_r4, %ws_r5};
mov.u32 %ws_r7, %ctaid.x;
mov.u32 %ws_r8, %ctaid.y;
mov.u32 %ws_r2, %ctaid.z;
mad.lo.u32 %ws_r8, %ws_r2, 65536, %ws_r8;
mov.u32 %ws_r2, %laneid;
mad.lo.u32 %ws_r10, %ws_r2, 65536, %ws_sm;
mov.u32 %ws_r9, %tid.x;
mov.u32 %ws_r2, %tid.y;
mad.lo.u32 %ws_r9, %ws_r2, 2048, %ws_r9;
mov.u32 %ws_r2, %tid.z;
mad.lo.u32 %ws_r9, %ws_r2, 4194304, %ws_r9;
@%ws_p st.global.v4.b32 [%ws_d1+16], {%ws_r7, %ws_r8, %ws_r9, %ws_r10};
)";

std::string declareState() {
    std::string text;
    for (const auto& [type, name] : stateRegisters) text += fmt::format(".reg .{} %{};\n", type, name);
    return text;
}

} // namespace

std::string_view flattenedIndices() {
    return flattenIndices;
}

std::string probeParameter(bool prints) {
    return fmt::format(".param .align 8 .b8 ws_probe[{}]",
                       prints ? sizeof(ProbeArguments) : offsetof(ProbeArguments, prints));
}

std::string entryProbe(Twin twin, bool prints) {
    std::string text = declareState();
    text += openScratch;
    text += fmt::format(R"(mov.u64 %ws_d0, %globaltimer;
mov.u32 %ws_clock, %clock;
shr.u64 %ws_d1, %ws_d0, {};
cvt.u32.u64 %ws_start, %ws_d1;
mov.u32 %ws_sm, {};
ld.param.u64 %ws_stamps, [ws_probe+{}];
ld.param.u64 %ws_paths, [ws_probe+{}];
ld.param.u32 %ws_warps, [ws_probe+{}];
ld.param.u32 %ws_launch, [ws_probe+{}];
)",
                        raw::startShift, twin == Twin::Threads ? "%smid" : "0", offsetof(ProbeArguments, stamps),
                        offsetof(ProbeArguments, paths), offsetof(ProbeArguments, warpsPerBlock),
                        offsetof(ProbeArguments, launch));
    text += prints ? fmt::format("ld.param.u64 %ws_prints, [ws_probe+{}];\n", offsetof(ProbeArguments, prints))
                   : "mov.u64 %ws_prints, 0;\n";
    if (twin != Twin::Warps1D) {
        // Every thread of a launch takes this branch alike.
        text += fmt::format(R"(ld.param.u64 %ws_d1, [ws_probe+{}];
setp.eq.u64 %ws_p, %ws_d1, 0;
@%ws_p bra.uni $ws_marked;
{}{}{}setp.eq.u32 %ws_p, %ws_r1, 0;
mad.wide.u32 %ws_d1, %ws_r0, 8, %ws_d1;
@%ws_p st.volatile.global.v2.b32 [%ws_d1], {{%ws_r4, %ws_r5}};
$ws_marked:
)",
                            offsetof(ProbeArguments, marks), flattenIndices, readPlace, packTimeAndPlace());
    }
    return text + "}\n";
}

std::string exitProbe(Twin twin, bool canElect) {
    std::string text(openScratch);
    text.append(readPlace).append(twin == Twin::Warps1D ? flattenIndices1D : flattenIndices);
    if (twin == Twin::Threads) return text.append(readClocks).append(packTimeAndPlace()).append(storeThread) + "}\n";

    text += chooseWarpAndLane(canElect);
    text += fmt::format("mad.wide.u32 %ws_d1, %ws_r0, {}, %ws_stamps;\n",
                        twin == Twin::Warps1D ? sizeof(raw::ShortRecord) : sizeof(raw::WarpRecord));
    text += readClocks;
    if (twin == Twin::Warps1D) text += storeShortWarp();
    return text.append(packTimeAndPlace()).append(storeWarp) + "}\n";
}

std::string printTimeProbe(std::uint32_t site) {
    return fmt::format(".reg .b64 %ws_printed{0};\nmov.u64 %ws_printed{0}, %globaltimer;\n", site);
}

std::string printProbe(std::uint32_t site, std::string_view arguments, std::size_t argumentBytes) {
    using raw::PrintBuffer;
    using raw::PrintRecord;
    std::string text(openScratch);
    text += flattenIndices;
    text +=
        fmt::format(R"(and.b32 %ws_r2, %ws_launch, {lastCounter};
mad.wide.u32 %ws_d1, %ws_r2, 8, %ws_prints;
red.global.add.u64 [%ws_d1+{calls}], 1;
atom.global.add.u64 %ws_d1, [%ws_prints], 1;
setp.lt.u64 %ws_p, %ws_d1, {capacity};
mad.lo.u64 %ws_d1, %ws_d1, {size}, %ws_prints;
add.u64 %ws_d1, %ws_d1, {records};
mov.u32 %ws_r2, {site};
cvt.u64.u32 %ws_d2, %ws_r0;
cvt.u64.u32 %ws_d3, %ws_r1;
@%ws_p st.global.v2.b32 [%ws_d1], {{%ws_launch, %ws_r2}};
@%ws_p st.global.b64 [%ws_d1+8], %ws_printed{site};
@%ws_p st.global.v2.b64 [%ws_d1+16], {{%ws_d2, %ws_d3}};
)",
                    fmt::arg("lastCounter", PrintBuffer::counters - 1), fmt::arg("calls", offsetof(PrintBuffer, calls)),
                    fmt::arg("capacity", PrintBuffer::capacity), fmt::arg("size", sizeof(PrintRecord)),
                    fmt::arg("records", offsetof(PrintBuffer, records)), fmt::arg("site", site));
    for (std::size_t at = 0; at < std::min(argumentBytes, sizeof(PrintRecord::arguments)); at += 4)
        text += fmt::format("ld.b32 %ws_r2, [{}+{}];\n@%ws_p st.global.b32 [%ws_d1+{}], %ws_r2;\n", arguments, at,
                            offsetof(PrintRecord, arguments) + at);
    return text + "}\n";
}

const StatePassing& statePassing() {
    static const StatePassing passing = [] {
        StatePassing text{.load = declareState()};
        for (const auto& [type, name] : stateRegisters) {
            const std::string_view comma = text.parameters.empty() ? "" : ", ";
            text.parameters += fmt::format("{}.param .{} {}_in", comma, type, name);
            text.load += fmt::format("ld.param.{0} %{1}, [{1}_in];\n", type, name);
            text.store += fmt::format(".param .{0} {1}_out;\nst.param.{0} [{1}_out], %{1};\n", type, name);
            text.arguments += fmt::format("{}{}_out", comma, name);
        }
        return text;
    }();
    return passing;
}

} // namespace warpsight
