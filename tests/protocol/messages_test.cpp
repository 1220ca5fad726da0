#include "protocol/messages.h"

#include "protocol/requests.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/words.h"

#include <gmock/gmock.h>

#include <random>

namespace warpsight {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const RecordRequest sampleRequest{
    .job = 7, .files = {{"/a b.cu", std::string("\xff\0x", 3)}}, .edits = {"k<<<1,1>>>"}, .detail = Detail::Warps};

TEST(Messages, ArriveWholeHoweverTheBytesAreCut) {
    const std::string bytes =
        "Welcome to gpubox!\n" + encodeMessage(sampleRequest) + encodeMessage(Recorded{7, std::string(1000, '\x89')});
    MessageReader reader;
    std::vector<Message> messages;
    for (const char& byte : bytes) {
        reader.append({&byte, 1});
        while (auto message = reader.next()) messages.push_back(*message);
    }
    ASSERT_EQ(messages.size(), 2U);
    const auto& request = std::get<RecordRequest>(messages[0]);
    EXPECT_EQ(request.files.at(0).bytes, sampleRequest.files[0].bytes);
    EXPECT_EQ(request.detail, Detail::Warps);
    EXPECT_EQ(std::get<Recorded>(messages[1]).warpBytes, std::string(1000, '\x89'));
}

TEST(Messages, AnotherVersionIsNamed) {
    std::string bytes = encodeMessage(Hello{});
    bytes[8] = 9;
    MessageReader reader;
    reader.append(bytes);
    EXPECT_THAT([&] { reader.next(); }, ::testing::ThrowsMessage<Error>(HasSubstr("version 9")));
}

TEST(Messages, DamageIsRefusedAndNothingElse) {
    std::mt19937 random(3);
    int refused = 0;
    for (int i = 0; i < 3000; ++i) {
        std::string bytes = encodeMessage(i % 2 ? Message(sampleRequest) : Message(Hello{Device{}}));
        bytes[random() % bytes.size()] = static_cast<char>(random());
        MessageReader reader;
        reader.append(bytes);
        try {
            reader.next();
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 1000);
}

TEST(Messages, DeepNestingIsRefused) {
    std::string bytes = encodeMessage(Progress{1, std::string(1 << 20, 'x')});
    std::fill(bytes.begin() + 32, bytes.end(), '\x81'); // CBOR for an array of one.
    MessageReader reader;
    reader.append(bytes);
    EXPECT_THROW(reader.next(), Error);
}

TEST(Messages, AFractionWhereAnIntegerBelongsIsRefused) {
    std::string bytes = encodeMessage(StopRequest{0x7fc00000});
    bytes[bytes.size() - 5] = '\xfa'; // CBOR for a float, which these bits make a NaN.
    MessageReader reader;
    reader.append(bytes);
    EXPECT_THROW(reader.next(), Error);
}

TEST(ProgramFiles, FollowIncludesFromTheirOwnFoldersAndFromFlags) {
    const TemporaryDir folder;
    create_directories(folder.path() / "my inc");
    writeFile(folder.path() / "my inc/a.h", "#pragma once\n  # include \"../b.h\"\r\n");
    writeFile(folder.path() / "b.h", "#include \"my inc/a.h\"\n");
    const std::string source = "\xEF\xBB\xBF#include <a.h>\n#include <vector>\n#include \"missing.h\"\n";
    const auto files =
        programFiles({{folder.path() / "unsaved.cu", source}}, "-I '" + (folder.path() / "my inc").string() + "'");
    ASSERT_EQ(files.size(), 3U);
    EXPECT_EQ(files[1].path, folder.path() / "my inc/a.h");
    EXPECT_EQ(files[2].path, folder.path() / "b.h");
    EXPECT_FALSE(files[2].compiled);
}

TEST(Words, SplitAsAShellDoesWithoutExpanding) {
    EXPECT_THAT(splitWords(R"( -O2  -DA="b c" '$HOME' d\ e "")"), ElementsAre("-O2", "-DA=b c", "$HOME", "d e", ""));
    EXPECT_THAT(splitWords(shellQuoted(R"(it's "\)")), ElementsAre(R"(it's "\)"));
    EXPECT_THROW(splitWords("-D'open"), UsageError);
}

} // namespace
} // namespace warpsight
