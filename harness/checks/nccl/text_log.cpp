#include "harness/checks/nccl/text_log.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/support/base/wording.h"

namespace aicr::nccl {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t most_networks = 8;
constexpr std::size_t longest_prefix = 200;

// The length of a colour code, a no-break space or a tag of Open MPI such as "[1,0]<stdout>:" at the front; else 0.
std::size_t length_of_noise(std::string_view text) {
  if (text.starts_with("\xC2\xA0")) return 2;
  if (text.starts_with("\x1B[")) return std::min(text.find_first_not_of("0123456789;", 2), text.size() - 1) + 1;
  if (!text.starts_with('[')) return 0;
  const std::size_t close = text.substr(0, longest_prefix).find("]<std");
  // Only a time or a host, in brackets too, may come before the rank.
  if (close == npos || (text.find(']') < close && text[text.find(']') + 1] != '[')) return 0;
  const std::string_view rest = text.substr(close + 1);
  if (!rest.starts_with("<stdout>") && !rest.starts_with("<stderr>")) return 0;
  return close + 9 + (rest.substr(8).starts_with(':') ? 1 : 0);
}

bool is_slurm_label(std::string_view text) { return is_digit(text.back()) && parse_whole_number(trim(text)); }

// Slurm pads its labels to one width, which tells any rank's from the cell that it sticks to.
void erase_slurm_labels(std::string& text) {
  const std::size_t width = text.find(": ");
  if (width == npos || width == 0 || !is_slurm_label(std::string_view(text).substr(0, width))) return;
  for (std::size_t colon = text.rfind(": "); colon != npos && colon > 2 * width; colon = text.rfind(": ", colon - 1)) {
    if (!is_slurm_label(std::string_view(text).substr(colon - width, width))) continue;
    colon -= width;
    text.erase(colon, width + 2);
  }
}

// A launcher puts its tag before each write, and nccl-tests writes a row in pieces.
void erase_rank_tags(std::string& text) {
  static const RE2 of_mpich(R"(\[\d+\] ?)");
  if (contains(text, "]")) RE2::GlobalReplace(&text, of_mpich, "");
  erase_slurm_labels(text);
  // Any other is known by having stood as a word of its own, perhaps after a time or a pod's name.
  for (std::size_t end = text.find(' ', 1); end < longest_prefix; end = text.find(' ', end + 1)) {
    if (text[end - 1] != ':' && text[end - 1] != ']') continue;
    const std::size_t start = text.rfind(' ', end - 1) + 1;
    const std::string tag = text.substr(start, end + 1 - start);
    if (tag.size() < 3) continue;
    text.replace(end + 1, npos, replace_all(std::string_view(text).substr(end + 1), tag, ""));
  }
}

void blank_out_noise(std::string& text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '[' && text[i] != '\x1B' && text[i] != '\xC2') continue;
    const std::size_t length = length_of_noise(std::string_view(text).substr(i));
    text.replace(i, length, length, ' ');
  }
}

void split_into(std::vector<std::string_view>& words, std::string_view text) {
  words.clear();
  for (const char* start = text.begin(); (start = std::find_if_not(start, text.end(), is_space)) != text.end();) {
    const char* end = std::find_if(start, text.end(), is_space);
    words.emplace_back(start, end);
    start = end;
  }
}

// The words after `phrase`; none if it does not occur or ends the line.
Words after(Words words, std::initializer_list<std::string_view> phrase) {
  const auto found = std::search(words.begin(), words.end(), phrase.begin(), phrase.end());
  return found == words.end() ? Words() : Words(found, words.end()).subspan(phrase.size());
}

std::optional<std::uint64_t> number_after(Words words, std::initializer_list<std::string_view> phrase) {
  const Words rest = after(words, phrase);
  return rest.empty() ? std::nullopt : parse_whole_number(rest.front());
}

// The figure of a footer line, whose colon may or may not stand alone.
std::optional<double> figure_after(Words words, std::string_view first, std::string_view second) {
  const Words rest = after(words, {first, second});
  if (rest.size() >= 2 && rest[0].ends_with(':')) return parse_figure(rest[1]);
  return rest.size() >= 3 && rest[1] == ":" ? parse_figure(rest[2]) : std::nullopt;
}

}  // namespace

