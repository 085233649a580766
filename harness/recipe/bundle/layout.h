// The pieces that the deployers share.
#pragma once

#include "harness/recipe/bundle/bundle.h"

namespace aicr::bundle {

Files lay_out_helm(const Plan& plan, const Options& options);
Files lay_out_helmfile(const Plan& plan, const Options& options);
Files lay_out_argocd(const Plan& plan, const Options& options);
Files lay_out_flux(const Plan& plan, const Options& options);

// What `make` gives, worked out once for all the recipes that share the component. `key` must name the file, and all
// that `make` reads besides the component, its tree's rules and the options that it was planned with.
template <typename Make>
const Value& shared_wiring(const Component& component, const std::string& key, const Make& make) {
  return component.wirings->get(key, make);
}

File wiring_file(std::string path, const Value& content, const Release* release = nullptr);
// Without `installable`, the scripts and cluster values are left out.
Files numbered_folders(const Plan& plan, bool installable);
Value local_chart(const Release& release, const Deployer& deployer);
// The same with the versions that the plan's rules give it.
File chart_file(const Plan& plan, const std::string& folder, const Release& release, const Deployer& deployer);

// What stands where aicr writes its own version: that of an aicr built from no tag.
constexpr std::string_view bundler_version = "0.0.0-dev";

bool is_oci(const Value& source);
// The source with the chart's name after it.
Value oci_reference(const Value& ref);
// GitOps tools take the version of an OCI chart as it is, and any other without its `v`.
Value gitops_version(const Value& ref);
// A Kubernetes name for a URL.
Value slug_of(const Value& url);

File install_script(const std::string& folder, const Release& release);
File crds_script(const std::string& folder, const Release& release);
// The manifest, install.sh and uninstall.sh.
Files direct_folder(const std::string& folder, const Release& release);
File deploy_script(const Plan& plan);
File upgrade_guide(const Plan& plan, const Deployer& deployer);
File readme(const Plan& plan, const Deployer& deployer, const Value& repo = {});

}  // namespace aicr::bundle
