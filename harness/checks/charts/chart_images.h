// The images that a tree's charts render.
#pragma once

#include "harness/change/diff/diff.h"
#include "harness/checks/charts/examination.h"
#include "harness/versions/images/scan.h"
#include "harness/versions/pins/inventory.h"

namespace aicr::charts {

struct ChartImages {
  std::string charts_used;
  std::vector<pins::ListedImage> images;  // Each at its chart's pin.
};

// Throws Error if a recipe or a chart is missing from `rendered`, since the list would be short.
ChartImages images_of(const InstalledTree& installed);

// The images that name no registry. Those of the tree's own manifests are left to lint.
Findings short_image_names(const InstalledTree& installed);

// For a component that a change adds or bumps: those that its values and manifests name, and those of its chart if that
// can be had.
void add_images(const install::Workspace& workspace, diff::ComponentMove& move);

// With those in a ConfigMap's YAML files, where operators keep the objects that they will make.
std::vector<images::Mention> images_in(const Object& object);

}  // namespace aicr::charts
