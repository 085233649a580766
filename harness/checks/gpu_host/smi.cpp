#include "harness/checks/gpu_host/smi.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <pugixml.hpp>

#include <algorithm>
#include <span>

#include "harness/support/base/regex.h"
#include "harness/support/yaml/reader.h"

namespace aicr::gpu_host {
namespace {

std::string first_match(std::string_view text, const std::string& pattern) {
  std::string found;
  RE2::PartialMatch(regex_input(text), RE2(pattern, RE2::Latin1), &found);
  return std::string(trim(found));
}

// "81559 MiB".
std::optional<std::int64_t> leading_number(std::string_view cell) {
  return parse_integer(cell.substr(0, cell.find(' ')));
}

std::int64_t next_index(const SmiReport& report) { return static_cast<std::int64_t>(report.gpus.size()); }

// The three formats that name their fields.
Gpu gpu_from(const Fields& fields, const SmiReport& report) {
  return {.index = parse_integer(reading_of(fields, {"index"})).value_or(next_index(report)),
          .name = reading_of(fields, {"name", "product_name", "gpu_name"}),
          .uuid = reading_of(fields, {"uuid", "gpu_uuid"}),
          .bus_id = reading_of(fields, {"pci/*bus_id", "gpu_bus_id"}),
          .memory_used_mib = leading_number(reading_of(fields, {"memory/used", "fb_memory_usage/used"})),
          .memory_total_mib = leading_number(reading_of(fields, {"memory/total", "fb_memory_usage/total"})),
          .uncorrected_ecc_errors = uncorrected_ecc_errors(fields),
          .fabric_state = reading_of(fields, {"fabric/state"}),
          .fabric_status = reading_of(fields, {"fabric/status"}),
          .symptoms = symptoms_in(fields)};
}

void read_table_cells(const std::string& line, Gpu& gpu) {
  static const RE2 memory(R"((\d+)MiB\s*/\s*(\d+)MiB)");
  gpu.has_error_cell |= contains(line, "ERR!");
  Fields cells;
  for (const std::string& cell : split(line, '|')) cells.push_back({"cell", std::string(trim(cell))});
  if (gpu.symptoms.empty()) gpu.symptoms = symptoms_in(cells);
  std::int64_t used = 0;
  std::int64_t total = 0;
  if (!RE2::PartialMatch(line, memory, &used, &total)) return;
  gpu.memory_used_mib = used;
  gpu.memory_total_mib = total;
}

// Each GPU takes two or three lines and a border. The tables of MIG devices and of processes follow.
void read_table(const Strings& lines, SmiReport& report) {
  static const RE2 first(
      R"(\|\s*(\d+)\s+(.*?)\s+(?:On|Off|WDDM|TCC|MCDM|N/A|ERR!)\s*\|\s*(\w+:\w+:\w+\.\w)\s[^|]*\|\s*(\d*))");
  static const RE2 begun(R"(^[^|]*\|\s*(\d+(\s|$)|$))");
  static const RE2 border(R"(\+-{3,})");
  bool in_gpu = false;
  for (const std::string& line : lines) {
    if (contains(line, "| Processes:") || contains(line, "| MIG devices:")) break;
    Gpu gpu;
    std::string ecc;
    if (RE2::PartialMatch(line, first, &gpu.index, &gpu.name, &gpu.bus_id, &ecc)) {
      gpu.uncorrected_ecc_errors = parse_integer(ecc);
      report.gpus.push_back(std::move(gpu));
      in_gpu = true;
    } else if (!in_gpu && RE2::PartialMatch(line, begun)) {
      report.cut = "a GPU's row in its table is broken";
    }
    in_gpu = in_gpu && !RE2::PartialMatch(line, border);
    if (in_gpu) read_table_cells(line, report.gpus.back());
  }
  if (in_gpu) report.cut = fmt::format("its table ends within GPU {}, before the border", report.gpus.back().index);
}

void read_list(const Strings& lines, SmiReport& report) {
  static const RE2 whole(R"(GPU (\d+): (.*) \(UUID: ([^)]*)\))");
  static const RE2 begun(R"(^\s*GPU \d+:)");
  static const RE2 slice(R"(MIG (\S+)\s+Device\s+\d+:)");
  for (const std::string& line : lines) {
    Gpu gpu;
    std::string profile;
    if (RE2::PartialMatch(line, whole, &gpu.index, &gpu.name, &gpu.uuid)) {
      report.gpus.push_back(std::move(gpu));
    } else if (RE2::PartialMatch(line, begun)) {
      report.cut = "a GPU's line in its list is broken";
    }
    if (!report.gpus.empty() && RE2::PartialMatch(line, slice, &profile))
      report.gpus.back().mig_profiles.push_back(profile);
  }
}

constexpr std::size_t deepest_field = 8;

// The elements that hold only text.
void add_fields_of_xml(const pugi::xml_node& parent, Strings& path, Fields& fields) {
  for (const pugi::xml_node& element : parent.children()) {
    if (element.type() != pugi::node_element) continue;
    path.emplace_back(element.name());
    if (const std::string_view text = trim(element.child_value()); !text.empty())
      fields.push_back({join(path, "/"), std::string(text)});
    if (path.size() < deepest_field) add_fields_of_xml(element, path, fields);
    path.pop_back();
  }
}

void read_xml(std::string_view text, SmiReport& report) {
  constexpr std::string_view closing = "</nvidia_smi_log>";
  text.remove_prefix(text.find("<nvidia_smi_log"));
  pugi::xml_document document;
  // A document that is cut off may hide a sick GPU.
  if (!contains(text, closing) ||
      !document.load_buffer(text.data(), text.find(closing) + closing.size(), pugi::parse_default, pugi::encoding_utf8))
    return;
  for (const pugi::xml_node& gpu : document.document_element().children("gpu")) {
    Strings path;
    Fields fields;
    add_fields_of_xml(gpu, path, fields);
    report.gpus.push_back(gpu_from(fields, report));
  }
}

// "Key : value" lines, under headings that are indented less.
Fields fields_of_query(std::span<const std::string> lines, std::size_t margin) {
  Fields fields;
  Strings path;
  std::vector<std::size_t> depths;
  for (const std::string& line : lines) {
    const std::size_t depth = line.find_first_not_of(" \t", margin);
    if (depth == std::string::npos) continue;
    const std::size_t colon = line.find(" : ", depth);
    while (!depths.empty() && (depths.back() >= depth || depths.size() >= deepest_field)) {
      depths.pop_back();
      path.pop_back();
    }
    depths.push_back(depth);
    path.emplace_back(trim(std::string_view(line).substr(0, colon).substr(depth)));
    fields.push_back({join(path, "/"), colon == std::string::npos ? "" : std::string(trim(line.substr(colon + 3)))});
  }
  return fields;
}

bool has_field(const Fields& fields, std::string_view path) {
  return std::any_of(fields.begin(), fields.end(), [&](const Field& field) { return field.path == path; });
}

void read_query(const Strings& lines, SmiReport& report) {
  static const RE2 start(R"((.*)GPU (\w+:\w+:\w+\.\w)\s*)");
  const auto is_start = [](const std::string& line) {
    return RE2::FullMatch(line, start) && !contains(lower(line), " at gpu ");
  };
  auto begin = std::find_if(lines.begin(), lines.end(), is_start);
  const std::string attached = first_match(join({lines.begin(), begin}, "\n"), R"(Attached GPUs\s*:\s*(\d+))");
  bool has_ended = false;
  while (begin != lines.end()) {
    const auto end = std::find_if(begin + 1, lines.end(), is_start);
    std::string margin;
    std::string bus_id;
    RE2::FullMatch(*begin, start, &margin, &bus_id);
    const Fields fields = fields_of_query({begin + 1, end}, margin.size());
    report.gpus.push_back(gpu_from(fields, report));
    report.gpus.back().bus_id = bus_id;
    // Unless -d chose some sections, a GPU's begin with its identity and end with its processes.
    has_ended = has_field(fields, "Processes");
    if (fields.empty() || (has_field(fields, "VBIOS Version") && !has_ended))
      report.cut = fmt::format("it ends within GPU {}", report.gpus.back().index);
    begin = end;
  }
  // With -i it shows one GPU, and still counts them all.
  const bool chose_one = report.gpus.size() == 1 && has_ended;
  if (parse_integer(attached).value_or(0) > next_index(report) && !chose_one)
    report.cut = fmt::format("it shows {} of its {} GPUs", report.gpus.size(), attached);
}

void read_csv(const Strings& lines, SmiReport& report) {
  Strings columns;
  for (const std::string& line : lines) {
    if (columns.empty()) {
      columns = csv_columns(line);
      continue;
    }
    const Strings cells = split(line, ',');
    if (line.find_first_not_of(" \t,") == std::string::npos || line.starts_with("```")) continue;
    // A row that does not fit the header may hide a sick GPU.
    if (cells.size() != columns.size()) return report.gpus.clear();
    Fields fields;
    for (std::size_t i = 0; i < cells.size(); ++i) fields.push_back({columns[i], std::string(trim(cells[i]))});
    const std::string versions =
        join({reading_of(fields, {"kmd_version"}), reading_of(fields, {"driver_version"})}, " ");
    report.driver = first_match(versions, R"((\d+\.[\d.]+))");
    report.gpus.push_back(gpu_from(fields, report));
  }
}

void read_topology(const Strings& lines, SmiReport& report) {
  static const RE2 gpu_label(R"(GPU\d+)");
  std::size_t gpus = 0;
  for (const std::string& line : lines) {
    const Strings words = split_words(line);
    if (words.size() < 2 || !RE2::FullMatch(words.front(), gpu_label)) continue;
    if (!has(words, "X")) {
      const auto devices_end = std::find(words.begin(), words.end(), "CPU");
      gpus = static_cast<std::size_t>(std::count_if(
          words.begin(), devices_end, [](const std::string& word) { return RE2::FullMatch(word, gpu_label); }));
      report.nics = static_cast<std::size_t>(devices_end - words.begin()) - gpus;
    } else if (gpus > 0 && words.size() > gpus) {
      Gpu gpu{next_index(report)};
      for (std::size_t i = 1; i <= gpus; ++i) {
        if (words[i] != "X") gpu.links.push_back(words[i]);
      }
      if (const std::size_t numa = gpus + report.nics + 2; numa < words.size())
        gpu.numa_node = parse_integer(words[numa]);
      report.gpus.push_back(std::move(gpu));
    }
  }
  if (report.gpus.size() < gpus) report.cut = fmt::format("it shows {} of its {} GPUs", report.gpus.size(), gpus);
}

void read_gpus(const std::string& text, SmiReport& report) {
  if (contains(text, "<nvidia_smi_log")) {
    report.format = "xml";
    return read_xml(text, report);
  }
  const Strings lines = split_lines(text);
  using Reader = std::pair<std::string_view, void (*)(const Strings&, SmiReport&)>;
  for (const auto& [format, read] :
       {Reader{"table", read_table}, Reader{"query", read_query}, Reader{"list", read_list},
        Reader{"topology", read_topology}, Reader{"csv", read_csv}}) {
    report.cut.clear();
    read(lines, report);
    if (report.gpus.empty()) continue;
    report.format = format;
    return;
  }
}

// Some complaints also stand in a GPU's fields, where they say which GPU is meant.
Value failure_in(std::string_view text, const std::vector<Gpu>& gpus) {
  Strings explained;
  for (const Gpu& gpu : gpus) {
    for (const Symptom& symptom : gpu.symptoms) add_once(explained, symptom.sign["code"].text());
  }
  for (const Value& failure : driver_facts()["failures"].items()) {
    if (contains(text, failure["says"].text()) && !has(explained, failure["code"].text())) return failure;
  }
  return {};
}

}  // namespace

const Value& driver_facts() {
  static const Value content = yaml::read_builtin("harness/checks/gpu_host/data/drivers.yaml");
  return content;
}

std::string plain_text(std::string_view text) {
  // topo underlines its header even in a file.
  static const RE2 noise("\x1B\\[[0-9;]*m|\r", RE2::Latin1);
  std::string plain = replace_all(without_prefix(text, "\xEF\xBB\xBF"), "\xC2\xA0", " ");
  RE2::GlobalReplace(&plain, noise, "");
  return plain;
}

Strings csv_columns(std::string_view line) {
  Strings columns;
  for (const std::string& cell : split(lower(line), ','))
    columns.emplace_back(trim(std::string_view(cell).substr(0, cell.find('['))));
  const auto is_key = [](const std::string& name) {
    return has({"name", "uuid", "gpu_name", "gpu_uuid", "gpu_bus_id", "pci.bus_id", "driver_version", "kmd_version"},
               name);
  };
  return std::any_of(columns.begin(), columns.end(), is_key) ? columns : Strings();
}

SmiReport read_smi(std::string_view text) {
  const std::string plain = plain_text(text);
  SmiReport report;
  // Branch 610 renames both, to "KMD Version" and "CUDA UMD Version".
  report.driver = first_match(plain, R"((?i)\b(?:driver|kmd)[ _]version\s*[:>]\s*(\d+\.[\d.]+))");
  report.cuda = first_match(plain, R"((?i)\bcuda[ _](?:umd[ _])?version\s*[:>]\s*(\d+\.\d+))");
  read_gpus(plain, report);
  report.failure = failure_in(plain, report.gpus);
  return report;
}

}  // namespace aicr::gpu_host
