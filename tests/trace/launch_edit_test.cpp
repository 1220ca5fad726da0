#include "trace/launch_edit.h"

#include "trace/error.h"
#include "trace/sandbox.h"

#include <gmock/gmock.h>

#include <random>

namespace warpsight {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(LaunchEdit, ReadsTheWaysThatPeopleType) {
    const LaunchEdit expected{"blur", 2, {8, 8}, {16, 16}, 4096};
    for (const char* text :
         {"blur#2<<<(8,8),(16,16),4096>>>", "  blur # 2 << < ( 8 , 8 ) , (16,16,1) , 4096 >> > ;\r\n",
          "blur#2<<<dim3(8,8), DIM3 (16u, 100/6UL), 4 * 1024>>>",
          "\xEF\xBB\xBF blur#2<<<{8,8},\xC2\xA0{0x10,16},1<<12>>>"})
        EXPECT_EQ(parseLaunchEdit(text), expected) << text;
    EXPECT_EQ(parseLaunchEdit("each<{lambda()#1}>#2<<<1,1>>>"), (LaunchEdit{"each<{lambda()#1}>", 2}));
    EXPECT_EQ(parseLaunchEdit("ns::fill<unsigned int> <<<0,1025>>>"),
              (LaunchEdit{"ns::fill<unsigned int>", 0, {0}, {1025}}));
}

TEST(LaunchEdit, NamesTheCauseOfAMistake) {
    for (const auto& [text, cause] :
         std::vector<std::pair<std::string, std::string>>{{"", "expected chevrons"},
                                                          {"add<<1,1>>", "expected chevrons"},
                                                          {"<<<1,1>>>", "kernel's name"},
                                                          {"add<<<1>>>", "block size"},
                                                          {"add<<<-1,1>>>", "negative"},
                                                          {"add<<<1.5,1>>>", "whole number"},
                                                          {"add<<<1,024,256>>>", "without separators"},
                                                          {"add<<<1e3,1>>>", "work it out"},
                                                          {"add<<<(1000+255)/256,256>>>", "work it out"},
                                                          {"add<<<1/0,1>>>", "divides by 0"},
                                                          {"add<<<n,1>>>", "a number for the grid"},
                                                          {"add<<<4294967296,1>>>", "too large"},
                                                          {"add<<<1<<40,1>>>", "too large"},
                                                          {"add<<<(1,1,1,1),1>>>", "three dimensions"},
                                                          {"add<<<1,1,0,s>>>", "stream"},
                                                          {"add<<<1,1>>>(a)", "arguments"},
                                                          {"add#0<<<1,1>>>", "from 1"},
                                                          {"add<<<1,1>>", "'>>>'"}})
        EXPECT_THAT([&text = text] { parseLaunchEdit(text); }, ThrowsMessage<UsageError>(HasSubstr(cause))) << text;
}

TEST(LaunchEdit, MatchesWhatItSpellsOut) {
    const auto matches = [](const char* typed, const char* name) { return LaunchEdit{typed}.matches(name, 1); };
    EXPECT_TRUE(matches("scale", "ns::scale<float>"));
    EXPECT_TRUE(matches("::ns::scale", "ns::scale<a::b<int>>"));
    EXPECT_TRUE(matches("scale<float,4>", "ns::scale<float, 4>"));
    EXPECT_TRUE(matches("ns::scale", "ns::(anonymous namespace)::scale"));
    EXPECT_FALSE(matches("scale<int>", "ns::scale<float>"));
    EXPECT_FALSE(matches("other::scale", "ns::scale"));
    EXPECT_FALSE(matches("scale", "rescale"));
    EXPECT_FALSE(matches("ns", "ns::scale"));
    EXPECT_FALSE((LaunchEdit{"add", 2}.matches("add", 1)));
}

TEST(LaunchEdit, KeepsSharedMemoryThatItLeavesOut) {
    const Shape before{{1}, {1}, 512, {2}};
    EXPECT_EQ(parseLaunchEdit("k<<<4,8>>>").applyTo(before), (Shape{{4}, {8}, 512, {2}}));
    EXPECT_EQ(parseLaunchEdit("k<<<4,8,0>>>").applyTo(before).sharedBytes, 0U);
}

TEST(SandboxLaunch, ReadsEverySetting) {
    EXPECT_EQ(parseSandboxLaunch("blocks=400,threads=1024,shared=16,us=300,stream=1,priority=-2,at=0.5"),
              (SandboxLaunch{400, 1024, 16, 300'000, 1, -2, 500}));
    EXPECT_EQ(parseSandboxLaunch(" US = 5 , Blocks=2, "), (SandboxLaunch{2, 32, 0, 5000}));
    for (const char* text : {"", "blocks", "block=1", "blocks=1,blocks=2", "blocks=-1", "us=1e9", "us=nan", "us=1,5",
                             "priority=0.5", "blocks=1 threads=2"})
        EXPECT_THROW(parseSandboxLaunch(text), UsageError) << text;
}

TEST(SandboxLaunch, SpacesInsideALaunchDoNotSplitIt) {
    EXPECT_THAT(parseSandboxLaunches({"blocks=400,", "threads", "=", "64", ",shared=48*1024", "priority=−1"}),
                ::testing::ElementsAre(SandboxLaunch{400, 64, 49152}, SandboxLaunch{.priority = -1}));
}

TEST(SandboxLaunch, SettingsWithoutCommasAreNotTakenForLaunches) {
    EXPECT_THAT(
        [] {
            parseSandboxLaunches({"blocks=400", "threads=1024", "us=300"});
        },
        ThrowsMessage<UsageError>(HasSubstr("'blocks=400,threads=1024,us=300'")));
    EXPECT_EQ(parseSandboxLaunches({"blocks=400", "Blocks=8"}).size(), 2U);
}

TEST(SandboxLaunch, NamesACommaInsideANumber) {
    for (const char* text : {"us=2,5", "blocks=1,024"})
        EXPECT_THAT([=] { parseSandboxLaunch(text); }, ThrowsMessage<UsageError>(HasSubstr("2.5 and 1024"))) << text;
}

TEST(TypedText, DamagedTextIsRefusedOrPrintsBackTheSame) {
    std::mt19937 random(1);
    const auto check = [&](std::string text, auto parse) {
        constexpr std::string_view alphabet = "<>(){},#*=.-0123456789 \xC2\xA0x";
        for (auto changes = random() % 3; changes > 0; --changes)
            text.replace(random() % text.size(), random() % 2, 1, alphabet[random() % alphabet.size()]);
        decltype(parse(text)) value;
        try {
            value = parse(text);
        } catch (const UsageError&) {
            return;
        }
        EXPECT_EQ(parse(toString(value)), value) << text;
    };
    for (int i = 0; i < 3000; ++i) {
        check("blur#2<<<(8,8),(16,16,2),4096>>>", parseLaunchEdit);
        check("blocks=400,threads=1024,shared=0,us=300.25,stream=1,priority=-1,at=20", parseSandboxLaunch);
    }
}

} // namespace
} // namespace warpsight
