// When one answer of a cluster may serve another recipe, and when it may not.
#include "harness/kube/cluster/placer.h"

#include "harness/kube/cluster/resources.h"
#include "simulators/kwok/profiles.h"
#include "tests/helpers/fake_cluster.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

cluster::Workload system_deployment(const std::string& name, const std::string& container,
                                    const std::string& pod = "") {
  const std::string text = fmt::format(
      "{{kind: Deployment, metadata: {{name: {0}}}, spec: {{template: {{metadata: {{labels: {{app: {0}}}}}, spec: "
      "{{nodeSelector: {{aicr.run/node-type: system}}, containers: [{{{1}}}], {2}}}}}}}}}",
      name, container, pod);
  return cluster::Workload::from(data(text), "default", "app");
}

class PlacementCache : public testing::Test {
 protected:
  cluster::Observation place(const std::string& service, std::vector<cluster::Workload> workloads,
                             Values support = {}) {
    const cluster::SchedulingRequest request{.nodes = kwok::Profiles().nodes_for(service, "h100"),
                                             .set = {std::move(workloads), std::move(support)},
                                             .limits_critical_pods = service == "gke"};
    return answers_.place(request, fake.placer(), turn_);
  }

  // How many workloads the last question held, after `first` alone has been asked about.
  std::size_t asked_beside(const cluster::Workload& first, const cluster::Workload& second,
                           const Values& support = {}) {
    place("eks", {first}, support);
    place("eks", {first, second}, support);
    return fake.asked.back().set.workloads.size();
  }

  FakeCluster fake;

 private:
  cluster::PlacementCache answers_;
  std::mutex turn_;
};

TEST_F(PlacementCache, ServeOtherNodesUnderTheirOwnNames) {
  place("eks", {system_deployment("a", "")});
  EXPECT_THAT(place("aks", {system_deployment("a", "")}).at("Deployment default/a").nodes(),
              ElementsAre("aks-system-0"));
  EXPECT_EQ(fake.asked.size(), 1);
}

TEST_F(PlacementCache, DoNotServeWhereAdmissionDiffers) {
  const cluster::Workload critical = system_deployment("a", "", "priorityClassName: system-node-critical");
  place("eks", {critical});
  place("gke", {critical});
  EXPECT_EQ(fake.asked.size(), 2);
  const cluster::Workload named = system_deployment("a", "", "serviceAccountName: own");
  place("eks", {named}, {data("{kind: ServiceAccount, metadata: {name: own, namespace: default}}")});
  place("eks", {named}, {data("{kind: ServiceAccount, metadata: {name: other, namespace: default}}")});
  EXPECT_EQ(fake.asked.size(), 4);
}

TEST_F(PlacementCache, GiveWayToTheWholeSetWherePodsMayMeet) {
  const auto cpus = [](const char* name, int count) {
    return system_deployment(name, fmt::format("resources: {{requests: {{cpu: {}}}}}", count));
  };
  EXPECT_EQ(asked_beside(cpus("a", 8), cpus("b", 8)), 1);
  EXPECT_EQ(asked_beside(cpus("c", 8), cpus("d", 9)), 2);

  const auto port = [](const char* name, int number) {
    return system_deployment(name, fmt::format("ports: [{{containerPort: {}}}]", number), "hostNetwork: true");
  };
  EXPECT_EQ(asked_beside(port("e", 80), port("f", 81)), 1);
  EXPECT_EQ(asked_beside(port("g", 80), port("h", 80)), 2);

  const auto shuns = [](const char* name, const std::string& other) {
    return system_deployment(name, "",
                             "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                             "[{labelSelector: {matchLabels: {app: " +
                                 other + "}}}]}}");
  };
  EXPECT_EQ(asked_beside(cpus("i", 1), shuns("j", "j")), 1);
  EXPECT_EQ(asked_beside(cpus("k", 1), shuns("l", "k")), 2);

  const auto default_cpus = [](int count) {
    return data(
        fmt::format("{{kind: LimitRange, metadata: {{namespace: default}}, spec: {{limits: [{{type: Container, "
                    "default: {{cpu: {}}}}}]}}}}",
                    count));
  };
  EXPECT_EQ(asked_beside(system_deployment("q", ""), system_deployment("r", ""), {default_cpus(8)}), 1);
  EXPECT_EQ(asked_beside(system_deployment("s", ""), system_deployment("t", ""), {default_cpus(9)}), 2);

  const auto quota = [](int pods) {
    return data(
        fmt::format("{{kind: ResourceQuota, metadata: {{namespace: default}}, spec: {{hard: {{pods: {}}}}}}}", pods));
  };
  EXPECT_EQ(asked_beside(cpus("m", 1), cpus("n", 1), {quota(2)}), 1);
  EXPECT_EQ(asked_beside(cpus("o", 1), cpus("p", 1), {quota(1)}), 2);
}

TEST(PodRequests, CountSidecarsAndTheLargestInitContainer) {
  const cluster::Requests requests = cluster::requests_of(data(R"(
initContainers:
  - {restartPolicy: Always, resources: {requests: {cpu: 500m, memory: 1Ki}}}
  - {resources: {limits: {cpu: 2}}}
containers:
  - {resources: {requests: {cpu: 1, memory: 1e3}, limits: {cpu: 4}}})"));
  EXPECT_EQ(requests, (cluster::Requests{{"cpu", 2.5}, {"memory", 2024}, {"pods", 1}}));
  EXPECT_EQ(kube::parse_quantity("1GB"), std::nullopt);
}

}  // namespace
}  // namespace aicr::test
