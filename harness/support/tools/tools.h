// Finds the outside programs that data/tools.yaml pins, and installs missing ones into the cache, once.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/support/base/files.h"

namespace aicr::tools {

using Log = std::function<void(const std::string&)>;

// In these two, `kubernetes` is the version of the control plane, such as 1.32 or 1.32.3; by default the pinned one.

// From PATH if its version fits, else from the cache. Installs nothing.
std::optional<fs::path> find(const std::string& name, const std::string& kubernetes = {});

// Throws Error (could not run), saying what to install, if it can be neither found nor installed.
fs::path require(const std::string& name, const Log& log = {}, const std::string& kubernetes = {});

// The same for another version than the pinned one, of a program that conda-forge has.
fs::path require_version(const std::string& name, const std::string& version);

// That of Kubernetes' latest release; unless it `may_ask`, the last that was seen. Throws Error (could not run).
std::string newest_kubernetes(bool may_ask);

// All that simulated clusters need.
Strings cluster_tools();
// What the live lane needs besides.
Strings live_tools();
// The first version number that a pinned program prints; empty if it prints none.
std::string version_of(const std::string& name, const fs::path& program);
// The Kubernetes version of the pinned control plane.
std::string kubernetes_version();
// Whether that is `version`, which may lack its patch number.
bool is_pinned_kubernetes(const std::string& version);
// How to get it by hand.
std::string install_advice(const std::string& name, const std::string& kubernetes = {});

}  // namespace aicr::tools
