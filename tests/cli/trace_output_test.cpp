#include "instrument/process.h"
#include "lesson/input.h"
#include "trace/files.h"
#include "trace/warp_file.h"

#include <gmock/gmock.h>

namespace warpsight {
namespace {

class TraceOutput : public ::testing::Test {
protected:
    int exitCodeOf(std::vector<std::string> words) const {
        words.insert(words.begin(), installDir() / "bin/warpsight");
        return capture({.words = std::move(words), .directory = folder.path()}).status.code;
    }

    TemporaryDir folder;
};

TEST_F(TraceOutput, NeverReplacesAFileOfAnotherKind) {
    writeFile(folder.path() / "add.cu", "int main() {}");
    for (const char* command : {"predict", "record"}) EXPECT_EQ(exitCodeOf({command, "waves", "-o", "add.cu"}), 2);
    EXPECT_EQ(readFile(folder.path() / "add.cu"), "int main() {}");
    EXPECT_EQ(exitCodeOf({"predict", "waves", "-o", "picture.PNG"}), 2);
}

TEST_F(TraceOutput, LeavesAReadOnlyFileAlone) {
    writeFile(folder.path() / "kept.warp", "kept");
    permissions(folder.path() / "kept.warp", std::filesystem::perms::owner_read);
    EXPECT_EQ(exitCodeOf({"predict", "waves", "-o", "kept.warp"}), 1);
    EXPECT_EQ(readFile(folder.path() / "kept.warp"), "kept");
}

TEST_F(TraceOutput, APredictionNeverReplacesTheMeasurementsThatItUses) {
    saveTrace(loadInput("waves"), folder.path() / "m.warp");
    create_symlink(folder.path() / "m.warp", folder.path() / "link.warp");
    EXPECT_EQ(exitCodeOf({"predict", "m.warp", "-o", "./m.warp"}), 2);
    EXPECT_EQ(exitCodeOf({"predict", "m.warp", "-o", "link.warp"}), 2);
    EXPECT_EQ(exitCodeOf({"predict", "hello", "--gpu", "m.warp", "-o", "m.warp"}), 2);
    EXPECT_EQ(loadTrace(folder.path() / "m.warp").origin, Trace::Origin::Measured);
}

TEST_F(TraceOutput, ReplacesAnEmptyFileOrATraceOfAnyName) {
    writeFile(folder.path() / "out", "");
    for (const char* lesson : {"waves/full", "waves/tail"}) {
        EXPECT_EQ(exitCodeOf({"predict", lesson, "-o", "out"}), 0);
        EXPECT_EQ(loadTrace(folder.path() / "out").lesson, lesson);
    }
}

} // namespace
} // namespace warpsight