// Nearly all of a large log is debug lines, so they are dismissed without being split or copied.
void TextLogReader::take_line(std::string_view line) {
  line_ += line_ended_ ? 1 : 0;
  line_ended_ = line.ends_with('\n') || line.ends_with('\r');
  constexpr std::string_view marker = "NCCL INFO ";
  const std::size_t at = line.find(marker);
  if (at == npos) return take_output(line);
  const std::string_view before = line.substr(0, at);
  const std::string_view message = line.substr(at + marker.size());
  // The program's own lines are padded, and a debug prefix is not.
  if (contains(before, "  ")) take_output(without_debug_prefix(before));
  take_debug_message(message);
  if (const std::size_t comment = message.find('#'); comment != npos) take_output(message.substr(comment));
}

void TextLogReader::take_debug_message(std::string_view message) {
  Transport& transport = part_ == Part::none || part_ >= Part::bounds ? early_transport_ : runs_.back().transport;
  if (message.starts_with("Using network ")) {
    message = without_prefix(message, "Using network ");
    const std::string_view network = trim(message.substr(0, message.find_first_of("[\x1B:")).substr(0, 64));
    if (!network.empty() && transport.networks.size() < most_networks) add_once(transport.networks, network);
  } else if (message.starts_with("NVLS ")) {
    transport.nvls_available |= message.starts_with("NVLS multicast support is available");
    transport.nvls_used |= message.starts_with("NVLS comm 0x");
  } else if (message.starts_with("comm 0x") || message.starts_with("MNNVL ")) {
    if (contains(message, "MNNVL 1")) transport.multi_node_nvlink = true;
    if (contains(message, "MNNVL 0") && !transport.multi_node_nvlink) transport.multi_node_nvlink = false;
  }
}

// Drops the "host:pid:tid [device] " that ends `text`. Only a known host can be told from the cell that it sticks to.
std::string_view TextLogReader::without_debug_prefix(std::string_view text) const {
  text = text.substr(0, text.rfind(" ["));
  for (int field = 0; field < 2; ++field) text = text.substr(0, text.rfind(':'));
  if (runs_.empty()) return text;
  std::size_t longest = 0;
  for (const Device& device : runs_.back().devices) {
    if (text.ends_with(device.host)) longest = std::max(longest, device.host.size());
  }
  return text.substr(0, text.size() - longest);
}

void TextLogReader::take_output(std::string_view text) {
  cleaned_ = text;
  blank_out_noise(cleaned_);
  erase_rank_tags(cleaned_);
  split_into(words_, cleaned_);
  if (words_.empty()) return;
  take_failure(cleaned_);
  if (take_row(words_) || take_device(words_) || take_banner(words_) || take_footer(words_)) return;
  if (TableReader next; next.take_header(words_)) {
    enter(Part::header);
    table_ = next;
  } else if (part_ == Part::devices && words_.size() <= 2) {
    devices_cut_ |= contains(words_.back(), "...") || contains(words_.back(), "\xE2\x80\xA6");
  }
}

bool TextLogReader::take_row(Words words) {
  if (part_ > Part::rows) table_.forget_header();
  const bool begun = table_.begin_row(words, line_);
  if (!begun && (part_ > Part::rows || !table_.continue_row(words))) return false;
  const std::optional<Row> row = table_.take_row();
  // Without a header before it, half a row could be any text.
  if (!row && part_ != Part::header && part_ != Part::rows) return true;
  Run& run = enter(Part::rows);
  run.last_size_due = std::max(run.last_size_due, table_.size_begun());
  if (row) run.rows.push_back(*row);
  return true;
}

// "Rank 0 [Group 0] Pid 7 on HOST device 0 [BUS] NAME".
bool TextLogReader::take_device(Words words) {
  const std::optional<std::uint64_t> rank = number_after(words, {"Rank"});
  const Words place = rank ? after(after(words, {"Rank"}), {"on"}) : Words();
  if (place.size() < 4 || place[1] != "device") return false;
  if (*rank == 0) note_rank_zero(place[0], number_after(words, {"Pid"}).value_or(0));
  if (*rank == 0 && part_ == Part::devices && !runs_.back().devices.empty()) part_ = Part::average;
  Device device{static_cast<std::int64_t>(*rank), static_cast<std::int64_t>(number_after(words, {"Group"}).value_or(0)),
                std::string(place[0]), place[3] == "[0x00]" ? "" : fmt::format("{} {}", place[2], place[3]),
                join(Strings(place.begin() + 4, place.end()), " ")};
  devices_cut_ |= device.name.ends_with("...");
  enter(Part::devices).devices.push_back(std::move(device));
  return true;
}

