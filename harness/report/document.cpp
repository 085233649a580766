#include "harness/report/document.h"

#include <fmt/format.h>

#include <algorithm>

namespace aicr::report {
namespace {

constexpr std::string_view margin = "    ";

std::string items_to_text(const Items& items, std::string_view bullet, std::string_view inner_margin,
                          std::string (*escaped)(std::string_view)) {
  std::string text;
  for (const Item& item : items) {
    text += fmt::format("{}{}\n", bullet, escaped(item.text));
    for (const std::string& detail : item.details)
      text += fmt::format("{}{}{}\n", inner_margin, bullet, escaped(detail));
  }
  return text;
}

std::string on_one_line(std::string_view text) { return replace_all(text, "\n", " "); }

std::string rows_to_markdown(const Rows& rows, std::optional<std::size_t> status_column) {
  std::string text;
  for (const Strings& row : rows) {
    const bool is_heading = &row == &rows.front();
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool stands_out = !is_heading && column == status_column && !has({"passed", "skipped"}, row[column]);
      text += fmt::format("| {0}{1}{0} ", stands_out ? "**" : "", markdown_text(row[column]));
    }
    text += "|\n";
    if (is_heading) text += "|" + join(Strings(row.size(), "---"), "|") + "|\n";
  }
  return text;
}

std::string items_to_html(const Items& items) {
  std::string html;
  for (const Item& item : items) {
    std::string details;
    for (const std::string& detail : item.details) details += "<li>" + markup_text(detail) + "</li>";
    html += fmt::format("<li>{}{}</li>", prose_to_html(item.text), details.empty() ? "" : "<ul>" + details + "</ul>");
  }
  return "<ul>" + html + "</ul>";
}

std::string rows_to_html(const Rows& rows, std::optional<std::size_t> status_column) {
  std::string html;
  for (const Strings& row : rows) {
    html += "\n<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = markup_text(row[column]);
      if (&row == &rows.front() || column == 0) {
        html += fmt::format(R"(<th scope="{}">{}</th>)", &row == &rows.front() ? "col" : "row", cell);
      } else if (column == status_column) {
        html += fmt::format(R"(<td><span class="badge {0}">{0}</span></td>)", cell);
      } else {
        html += "<td>" + prose_to_html(row[column]) + "</td>";
      }
    }
    html += "</tr>";
  }
  return R"(<div class="scroll" tabindex="0"><table class="list">)" + html + "\n</table></div>";
}

}  // namespace

Document& Document::title(std::string text) {
  if (!text.empty()) blocks_.push_back({Block::Kind::title, std::move(text)});
  return *this;
}

Document& Document::section(std::string heading, Document body, bool is_folded) {
  const Block::Kind kind = is_folded ? Block::Kind::folded_section : Block::Kind::section;
  if (!body.empty()) blocks_.push_back({.kind = kind, .text = std::move(heading), .body = std::move(body.blocks_)});
  return *this;
}

Document& Document::paragraph(std::string text, std::string lead) {
  if (!text.empty() || !lead.empty()) blocks_.push_back({Block::Kind::paragraph, std::move(text), std::move(lead)});
  return *this;
}

Document& Document::list(Items items) {
  if (!items.empty()) blocks_.push_back({.kind = Block::Kind::list, .items = std::move(items)});
  return *this;
}

Document& Document::list(const Strings& texts) {
  Items items;
  for (const std::string& text : texts) items.push_back({text});
  return list(std::move(items));
}

Document& Document::table(Rows rows, std::optional<std::size_t> status_column) {
  if (!rows.empty())
    blocks_.push_back({.kind = Block::Kind::table, .rows = std::move(rows), .status_column = status_column});
  return *this;
}

Document& Document::commands(const Strings& lines) {
  if (!lines.empty()) blocks_.push_back({Block::Kind::commands, join(lines, "\n")});
  return *this;
}

Document& Document::add(const Document& more) {
  append(blocks_, more.blocks_);
  return *this;
}

