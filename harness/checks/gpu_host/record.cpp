#include "harness/checks/gpu_host/record.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <array>

#include "harness/checks/nccl/compare.h"
#include "harness/support/base/descriptor.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/schema.h"

namespace aicr::gpu_host {
namespace {

constexpr std::array<std::string_view, 3> basis_names{"no-gpu", "replayed", "hardware"};
constexpr std::array<std::string_view, 3> mode_names{"nvkind", "kubeconfig", "host-only"};
constexpr std::string_view record_kind = "GpuRun";
constexpr std::size_t baseline_runs = 5;
constexpr std::size_t history_bytes = 256 * limits::mebibyte;

// An unknown name gives `otherwise`, which is never the one that qualifies.
template <typename Enum, std::size_t Count>
Enum named(const std::array<std::string_view, Count>& names, const Value& name, Enum otherwise) {
  const auto found = std::find(names.begin(), names.end(), name.text());
  return found == names.end() ? otherwise : static_cast<Enum>(found - names.begin());
}

bool is_comparable(const Record& earlier, const Record& record) {
  return earlier.machine == record.machine && earlier.basis == record.basis && earlier.status() == Status::passed &&
         !earlier.busbw.empty();
}

Value map_of(const std::map<std::string, std::string>& texts) {
  Entries entries;
  for (const auto& [key, text] : texts) entries.push_back({key, text});
  return Value::map(std::move(entries));
}

Record record_from(const Value& line) {
  Record record;
  record.id = line["id"].text();
  record.scenario = line["scenario"].text();
  record.recipe = line["recipe"].text();
  record.mode = named(mode_names, line["mode"], Mode::host_only);
  record.basis = named(basis_names, line["basis"], Basis::no_gpu);
  record.machine = line["machine"].text();
  record.bundle_digest = line["bundleDigest"].text();
  record.gpus = line["gpus"].text();
  record.starts_baseline = line["startsBaseline"].is_true();
  record.differences = line["simulationDifferences"].item_texts();
  record.unproven = line["unproven"].item_texts();
  for (const Entry& version : line["versions"].entries()) record.versions[version.key] = version.value.text();
  for (const Entry& image : line["validatorImages"].entries()) record.validator_images[image.key] = image.value.text();
  for (const Entry& figure : line["busbw"].entries()) {
    if (figure.value.is_number()) record.busbw[figure.key] = figure.value.as_real();
  }
  for (const Value& stage : line["stages"].items()) {
    record.stages.push_back({stage["name"].text(),
                             verdict::status_named(stage["result"].text()).value_or(Status::could_not_run),
                             stage["summary"].text()});
  }
  return record;
}

// Those of a line that `record` could not take as they are written.
Strings unread_fields(const Value& line, const Record& record) {
  Strings fields;
  if (line["mode"].text() != name_of(record.mode)) fields.emplace_back("mode");
  if (line["basis"].text() != name_of(record.basis)) fields.emplace_back("basis");
  if (line["busbw"].size() != record.busbw.size()) fields.emplace_back("busbw");
  for (const Value& stage : line["stages"].items()) {
    if (!verdict::status_named(stage["result"].text())) add_once(fields, "result");
  }
  return fields;
}

}  // namespace

std::string_view name_of(Basis basis) { return basis_names.at(static_cast<std::size_t>(basis)); }
std::string_view name_of(Mode mode) { return mode_names.at(static_cast<std::size_t>(mode)); }

Value Record::to_value() const {
  Entries figures;
  for (const auto& [shape, figure] : busbw) figures.push_back({shape, Value::real(figure)});
  Values results;
  for (const Stage& stage : stages)
    results.push_back(
        Value::map({{"name", stage.name}, {"result", name_of(stage.status)}, {"summary", stage.summary}}));
  return Value::map({{"apiVersion", yaml::own_api_version},
                     {"kind", record_kind},
                     {"id", id},
                     {"scenario", scenario},
                     {"recipe", Value(recipe).or_absent()},
                     {"mode", name_of(mode)},
                     {"basis", name_of(basis)},
                     {"qualifies", Value::boolean(qualifies())},
                     {"machine", machine},
                     {"bundleDigest", Value(bundle_digest).or_absent()},
                     {"gpus", Value(gpus).or_absent()},
                     {"versions", map_of(versions)},
                     {"validatorImages", map_of(validator_images).or_absent()},
                     {"busbw", Value::map(std::move(figures))},
                     {"startsBaseline", starts_baseline ? Value::boolean(true) : Value()},
                     {"simulationDifferences", Value::strings(differences).or_absent()},
                     {"unproven", Value::strings(unproven).or_absent()},
                     {"stages", Value::list(std::move(results))}});
}

History read_history(const fs::path& file, Findings& warnings) {
  History history;
  if (!is_file(file)) return history;
  Location where = place_named(file);
  for (const std::string& text : split_lines(read_file(file, history_bytes))) {
    ++where.line;
    if (trim(text).empty()) continue;
    Value line;
    try {
      line = yaml::read_json(text, where);
    } catch (const Error&) {
      warnings.push_back({"gpu-history", Severity::warning, where,
                          fmt::format("{} is damaged and was left out; delete that line", where.str())});
      continue;
    }
    yaml::require_header(line, record_kind);
    // The run stays, so that no earlier one is taken for the last.
    history.push_back(record_from(line));
    for (const std::string& field : unread_fields(line, history.back())) {
      warnings.push_back(
          {"gpu-history", Severity::warning, where,
           fmt::format("{} has a '{}' that cannot be read; mend or delete that line", where.str(), field)});
    }
  }
  return history;
}

void append_to_history(const fs::path& file, const Record& record) {
  const Descriptor folder(::open(fs::absolute(file).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.valid()) ::flock(folder.get(), LOCK_EX);
  std::string text = is_file(file) ? read_file(file, history_bytes) : "";
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  write_output(file, text + yaml::to_json(record.to_value()) + "\n");
}

std::map<std::string, double> baseline_for(const Record& record, const History& history, const std::string& driver) {
  std::vector<const Record*> peers;
  for (const Record& earlier : history) {
    if (!is_comparable(earlier, record)) continue;
    if (earlier.starts_baseline) peers.clear();
    peers.push_back(&earlier);
  }
  const auto on_another_driver = [&](const Record* peer) { return peer->version_of("driver") != driver; };
  if (!std::all_of(peers.begin(), peers.end(), on_another_driver)) std::erase_if(peers, on_another_driver);
  std::map<std::string, std::vector<double>> recent;
  for (auto peer = peers.rbegin(); peer != peers.rend(); ++peer) {
    for (const auto& [shape, figure] : (*peer)->busbw) {
      if (recent[shape].size() < baseline_runs) recent[shape].push_back(figure);
    }
  }
  std::map<std::string, double> baseline;
  for (const auto& [shape, figures] : recent) baseline[shape] = nccl::median_of(figures);
  return baseline;
}

const Record* reference_for(const Record& record, const History& history, const std::string& shape) {
  const Record* reference = nullptr;
  for (const Record& earlier : history) {
    if (!is_comparable(earlier, record) || !earlier.busbw.contains(shape)) continue;
    if (reference == nullptr || earlier.starts_baseline) reference = &earlier;
  }
  return reference;
}

}  // namespace aicr::gpu_host
