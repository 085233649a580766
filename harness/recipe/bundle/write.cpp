#include <algorithm>

#include "harness/recipe/bundle/bundle.h"
#include "harness/recipe/bundle/special_cases.h"
#include "harness/support/base/hash.h"

namespace aicr::bundle {
namespace {

constexpr std::size_t checksum_width = 66;  // The digest and two blanks.

// The checksums of the bundle that stands in `folder`; empty if a checksums.txt there is the user's own.
std::string checksums_of_earlier_bundle(const fs::path& folder) {
  if (!is_file(folder / "checksums.txt") || !is_file(folder / "README.md")) return "";
  const std::string readme = read_file(folder / "README.md");
  const Strings openings = special_cases()["generatedReadmes"].item_texts();
  const auto opens_it = [&](const std::string& opening) { return glob_matches(opening, readme); };
  return std::ranges::any_of(openings, opens_it) ? read_file(folder / "checksums.txt") : "";
}

// deploy.sh would ignore what is left of an earlier bundle, but Argo CD and Helm take whole folders.
void remove_leftovers(const fs::path& folder, const std::string& old_checksums, const Strings& written) {
  for (const std::string& line : split_lines(old_checksums)) {
    const std::string path = line.substr(std::min(line.size(), checksum_width));
    if (!stays_inside(path) || has(written, path) || !is_file(folder / path)) continue;
    // A file edited since, such as cluster-values.yaml, is the user's.
    if (!line.starts_with(sha256_hex(read_file(folder / path)))) continue;
    remove_with_empty_parents(folder, path);
  }
}

}  // namespace

std::size_t write_bundle(const tree::Catalog& catalog, const Plan& plan, const Options& options,
                         const Deployer& deployer, const fs::path& folder) {
  Files data;
  for (const tree::TreeFile& file : catalog.tree->files()) {
    if (file.from_data) data.push_back({"data/" + file.name, [&file] { return read_file(file.path); }});
  }
  const Files files = bundle_files(plan, options, deployer, data);
  const fs::path checksums_path = folder / "checksums.txt";
  const std::string old_checksums = checksums_of_earlier_bundle(folder);

  FileTransaction transaction;
  std::string checksums;
  Strings written;
  for (const File& file : files) {
    const std::string text = file.text();
    transaction.write(folder / file.path, text, file.access);
    if (file.in_checksums) checksums += fmt::format("{}  {}\n", sha256_hex(text), file.path);
    written.push_back(file.path);
  }
  transaction.write(checksums_path, checksums);
  transaction.commit();
  remove_leftovers(folder, old_checksums, written);
  return files.size() + 1;
}

}  // namespace aicr::bundle
