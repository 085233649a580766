#include "harness/support/archive/tarball.h"

#include "harness/support/process/process.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

std::string small_tarball() {
  const TemporaryFolder folder;
  write_file(folder.path() / "top/a", "first");
  write_file(folder.path() / "top/deep/\u00E9", std::string(2 * limits::mebibyte, 'x'));
  write_file(folder.path() / "top/empty", "");
  fs::create_symlink("a", folder.path() / "top/link");
  return process::output_of({"tar", {"-cz", "--format=pax", "--sort=name", "-C", folder.path(), "top"}});
}

TEST(Tarball, GivesTheRegularFilesBelowItsTopFolder) {
  const tarball::Unpacked all = tarball::unpack(small_tarball(), 3 * limits::mebibyte);
  EXPECT_THAT(all.files,
              ElementsAre(testing::Pair("a", "first"), testing::Key("deep/\u00E9"), testing::Pair("empty", "")));
  EXPECT_EQ(all.fault, "");
  EXPECT_THAT(tarball::unpack(small_tarball(), limits::mebibyte, "a").files, ElementsAre(testing::Key("a")));
}

TEST(Tarball, IsExtractedWithoutWritingOutsideItsFolder) {
  const TemporaryFolder folder;
  write_file(folder.path() / "in/through", "text");
  write_file(folder.path() / "in/up", "text", Access::executable);
  fs::create_hard_link(folder.path() / "in/up", folder.path() / "in/twin");
  fs::create_directory(folder.path() / "outside");
  fs::create_symlink(folder.path() / "outside", folder.path() / "in/link");
  fs::create_symlink("../../../up", folder.path() / "in/climbing");
  process::output_of({"tar",
                      {"-cPf", "../all.tar", "--transform=s,^through,link/through,;s,^up,../up,", "climbing", "link",
                       "through", "up", "twin"},
                      {},
                      folder.path() / "in"});
  EXPECT_EQ(tarball::extract(folder.path() / "all.tar", folder.path() / "out"), "");
  EXPECT_THAT(list_files(folder.path() / "out"), ElementsAre("climbing", "link/through", "twin", "up"));
  EXPECT_THAT(list_folder(folder.path() / "outside"), testing::IsEmpty());
  EXPECT_EQ(fs::read_symlink(folder.path() / "out/climbing"), "up");
  EXPECT_TRUE(process::find_program(folder.path() / "out/twin"));
  EXPECT_NE(tarball::extract(folder.path() / "in/up", folder.path() / "none"), "");
}

TEST(Tarball, SaysWhenItIsDamagedOrTooLarge) {
  const std::string whole = small_tarball();
  EXPECT_EQ(tarball::unpack(whole, limits::mebibyte).fault, "it holds over 1 MiB");
  for (const std::string& bytes : Strings{"", "text", whole.substr(0, whole.size() / 2)})
    EXPECT_NE(tarball::unpack(bytes, 3 * limits::mebibyte).fault, "") << bytes.size();
}

}  // namespace
}  // namespace aicr::test
