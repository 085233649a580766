// A driver's image is tagged VERSION-OS, so what counts as published depends on the recipes that install it.
#pragma once

#include "harness/versions/pins/pins.h"

namespace aicr::pins {

// An OS as recipes state it.
struct System {
  std::string id;
  std::string release{};  // Their constraint on VERSION_ID; empty if any will do.
  Strings named{};

  std::string str() const { return release.empty() ? id : id + " " + release; }
};

// Those on which that version is installed. A recipe that states no OS adds none.
std::vector<System> systems_of(const Survey& survey, const Pin& pin, const Version& version);

class DriverTags {
 public:
  DriverTags(const upstream::Releases& tags, const std::string& pinned);

  // The versions that have an image for every one of the systems.
  upstream::Releases releases_for(const std::vector<System>& systems) const;
  bool has_image(const std::string& version, const System& system) const;
  // As its tags end: "ubuntu24.04".
  Strings systems_with(const std::string& version) const;

 private:
  std::map<std::string, Strings> systems_;  // By version.
};

}  // namespace aicr::pins
