#include "harness/versions/pins/inventory.h"

#include <unordered_map>

#include "harness/recipe/bundle/manifest.h"
#include "harness/recipe/resolve/values.h"
#include "harness/support/base/parallel.h"

namespace aicr::pins {

namespace {

void read_use(const tree::Catalog& catalog, const bundle::ManifestRenderer& renderer, Use& use) {
  use.values = resolve::tree_values(catalog, use.ref);
  use.value_images = images::find_images(use.values);
  for (const char* list : {"preManifestFiles", "manifestFiles"}) {
    for (const Value& file : use.ref[list].items()) {
      const SourcePtr& source = catalog.tree->read(catalog.tree->require(file));
      for (const Value& object : renderer.render(source, use.ref, use.values).documents)
        append(use.manifest_images, images::find_images(object));
    }
  }
}

}  // namespace

Uses find_uses(const tree::Catalog& catalog, const resolve::Matrix& matrix, Findings& faults) {
  for (const Finding& fault : matrix.faults()) {
    if (fault.severity == Severity::error) faults.push_back(fault);
  }
  Uses uses;
  std::unordered_map<Value, std::size_t, yaml::OriginHash, yaml::SameOrigin> numbers;
  for (const resolve::Route& route : matrix.routes) {
    for (const Value& ref : route.body["componentRefs"].items()) {
      if (!resolve::is_enabled(ref)) continue;
      const auto [slot, fresh] = numbers.try_emplace(ref, uses.size());
      if (fresh) uses.push_back({ref});
      append(uses[slot->second].named, route.named);
      uses[slot->second].routes.push_back(&route);
    }
  }
  const bundle::ManifestRenderer renderer;
  std::vector<Findings> errors(uses.size());
  parallel_for(uses.size(), [&](std::size_t i) {
    sort_unique(uses[i].named);
    try {
      read_use(catalog, renderer, uses[i]);
    } catch (const Error& error) {
      errors[i] = error.findings();
    }
  });
  Uses sound;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    for (Finding& error : errors[i]) error.recipes = uses[i].named;
    append(faults, errors[i]);
    if (errors[i].empty()) sound.push_back(std::move(uses[i]));
  }
  return sound;
}

std::vector<images::Mention> images_in_tree(const Use& use) {
  std::vector<images::Mention> mentions = use.manifest_images;
  // With no chart, values count only where a manifest prints them.
  if (resolve::has_upstream_chart(use.ref)) append(mentions, use.value_images);
  return mentions;
}

std::vector<ListedImage> list_images(const Uses& uses, const ImageSource& source) {
  std::vector<ListedImage> listed;
  for (const Use& use : uses) {
    for (const images::Mention& mention : source(use)) {
      images::Reference reference = mention.reference;
      if (reference.name.empty()) reference.name = from_chart;
      if (mention.split && reference.tag.empty() && reference.digest.empty()) reference.tag = from_chart;
      listed.push_back({reference.str(), use.component(), mention.where(), use.named});
    }
  }
  return united({}, listed);
}

std::vector<ListedImage> united(std::vector<ListedImage> first, const std::vector<ListedImage>& more) {
  std::map<std::pair<std::string, std::string>, ListedImage> distinct;
  const auto add = [&](const ListedImage& image) {
    const auto [known, is_new] = distinct.try_emplace({image.component, image.image}, image);
    if (!is_new) append(known->second.named, image.named);
  };
  std::ranges::for_each(std::exchange(first, {}), add);
  std::ranges::for_each(more, add);
  for (auto& keyed : distinct) sort_unique(first.emplace_back(std::move(keyed.second)).named);
  return first;
}

}  // namespace aicr::pins
