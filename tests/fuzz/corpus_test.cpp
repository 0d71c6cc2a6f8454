// The fuzzer's seeds, which are valid, and the inputs with which it has found a fault, which are not.
#include "common/storage.hpp"
#include "fuzz/parsers.hpp"
#include "support/testing.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("fuzz: the corpus is taken or refused, whole and cut anywhere" * tag::asan) {
    const auto files = files_in(FIXTURES_DIR "/fuzz");
    REQUIRE(files.size() >= 4);
    for (const std::filesystem::path& path : files) {
        const std::string bytes = read_file(path, 1 << 20).value();
        CHECK_MESSAGE(feed_parser(bytes) == path.filename().string().starts_with("seed"), path);
        for (std::size_t length = 0; length < bytes.size(); ++length) {
            CHECK_NOTHROW(feed_parser(std::string_view(bytes).substr(0, length)));
        }
    }
}

}  // namespace
}  // namespace clsignal::test
