#include "harness/kube/health/health.h"

#include "harness/support/yaml/merge.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

using health::Outcome;
using health::Snapshot;

// The component `app` has the Deployment demo/server, the DaemonSet demo/agent and a cluster-scoped CRD for Widget.
// In its check, the first operation stands on line 6 and each further one on the next.
class HealthCheck : public testing::Test {
 protected:
  HealthCheck() {
    add(workload("Deployment", "server"));
    add(workload("DaemonSet", "agent"));
    add(data(R"(
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Cluster
        names: {kind: Widget}
        versions:
          - name: v1
            schema:
              openAPIV3Schema: {properties: {status: {properties: {state: {enum: [ready, broken]}, conditions: {}}}}}
          - {name: v1beta1, served: false})"));
  }

  static Value workload(std::string_view kind, std::string_view name) {
    return data(fmt::format(R"(
      apiVersion: apps/v1
      kind: {0}
      metadata: {{name: {1}, labels: {{app: {1}}}}}
      spec:
        selector: {{matchLabels: {{app: {1}}}}}
        template: {{metadata: {{labels: {{app: {1}}}}}, spec: {{containers: [{{name: main}}]}}}})",
                            kind, name));
  }
  static Value widget(std::string_view name, std::string_view status = "null") {
    return data(fmt::format("{{apiVersion: example.com/v1, kind: Widget, metadata: {{name: {}}}}}", name))
        .with("status", data(status).or_absent());
  }
  void add(const Value& object, const char* component = "app") { cluster_.add(object, {component, "demo"}); }

  static std::string step(std::string_view verb, std::string_view kind, std::string_view metadata,
                          std::string_view rest = {}) {
    std::string_view api_version = kind == "Deployment" || kind.ends_with("Set") ? "apps/v1" : "v1";
    if (kind == "Widget" || kind == "Gadget") api_version = "example.com/v1";
    if (kind == "CustomResourceDefinition") api_version = "apiextensions.k8s.io/v1";
    return fmt::format("{}: {{resource: {{apiVersion: {}, kind: {}, metadata: {{{}}}, {}}}}}", verb, api_version, kind,
                       metadata, rest);
  }
  static std::string server(std::string_view rest = "status: {(availableReplicas > `0`): true}") {
    return step("assert", "Deployment", "name: server, namespace: demo", rest);
  }
  static std::string agent(std::string_view status) {
    return step("assert", "DaemonSet", "name: agent, namespace: demo", fmt::format("status: {{{}}}", status));
  }
  static std::string no_pod(std::string_view status, std::string_view labels = {}) {
    return step("error", "Pod", fmt::format("namespace: demo, labels: {{{}}}", labels),
                fmt::format("status: {{{}}}", status));
  }

  static Value ref_with(const std::string& text) {
    return Value::map({{"name", "app"}, {"healthCheckAsserts", Value(text, {make_source("check.yaml", text)})}});
  }
  static Value ref_of(const Strings& operations) {
    std::string text = "apiVersion: chainsaw.kyverno.io/v1alpha1\nkind: Test\nspec:\n  steps:\n  - try:\n";
    for (const std::string& operation : operations) text += fmt::format("    - {}\n", operation);
    return ref_with(text);
  }

  Outcome run(const Value& ref) const { return health::Checks().run(ref, cluster_); }
  // Every finding in brief, with its advice.
  Strings said(const Value& ref) const { return lines_of(run(ref)); }
  Strings audited(const Values& refs) const { return lines_of(health::Checks().audit(refs, cluster_)); }
  // Beside a step that notices all of the agent.
  Strings audited_with_agent(Strings operations) const {
    operations.push_back(agent("(numberReady > `0`): true"));
    return audited({ref_of(operations)});
  }

  // The Widget main, of which the operator `server` makes the DaemonSet demo/operand.
  void add_operand() {
    cluster_.add(widget("main", "{state: ready}"), {.component = "app", .operator_id = "Deployment server"});
    cluster_.add(workload("DaemonSet", "operand"), {"app", "demo", true, "Widget main"});
  }

  static Strings lines_of(const Outcome& outcome) {
    Strings lines;
    for (const Findings* findings : {&outcome.faults, &outcome.failures, &outcome.limits}) {
      for (Finding finding : *findings) {
        finding.message = finding.text();
        finding.advice.clear();
        lines.push_back(brief(finding));
      }
    }
    return lines;
  }
  Strings check(const Strings& operations) const { return said(ref_of(operations)); }
  // With a sound first operation, so that `operation` stands on line 7.
  Strings beside_server(const std::string& operation) const { return check({server(), operation}); }

