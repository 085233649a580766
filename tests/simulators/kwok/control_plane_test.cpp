#include "tests/helpers/cluster.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

// The sockets of the cluster's processes that listen, as hexadecimal addresses.
Strings listening_addresses(const fs::path& run) {
  Strings inodes;
  for (const std::string& pid : list_folder("/proc")) {
    std::error_code gone;
    if (!parse_integer(pid) || fs::read_symlink("/proc/" + pid + "/cwd", gone) != run) continue;
    for (const std::string& fd : list_folder("/proc/" + pid + "/fd"))
      inodes.push_back(fs::read_symlink("/proc/" + pid + "/fd/" + fd, gone));
  }
  Strings addresses;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    for (const std::string& line : fs::exists(table) ? split_lines(read_file(table)) : Strings{}) {
      const Strings fields = split_words(line);
      if (fields[3] == "0A" && has(inodes, "socket:[" + fields[9] + "]"))
        addresses.push_back(split(fields[1], ':').front());
    }
  }
  return addresses;
}

TEST(OnClusterControlPlane, RemovesMoreObjectsThanOneRequestTakes) {
  Cluster cluster;
  for (int i = 0; i < 260; ++i) {
    const std::string metadata =
        fmt::format("{{name: m{}, namespace: default, labels: {{kept: '{}'}}}}", i, i % 26 == 0);
    ASSERT_TRUE(cluster.api().create(data("{apiVersion: v1, kind: ConfigMap, metadata: " + metadata + "}")).ok());
  }
  const std::string labelled = "/api/v1/namespaces/default/configmaps?labelSelector=kept";
  cluster.api().remove_all(labelled + "%3Dfalse");
  EXPECT_EQ(cluster.api().must("GET", labelled).json()["items"].size(), 10);
}

TEST(OnClusterControlPlane, RunsPodsOnLoopbackAloneAndLeavesNothing) {
  fs::path folder;
  {
    Cluster cluster;
    folder = cluster.plane().folder();
    cluster.add_nodes("eks", "gb200");
    // Each pod of this set waits for KWOK to make the one before it ready.
    const auto ordered = cluster::Workload::from(data(R"(
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {nodeSelector: {kubernetes.io/arch: arm64}, containers: [{name: db, image: db}]})"),
                                                 "store", "db");
    cluster.session().set_workloads({{ordered}, {}});
    const cluster::Outcome outcome = cluster.session().observe({ordered}).at(ordered.id());
    ASSERT_EQ(outcome.pods.size(), 3);
    EXPECT_THAT(outcome.pods[2].node, StartsWith("eks-gb200-"));

    EXPECT_THAT(listening_addresses(folder), ElementsAre("0100007F"));
    cluster::Endpoint stranger = cluster.plane().endpoint();
    stranger.token = "wrong";
    EXPECT_EQ(cluster::Api(stranger).send("GET", "/api/v1/nodes").status, 401);
  }
  EXPECT_FALSE(fs::exists(folder));
}

}  // namespace
}  // namespace aicr::test
