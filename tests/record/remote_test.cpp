// --via against a real sshd. The far end is the real recorder, or a script that plays one.
#include "record/remote.h"

#include "lesson/input.h"
#include "support/loopback_ssh.h"
#include "trace/warp_file.h"
#include "trace/words.h"

#include <gmock/gmock.h>

#include <csignal>

namespace warpsight {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Remote : public ::testing::Test {
protected:
    void SetUp() override {
        if (!testing::LoopbackSsh::isAvailable()) GTEST_SKIP() << "OpenSSH's server is not installed.";
        std::signal(SIGPIPE, SIG_IGN);
        m_ssh = std::make_unique<testing::LoopbackSsh>();
    }

    Recording recordBy(const std::filesystem::path& recorder, const RecordRequest& request = {.lesson = "waves"}) {
        return recordVia(m_ssh->via() + " " + recorder.string(), request,
                         {.onOutput = [&](std::string_view bytes, bool) { m_printed += bytes; }}, {});
    }

    /// A recorder that says `first`, waits for a request, says `second`, and then runs `last`.
    std::filesystem::path script(const std::string& first, const std::string& second,
                                 const std::string& last = "") const {
        const auto& folder = m_folder.path();
        writeFile(folder / "first", first);
        writeFile(folder / "second", second);
        writeFile(folder / "warpsight", "#!/bin/sh\ncd " + shellQuoted(folder.string()) +
                                            "; echo Welcome; cat first; dd bs=64k count=1 of=request; cat second\n" +
                                            last);
        permissions(folder / "warpsight", std::filesystem::perms::owner_all);
        return folder / "warpsight";
    }

    /// What a recorder on the other machine is asked for, and the trace that comes of it.
    std::pair<RecordRequest, Trace> sent(const RecordRequest& request) {
        const std::string reply = encodeMessage(Recorded{0, encodeTrace(loadInput("hello"))});
        Trace trace = recordBy(script(encodeMessage(Hello{}), reply), request).trace;
        MessageReader reader;
        reader.append(readFile(m_folder.path() / "request"));
        return {std::get<RecordRequest>(reader.next().value_or(Hello{})), std::move(trace)};
    }

    const std::string& printed() const { return m_printed; }

private:
    std::unique_ptr<testing::LoopbackSsh> m_ssh;
    TemporaryDir m_folder;
    std::string m_printed;
};

TEST_F(Remote, TheRealRecorderAnswers) {
    EXPECT_THAT([&] { recordBy(installDir() / "bin/warpsight", {.lesson = "nonsense"}); },
                ThrowsMessage<UsageError>(HasSubstr("no lesson 'nonsense'")));
}

TEST_F(Remote, OutputAndTheTraceComeBack) {
    const Trace sent = loadInput("waves");
    const Recording got = recordBy(script(encodeMessage(Hello{}), encodeMessage(ProgramOutput{0, "hi\n"}) +
                                                                      encodeMessage(Recorded{0, encodeTrace(sent)})));
    EXPECT_EQ(got.trace.launches.at(0).warps, sent.launches.at(0).warps);
    EXPECT_EQ(printed(), "hi\n");
}

TEST_F(Remote, FlagsKeepTheirMeaning) {
    EXPECT_EQ(sent({.lesson = "divergence", .nvccFlags = "-O3"}).first.nvccFlags, optimisedFlag);
    EXPECT_THAT(splitWords(sent({.lesson = "waves", .nvccFlags = "-I 'my inc' -DA=1"}).first.nvccFlags),
                ::testing::ElementsAre("-I" + std::filesystem::absolute("my inc").string(), "-DA=1"));
}

TEST_F(Remote, ATeachersLessonTravelsAsItsSource) {
    const TemporaryDir folder;
    const std::filesystem::path mine = folder.path() / "mine";
    create_directory(mine);
    writeFile(mine / "mine.cu", "#include \"more.h\"\n");
    writeFile(mine / "more.h", "int main() {}\n");
    writeFile(mine / "lesson.txt", "title: Mine\n[variant wide]\ntitle: Wide\narguments: 3\nruns: 2\n");
    const auto [request, trace] = sent({.lesson = (mine / "wide").string()});
    EXPECT_EQ(request.lesson, "");
    ASSERT_EQ(request.files.size(), 2U);
    EXPECT_EQ(request.files[1].bytes, "int main() {}\n");
    EXPECT_THAT(request.arguments, ::testing::ElementsAre("3"));
    EXPECT_EQ(request.runs, 2U);
    EXPECT_EQ(trace.lesson, "mine/wide");
}

TEST_F(Remote, ADroppedConnectionIsReported) {
    const std::string half = encodeMessage(Recorded{0, std::string(4000, 'x')}).substr(0, 2000);
    // The script's parent is this connection's sshd.
    EXPECT_THAT([&] { recordBy(script(encodeMessage(Hello{}), half, "sleep 0.2; kill -9 $PPID")); },
                ThrowsMessage<Error>(HasSubstr("dropped")));
}

TEST_F(Remote, MismatchedVersionsAreNamed) {
    std::string hello = encodeMessage(Hello{});
    hello[8] = protocolVersion + 1;
    EXPECT_THAT([&] { recordBy(script(hello, "")); }, ThrowsMessage<Error>(HasSubstr("same release on both machines")));
}

TEST_F(Remote, AMissingRecorderIsExplained) {
    EXPECT_THAT([&] { recordBy("/nowhere/warpsight"); }, ThrowsMessage<Error>(HasSubstr("did not start a recorder")));
}

} // namespace
} // namespace warpsight