  static auto only(const char* start, const char* part = "") {
    return ElementsAre(AllOf(StartsWith(start), HasSubstr(part)));
  }

  Snapshot cluster_;
};

TEST_F(HealthCheck, PassesASoundCheckAndCountsItsOperations) {
  const Value ref = ref_of({server(), agent("(numberReady > `0`): true"), no_pod("phase: Pending"),
                            step("assert", "CustomResourceDefinition", "name: widgets.example.com",
                                 R"x(status: {"(conditions[?type == 'Established'])": [{status: "True"}]})x")});
  EXPECT_THAT(said(ref), IsEmpty());
  EXPECT_EQ(run(ref).evaluated, 4);
  EXPECT_EQ(health::Checks().listings(ref).front().kind, "CustomResourceDefinition");
  EXPECT_EQ(health::Checks().listings(ref).back(), (health::Listing{"v1", "Pod", "demo"}));
  EXPECT_THAT(said(Value::map({{"name", "app"}})), IsEmpty());
}

TEST_F(HealthCheck, FindsAWorkloadUnderAnotherNameKindOrNamespace) {
  const char* absent = "health-check-target check.yaml:6";
  EXPECT_THAT(check({step("assert", "Deployment", "name: app-server, namespace: demo")}),
              only(absent, "did you mean Deployment demo/server?"));
  EXPECT_THAT(check({step("assert", "DaemonSet", "name: server, namespace: demo")}),
              only(absent, "did you mean Deployment demo/server?"));
  EXPECT_THAT(check({step("assert", "Deployment", "name: server, namespace: other")}),
              only(absent, "did you mean Deployment demo/server?"));
  EXPECT_THAT(check({step("assert", "Deployment", "namespace: demo, labels: {app: web}")}), only(absent, "app=web"));
  EXPECT_THAT(check({step("assert", "Deployment", "namespace: demo, labels: {app: server}")}), IsEmpty());
  EXPECT_THAT(beside_server(step("error", "Deployment", "name: optional, namespace: demo")), IsEmpty());
}

TEST_F(HealthCheck, FindsACustomResourceCrdOrKindThatNothingMakes) {
  const char* absent = "health-check-target check.yaml:7";
  add(widget("setup"));
  cluster_.mark_unmodelled(widget("other"), {"elsewhere", "far"});
  EXPECT_THAT(beside_server(step("assert", "Widget", "name: setup")), IsEmpty());
  EXPECT_THAT(beside_server(step("assert", "Widget", "name: tuning")), only(absent, "app makes setup"));
  EXPECT_THAT(beside_server(step("assert", "Gadget", "name: setup")), only(absent, "makes no Gadget setup"));
  EXPECT_THAT(beside_server(step("assert", "CustomResourceDefinition", "name: widget.example.com")),
              only(absent, "did you mean CustomResourceDefinition widgets.example.com?"));
  EXPECT_THAT(beside_server(step("assert", "Service", "name: web, namespace: demo")), only(absent));
  EXPECT_THAT(beside_server(step("assert", "Secret", "name: tls, namespace: demo")), only("health-check-limit"));
}

TEST_F(HealthCheck, CountsWhatOperatorsMakeAndStatesALimitWithNoModel) {
  const std::string operand = step("assert", "StatefulSet", "name: store, namespace: demo");
  add(widget("main"));
  EXPECT_THAT(beside_server(operand), only("health-check-target"));
  Snapshot modelled = cluster_;
  cluster_.mark_unmodelled(widget("main"), {"app", "demo"});
  EXPECT_THAT(beside_server(operand), only("health-check-limit check.yaml:7", "what is made of the Widget main"));
  EXPECT_EQ(run(ref_of({server(), operand})).evaluated, 1);
  EXPECT_THAT(beside_server(step("assert", "Widget", "name: tuning")), only("health-check-target"));
  EXPECT_THAT(beside_server(step("assert", "Gadget", "name: main")), only("health-check-target"));
  EXPECT_THAT(check({step("assert", "Deployment", "name: servre, namespace: demo")}), only("health-check-target"));
  modelled.add(workload("StatefulSet", "store"), {"app", "demo", true});
  cluster_ = modelled;
  EXPECT_THAT(beside_server(operand), IsEmpty());
}

