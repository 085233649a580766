// The images that `aicr validate` runs: where they come from, what they are, and whether they are the checkout's.
#include <re2/re2.h>

#include "harness/support/base/wording.h"
#include "simulators/nvkind/probe.h"

namespace aicr::nvkind {
namespace {

bool is_release_tag(std::string_view tag) {
  static const RE2 release(R"(v\d+\.\d+\.\d+(-[A-Za-z0-9.]+)?)");
  return RE2::FullMatch(std::string(tag), release) && !tag.ends_with("-next");
}

// What aicr puts in place of `latest`. A bare `go build` leaves it, and so gets the last release's images.
std::string own_tag_of_aicr(RunState& run) {
  static const RE2 stamp(R"(version v?(\S+) \(commit: (?:([0-9a-f]{7,40})\b)?)");
  std::string version;
  std::string commit;
  RE2::PartialMatch(run.shell.run(run.commands.aicr_version()).out, stamp, &version, &commit);
  if (is_release_tag("v" + version)) return "v" + version;
  return commit.empty() ? "latest" : "sha-" + commit;
}

// As aicr rewrites an image of its catalog.
std::string rewritten(std::string image, const ValidatorImages& images, const std::string& own_tag) {
  static const RE2 tag(R"((:[^:/]*)?$)");
  static const RE2 registry(R"(^[^/]*/([^/]*/)?)");
  if (image.ends_with(":latest")) RE2::Replace(&image, tag, ":" + own_tag);
  if (!images.tag.empty() && !contains(image, "@")) RE2::Replace(&image, tag, ":" + images.tag);
  if (!images.registry.empty()) RE2::Replace(&image, registry, images.registry + "/");
  return image;
}

void build_and_load(RunState& run) {
  for (const std::string& script : validator_facts()["scripts"].item_texts()) {
    if (!is_file(run.plan.validators.checkout / script)) {
      cannot_run("gpu-validator-image",
                 fmt::format("the checkout has no {} to build its validators with; build and push them yourself, and "
                             "name them under validate.images in the scenario",
                             script));
    }
    const process::Result built = run.shell.run(run.commands.build_validators(script));
    if (!built.ok())
      cannot_run("gpu-validator-image", fmt::format("{} {}; see logs/validate.log", script, built.failure()));
  }
}

// Empty if they belong to what is being qualified. Images that the scenario gives a name of its own are taken to.
std::string why_foreign(RunState& run, const ValidatorImages& named, const std::string& own_tag) {
  const auto is_moved = [&](const std::string& image) { return !image.starts_with(named.registry + "/"); };
  if (!named.registry.empty() && std::ranges::any_of(run.plan.validators.images, is_moved)) return "";
  const std::string& tag = named.tag.empty() ? own_tag : named.tag;
  if (tag == "latest") return "the validators are those of AICR's last release, whichever that is";
  if (!named.tag.empty() && !is_release_tag(tag)) return "";
  if (run.plan.validators.checkout.empty())
    return tag == own_tag ? "" : fmt::format("the validators are those of {}, and aicr is not", tag);

  const std::string state(trim(run.shell.run(run.commands.describe_checkout()).out));
  const bool is_that_release = state.starts_with(tag + "-0-g") && !state.ends_with("-dirty");
  const bool is_that_commit = tag.starts_with("sha-") && contains(state, tag.substr(4)) && !state.ends_with("-dirty");
  if (is_that_release || is_that_commit) return "";
  return fmt::format("the validators are those of {}, and the checkout is at {}", tag,
                     state.empty() ? "no commit" : state);
}

}  // namespace

ValidatorImages provide_validators(RunState& run, verdict::Result& stage) {
  const Plan& plan = run.plan;
  const Value& source =
      plan.builds_validators() ? validator_facts()["built"] : plan.settings.spec["validate"]["images"];
  const ValidatorImages images{source["agent"].text(), source["registry"].text(), source["tag"].text()};
  const std::string own_tag = own_tag_of_aicr(run);
  if (plan.builds_validators()) {
    build_and_load(run);
  } else if (const std::string why = why_foreign(run, images, own_tag); !why.empty()) {
    stage.findings.push_back(
        {.code = "gpu-validators-foreign",
         .message = why + ", so they do not qualify this tree",
         .advice = "run on kind in a checkout of AICR, or name the images under validate.images in the scenario",
         .gap = Gap::from_outside_the_tree});
  }

  const std::string published_agent =
      fmt::format("{}:{}", validator_facts()["publishedAgent"].text(), is_release_tag(own_tag) ? own_tag : "latest");
  Strings used{images.agent.empty() ? published_agent : images.agent};
  for (const std::string& image : plan.validators.images) add_once(used, rewritten(image, images, own_tag));
  run.record.validator_images = digests_on_cluster(run, used, !images.tag.empty());
  return images;
}

}  // namespace aicr::nvkind
