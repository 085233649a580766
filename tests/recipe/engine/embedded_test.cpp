#include "harness/recipe/engine/embedded.h"

#include <elf.h>

#include <cstring>

#include "harness/recipe/engine/staging.h"
#include "harness/support/base/hash.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

// An ELF image with the table that Go's `embed` leaves.
std::string program_with(const std::map<std::string, std::string>& files) {
  constexpr std::uint64_t base = 0x400000;
  constexpr std::size_t table = sizeof(Elf64_Ehdr) + sizeof(Elf64_Phdr);
  std::vector<std::uint64_t> words{base + table + 24, files.size(), files.size()};
  const std::uint64_t strings_at = base + table + 24 + 48 * files.size();
  std::string strings;
  for (const auto& [name, text] : files) {
    append(words,
           {strings_at + strings.size(), name.size(), strings_at + strings.size() + name.size(), text.size(), 1, 2});
    strings += name + text;
  }
  std::string image(table + 8 * words.size(), '\0');
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_phoff = sizeof header;
  header.e_phentsize = sizeof(Elf64_Phdr);
  header.e_phnum = 1;
  const Elf64_Phdr segment{PT_LOAD, PF_R, 0, base, base, image.size() + strings.size(), 0, 0};
  std::memcpy(image.data(), &header, sizeof header);
  std::memcpy(image.data() + sizeof header, &segment, sizeof segment);
  std::memcpy(image.data() + table, words.data(), 8 * words.size());
  return image + strings;
}

TEST(EmbeddedTree, IsReadOnlyFromAWholeTableThatHoldsATree) {
  const std::string program = program_with({{"overlays/", ""}, {"overlays/base.yaml", "a"}, {"registry.yaml", "b"}});
  EXPECT_EQ(engine::embedded_tree(program),
            Value::map({{"overlays/base.yaml", sha256_hex("a")}, {"registry.yaml", sha256_hex("b")}}));
  for (std::size_t size = 0; size < program.size(); ++size)
    EXPECT_EQ(engine::embedded_tree(program.substr(0, size)).size(), 0);
  EXPECT_EQ(engine::embedded_tree(program_with({{"registry.yaml", "b"}})).size(), 0);
}

TEST(Staging, HandsOverOnlyWhatDiffersAndMasksWhatIsGone) {
  const Project project;
  std::map<std::string, std::string> built_in;
  for (const std::string& name : list_files(project.path("recipes"))) built_in[name] = project.read("recipes/" + name);
  write_file(project.path("aicr"), program_with(built_in), Access::executable);
  const engine::Program program(project.path("aicr"));
  EXPECT_TRUE(engine::stage_tree(tree::Tree(project.tree()), program, "--data", project.path("data")).empty());

  project.replace("recipes/components/gpu/values.yaml", "info", "debug");
  fs::remove(project.path("recipes/overlays/eks-training.yaml"));
  fs::remove(project.path("recipes/components/certs/values.yaml"));
  ASSERT_FALSE(engine::stage_tree(tree::Tree(project.tree()), program, "--data", project.path("data")).empty());
  EXPECT_EQ(list_files(project.path("data")), (Strings{"components/certs/values.yaml", "components/gpu/values.yaml",
                                                       "overlays/eks-training.yaml", "registry.yaml"}));
  EXPECT_EQ(data(project.read("data/overlays/eks-training.yaml"))["spec"], data("{}"));
  EXPECT_EQ(data(project.read("data/registry.yaml"))["components"], data("[]"));
}

TEST(Staging, AddsALayersProfileValuesToTheTreesOverlayWhereAicrWould) {
  const Project project;
  project.overlay("eks", "criteria: {service: eks}\nprofile: {name: stack, default: a, values: {a: {}}}");
  project.write("layer/registry.yaml", "components: []");
  project.write("layer/overlays/eks.yaml", "{metadata: {name: eks}, spec: {profile: {name: stack, values: {b: {}}}}}");
  write_file(project.path("aicr"), program_with({}), Access::executable);
  const auto staged_values = [&] {
    const tree::Tree tree({.recipes = project.path("recipes"), .data = project.path("layer")});
    engine::stage_tree(tree, engine::Program(project.path("aicr")), "--external-only", project.path("data"));
    return data(project.read("data/overlays/eks.yaml"))["spec"]["profile"]["values"].keys();
  };
  EXPECT_THAT(staged_values(), ElementsAre("b"));
  project.replace("recipes/registry.yaml", "v1alpha2", "v1beta1");
  EXPECT_THAT(staged_values(), ElementsAre("a", "b"));
}

}  // namespace
}  // namespace aicr::test
