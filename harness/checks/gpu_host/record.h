// The result of one GPU run, and the history that such results make.
#pragma once

#include <map>

#include "harness/support/base/files.h"
#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"
#include "harness/verdict/conclude/conclude.h"

namespace aicr::gpu_host {

using verdict::Status;
// What the run rests on. One stand-in, of any kind, makes it replayed.
enum class Basis { no_gpu, replayed, hardware };
enum class Mode { nvkind, kubeconfig, host_only };

std::string_view name_of(Basis basis);
std::string_view name_of(Mode mode);

struct Stage {
  std::string name;
  Status status = Status::passed;
  std::string summary{};
};

struct Record {
  std::string id;  // Names its evidence folder, and begins with the time in UTC.
  std::string scenario;
  std::string recipe;  // Empty if it deployed none.
  Mode mode = Mode::nvkind;
  Basis basis = Basis::no_gpu;
  std::string machine;  // The host's name, or the context of a named cluster.
  std::string bundle_digest;
  std::string gpus;                                     // "8 x NVIDIA H100 80GB HBM3".
  std::map<std::string, std::string> versions;          // Of the driver, CUDA and each tool.
  std::map<std::string, double> busbw;                  // The lowest for each shape of NCCL run.
  std::map<std::string, std::string> validator_images;  // From each to its digest.
  bool starts_baseline = false;
  Strings differences;  // Where the cluster was not as the operators' models had it.
  Strings unproven;     // The checks that the recipe lists, and the run was allowed to go without.
  std::vector<Stage> stages;

  Status status() const { return verdict::overall_status(stages); }
  // Whether it shows that the recipe works on GPUs.
  bool qualifies() const { return status() == Status::passed && basis == Basis::hardware && mode != Mode::host_only; }
  std::string version_of(const std::string& tool) const { return versions.contains(tool) ? versions.at(tool) : ""; }

  Value to_value() const;
};

using History = std::vector<Record>;  // Oldest first.

// None if the file is missing. A line torn by a crash is reported in `warnings`; one of a later format throws Error.
History read_history(const fs::path& file, Findings& warnings);
// Safe beside another run that appends.
void append_to_history(const fs::path& file, const Record& record);

// For each shape, the median of the last few passed runs with this machine and basis. If there are such runs on
// `driver`, only those count.
std::map<std::string, double> baseline_for(const Record& record, const History& history, const std::string& driver);

// The run that `shape` is held to however slowly it declines: the last with --new-baseline, or else the first. Only
// passed runs with this machine and basis count. Null if there is none.
const Record* reference_for(const Record& record, const History& history, const std::string& shape);

}  // namespace aicr::gpu_host
