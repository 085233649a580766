// What a deployer's own files say about a recipe's releases: how each is installed, and which come before which.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <string>
#include <vector>

#include "harness/kube/object/object.h"
#include "harness/recipe/bundle/bundle.h"

namespace aicr::order {

// The content of data/facts.yaml.
const Value& facts();

// One release, as the deployer installs it.
struct Step {
  const bundle::Release* release = nullptr;
  std::string folder{};
  std::string helm_name{};  // What templates see as .Release.Name.
  std::string target_namespace{};
  // These two are of an upstream chart. The address has no scheme, and is empty where the files repeat the plan's.
  std::string chart_address{};
  std::string chart_version{};
  Value values{};
  // Of a local chart that differs from the helm bundle's: its Chart.yaml as Helm sees it, and its templates.
  Value local_chart{};
  bundle::Files templates{};

  std::vector<std::size_t> after{};  // The steps that must end before it starts.
  bool waits = true;                 // It ends only once its workloads are ready.
  bool waits_for_jobs = false;
  bool creates_namespace = false;
  // helmfile compares all the releases of one file with the cluster before it installs any of them.
  bool is_compared = false;
  std::size_t file_number = 0;

  const std::string& name() const { return release->name; }
  const bundle::Component& component() const { return *release->component; }
};

class Rollout {
 public:
  // `omitted` are the plan's releases that the files never install. Throws Error if steps wait for each other.
  Rollout(bundle::Deployer deployer, std::vector<Step> steps, std::vector<const bundle::Release*> omitted = {});

  const bundle::Deployer& deployer() const { return deployer_; }
  const std::vector<Step>& steps() const { return steps_; }
  const std::vector<const bundle::Release*>& omitted() const { return omitted_; }

  // Whether `first` has ended before `second` starts, in every order that the files allow.
  bool precedes(std::size_t first, std::size_t second) const { return earlier_[second][first]; }
  // The names of the releases, by the length of the longest chain that they wait for.
  std::vector<Strings> waves() const;
  // An allowed order that starts each of `hurried` as soon as it can, and otherwise reverses the plan's.
  std::vector<std::size_t> least_favourable_order(const std::vector<std::size_t>& hurried) const;

 private:
  bundle::Deployer deployer_;
  std::vector<Step> steps_;
  std::vector<const bundle::Release*> omitted_;
  std::vector<boost::dynamic_bitset<>> earlier_;
  std::vector<std::size_t> depths_;
};

// Writes the local chart of a step that has `templates` into `folder`.
void write_local_chart(const Step& step, const fs::path& folder);

// `files` are those that `bundle::lay_out` gives. Where they are a chart, each of `rendered` is an object of it.
// Throws Error (could not run) for what it cannot understand, and for what the deployer itself would refuse.
Rollout read_rollout(const bundle::Plan& plan, const bundle::Files& files, const bundle::Deployer& deployer,
                     const kube::Objects& rendered = {});

// "charts.example.com/stable/app", as Step::chart_address has it.
std::string chart_address(std::string_view repository, std::string_view chart);
std::string planned_address(const bundle::Component& component);

// The settings, off by default, on which the order of that deployer rests.
Strings settings_behind(const Rollout& rollout);

// Throws that Error. `problem` continues a sentence that begins with the file's name.
[[noreturn]] void not_understood(std::string_view file, std::string_view problem);
// The same for a file that its deployer would refuse.
[[noreturn]] void invalid_file(const std::string& file, std::string_view problem);

}  // namespace aicr::order