std::string Document::text_of(const Blocks& blocks, std::string_view separator) {
  Strings parts;
  for (const Block& block : blocks) {
    using enum Block::Kind;
    switch (block.kind) {
      case title:
      case paragraph: parts.push_back(block.lead + block.text + "\n"); break;
      case section:
      case folded_section: parts.push_back(block.text + "\n" + indent(text_of(block.body, ""), margin)); break;
      case list: parts.push_back(items_to_text(block.items, "", margin, on_one_line)); break;
      case table: parts.push_back(rows_to_text(block.rows)); break;
      case commands: parts.push_back(indent(block.text, margin) + "\n"); break;
    }
  }
  return join(parts, separator);
}

std::string Document::markdown_of(const Blocks& blocks, std::size_t depth) {
  Strings parts;
  for (const Block& block : blocks) {
    const std::string text = markdown_text(block.text);
    const std::string lead = block.lead.empty() ? "" : "**" + markdown_text(block.lead) + "**";
    using enum Block::Kind;
    switch (block.kind) {
      case title: parts.push_back("## " + text + "\n"); break;
      case section:
        parts.push_back(
            fmt::format("{} {}\n\n{}", std::string(3 + depth, '#'), text, markdown_of(block.body, depth + 1)));
        break;
      case folded_section:
        parts.push_back(fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n", markup_text(block.text),
                                    markdown_of(block.body, depth + 1)));
        break;
      case paragraph: parts.push_back(lead + text + "\n"); break;
      case list: parts.push_back(items_to_text(block.items, "- ", "  ", markdown_text)); break;
      case table: parts.push_back(rows_to_markdown(block.rows, block.status_column)); break;
      // Indented, since a name could close a fence.
      case commands: parts.push_back(indent(block.text, margin) + "\n"); break;
    }
  }
  return join(parts, "\n");
}

std::string Document::html_of(const Blocks& blocks) {
  std::string html;
  for (const Block& block : blocks) {
    const std::string text = markup_text(block.text);
    const std::string lead = block.lead.empty() ? "" : "<b>" + markup_text(block.lead) + "</b>";
    using enum Block::Kind;
    switch (block.kind) {
      case title: html += fmt::format("\n<h2>{}</h2>", text); break;
      case section: html += fmt::format("\n<h3>{}</h3>{}", text, html_of(block.body)); break;
      case folded_section:
        html += fmt::format("\n<details><summary>{}</summary>{}</details>", text, html_of(block.body));
        break;
      case paragraph: html += fmt::format("\n<p>{}{}</p>", lead, text); break;
      case list: html += "\n" + items_to_html(block.items); break;
      case table: html += "\n" + rows_to_html(block.rows, block.status_column); break;
      case commands: html += fmt::format("\n<pre>{}</pre>", text); break;
    }
  }
  return html;
}

std::string rows_to_text(const Rows& rows) {
  std::vector<std::size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    // A row of one cell, such as the count of those left out, widens no column.
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Strings& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("{:{}}", on_one_line(row[i]), widths[i] + 2);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

char32_t markup_character(char32_t c) {
  const bool is_forbidden = (c < ' ' && c != '\n' && c != '\t') || c == 0xFFFE || c == 0xFFFF;
  return is_forbidden ? U'\uFFFD' : c;
}

std::string markup_text(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\'') {
      escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : "&#39;";
    } else {
      append_code_point(escaped, markup_character(c));
    }
  }
  return escaped;
}

std::string prose_to_html(std::string_view text) {
  std::string html;
  while (true) {
    const std::size_t start = text.find("`aicr-harness ");
    const std::size_t end = start == std::string_view::npos ? start : text.find('`', start + 1);
    if (end == std::string_view::npos) return html + markup_text(text);
    const std::string_view command = text.substr(start + 1, end - start - 1);
    html += fmt::format("{}<code>{}</code>", markup_text(text.substr(0, start)), markup_text(command));
    text.remove_prefix(end + 1);
  }
}

}  // namespace aicr::report
