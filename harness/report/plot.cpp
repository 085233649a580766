#include "harness/report/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/report/document.h"

namespace aicr::report {
namespace {

constexpr double left = 70;
constexpr double top = 20;
constexpr double width = 700;
constexpr double height = 320;
constexpr std::array<std::string_view, 7> colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                  "#e69f00", "#56b4e9", "#555"};

// Also drops what XML cannot hold at all.
std::string svg_text(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c == '<' || c == '>' || c == '&') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      append_code_point(escaped, c < ' ' || c == 0xFFFE || c == 0xFFFF ? U'\uFFFD' : c);
    }
  }
  return escaped;
}

double highest_of(const Plot& plot) {
  double highest = 0.01;
  for (const double cutoff : plot.cutoffs) highest = std::max(highest, cutoff);
  for (const Plot::Curve& curve : plot.curves) {
    for (const auto& point : curve.points) highest = std::max(highest, point.second);
  }
  return highest;
}

class Axes {
 public:
  explicit Axes(const Plot& plot) : runs_(plot.runs) {
    for (const Plot::Curve& curve : plot.curves) {
      first_ = std::min(first_, static_cast<int>(std::floor(position_of(curve.points.front().first) + 0.01)));
      last_ = std::max(last_, static_cast<int>(std::ceil(position_of(curve.points.back().first))));
    }
    last_ = std::min(last_, 63);
    first_ = std::min(first_, last_ - 1);
    const double highest = highest_of(plot);
    step_ = std::pow(10, std::floor(std::log10(highest / 2)));
    for (const double factor : {2.0, 2.5}) step_ *= highest / step_ > 8 ? factor : 1;
    steps_ = static_cast<int>(highest / step_) + 1;
  }

  double position_of(std::uint64_t key) const {
    return runs_.empty() ? std::log2(static_cast<double>(key)) : static_cast<double>(key);
  }
  std::string_view across() const { return runs_.empty() ? "message size" : "run"; }
  double x(double position) const { return left + width * (position - first_) / (last_ - first_); }
  double y(double busbw) const { return top + height * (1 - busbw / (step_ * steps_)); }

  std::string grid() const {
    std::string svg;
    for (int i = 0; i <= steps_; ++i) {
      svg +=
          fmt::format("<path d='M{} {:.1f}h{}' stroke='#ddd'/><text x='{}' y='{:.1f}' text-anchor='end'>{:g}</text>\n",
                      left, y(i * step_), width, left - 8, y(i * step_) + 4, i * step_);
    }
    for (int tick = last_; tick >= first_; tick -= (last_ - first_) / 10 + 1) {
      const auto index = static_cast<unsigned>(tick);
      svg += fmt::format("<text x='{:.1f}' y='{}' text-anchor='middle'>{}</text>\n", x(tick), top + height + 18,
                         runs_.empty() ? nccl::size_text(std::uint64_t{1} << index) : svg_text(runs_.at(index)));
    }
    return svg +
           fmt::format(
               "<text x='{}' y='{}' text-anchor='middle'>{}</text>\n"
               "<text transform='translate(18 {}) rotate(-90)' text-anchor='middle'>bus bandwidth (GB/s)</text>\n",
               left + width / 2, top + height + 38, across(), top + height / 2);
  }

 private:
  const Strings& runs_;
  int first_ = 63;
  int last_ = 1;
  double step_;
  int steps_;
};

}  // namespace

void Plot::add(const nccl::Log& log, const nccl::Run& run) {
  Curve curve{fmt::format("{} {}", log.at(run.line).str(), run.collective_text()), {}};
  for (const nccl::Row& row : run.rows) {
    if (row.size > 0) curve.points.emplace_back(row.size, std::max(0.0, row.out_of_place.busbw));
  }
  std::sort(curve.points.begin(), curve.points.end());
  if (!curve.points.empty()) curves.push_back(std::move(curve));
}

