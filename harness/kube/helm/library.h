// Where charts come from: their repositories through a cache, a folder, or the project's stand-ins.
#pragma once

#include <ctime>
#include <functional>
#include <string>
#include <vector>

#include "harness/recipe/bundle/plan.h"
#include "harness/recipe/resolve/matrix.h"

namespace aicr::helm {

struct Chart {
  std::string source;
  std::string name;
  std::string version;
  Location where{};  // Of the version's pin.

  static Chart of(const Value& ref);
  std::string str() const { return name + " " + version; }
  // Tells it from any other.
  std::string key() const { return source + " " + str(); }
};

// With no `helm`, no source is asked.
struct Puller {
  fs::path helm{};
  std::function<void(const std::string&)> log{};
};

std::string archive_digest(const fs::path& archive);

// Each distinct chart of an enabled component, sorted.
std::vector<Chart> pinned_charts(const resolve::Matrix& matrix);

// Throws Error if the registry pins this chart with another digest than the archive's.
void require_registry_digest(const tree::Catalog& catalog, const Chart& chart, const fs::path& archive);

constexpr std::string_view stand_ins_folder = "fixtures/charts";
constexpr std::string_view stand_in_charts = "stand-in charts";

// Safe to use from several threads.
class Library {
 public:
  enum class Kind { upstream, folder, stand_ins };

  // `choice` is "upstream", "stand-ins", a folder, or empty for the project's stand-ins if it has any, else upstream.
  Library(const std::string& choice, const fs::path& project, Puller puller);

  // For a revision. Its own copy of the folder comes first, and today's serves for a chart that it lacks.
  void prefer_charts_of(const tree::TreePaths& revision) {
    if (kind_ != Kind::upstream) earlier_folder_ = revision.as_it_was(folder_);
  }
  Kind kind() const { return kind_; }
  // For reports: "stand-in charts", "upstream charts" or "charts from DIR".
  std::string describe() const;

  // The chart's folder or archive, if it is at hand without a download; else empty.
  fs::path find(const Chart& chart) const;
  // An upstream chart is compared with its source, and pulled if need be.
  // Throws Error (could not run) if the chart cannot be had.
  const fs::path& require(const Chart& chart) const;
  // Asks the sources of all that are cached at once, so that `require` need not wait for one after another.
  void ask_sources(const std::vector<Chart>& charts) const;
  // For what a report does not cover: the cached charts that were required and not compared, and their age.
  Strings uncompared() const;

 private:
  fs::path find_in(const fs::path& folder, const Chart& chart) const;
  fs::path require_upstream(const Chart& chart) const;

  Kind kind_ = Kind::upstream;
  fs::path folder_;
  fs::path earlier_folder_;
  Puller puller_;
  mutable Memo<std::string, fs::path> located_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Chart> uncompared_;
};

// Makes a helm bundle that was written to `folder` install the library's copies, so that it needs no network.
void use_local_charts(const Library& library, const bundle::Plan& plan, const fs::path& folder);

}  // namespace aicr::helm
