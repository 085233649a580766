// How a system that has nothing comes by its packages and tools, and what `make test` does without some.
#include <unistd.h>

#include <atomic>

#include "harness/support/base/hash.h"
#include "tests/helpers/loopback_server.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class FirstRun : public testing::Test, protected Project {
 protected:
  void script(const std::string& file, const std::string& body) const {
    write_file(path(file), "#!/bin/sh\n" + body + "\n", Access::executable);
  }

  // A copy of one in ci/, with the stand-ins of bin/ first on PATH.
  process::Result run_script(const std::string& name, const Strings& arguments, const std::string& whole = {}) const {
    write_file(path("ci/" + name), read_file(source_root() / "ci" / name), Access::executable);
    return process::run({path("ci/" + name),
                         arguments,
                         {{"PATH", path("bin").string() + ":" + environment_variable("PATH")}, {"WHOLE", whole}},
                         root()});
  }

  // All but helm are on PATH, and micromamba is not.
  process::Result install_helm(const std::string& mirror) const {
    script("bin/etcd", "echo 3.4.16");
    script("bin/kwok", "echo 0.8.0");
    for (const std::string name : {"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"})
      script("bin/" + name, "echo 1.34.3");
    return process::run({harness_binary(),
                         {"doctor", "--install"},
                         {{"PATH", path("bin")},
                          {"AICR_HARNESS_CACHE", path("cache")},
                          {"AICR_HARNESS_MIRROR", mirror},
                          {"AICR_HARNESS_PINNED_TOOLS", ""}}});
  }
};

TEST_F(FirstRun, AsksAptForPackagesByWhatTheyBring) {
  write("ci/packages.txt",
        "here <vector> none -\nhere sh none -\nbuild <no/such.h> old|new -\nextra /no/such more -\n");
  // An apt that offers only the second name, and whose package does not bring the header.
  script("bin/apt-cache", R"([ "$2" = old ] || echo ' Candidate: 1.0')");
  script("bin/apt-get", R"(echo "apt-get $*" >&2)");
  script("bin/sudo", R"(echo "through sudo" >&2; exec "$@")");
  const process::Result present = run_script("install-packages.sh", {"here"});
  EXPECT_EQ(present.status, 0);
  EXPECT_EQ(present.out + present.err, "");

  const process::Result lacking = run_script("install-packages.sh", {"build"});
  EXPECT_EQ(lacking.status, 3);
  EXPECT_THAT(lacking.err, AllOf(HasSubstr(" new more\n"), HasSubstr("lacks: <no/such.h>\n"), HasSubstr("conda.sh")));
  EXPECT_EQ(contains(lacking.err, "through sudo"), ::geteuid() != 0);
}

TEST_F(FirstRun, TakesEachToolFromItsRelease) {
  // helm's archive has a top folder, and crane's has none.
  script("top/helm", "echo v4.2.0");
  script("top/crane", "echo 0.21.6");
  const std::string helm = process::output_of({"tar", {"-cz", "top/helm"}, {}, root()});
  const std::string crane = process::output_of({"tar", {"-cz", "crane"}, {}, path("top")});
  std::atomic<bool> is_altered = true;
  const LoopbackServer mirror([&](const httplib::Request& request, httplib::Response& response) {
    const std::string& archive = request.path.starts_with("/get.helm.sh/helm-v4.2.0-") ? helm : crane;
    if (request.path.ends_with("/checksums.txt")) {
      for (const char* machine : {"arm64", "x86_64"})
        response.body += fmt::format("{}  go-containerregistry_Linux_{}.tar.gz\n", sha256_hex(crane), machine);
    } else {
      response.body = request.path.ends_with(".sha256sum") ? sha256_hex(archive) : archive + (is_altered ? "x" : "");
    }
  });
  const process::Result refused = install_helm(mirror.url());
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("does not match its published checksum"), HasSubstr("no go")));

  is_altered = false;
  const process::Result result = install_helm(mirror.url());
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(HasSubstr("4.2.0-release/bin/helm\n"), HasSubstr("0.21.6-release/bin/crane\n")));
}

TEST_F(FirstRun, BuildsHelmWithAGoThatAnOldOneFetchesWhereNoReleaseIsInReach) {
  script("made/helm", "echo v4.2.0");
  // As in a module, the new go is not executable.
  write("made/go", fmt::format(R"(#!/bin/sh
PATH=/usr/bin:/bin
[ "$1" = version ] && echo go version go1.26.8 && exit
case "$*" in install*" helm.sh/helm/v4/cmd/helm@v4.2.0") mkdir -p "$GOBIN" && cp {} "$GOBIN" ;; *) exit 1 ;; esac
)",
                               shell_quote(path("made/helm").native())));
  script("bin/go", fmt::format(R"(PATH=/usr/bin:/bin
[ "$1" = version ] && echo go version go1.19.8 && exit
[ "$1 $2" = "mod download" ] && mkdir -p "$GOMODCACHE/$4/bin" "$GOMODCACHE/$4/pkg/tool" && cp {} "$GOMODCACHE/$4/bin")",
                               shell_quote(path("made/go").native())));
  const process::Result result = install_helm("none");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("kubernetes-helm-4.2.0/bin/helm\n"));
}

class FirstRunOfTheTests : public FirstRun {
 protected:
  void SetUp() override {
    for (const char* name : {"bin/chromium", "bin/docker-registry"}) script(name, "");
    write("build/CTestTestfile.cmake", "add_test(Plain.Passes true)\nadd_test(OnClusterKwok.Fails false)\n");
  }
  void lack(const std::string& tools) const { script("build/aicr-unit-tests", "echo " + tools); }
};

TEST_F(FirstRunOfTheTests, LeavesOutOnlyWhatLacksItsToolsAndSaysSoAtTheEnd) {
  lack("");
  EXPECT_NE(run_script("test.sh", {"build"}).status, 0);
  lack("crane");
  EXPECT_NE(run_script("test.sh", {"build"}).status, 0);

  lack("etcd kwok");
  const process::Result result = run_script("test.sh", {"build"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, testing::ContainsRegex("0 tests failed out of 1.*Left out 1 of 2 tests.*etcd, kwok"));
}

TEST_F(FirstRunOfTheTests, AWholeRunFailsIfATestIsLeftOutOrSkipped) {
  lack("etcd");
  EXPECT_EQ(run_script("test.sh", {"build"}, "1").status, 3);

  lack("");
  write("build/CTestTestfile.cmake", "add_test(Plain.Passes true)\n");
  EXPECT_EQ(run_script("test.sh", {"build"}, "1").status, 0);
  for (const std::string property : {"SKIP_RETURN_CODE 1", "DISABLED ON"}) {
    write("build/CTestTestfile.cmake",
          fmt::format("add_test(A.B true)\nadd_test(C.D false)\nset_tests_properties(C.D PROPERTIES {})\n", property));
    EXPECT_EQ(run_script("test.sh", {"build"}, "1").status, 3) << property;
  }
}

}  // namespace
}  // namespace aicr::test
