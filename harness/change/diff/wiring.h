// What the deployers write for one plan: for each component what concerns it, and the rest.
//
// What merely follows from other facts is replaced by a marker such as "<position>", but only where it does follow,
// so nothing is lost and one new component does not renumber every other.
#pragma once

#include <map>

#include "harness/recipe/bundle/bundle.h"

namespace aicr::diff {

class Wiring {
 public:
  explicit Wiring(const bundle::Plan& plan);

  // `deployer` must outlive this.
  void add(const bundle::Options& options, const bundle::Deployer& deployer);

  Value of_bundle() const { return Value::map(of_bundle_); }
  Value of_component(const bundle::Component& component) const;
  // All that `of_component` reads besides the component. It costs far less, and most recipes give the same.
  Value key_of(const bundle::Component& component) const;

 private:
  // Something that a deployer writes for a release, as it was written.
  struct Piece {
    enum class Form { ready, file, helmfile_release };

    Form form;
    const bundle::Deployer* deployer;
    std::string name;  // Of its file within the release's folder, or of helmfile's file.
    Value content;
    Value source{};  // The repository that it names.
    bool is_parallel = false;
    std::string previous{};  // The release above it in helmfile's file.
  };

  // A release where it stands in the plan.
  struct Placed {
    const bundle::Release* release;
    std::size_t position;
    std::size_t depth;
    std::string previous;
    Strings awaited;
    std::vector<Piece> pieces{};
  };

  class Marker;

  Placed& placed(std::string_view release) { return releases_[positions_[release]]; }
  void add_file(const bundle::File& file, const bundle::Deployer& deployer);
  void add_foreign_file(const bundle::File& file, const bundle::Deployer& deployer);
  void add_helmfile_level(const bundle::File& file, const bundle::Deployer& deployer);

  const bundle::Plan& plan_;
  std::vector<Placed> releases_;
  std::map<std::string_view, std::size_t> positions_;
  Entries of_bundle_;
  // These three are of the deployer that is being added.
  bool is_parallel_ = false;
  Entries own_;
  std::map<std::string_view, Value> sources_;
};

}  // namespace aicr::diff
