#include "harness/cli/help.h"

#include <stdexcept>
#include <string>
#include <vector>

namespace aicr::cli {
namespace {

const std::vector<HelpEntry>& help_entries() {
  constexpr std::string_view everyday = "Every day";
  constexpr std::string_view closer = "To look closer";
  constexpr std::string_view gpus = "On GPUs";
  constexpr std::string_view upkeep = "Set-up and upkeep";
  static const std::vector<HelpEntry> entries{
      {everyday, "check"},
      {everyday, "lint"},
      {everyday, "diff"},
      {everyday, "explain"},
      {everyday, "pins", "Find what is behind, and bump it everywhere"},
      {everyday, "golden", "Compare what the tree ships with its goldens, and accept changes"},
      {everyday, "qualify"},
      {closer, "charts", "Hold the values to the real charts, and try a chart's upgrade"},
      {closer, "kwok", "Bring recipes up on simulated clusters"},
      {closer, "recipe"},
      {closer, "query"},
      {closer, "bundle"},
      {closer, "matrix"},
      {closer, "parity"},
      {gpus, "gpu", "Qualify a recipe on a GPU host, and check nvidia-smi's output"},
      {gpus, "nccl", "Read and judge the logs of nccl-tests"},
      {upkeep, "init"},
      {upkeep, "baseline", "Accept today's findings, so that only new ones fail"},
      {upkeep, "catalog"},
      {upkeep, "images", "List the images that recipes name, and keep tags in step"},
      {upkeep, "doctor"},
      {upkeep, "cache", "Remove stored results, charts and images"},
      {upkeep, "reference"}};
  return entries;
}

}  // namespace

const HelpEntry& help_entry_of(std::string_view command) {
  const std::string_view first_word = command.substr(0, command.find(' '));
  for (const HelpEntry& entry : help_entries()) {
    if (entry.word == first_word) return entry;
  }
  throw std::logic_error("help has no entry for " + std::string(command));
}

bool is_listed_before(std::string_view command, std::string_view other) {
  return &help_entry_of(command) < &help_entry_of(other);
}

}  // namespace aicr::cli
