// How `kwok test` gets its programs, and what it says where it cannot.
#include <re2/re2.h>

#include <atomic>

#include "harness/support/base/hash.h"
#include "simulators/kwok/control_plane.h"
#include "tests/helpers/loopback_server.h"
#include "tests/helpers/on_cluster_kwok.h"

namespace aicr::test {
namespace {

TEST_F(OnClusterKwok, SaysWhatToInstallWhereItCannot) {
  process::Command bare = command("kwok test sound");
  bare.environment = {{"AICR_HARNESS_CACHE", path("empty")}, {"PATH", path("nowhere")}};
  const process::Result result = process::run(bare);
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, AllOf(HasSubstr("micromamba is missing"), HasSubstr("or put helm")));
}

TEST_F(OnClusterKwok, KeepsTheReasonWhyAnInstallFailed) {
  // The real one is silent under --quiet, and ends with general advice.
  write_file(path("bin/micromamba"), R"(#!/bin/sh
case "$*" in *--quiet*) exit 1 ;; esac
printf 'Could not resolve host\nIf it goes on,\nclean the cache,\nor report it.\n' >&2
exit 1
)",
             Access::executable);
  process::Command offline = command("kwok test sound");
  offline.environment = {{"AICR_HARNESS_CACHE", path("empty")}, {"PATH", path("bin")}};
  const process::Result result = process::run(offline);
  EXPECT_EQ(result.status, 3);
  std::string output_file;
  ASSERT_TRUE(RE2::PartialMatch(result.err, R"(\(see ([^)]+)\), and)", &output_file)) << result.err;
  EXPECT_THAT(read_file(output_file), HasSubstr("Could not resolve host"));
}

// Kubernetes 1.99.1 is published on loopback. Its programs say so, and hand all else to the pinned ones.
class OnClusterReleases : public OnClusterKwok {
 protected:
  void SetUp() override {
    OnClusterKwok::SetUp();
    programs_ = kwok::require_programs();
    fs::remove(path("cache/tools"));
    fs::create_directory(path("cache/tools"));
    for (const auto& [name, program] : programs_) {
      const fs::path prefix = program.parent_path().parent_path();
      if (!fs::exists(path("cache/tools") / prefix.filename()))
        fs::create_directory_symlink(prefix, path("cache/tools") / prefix.filename());
    }
  }

  process::Result test_on(const std::string& versions) const {
    process::Command run = command("kwok test --charts charts sound --format json --kube-version " + versions);
    run.environment["AICR_HARNESS_MIRROR"] = server_.url();
    run.environment["PATH"] = path("nowhere");
    return process::run(run);
  }

  std::atomic<bool> has_wrong_checksum = false;
  std::atomic<bool> is_cut = false;

 private:
  void serve(const httplib::Request& request, httplib::Response& response) const {
    if (request.path.ends_with("/stable.txt") || request.path.ends_with("/stable-1.99.txt"))
      return response.set_content("v1.99.1\n", "text/plain");
    const std::string name(without_suffix(after_last(request.path, '/'), ".sha256"));
    response.status = request.path.starts_with("/dl.k8s.io/release/v1.99.1/bin/linux/") ? 200 : 404;
    if (response.status != 200) return;

    const std::string program =
        fmt::format("#!/bin/sh\n[ \"$1\" = --version ] && echo Kubernetes v1.99.1 && exit\nexec {} \"$@\"\n",
                    shell_quote(programs_.at(name).native()));
    if (request.path.ends_with(".sha256"))
      return response.set_content(sha256_hex(has_wrong_checksum ? "other" : program), "text/plain");
    response.set_content_provider(program.size(), "application/octet-stream",
                                  [this, program](std::size_t, std::size_t, httplib::DataSink& sink) {
                                    sink.write(program.data(), is_cut ? program.size() / 2 : program.size());
                                    return !is_cut;
                                  });
  }

  kwok::Programs programs_;
  LoopbackServer server_{
      [this](const httplib::Request& request, httplib::Response& response) { serve(request, response); }};
};

TEST_F(OnClusterReleases, ThatCannotBeHadAreGapsAndLeaveNothing) {
  const Strings before = list_folder(path("cache/tools"));
  const auto expect_gap = [&](const std::string& version, const std::string& reason) {
    const process::Result result = test_on(version);
    EXPECT_EQ(result.status, 3) << reason;
    EXPECT_THAT(result.out, AllOf(HasSubstr(reason), Not(HasSubstr("On Kubernetes"))));
    EXPECT_EQ(list_folder(path("cache/tools")), before) << reason;
  };
  expect_gap("1.98.0", "HTTP 404");
  has_wrong_checksum = true;
  expect_gap("1.99", "does not match its published checksum");
  has_wrong_checksum = false;
  is_cut = true;
  expect_gap("1.99.1", "no answer");
  EXPECT_EQ(test_on("latest").status, 2);

  process::Command charts = command("charts check --charts charts --api-server --kube-version 1.98.0");
  charts.environment["PATH"] = path("nowhere");
  EXPECT_EQ(process::run(charts).status, 3);
}

TEST_F(OnClusterReleases, AreRunAndNamedAsTheySayTheyAre) {
  write("charts/app-1.0.0/templates/new.yaml",
        "{{ if semverCompare \">= 1.99-0\" .Capabilities.KubeVersion.Version }}\n{apiVersion: v1, kind: Secret, "
        "metadata: {name: a}, data: {a: not base64}}\n{{ end }}\n");
  const process::Result result = test_on("floor,newest");
  EXPECT_EQ(result.status, 1) << result.out;
  const Value report = yaml::read_json(result.out);
  Strings outcomes;
  for (const Value& recipe : report["recipes"].items())
    outcomes.push_back(recipe["kubernetes"].text() + " " + recipe["result"].text());
  EXPECT_THAT(outcomes, ElementsAre(tools::kubernetes_version() + " passed", "1.99.1 failed"));
  EXPECT_THAT(report["findings"].items().at(0)["message"].text(), HasSubstr("(on Kubernetes 1.99.1)"));

  keep_two_recipes();
  fs::remove(path("recipes/overlays/loose-job.yaml"));
  write("report.json", result.out);
  EXPECT_EQ(qualified("--charts charts --kwok-results report.json"), "failed");
  write("aicr-harness.yaml",
        "{apiVersion: aicr-harness/v1, kind: Policy, spec: {kubernetesVersions: ['1.34', '1.97'], severities: "
        "{server-refused: note}}}");
  EXPECT_EQ(qualified("--charts charts --kwok-results report.json"), "could-not-run") << "nothing has run on 1.97";
}

}  // namespace
}  // namespace aicr::test
