// What the recipes deploy: each distinct component ref once, with its values and images.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/recipe/resolve/matrix.h"
#include "harness/versions/images/reference.h"

namespace aicr::pins {

// An enabled ref, as a set of recipes have it.
struct Use {
  Value ref;
  Value values{};  // As the tree alone gives them.
  Strings named{};
  std::vector<images::Mention> value_images{};
  std::vector<images::Mention> manifest_images{};
  std::vector<const resolve::Route*> routes{};

  const std::string& component() const { return ref["name"].text(); }
};
using Uses = std::vector<Use>;

// Leaves out, and adds to `faults`, the recipes that do not resolve and the refs whose values or manifests are broken.
Uses find_uses(const tree::Catalog& catalog, const resolve::Matrix& matrix, Findings& faults);

// Stands for the part of an image that only the chart knows.
constexpr std::string_view from_chart = "<chart's>";

struct ListedImage {
  std::string image;
  std::string component;
  Location where;
  Strings named;
};

// The images that one use brings.
using ImageSource = std::function<std::vector<images::Mention>(const Use&)>;
// Those that its values and manifests name.
std::vector<images::Mention> images_in_tree(const Use& use);

// Sorted by component, then image.
std::vector<ListedImage> list_images(const Uses& uses, const ImageSource& source = images_in_tree);
// One for each component and image. The first to name an image gives its line.
std::vector<ListedImage> united(std::vector<ListedImage> first, const std::vector<ListedImage>& more);

}  // namespace aicr::pins
