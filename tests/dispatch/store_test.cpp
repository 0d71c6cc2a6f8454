// Records on disk: their format, their reach, and what damage does.
#include "dispatch/store.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "common/storage.hpp"
#include "dispatch/fake_task.hpp"

namespace clsignal::test {
namespace {

namespace fs = std::filesystem;

// A folder with one record, in which x = 5 has won.
struct Tuned : TuningFolder {
    FakeTask task{.times = {{5, 0.5}}};
    std::size_t chosen = task.plan(open(Tuning::missing));
    Context context = open(Tuning::stored);
    std::string file = tuning_records(context).at(0).file;
    std::string text = workspace.text(file);

    void edit(const std::string& from, const std::string& to) const {
        workspace.write(file, std::string(text).replace(text.find(from), from.size(), to));
    }
};

// The device that the fixtures' records were made for.
Context example_device(DeviceKind kind) {
    return open_device(KernelFamily::automatic, [kind](runtime::DeviceFacts& facts) {
        facts.device.name = "Example CPU";
        facts.device.platform = "Example";
        facts.device.driver = "1.0";
        facts.device.kind = kind;
        facts.device.compute_units = 2;
        facts.vector_bytes = 32;
    });
}

TEST_CASE("records: those of format 1 are found and followed, in the folder and as profiles" * tag::asan) {
    const ScopedVariable variable("CLSIGNAL_TUNING_DIR", FIXTURES_DIR "/tuning");
    const Context context = example_device(DeviceKind::cpu);
    const std::string filter = Fir<cf32>(context, noise<float>(257, 1), {.block_size = 1 << 16}).describe();
    CHECK(filter.starts_with("overlap-save/lanes (fft_size=1024, lanes=8, radix=4)"));
    CHECK(contains(filter, "tuned, 1.25 times"));
    CHECK(
        contains(Fft<cf32>(context, {.shape = {256}, .batch = 64}).describe(), "head=16, lanes=8, line=2048, radix=4"));

    const fs::path file = tuning_records(context).at(0).file;
    const std::string name = file.lexically_relative(FIXTURES_DIR "/tuning").string();
    const std::string text = read_file(file, 1 << 20).value_or("");
    const dispatch::Record record = dispatch::parse_record(text);
    CHECK(to_json(record) == text);
    const std::array profiles{runtime::EmbeddedFile{name, text}};
    CHECK(dispatch::Store("", context.device(), profiles).near(record.key).at(0).choice == record.choice);
}

TEST_CASE("records: the nearest one serves a problem within its reach" * tag::asan) {
    Tuned tuned;
    FakeTask other{.times = {{1, 0.5}}, .size = 300};
    CHECK(other.plan(tuned.context) == 0);
    CHECK(other.plan(tuned.open(Tuning::missing)) == 1);
    CHECK(FakeTask{.size = 160}.plan(tuned.context) == 5);
    other.size = 190;
    CHECK(other.plan(tuned.context) == 1);
    CHECK(contains(other.description, "as tuned for a fake of 300"));
}

TEST_CASE("records: under another driver they are verified before use" * tag::asan) {
    Tuned tuned;
    const Context updated = tuned.open(Tuning::stored, "2.0");
    CHECK_FALSE(tuning_records(updated).at(0).verified);
    CHECK(FakeTask{.size = 101}.plan(updated) == 0);
    CHECK(FakeTask{.wrong = {5}}.plan(updated) == 0);
    CHECK(tuned.task.plan(updated) == 5);
    CHECK(tuned.task.built == std::vector<std::size_t>{5});
    CHECK(tuning_records(updated).at(0).verified);
    CHECK(tuned.task.plan(updated) == 5);
    CHECK(tuned.task.built.empty());
}

TEST_CASE("records: they can name only a candidate, for their own device and format" * tag::asan) {
    Tuned tuned;
    for (const auto& [from, to] : std::vector<std::array<std::string, 2>>{{R"("x": 5)", R"("x": 9)"},
                                                                          {R"("x": 5)", R"("x": 5, "y": 1)"},
                                                                          {R"("x": 5)", R"("x": 5.5)"},
                                                                          {R"("x": 5)", R"("x": "5\n#error")"},
                                                                          {"fast/lanes", "new/lanes"},
                                                                          {"GPU 3000", "GPU 4000"},
                                                                          {"red", "green"},
                                                                          {R"("format": 1)", R"("format": 2)"}}) {
        tuned.edit(from, to);
        CHECK_MESSAGE(tuned.task.plan(tuned.context) == 0, to);
    }
    CHECK(contains(tuning_records(tuned.context).at(0).fault, "format is 2"));
    tuned.edit("{", "\xEF\xBB\xBF{\r\n\"note\": [\"from the lab\"],");
    CHECK(tuned.task.plan(tuned.context) == 5);
}

TEST_CASE("records: one that names no candidate still opens, and the log says that it is skipped") {
    Tuned tuned;
    tuned.edit(R"("x": 5)", R"("x": 9)");
    std::string log;
    const Context context = Tuned::open(Tuning::stored, "1.0", {}, [&](std::string_view message) { log += message; });
    CHECK(tuned.task.plan(context) == 0);
    CHECK(contains(log, "fast/lanes (x=9) is no candidate"));
    CHECK(tuning_records(context).at(0).choice == "fast/lanes (x=9)");
}

TEST_CASE("records: a GPU follows its own record of a lanes kernel, and a similar problem does not") {
    const ScopedVariable variable("CLSIGNAL_TUNING_DIR", FIXTURES_DIR "/tuning");
    const Context context = example_device(DeviceKind::gpu);
    const auto filter = [&](std::size_t taps) {
        return Fir<cf32>(context, noise<float>(taps, 1), {.block_size = 1 << 16}).choices().front();
    };
    CHECK(filter(257).description.starts_with("overlap-save/lanes (fft_size=1024, lanes=8, radix=4)"));
    CHECK(filter(256).family == KernelFamily::group);
}

TEST_CASE("records: a damaged one is skipped, costs no other, and is made again" * tag::asan) {
    Tuned tuned;
    FakeTask other{.times = {{1, 0.5}}, .size = 1000};
    other.plan(tuned.open(Tuning::missing));
    std::vector<std::string> damaged{std::string(100'000, '['), std::string(2 << 20, ' '), "null", "[1]"};
    Random random = seeded(4);
    for (std::size_t length = 0; length + 2 < tuned.text.size(); length += 7) {
        damaged.push_back(tuned.text.substr(0, length));
        std::ranges::generate(damaged.emplace_back(length, ' '), [&] { return static_cast<char>(random()); });
    }
    for (const std::string& text : damaged) {
        tuned.workspace.write(tuned.file, text);
        REQUIRE(tuned.task.plan(tuned.context) == 0);
        REQUIRE(other.plan(tuned.context) == 1);
        REQUIRE_FALSE(tuning_records(tuned.context).at(0).fault.empty());
    }
    tuned.workspace.write(fs::path(tuned.file).replace_extension("search").string(), damaged.back());
    CHECK(tuned.task.plan(tuned.open(Tuning::missing)) == 5);
    CHECK(tuned.workspace.text(tuned.file) == tuned.text);
}

TEST_CASE("records: a writer that is killed leaves the old file or the new" * tag::asan) {
    const Workspace workspace;
    const std::array contents{std::string(300'000, 'a'), std::string(200'000, 'b')};
    REQUIRE_FALSE(replace_file(workspace.path("record"), contents[0]));
    for (int microseconds = 100; microseconds < 10'000; microseconds += 331) {
        const pid_t child = fork();
        if (child == 0) {
            for (std::size_t i = 0;; ++i) {
                std::ignore = replace_file(workspace.path("record"), contents.at(i % 2));
            }
        }
        std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
        REQUIRE(std::ranges::count(contents, workspace.text("record")) == 1);
    }
}

TEST_CASE("records: their folder follows XDG, and tuning works without one" * tag::asan) {
    const ScopedVariable own("CLSIGNAL_TUNING_DIR", "");
    const ScopedVariable relative("XDG_DATA_HOME", "relative");
    const ScopedVariable read_only("HOME", "/proc");
    CHECK(runtime::read_settings({}).tuning_dir == "/proc/.local/share/clsignal/tuning");
    FakeTask task{.times = {{5, 0.5}}};
    {
        const ScopedVariable xdg("XDG_DATA_HOME", "/dev/null");
        const ScopedVariable home("HOME", "/tmp");
        CHECK(task.plan(TuningFolder::open(Tuning::missing)) == 5);
        CHECK(contains(task.description, "cannot write /dev/null/clsignal/tuning/example-gpu-3000-"));
    }
    const ScopedVariable missing("HOME", "");
    CHECK(task.plan(TuningFolder::open(Tuning::missing)) == 5);
    CHECK(contains(task.description, "neither HOME nor"));
}

}  // namespace
}  // namespace clsignal::test