TEST_F(HealthCheck, KnowsThatANewStatefulSetHasOneRevision) {
  add(workload("StatefulSet", "store"));
  const auto revisions = [&](const std::string& comparison) {
    const std::string expression = "(status.currentRevision " + comparison + " status.updateRevision): true";
    return beside_server(step("assert", "StatefulSet", "name: store, namespace: demo", expression));
  };
  EXPECT_THAT(revisions("=="), IsEmpty());
  EXPECT_THAT(revisions("!="), Not(IsEmpty()));
}

TEST_F(HealthCheck, JudgesNothingOfAComponentWhoseChartIsMissing) {
  cluster_ = {};
  cluster_.mark_incomplete("app", "its chart is not at hand");
  const Outcome outcome = run(ref_of({server(), no_pod("phase: Pending")}));
  EXPECT_THAT(outcome.faults, IsEmpty());
  EXPECT_THAT(brief(outcome.limits), ElementsAre(HasSubstr("not at hand"), HasSubstr("not at hand")));
  EXPECT_EQ(outcome.evaluated, 0);
}

TEST_F(HealthCheck, FindsWhatContradictsTheKind) {
  const char* never = "health-check-never-passes check.yaml:7";
  add(widget("main"));
  EXPECT_THAT(beside_server(step("assert", "Widget", "name: main, namespace: demo")), only(never, "cluster-scoped"));
  EXPECT_THAT(beside_server(step("assert", "ClusterRole", "name: a, namespace: demo")), only(never, "cluster-scoped"));
  EXPECT_THAT(beside_server(step("assert", "DaemonSet", "name: agent")), only(never, "give its namespace"));
  EXPECT_THAT(beside_server(replace_all(step("assert", "Widget", "name: main"), "/v1", "/v1beta1")),
              only(never, "use v1"));
  EXPECT_THAT(beside_server(step("assert", "Widget", "name: main", "status: {state: Ready}")),
              only(never, "did you mean 'ready'?"));
  EXPECT_THAT(beside_server(step("assert", "Widget", "name: main", "status: {stat: ready}")),
              only(never, "did you mean 'state'?"));
  EXPECT_THAT(beside_server(no_pod("phase: CrashLoopBackOff")), only("health-check-never-fails check.yaml:7"));
}

TEST_F(HealthCheck, FindsWhatAHealthyObjectNeverHas) {
  const char* never = "health-check-never-passes check.yaml:7";
  EXPECT_THAT(beside_server(agent("(numberUnavailable == `0`): true")), only(never, "left out at 0"));
  EXPECT_THAT(beside_server(agent("(numberMisscheduled == `0`): true")), only(never));
  EXPECT_THAT(beside_server(agent("(availableReplicas > `0`): true")), only(never, "is null, not true"));
  EXPECT_THAT(beside_server(no_pod("phase: Running")), only(never, "matches an `error` step"));
  EXPECT_THAT(beside_server(agent("numberMisscheduled: 0, (numberReady > `0`): true")), IsEmpty());
  EXPECT_THAT(beside_server(agent("numberReady: 8")), only("health-check-limit", "number of nodes"));
  add(yaml::set_path(workload("Deployment", "server"), {"spec", "replicas"}, Value::count(0)));
  EXPECT_THAT(check({server()}), only("health-check-never-passes check.yaml:6"));
}

TEST_F(HealthCheck, NeitherPassesNorFailsOnAFieldThatIsNotSimulated) {
  const std::string ready = step("assert", "Widget", "name: main", "status: {state: ready}");
  const auto condition = [](std::string_view type) {
    return step("assert", "Widget", "name: main",
                fmt::format("status: {{\"(conditions[?type == '{}'])\": [{{}}]}}", type));
  };
  add(widget("main"));
  EXPECT_THAT(beside_server(ready), only("health-check-limit check.yaml:7"));
  EXPECT_THAT(beside_server(replace_all(ready, "assert", "error")), only("health-check-limit"));
  EXPECT_THAT(beside_server(server("spec: {revisionHistoryLimit: 10}")), only("health-check-limit"));
  add(widget("main", "{state: ready, conditions: [{type: Available}]}"));
  EXPECT_THAT(check({server(), ready, condition("Available")}), IsEmpty());
  EXPECT_THAT(beside_server(condition("Reconciled")), only("health-check-limit"));
  EXPECT_THAT(beside_server(replace_all(ready, "ready", "broken")), only("health-check-never-passes"));
}

