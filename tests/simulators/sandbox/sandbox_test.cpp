#include <fcntl.h>

#include "harness/support/cache/prune.h"
#include "simulators/sandbox/container.h"
#include "simulators/sandbox/image_store.h"
#include "simulators/sandbox/pod_network.h"
#include "tests/helpers/live_project.h"

namespace aicr::test {
namespace {

using namespace std::string_literals;

TEST(Dns, AnswersOnlyForAnAddressThatExists) {
  const auto reply_to = [](const std::string& name, char type) {
    const std::string query = "id\1\0\0\1\0\0\0\0\0\0"s + name + "\0\0"s + type + "\0\1"s;
    return sandbox::dns_reply(query, [](const std::string& asked) {
      return asked == "web.demo" ? std::optional("127.78.0.9"s) : std::nullopt;
    });
  };
  EXPECT_THAT(reply_to("\3WEB\4demo", 1),
              AllOf(StartsWith("id\x85\x80\0\1\0\1"s), testing::EndsWith("\x7f\x4e\0\x09"s)));
  EXPECT_THAT(reply_to("\3web\4demo", 28), StartsWith("id\x85\x80\0\1\0\0"s));
  EXPECT_THAT(reply_to("\5other", 1), StartsWith("id\x85\x83\0\1\0\0"s));
  EXPECT_EQ(reply_to("\77short", 1), "");
}

TEST(OnClusterSandbox, MountsNothingThroughALinkThatAContainerHasLeft) {
  const TemporaryFolder volume;
  fs::create_directory_symlink("/oldroot/tmp", volume.path() / "link");
  sandbox::ContainerSpec spec{.root = volume.path(), .command = {"/nothing"}};
  for (const char* target : {"/data", "/data/link/inner"})
    spec.mounts.push_back({Descriptor(::open(volume.path().c_str(), O_PATH)), target, false});
  EXPECT_THAT(error_of([&] { sandbox::start_container("false", spec, sandbox::PodNetwork(), volume.path() / "log"); }),
              HasSubstr("a link lies on the way"));
}

// Changes a byte of the largest file, which is the layer, in the time stamp of its gzip header.
void damage_layer_in(const fs::path& folder) {
  const Strings files = list_files(folder);
  const fs::path layer =
      folder / std::ranges::max(files, {}, [&](const std::string& each) { return fs::file_size(folder / each); });
  std::string bytes = read_file(layer, fs::file_size(layer));
  bytes[5] = static_cast<char>(bytes[5] ^ 1);
  write_file(layer, bytes);
}

TEST(OnClusterLiveImages, AreKeptByDigestAndNeverTakenUnderAnother) {
  const ControllerRegistry registry;
  const TemporaryFolder layout;
  registry.write_layout(layout.path(), {"widgets:1"});
  const auto error_for = [](const std::string& choice, const std::string& reference) {
    return error_of([&] { sandbox::ImageStore(choice).find(reference); });
  };
  const std::string other_digest = "@sha256:" + std::string(64, 'a');
  EXPECT_THAT(error_for("upstream", registry.image() + other_digest), StartsWith("image-unavailable"));
  EXPECT_THAT(error_for(layout.path(), "widgets:1" + other_digest), HasSubstr("has another digest"));
  EXPECT_EQ(sandbox::ImageStore(layout.path()).find("widgets:2"), nullptr);
  EXPECT_THAT(error_for(layout.path() / "blobs", "widgets:1"), StartsWith("missing-file"));

  const sandbox::Image pulled = *sandbox::ImageStore("upstream").find(registry.image());
  EXPECT_TRUE(is_file(pulled.root / "bin/redis-server"));
  damage_layer_in(registry.storage());
  damage_layer_in(layout.path());
  EXPECT_EQ(sandbox::ImageStore(layout.path()).find("docker.io/library/widgets:1@" + pulled.digest)->root, pulled.root);

  prune_cache(0);
  EXPECT_FALSE(fs::exists(pulled.root));
  EXPECT_THAT(error_for("upstream", registry.image()), HasSubstr("checksum"));
  EXPECT_THAT(error_for(layout.path(), "widgets:1"), HasSubstr("checksum"));
}

}  // namespace
}  // namespace aicr::test