bool TextLogReader::take_banner(Words words) {
  if (const Words version = after(words, {"#", "nccl-tests", "version"}); !version.empty()) {
    enter(Part::version).version = version.front();
  } else if (const Words program = after(words, {"Collective", "test", "starting:"}); !program.empty()) {
    enter(Part::collective).collective = collective_of_program(program.front());
  } else if (const Words ended = after(words, {"Collective", "test", "concluded:"}); !ended.empty()) {
    if (part_ >= Part::bounds && runs_.back().collective.empty())
      runs_.back().collective = collective_of_program(ended.front());
  } else if (number_after(words, {"nGpus"}) && number_after(words, {"minBytes"})) {
    Run& run = enter(Part::settings);
    const Words step = after(words, {"step:"});
    first_size_ = number_after(words, {"minBytes"}).value_or(0);
    size_factor_ = step.empty() ? 0 : parse_whole_number(without_suffix(step.front(), "(factor)")).value_or(0);
    run.last_size_due = last_size_of_sweep(first_size_, number_after(words, {"maxBytes"}).value_or(0), size_factor_);
  } else if (const std::optional<std::uint64_t> limit = number_after(words, {"Reducing", "maxBytes", "to"})) {
    if (part_ != Part::none && part_ < Part::rows)
      runs_.back().last_size_due = last_size_of_sweep(first_size_, *limit, size_factor_);
  } else {
    return false;
  }
  return true;
}

bool TextLogReader::take_footer(Words words) {
  if (const std::optional<double> count = figure_after(words, "of", "bounds")) {
    note_footer();
    enter(Part::bounds).out_of_bounds = static_cast<std::int64_t>(std::clamp(*count, -1e15, 1e15));
  } else if (const std::optional<double> average = figure_after(words, "Avg", "bus")) {
    enter(Part::average).reported_average = average;
  } else {
    return false;
  }
  return true;
}

void TextLogReader::take_failure(std::string_view text) {
  const std::size_t at = text.find("Test ");
  if (at == npos) return;
  text.remove_prefix(at);
  for (const std::string_view start : {"Test NCCL failure", "Test CUDA failure", "Test failure", "Test timeout"}) {
    std::string& failure = runs_.empty() ? early_failure_ : runs_.back().failure;
    if (text.starts_with(start) && failure.empty()) failure = shorten(trim(text), 200);
  }
}

void TextLogReader::note_rank_zero(std::string_view host, std::uint64_t process) {
  if (std::exchange(footers_, 0) > 0) rank_zeros_.clear();
  rank_zeros_.emplace(host, process);
}

// After a run that aborted, the next prints one footer. Runs that went on side by side print one each.
void TextLogReader::note_footer() {
  ++footers_;
  if (footers_ < 2 || rank_zeros_.size() < 2 || !lone_processes_.empty()) return;
  for (const auto& process : rank_zeros_) lone_processes_.push_back(process.first);
}

Run& TextLogReader::enter(Part part) {
  const bool repeats = part == Part::devices || part == Part::rows;
  if (part_ == Part::none || part < part_ || (part == part_ && !repeats)) {
    close_run();
    Run& run = runs_.emplace_back();
    run.line = line_;
    run.transport = std::exchange(early_transport_, {});
    run.failure = std::exchange(early_failure_, {});
    size_factor_ = 0;
    if (part != Part::rows) table_ = {};
  }
  part_ = part;
  return runs_.back();
}

void TextLogReader::close_run() {
  if (runs_.empty()) return;
  std::vector<Device>& devices = runs_.back().devices;
  std::sort(devices.begin(), devices.end(), [](const Device& a, const Device& b) { return a.rank < b.rank; });
  for (std::size_t i = 0; i < devices.size(); ++i) devices_cut_ |= devices[i].rank != static_cast<std::int64_t>(i);
  if (std::exchange(devices_cut_, false)) devices.clear();
}

Log TextLogReader::finish(std::string name) {
  close_run();
  // Other ranks' lines can reach the launcher after the footer.
  if (!runs_.empty()) {
    Transport& last = runs_.back().transport;
    for (const std::string& network : early_transport_.networks) add_once(last.networks, network);
    last.nvls_available |= early_transport_.nvls_available;
    last.nvls_used |= early_transport_.nvls_used;
    if (!last.multi_node_nvlink) last.multi_node_nvlink = early_transport_.multi_node_nvlink;
  }
  return {std::move(name), std::move(runs_), early_failure_, lone_processes_};
}

}  // namespace aicr::nccl
