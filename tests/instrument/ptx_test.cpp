#include "instrument/ptx.h"

#include "instrument/print_format.h"
#include "instrument/twins.h"
#include "trace/error.h"

#include <gmock/gmock.h>

#include <random>

namespace warpsight {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string sample = R"(// A comment with .entry and { in it
.version 8.0
.target sm_80
.address_size 64
.extern .func (.param .b32 r) vprintf (.param .b64 a, .param .b64 b);
.global .align 1 .b8 $str[4] = {37, 100, 10};
.func (.param .b32 out) helper(.param .b32 in)
{
    @%p1 exit;
    ret;
}
.visible .entry first(
    .param .u64 first_param_0
)
.maxntid 64, 1, 1
{
    .loc 1 10 3
    .loc 2 99 5, function_name $L__info_string0, inlined_at 1 10 3
    .loc 3 7 1, function_name $L__info_string1, inlined_at 2 99 5
    @!%p2 bra $L__BB0_2; /* ret; */
    ld.shared::cta.v2.u32 {%r1, %r2}, [%r3+8];
    { call.uni (retval0),
      helper,
      (
      param0
      ); }
    bar.sync 0;
$L__BB0_2:
    ret;
}
.entry second() { @%p1 ret; trap; }
.file 1 "/home/caf\303\251//a.cu"
.section .debug_str { .b8 1 }
)";

std::size_t occurrences(const std::string& text, std::string_view word) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos; ++at) ++count;
    return count;
}

TEST(Ptx, ReadsFunctionsStatementsFilesAndStrings) {
    const ptx::Module module = ptx::parse(sample);
    EXPECT_EQ(module.target, 80U);
    EXPECT_EQ(module.files.at(1), "/home/café//a.cu");
    EXPECT_EQ(module.strings.at("$str"), "%d\n");
    ASSERT_EQ(module.functions.size(), 3U);
    EXPECT_EQ(module.functions[0].name, "helper");
    EXPECT_FALSE(module.functions[0].isEntry);

    const ptx::Function& first = module.functions[1];
    EXPECT_EQ(first.parameters, ".param .u64 first_param_0");
    EXPECT_EQ(first.directives, ".maxntid 64, 1, 1");
    EXPECT_THAT(first.body.at(2).inlined,
                ElementsAre(ptx::Location{3, 7, 1}, ptx::Location{2, 99, 5}, ptx::Location{1, 10, 3}));
    EXPECT_EQ(first.body.at(3).guard, "@!%p2");
    EXPECT_THAT(first.body.at(4).operands, ElementsAre("{%r1, %r2}", "[%r3+8]"));
    EXPECT_EQ(first.body.at(6).callee(), "helper");
}

TEST(Twins, LeaveTheOriginalsAndProbeEveryWayOut) {
    Manifest manifest{.sources = {{"a.cu", ""}}, .paths = {"/home/café/a.cu"}};
    const std::string written = TwinWriter(sample, {raw::Twin::Warps}, manifest).write();
    const ptx::Module before = ptx::parse(sample);
    const ptx::Module after = ptx::parse(written);
    ASSERT_EQ(after.functions.size(), 6U);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(after.functions[i].text, before.functions[i].text);
    EXPECT_EQ(manifest.kernels.at("first").where, (SourceLine{0, 10}));

    const auto stores = [&](std::size_t function) {
        return occurrences(std::string(after.functions[function].text), "st.global.v4");
    };
    EXPECT_EQ(after.functions[3].name, "helper__warpsight_warps");
    EXPECT_EQ(stores(3), 1U); // Its exit, but not its ret.
    EXPECT_EQ(stores(4), 3U); // The early return before the barrier, the ret, and running off the end.
    EXPECT_THAT(std::string(after.functions[4].text), HasSubstr("helper__warpsight_warps"));
    EXPECT_EQ(occurrences(written, "bar.sync"), 2U);
}

TEST(Twins, CanBeCappedOrDroppedOneKernelAtATime) {
    Manifest manifest;
    const std::string written = TwinWriter(sample, {raw::Twin::Warps}, manifest).write({{{"first", 40}}, {"second"}});
    EXPECT_THAT(written, HasSubstr(".maxnreg 40"));
    EXPECT_EQ(occurrences(written, ".maxntid"), 1U);
    EXPECT_THAT(written, Not(HasSubstr("second__warpsight")));
}

TEST(Ptx, AGuardMayHoldSpacesAndMustNameAPredicate) {
    const ptx::Module module = ptx::parse(".entry k() { @ ! %p1 ret; }");
    const ptx::Statement& statement = module.functions.at(0).body.at(0);
    EXPECT_EQ(ptx::predicateOf(statement.guard), "%p1");
    EXPECT_TRUE(statement.is("ret"));
    for (const char* text : {".entry k() { @; }", ".entry k() { @! [a]; }"}) EXPECT_THROW(ptx::parse(text), Error);
}

TEST(Twins, DamagedPtxIsRewrittenOrRefused) {
    std::mt19937 random(7);
    int refused = 0;
    for (int i = 0; i < 3000; ++i) {
        std::string text = sample;
        for (int edit = 0; edit < 3; ++edit) text[random() % text.size()] = "{}();:,\"/@. \n"[random() % 13];
        text.resize(i % 4 ? text.size() : random() % text.size());
        try {
            Manifest manifest;
            EXPECT_GE(TwinWriter(text, {raw::Twin::Threads, raw::Twin::Lines}, manifest).write().size(), text.size());
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 100);
    EXPECT_LT(refused, 2900);
}

TEST(PrintFormat, ArgumentsAreAlignedToTheirSize) {
    std::vector<std::size_t> offsets;
    const std::vector<FormatPiece> pieces = parsePrintFormat("%d%% %-8.3f %c %*d %lld %s\n");
    for (const FormatPiece& piece : pieces)
        if (piece.conversion) offsets.push_back(piece.offset);
    EXPECT_THAT(offsets, ElementsAre(0, 8, 16, 24, 32, 40));
    EXPECT_EQ(pieces[1].literal, "% ");
    EXPECT_EQ(pieces[1].flags, "-8.3");
    EXPECT_EQ(pieces.back().literal, "\n");
}

} // namespace
} // namespace warpsight
