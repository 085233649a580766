// The flags of `bundle`, read the same way from a command line and from a scenario file.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "harness/base/files.h"
#include "harness/yaml/merge.h"

namespace aicr::bundle {

enum class Deployer { helm, helmfile, argocd, flux };
constexpr std::array<std::string_view, 4> deployer_names{"helm", "helmfile", "argocd", "flux"};
std::string_view name_of(Deployer deployer);
Deployer parse_deployer(const Value& name);

struct FlagSpec {
  std::string_view name;
  std::string_view argument;
  bool repeats;
  std::string_view help;
};
const std::vector<FlagSpec>& flag_specs();

// `component:path=value`.
struct Setting {
  std::string component;  // A name or an alias, as given.
  yaml::Path path;
  Value value;
  Location where;
};

struct ComponentSettings {
  std::vector<Setting> scalars;     // --set
  std::vector<Setting> structured;  // --set-file, then --set-json
  std::vector<Setting> dynamic;
};

struct Placement {
  Value selector;  // Absent without its flag.
  Value tolerations;
};

struct Options {
  Value flags;  // As given: each flag's name with the list of its arguments.
  ComponentSettings settings;
  Placement system;
  Placement accelerated;
  Value workload_selector;
  Value workload_gate;
  Value nodes;
  Value storage_class;
  Value argo;  // From `--set deployer:key=value`.
  Value repo;
  Value app_name;
  Value flux_namespace;
  fs::path folder;  // What the files of --set-file are relative to.
};

// `flags` maps a flag's name to its argument or a list of them. Files are relative to `folder`.
// Throws Error at the argument that is wrong.
Options parse_options(const Value& flags, const fs::path& folder = {});

// The flags as aicr takes them, in any working directory. Those for Argo CD alone only if `for_argocd`.
Strings to_arguments(const Options& options, bool for_argocd = true);

// The settings for one component, one for each path, in the order in which they apply.
// `spellings` is its name, then its aliases; for one path an earlier spelling wins, and then the last flag.
ComponentSettings settings_for(const Options& options, const Strings& spellings);

// --set's typing: true, false, a decimal integer, a float, or else a string.
Value type_flag_value(std::string_view text, const Location& where);

}  // namespace aicr::bundle
