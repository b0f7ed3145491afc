#include <filesystem>
#include <iterator>
#include <string>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/output_files.hpp>
#include <komet/io/process.hpp>
#include <komet/io/text.hpp>

#include "support/scratch_folder.hpp"

namespace komet::detail {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Outputs : public testing::Test {
 protected:
  [[nodiscard]] auto file_count() const { return std::distance(fs::directory_iterator(folder_.path()), {}); }

  static void write_whole(const fs::path& name, std::string_view text) {
    OutputFiles outputs;
    outputs.add(name).file().write(text);
    outputs.commit();
  }

  test::ScratchFolder folder_;
};

TEST_F(Outputs, AppearOnlyOnCommit) {
  OutputFiles outputs;
  outputs.add(folder_ / "a").file().write("one");
  outputs.add(folder_ / std::string(255, 'b')).file().write("two");
  EXPECT_FALSE(fs::exists(folder_ / "a"));
  outputs.commit();
  EXPECT_EQ(folder_.read("a"), "one");
  EXPECT_EQ(folder_.read(std::string(255, 'b')), "two");
  EXPECT_EQ(file_count(), 2);
}

TEST_F(Outputs, AbandonedLeaveTheOlderFileAndNoLitter) {
  OutputFiles().add(folder_.write("a", "older")).file().write("newer");
  EXPECT_EQ(folder_.read("a"), "older");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Outputs, CanBeRemovedWithoutUnwinding) {
  OutputFiles outputs;
  outputs.add(folder_ / "a");
  EXPECT_EQ(file_count(), 1);
  remove_unfinished_files();
  EXPECT_EQ(file_count(), 0);
}

TEST_F(Outputs, KeepThePermissionsOfTheFileReplaced) {
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder_.write("a", "older"), private_file);
  write_whole(folder_ / "a", "newer");
  EXPECT_EQ(folder_.read("a"), "newer");
  EXPECT_EQ(fs::status(folder_ / "a").permissions(), private_file);
}

TEST_F(Outputs, GoThroughALinkEvenIfItDangles) {
  fs::create_symlink("target", folder_ / "link");
  for (const char* text : {"first", "second"}) {
    write_whole(folder_ / "link", text);
    EXPECT_TRUE(fs::is_symlink(folder_ / "link"));
    EXPECT_EQ(folder_.read("target"), text);
  }
}

TEST_F(Outputs, GoIntoAPipeInPlace) {
  const fs::path pipe = folder_ / "pipe";
  ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  const int reader = ::open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  write_whole(pipe, "rows");
  std::string heard(4, '\0');
  EXPECT_EQ(::read(reader, heard.data(), heard.size()), 4);
  ::close(reader);
  EXPECT_EQ(heard, "rows");
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST_F(Outputs, ContinueAnOpenDescriptor) {
  File log = File::create(folder_ / "log");
  log.write("before, ");
  write_whole("/dev/fd/" + std::to_string(log.descriptor()), "rows");
  EXPECT_EQ(folder_.read("log"), "before, rows");
}

TEST_F(Outputs, MayNotBeAnInputOrEachOther) {
  fs::create_hard_link(folder_.write("input", "data"), folder_ / "twin");
  fs::create_directory_symlink(".", folder_ / "here");
  OutputFiles outputs({folder_ / "input"});
  EXPECT_THAT([&] { outputs.add(folder_ / "twin"); }, ThrowsMessage<UsageError>(HasSubstr("the input")));
  outputs.add(folder_ / "new");
  EXPECT_THAT([&] { outputs.add(folder_ / "here/new"); }, ThrowsMessage<UsageError>(HasSubstr("same file")));
  outputs.add("/dev/null");
  EXPECT_NO_THROW(outputs.add("/dev/null"));
}

TEST_F(Outputs, WithAnImpossibleNameAreRefusedAtOnce) {
  fs::create_symlink("loop", folder_ / "loop");
  for (const fs::path& name : {folder_ / "absent/a", folder_.path(), folder_ / "", folder_ / "loop",
                               folder_ / std::string(256, 'b')}) {
    EXPECT_THAT([&] { OutputFiles().add(name); }, ThrowsMessage<Error>(HasSubstr(name.native())));
  }
}

TEST(Quantities, ReadEasily) {
  EXPECT_EQ(count_text(Index{999}), "999");
  EXPECT_EQ(count_text(Index{1'249'975'000}), "1,249,975,000");
  EXPECT_EQ(size_text(1000), "1000 bytes");
  EXPECT_EQ(size_text(1.5 * 1024 * 1024), "1.5 MiB");
  EXPECT_EQ(duration_text(185), "3 min 05 s");
  EXPECT_EQ(duration_text(7800), "2 h 10 min");
}

}  // namespace
}  // namespace komet::detail
