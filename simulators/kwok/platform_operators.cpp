#include "simulators/kwok/platform_operators.h"

#include "harness/kube/object/object.h"

namespace aicr::kwok {
namespace {

// Just enough of an object to ask where its kind is served.
Value sample_of(const Value& definition) {
  const Value& spec = definition["spec"];
  const std::string version = spec["group"].text() + "/" + spec["versions"].items().at(0)["name"].text();
  return Value::map({{"apiVersion", version}, {"kind", spec["names"]["kind"]}});
}

}  // namespace

PlatformOperators::PlatformOperators(ControlPlane& plane, operators::Models models, Values definitions)
    : api_(plane.endpoint()), models_(std::move(models)), definitions_(std::move(definitions)) {
  for (const Value& definition : definitions_) create(definition);
  if (!definitions_.empty()) thread_ = std::thread([this] { follow(); });
}

PlatformOperators::~PlatformOperators() {
  stopping_ = true;
  if (thread_.joinable()) thread_.join();
}

void PlatformOperators::follow() {
  while (!stopping_) {
    try {
      catch_up();
    } catch (const Error&) {
      // Whoever runs the install also checks that the cluster is alive.
    } catch (const Interrupted&) {
      return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

void PlatformOperators::create(const Value& object) {
  const cluster::Reply reply = api_.create(object);
  if (!reply.ok() && reply.status != 409)
    cluster::cluster_fault(kube::id_of(object) + " is refused: " + reply.message());
  created_.insert(kube::id_of(object));
  if (!kube::Object(object).is_crd()) return;
  cluster::wait_until(kube::id_of(object), std::chrono::seconds(60),
                      [&] { return !api_.collection_of(sample_of(object)).empty(); });
}

void PlatformOperators::catch_up() {
  const std::lock_guard<std::mutex> lock(mutex_);
  std::vector<operators::ReleaseObject> live;
  std::set<std::string> uids;
  for (const Value& definition : definitions_) {
    const std::string path = fmt::format("/apis/{}/{}", sample_of(definition)["apiVersion"].text(),
                                         definition["spec"]["names"]["plural"].text());
    const Value list = api_.must("GET", path).json();
    for (const Value& object : list["items"].items()) {
      if (created_.contains(kube::id_of(object))) continue;
      live.push_back({object});
      uids.insert(object["metadata"]["uid"].text());
    }
  }
  // Only what is new is answered, so that what a script has removed stays away.
  if (std::includes(answered_.begin(), answered_.end(), uids.begin(), uids.end())) return;

  const operators::Effects effects = operators::assume_all_run(models_, live);
  Values objects;
  for (const operators::Made& made : effects.made) {
    const kube::Object object(made.object);
    if (!object.is_crd() && object.is_built_in()) continue;
    if (!object.is_crd() && api_.collection_of(made.object).empty()) continue;
    create(made.object);
    objects.push_back(made.object);
  }
  for (const operators::ReleaseObject& each : live) objects.push_back(each.object);
  for (const Value& object : objects) {
    const auto known = effects.statuses.find(kube::id_of(object));
    const Value status = known == effects.statuses.end() ? object["status"] : known->second;
    if (!status.exists() || kube::Object(object).is_crd()) continue;
    const Value patch = Value::map({{"status", status}});
    if (!api_.send("PATCH", api_.path_of(object) + "/status", patch).ok())
      api_.send("PATCH", api_.path_of(object), patch);
  }
  answered_.merge(uids);
}

}  // namespace aicr::kwok