Plot trend_up_to(const gpu_host::Record& last, const gpu_host::History& history) {
  constexpr std::size_t most_runs = 60;
  std::vector<const gpu_host::Record*> records;
  for (const gpu_host::Record& record : history) {
    const bool alike = record.scenario == last.scenario && record.machine == last.machine && record.basis == last.basis;
    if (alike && !record.busbw.empty()) records.push_back(&record);
    if (record.id == last.id) break;
  }
  Plot plot;
  if (records.size() < 2) return plot;
  std::map<std::string, Plot::Curve> by_shape;
  for (std::size_t i = records.size() - std::min(records.size(), most_runs); i < records.size(); ++i) {
    for (const auto& [shape, busbw] : records[i]->busbw) {
      by_shape[shape].label = shape;
      by_shape[shape].points.emplace_back(plot.runs.size(), busbw);
    }
    plot.runs.push_back(records[i]->id.substr(0, std::string_view("YYYYMMDD").size()));
  }
  for (auto& [shape, curve] : by_shape) plot.curves.push_back(std::move(curve));
  return plot;
}

std::string plot_to_text(const Plot& plot) {
  constexpr std::size_t columns = 60;
  const double highest = highest_of(plot);
  const auto column_of = [&](double busbw) { return static_cast<std::size_t>(std::lround(busbw / highest * columns)); };
  std::string text;
  for (const Plot::Curve& curve : plot.curves) {
    text += fmt::format("{}: bus bandwidth in GB/s{}\n", curve.label, plot.cutoffs.empty() ? "" : "; | is the cutoff");
    for (std::size_t i = 0; i < curve.points.size(); ++i) {
      const auto [size, busbw] = curve.points[i];
      // Of the empty bars that begin a sweep, the last says enough.
      if (column_of(busbw) == 0 && i + 2 < curve.points.size() && column_of(curve.points[i + 1].second) == 0) continue;
      std::string bar(column_of(busbw), '#');
      for (const double cutoff : plot.cutoffs) {
        bar.resize(std::max(bar.size(), column_of(cutoff) + 1), ' ');
        bar[column_of(cutoff)] = '|';
      }
      text += fmt::format("{:>10} {:8.2f}{}{}\n", nccl::size_text(size), busbw, bar.empty() ? "" : " ", bar);
    }
    text += "\n";
  }
  return text;
}

std::string plot_to_svg(const Plot& plot) {
  const Axes axes(plot);
  const double legend_top = top + height + 62;
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' font-family='sans-serif' "
      "font-size='12'>\n<title>NCCL bus bandwidth against {3}</title>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{2}",
      left + width + 40, legend_top + 18 * static_cast<double>(plot.curves.size()), axes.grid(), axes.across());
  for (const double cutoff : plot.cutoffs) {
    svg += fmt::format(
        "<path d='M{} {:.1f}h{}' stroke='#b00' stroke-dasharray='6 4'/>"
        "<text x='{}' y='{:.1f}' fill='#b00'>cutoff {:g} GB/s</text>\n",
        left, axes.y(cutoff), width, left + 6, axes.y(cutoff) - 5, cutoff);
  }
  for (std::size_t i = 0; i < plot.curves.size(); ++i) {
    std::string points;
    std::string dots;
    for (const auto& [size, busbw] : plot.curves[i].points) {
      points += fmt::format("{:.1f},{:.1f} ", axes.x(axes.position_of(size)), axes.y(busbw));
      dots += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='2.5'/>", axes.x(axes.position_of(size)), axes.y(busbw));
    }
    svg += fmt::format(
        "<g fill='{0}'><polyline points='{1}' fill='none' stroke='{0}' stroke-width='1.5'/>{2}"
        "<text x='{3}' y='{4}'>{5}</text></g>\n",
        colours.at(i % colours.size()), trim(points), dots, left, legend_top + 18 * static_cast<double>(i),
        svg_text(plot.curves[i].label));
  }
  return svg + "</svg>\n";
}

}  // namespace aicr::report