TEST_F(HealthCheck, FindsAnExpressionThatErrsOnAnOrdinaryPod) {
  const auto waiting = [](std::string_view list) {
    return no_pod(fmt::format(R"x("({}[?state.waiting.reason == 'ErrImagePull'] | length(@) > `0`)": true)x", list));
  };
  EXPECT_THAT(beside_server(waiting("containerStatuses")),
              only("health-check-errs check.yaml:7", "has no container statuses"));
  EXPECT_THAT(beside_server(waiting("initContainerStatuses")), only("health-check-errs check.yaml:7"));
  EXPECT_THAT(audited({ref_of({waiting("containerStatuses")})}),
              ElementsAre(StartsWith("health-check-errs"), StartsWith("health-check-never-fails")));
  EXPECT_THAT(beside_server(waiting("(containerStatuses || `[]`)")), IsEmpty());
  EXPECT_THAT(
      beside_server(step("error", "Pod", "namespace: demo", R"x("(starts_with(metadata.labels.role, 'x'))": true)x")),
      only("health-check-errs check.yaml:7", "on the Pod demo/agent-*"));
  EXPECT_THAT(beside_server(step("error", "Pod", "namespace: demo", "(length(spec.containers) > `1`): true")),
              IsEmpty());
}

TEST_F(HealthCheck, FindsUnlikeTypesAndWarnsOfAnErrorBeforeTheStatusIsWritten) {
  EXPECT_THAT(check({server(R"x(status: {"(conditions[?type == 'Available'])": [{status: True}]})x")}),
              only("health-check-errs check.yaml:6", "a boolean is compared with a string"));
  EXPECT_THAT(check({server("spec: {selector: {matchLabels: {app: yes}}}")}), only("health-check-errs"));
  EXPECT_THAT(check({server("spec: {selector: {matchLabels: {app: 'yes'}}}")}), only("health-check-never-passes"));
  EXPECT_THAT(check({server(R"x(status: {"(length(conditions[?status == 'True']) > `1`)": true})x")}),
              only("health-check-errs-early check.yaml:6"));
}

TEST_F(HealthCheck, FindsACheckThatWouldPassWithItsWorkloadsMissing) {
  const char* vacuous = "health-check-never-fails check.yaml:4";
  EXPECT_THAT(audited({ref_of({no_pod("phase: Pending")})}), only(vacuous, "Deployment demo/server"));
  EXPECT_THAT(audited({ref_of({})}), only(vacuous));
  EXPECT_THAT(audited({ref_of({step("assert", "Pod", "namespace: demo", "status: {phase: Running}")})}), only(vacuous))
      << "either workload passes it for the other";
  EXPECT_THAT(audited({ref_with(ref_of({})["healthCheckAsserts"].text() +
                                "metadata: {annotations: {aicr/no-op-check: 'true'}}")}),
              IsEmpty());

  EXPECT_THAT(audited_with_agent({server()}), IsEmpty());
  add(workload("Deployment", "app"));
  EXPECT_THAT(audited_with_agent({server()}), only(vacuous, "its main workload, Deployment demo/app"));
}

TEST_F(HealthCheck, NamesTheWorstDamageThatNothingNotices) {
  const char* weak = "health-check-weak check.yaml:4";
  const auto with = [&](const std::string& operation) { return audited({ref_of({server(), operation})}); };
  EXPECT_THAT(with(no_pod("phase: Failed")), only(weak, "DaemonSet demo/agent of app missing"));
  EXPECT_THAT(with(agent("(desiredNumberScheduled > `0`): true")), only(weak, "agent of app unready"));
  EXPECT_THAT(with(step("assert", "Pod", "namespace: demo, labels: {app: agent}", "status: {phase: Running}")),
              only(weak, "agent of app unready"));
  EXPECT_THAT(with(agent("(numberReady == desiredNumberScheduled): true")), only(weak, "agent of app without pods"));
  EXPECT_THAT(audited_with_agent({server(), no_pod("phase: Failed", "app: web")}),
              only("health-check-weak check.yaml:7", "watches no pod"));
}

TEST_F(HealthCheck, CountsTheChecksOfOtherComponents) {
  add(workload("Deployment", "stranger"), "neighbour");
  const Value neighbour = data("{name: neighbour}");
  const Strings own{server(), agent("(numberReady > `0`): true")};
  EXPECT_THAT(audited({ref_of(own), neighbour}), only("health-check-weak", "demo/stranger of neighbour missing"));
  const std::string stranger = replace_all(server(), "server", "stranger");
  EXPECT_THAT(audited({ref_of({own[0], own[1], stranger}), neighbour}), IsEmpty());
  EXPECT_THAT(audited({neighbour}), IsEmpty()) << "a tree with no checks has not set out to notice anything";
}

