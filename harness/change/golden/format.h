// A capture as files, and back. docs/reference.md describes the format.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "harness/change/diff/capture.h"

namespace aicr::golden {

constexpr std::string_view file_suffix = ".golden.yaml";
constexpr std::string_view queries_file = "queries.golden.yaml";
// The comment by which the harness knows its own files.
constexpr std::string_view marker = "# Written by `aicr-harness golden update`. Do not edit.\n";

// By path within the golden folder.
using Texts = std::map<std::string, std::string>;
using Sources = std::map<std::string, SourcePtr>;

// Keeps, of the `stored` files, the opening comments, each condition that is still true and the order of blocks.
// A new file opens as the queries file does, and that one with `licence`.
Texts to_files(const diff::Capture& capture, const Sources& stored = {}, std::string_view licence = {});
// `files` includes the queries file. Throws Error for a damaged file or another version of the format.
diff::Capture from_files(const Sources& files);

std::string header_text(std::string_view kind);
// The documents of a file, its header first, without source lines: a golden's line is never a change's cause.
Values read_golden(const SourcePtr& source, std::string_view kind);

// Without the opening comments, as `header_text` is.
std::string queries_to_text(const diff::Capture& capture);
// Everything but the subjects.
diff::Capture queries_from_text(const SourcePtr& source);

}  // namespace aicr::golden
