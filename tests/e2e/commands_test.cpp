// recipe, query, matrix and bundle, as a user runs them.
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class Commands : public testing::Test, protected Project {
 protected:
  process::Result run(std::string_view line) const { return harness(split_words(line)); }

  // Runs a script of the bundle with a helm that only records its arguments, one to a line.
  process::Result deploy(const Strings& arguments, const std::string& failing = "none") const {
    write_file(path("bin/helm"),
               "#!/bin/sh\n[ \"$1\" = version ] && exec echo v3.19\nprintf '%s\\n' \"$@\" >>\"$CALLS\"\n[ "
               "\"${PWD##*/}\" != \"$FAILING\" ]\n",
               Access::executable);
    return process::run({path("out/deploy.sh"),
                         arguments,
                         {{"PATH", path("bin").string() + ":" + environment_variable("PATH")},
                          {"CALLS", path("calls")},
                          {"FAILING", failing}},
                         root()});
  }
};

TEST_F(Commands, TakeAicrsFlagsAndAliases) {
  EXPECT_EQ(data(run("recipe --service EKS --gpu h100 --os al2023 --nodes 3").out)["criteria"],
            data("{service: eks, accelerator: h100, intent: any, os: amazonlinux, platform: any, nodes: 3}"));
  EXPECT_EQ(run("query --service eks --selector .components.gpu.values.agent.mode").out, "shared\n");
  const process::Result miss = run("query --service eks --selector components.gpx");
  EXPECT_EQ(miss.status, 3);
  EXPECT_THAT(miss.err, HasSubstr("did you mean 'gpu'?"));
}

TEST_F(Commands, RefuseBadUsageWithStatusTwo) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"recipe --service ekss", "did you mean 'eks'?"},
      {"recipe --service eks --service gke", "given twice"},
      {"recipe --service any", "names nothing"},
      {"recipe --servce eks", "did you mean '--service'?"},
      {"matrix --format xml", "no format 'xml'"},
      {"bundle -r r.yaml --attest", "not implemented"},
      {"bundle -r recipes/overlays/eks.yaml --deployer argocd-helm", "set AICR_BIN"},
      {"bundle -r r.yaml", "cannot read r.yaml"},
      {"golden chek", "did you mean 'check'?"},
      {"matrix --recipes nowhere", "no registry.yaml"}};
  for (const auto& [line, words] : cases) {
    const process::Result result = run(line);
    EXPECT_EQ(result.status, 2) << line;
    EXPECT_THAT(result.err, HasSubstr(words));
  }
}

TEST_F(Commands, ReportATreeThatDoesNotLoadAsJsonToo) {
  write("recipes/overlays/eks.yaml", "spec:\n  criteria: [\n");
  for (const char* command : {"matrix", "golden check", "qualify"}) {
    EXPECT_EQ(run(command).status, 2) << command;
    const Value finding = harness_json(split_words(command))["findings"].items().at(0);
    EXPECT_EQ(finding["file"].text(), "recipes/overlays/eks.yaml");
    EXPECT_EQ(finding["line"].as_integer(), 2);
  }
}

TEST_F(Commands, GiveTheSameBytesOnAnyNumberOfThreads) {
  use_own_recipes();
  EXPECT_TRUE(run("matrix --format json --jobs 1").out == run("matrix --format json --jobs 7").out);
  run("golden update --jobs 1");
  EXPECT_EQ(harness_json({"golden", "update", "--jobs", "7"})["written"], data("[]"));
}

TEST_F(Commands, ListEveryCombinationWithRefusalsAsNull) {
  overlay("gke-cos", "criteria: {service: gke, os: cos}");
  const Value matrix = harness_json({"matrix"});
  ASSERT_EQ(matrix["combinations"].size(), 12599);
  for (const Value& combination : matrix["combinations"].items()) {
    const bool refused =
        combination["criteria"]["service"].text() == "gke" && combination["criteria"]["os"].text() == "any";
    ASSERT_EQ(matrix["recipes"][combination["recipe"].text()].exists(), !refused);
  }
}

TEST_F(Commands, WriteBundlesThatPassShellcheckAndTheirChecksums) {
  run("recipe --service eks --intent training -o recipe.json");
  for (const std::string deployer : {"helm", "helmfile", "argocd", "flux"}) {
    ASSERT_EQ(run("bundle -r recipe.json -o " + deployer + " -d " + deployer).status, 0);
    EXPECT_TRUE(process::run({"sha256sum", {"--check", "checksums.txt"}, {}, path(deployer)}).ok());
  }
  const process::Result checked =
      process::run({"shellcheck", {"deploy.sh", "001-certs/install.sh", "003-tuning/install.sh"}, {}, path("helm")});
  EXPECT_TRUE(checked.ok()) << checked.out;
}

TEST_F(Commands, ReplaceAnEarlierBundleButKeepTheUsersFiles) {
  run("bundle -r recipes/overlays/eks-training.yaml -o out");
  write("out/001-notes/mine.txt", "keep");
  run("bundle -r recipes/overlays/eks.yaml -o out");
  EXPECT_FALSE(is_folder(path("out/003-tuning")));
  EXPECT_TRUE(is_file(path("out/001-notes/mine.txt")));

  write("mine/README.md", "# Our notes on aicr\n");
  write("mine/thesis.txt", "keep");
  write("mine/checksums.txt", process::output_of({"sha256sum", {"README.md", "thesis.txt"}, {}, path("mine")}));
  run("bundle -r recipes/overlays/eks.yaml -o mine");
  EXPECT_TRUE(is_file(path("mine/thesis.txt")));
}

TEST_F(Commands, DeployInOrderAndStopAtAFailure) {
  run("bundle -r recipes/overlays/eks-training.yaml -o out");
  EXPECT_EQ(deploy({"--retries", "0"}, "002-gpu").status, 1);
  EXPECT_THAT(read("calls"), AllOf(HasSubstr("--repo\nhttps://charts.example.com\n"), HasSubstr("--wait\n"),
                                   Not(HasSubstr("tuning"))));
  EXPECT_EQ(deploy({"--retries", "0", "--best-effort"}, "002-gpu").status, 1);
  EXPECT_THAT(read("calls"), HasSubstr("tuning"));
  EXPECT_EQ(deploy({"--no-wait"}).status, 0);
}

TEST_F(Commands, KeepARecipesTextOutOfCommandsAndOtherFolders) {
  const std::string hostile = "x'; touch ../../pwned; $(touch ../../pwned) #";
  replace("recipes/registry.yaml", "defaultNamespace: gpu", "defaultNamespace: \"" + hostile + "\"");
  replace("recipes/registry.yaml", "v1.2.0", "\"" + hostile + "\"");
  run("bundle -r recipes/overlays/eks.yaml -o out");
  EXPECT_EQ(deploy({}).status, 0);
  EXPECT_THAT(split_lines(read("calls")), Contains(hostile).Times(2));
  EXPECT_FALSE(is_file(path("pwned")));

  overlay(
      "eks",
      "criteria: {service: eks}\ncomponentRefs: [{name: ../../up, type: Helm, namespace: a, source: s, version: '1'}]");
  EXPECT_THAT(run("bundle -r recipes/overlays/eks.yaml -o out -d flux").err, HasSubstr("[bad-name]"));
  EXPECT_EQ(run("golden update").status, 2);
}

}  // namespace
}  // namespace aicr::test