TEST_F(HealthCheck, FollowsDamageThroughAnOperator) {
  add_operand();
  const std::string status = step("assert", "Widget", "name: main", "status: {state: ready}");
  EXPECT_THAT(audited_with_agent({server()}), only("health-check-never-fails", "made of Widget main"));
  EXPECT_THAT(audited_with_agent({server(), step("assert", "Widget", "name: main")}), only("health-check-never-fails"));
  EXPECT_THAT(audited_with_agent({status}), only("health-check-weak", "demo/operand of app without pods"));
  EXPECT_THAT(audited_with_agent({replace_all(agent("(numberReady > `0`): true"), "agent", "operand")}), IsEmpty());
}

TEST_F(HealthCheck, AGateMustNoticeAnUnreadyResourceAndMayWait) {
  add_operand();
  const Value ref =
      ref_of({agent("(numberReady > `0`): true"), replace_all(agent("(numberReady > `0`): true"), "agent", "operand")});
  const auto gated = [&](const Strings& operations) {
    return audited({ref.with("readinessGate", ref_of(operations)["healthCheckAsserts"])});
  };
  EXPECT_THAT(gated({step("assert", "Widget", "name: main", "status: {state: ready}")}), IsEmpty());
  EXPECT_THAT(gated({server()}), only("gate-not-awaited", "would open with Widget main unready"));
  EXPECT_THAT(gated({step("assert", "Widget", "name: other")}), only("health-check-target", "readiness gate of app"));
  EXPECT_THAT(gated({"sleep: {duration: 5s}"}), only("health-check-limit"));
}

TEST_F(HealthCheck, StatesWhatItDoesNotSupportAndNeverCountsIt) {
  for (const std::string& operation :
       {server("(cel;object.spec.replicas > 0): true"), server(R"x("(semver_compare('1', '2'))": true)x"),
        server("spec: {replicas: ($wanted)}")}) {
    EXPECT_THAT(check({operation}), only("health-check-limit check.yaml:6")) << operation;
    EXPECT_EQ(run(ref_of({operation})).evaluated, 0) << operation;
  }
}

TEST_F(HealthCheck, RefusesWhatTheValidatorRefuses) {
  const auto with_timeout = [](const std::string& timeout) {
    return replace_all(server(), "{resource:", "{timeout: " + timeout + ", resource:");
  };
  for (const std::string& operation :
       {std::string("script: {content: exit 0}"), std::string("assert: {file: other.yaml}"),
        step("assert", "Deployment", "name: ($name), namespace: demo"), with_timeout("5min"), with_timeout("300")}) {
    EXPECT_THAT(check({operation}), only("health-check-invalid check.yaml:6")) << operation;
  }
  EXPECT_THAT(check({with_timeout("1m30s")}), IsEmpty());
  EXPECT_THAT(said(ref_with(ref_of({server()})["healthCheckAsserts"].text() + "    catch: [{events: {}}]\n")),
              only("health-check-invalid check.yaml:7"));
}

TEST_F(HealthCheck, RefusesACheckThatCannotRun) {
  const char* invalid = "health-check-invalid check.yaml:6";
  EXPECT_THAT(check({server("(spec.replicas > 0): true")}), only(invalid, "needs backticks"));
  EXPECT_THAT(check({server("(size(spec)): 1")}), only(invalid, "no function size()"));
  EXPECT_THAT(check({"asert: {}"}), only(invalid, "one `assert` or one `error`"));
  EXPECT_THAT(check({"assert: {resource: {kind: Pod}}"}), only(invalid, "apiVersion"));
  EXPECT_THAT(check({"assert: 3"}), only(invalid, "no `resource`"));
  EXPECT_THAT(said(ref_with("a: [")), only("health-check-invalid", "not YAML"));
  EXPECT_THAT(said(ref_with("kind: Tset\n")), only("health-check-invalid check.yaml:1"));
}

TEST_F(HealthCheck, IteratesAndBinds) {
  const auto containers = [](std::string_view each) {
    return server(fmt::format("(metadata.name)->own: {{}}, spec: {{template: {{spec: {{~i.containers: {}}}}}}}", each));
  };
  EXPECT_THAT(check({containers("{name: main, ($i): 0, ($own): server}")}), IsEmpty());
  EXPECT_THAT(check({containers("{name: ($own)}")}), only("health-check-never-passes", R"(is "main", not "server")"));
  EXPECT_THAT(check({server("spec: {template: {spec: {containers: [{}, {}]}}}")}),
              only("health-check-never-passes", "not a list of 2 items"));
  EXPECT_THAT(check({server(R"x("(regex_match('^SE', to_upper(split(metadata.name, 'r')[0])))": true)x")}), IsEmpty());
}

TEST_F(HealthCheck, ReadsPlainObjectsInlineChecksAndExpectedResources) {
  EXPECT_THAT(said(ref_with("{apiVersion: apps/v1, kind: Deployment, metadata: {name: server, namespace: demo}}")),
              IsEmpty());
  EXPECT_THAT(said(yaml::read_text("name: app\nhealthCheckAsserts: |\n  apiVersion: v1\n  kind: Service\n  metadata:\n"
                                   "    name: web\n    namespace: demo\n",
                                   "overlay.yaml")),
              only("health-check-target overlay.yaml:6"));
  const auto expecting = [&](std::string_view kind, std::string_view name) {
    return said(yaml::read_text(
        fmt::format("name: app\nexpectedResources:\n- {{kind: {}, name: {}, namespace: demo}}", kind, name), "o.yaml"));
  };
  EXPECT_THAT(expecting("DaemonSet", "agent"), IsEmpty());
  EXPECT_THAT(expecting("Deployment", "agent"), only("health-check-target o.yaml:3"));
  EXPECT_THAT(expecting("Job", "agent"), only("health-check-invalid o.yaml:3"));
}

TEST_F(HealthCheck, BlamesTheClusterForPodsThatWereNotPlaced) {
  const Value ref = ref_of({server(), agent("(desiredNumberScheduled > `0`): true"), no_pod("phase: Pending")});
  cluster_.add(workload("Deployment", "server"), {"app", "demo"}, {.running = 1});
  cluster_.add(workload("DaemonSet", "agent"), {"app", "demo"}, {.running = 4});
  EXPECT_THAT(said(ref), IsEmpty());
  cluster_.add(workload("Deployment", "server"), {"app", "demo"}, {.pending = 1});
  cluster_.add(workload("DaemonSet", "agent"), {"app", "demo"}, {});
  EXPECT_THAT(run(ref).faults, IsEmpty());
  EXPECT_THAT(brief(run(ref).failures), ElementsAre(StartsWith("health-check-failed check.yaml:6"),
                                                    StartsWith("health-check-failed check.yaml:7"),
                                                    StartsWith("health-check-failed check.yaml:8")));
}

TEST_F(HealthCheck, SeesAFinishedJobButNoHookThatWasDeleted) {
  const Value job = workload("Job", "migrate").with("apiVersion", "batch/v1");
  const std::string all_running = no_pod("(phase != 'Running'): true");
  add(yaml::set_path(job, {"metadata", "annotations", "helm.sh/hook"}, "pre-upgrade"));
  EXPECT_THAT(beside_server(all_running), IsEmpty());
  add(yaml::set_path(job, {"metadata", "name"}, "setup"));
  EXPECT_THAT(beside_server(all_running), only("health-check-never-passes", "Pod demo/setup-*"));
}

TEST_F(HealthCheck, AssumesNothingOfARealCluster) {
  const Value pod =
      data("{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: demo, labels: {}}, status: {phase: Failed}}");
  const Value ready = yaml::set_path(workload("Deployment", "server"), {"metadata", "namespace"}, "demo")
                          .with("status", data("availableReplicas: 1"));
  const Strings operations{server(), no_pod("phase: Failed")};
  cluster_ = Snapshot::of_real_cluster({ready, yaml::set_path(pod, {"metadata", "deletionTimestamp"}, "now")});
  EXPECT_THAT(check(operations), IsEmpty());
  cluster_ = Snapshot::of_real_cluster({ready.without("status"), pod, widget("main")});
  EXPECT_THAT(brief(run(ref_of(operations)).failures),
              ElementsAre(HasSubstr("status is absent"), HasSubstr("Pod demo/p")));
  EXPECT_THAT(check({agent("")}), only("health-check-failed", "there is no DaemonSet demo/agent"));
  EXPECT_THAT(check({step("assert", "Widget", "name: main, namespace: demo")}), only("health-check-never-passes"));
}

}  // namespace
}  // namespace aicr::test
