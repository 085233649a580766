#include "harness/verdict/codes/codes.h"

#include <array>
#include <map>
#include <set>

#include "harness/support/base/builtin.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/reader.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

// The words of the sources and data below these folders, but for the table of codes and the ranking of them.
std::set<std::string> words_below(const Strings& folders) {
  std::set<std::string> words;
  for (const std::string& folder : folders) {
    for (const std::string& name : list_files(source_root() / folder)) {
      if (contains(name, "verdict/codes/") || name.ends_with("consequences.yaml")) continue;
      std::string text = read_file(source_root() / folder / name);
      std::ranges::replace_if(
          text, [](char c) { return !is_alnum(c) && c != '-'; }, ' ');
      for (std::string& word : split_words(text)) words.insert(std::move(word));
    }
  }
  return words;
}

Strings codes_not_among(const std::set<std::string>& words) {
  Strings codes = codes::table().keys();
  std::erase_if(codes, [&](const std::string& code) { return words.contains(code); });
  return codes;
}

TEST(Codes, AreEachRaisedSomewhere) { EXPECT_THAT(codes_not_among(words_below({"harness", "simulators"})), IsEmpty()); }

TEST(Codes, AreEachNamedByATest) { EXPECT_THAT(codes_not_among(words_below({"tests"})), IsEmpty()); }

TEST(Codes, AreThoseThatTheCompilerKnows) {
  EXPECT_EQ(Strings(std::begin(known_codes), std::end(known_codes)), codes::table().keys());
  EXPECT_FALSE(Code::named("wrong-nod"));
}

TEST(Codes, InDataFilesAreInTheTable) {
  for (const SourcePtr& source : builtin_sources_under("harness/")) {
    if (!source->path.ends_with(".yaml") || source->path.ends_with("schema.yaml")) continue;
    yaml::walk(yaml::read_document(source), [&](const yaml::Path&, const Value& value) {
      EXPECT_TRUE(!value["code"].exists() || Code::named(value["code"].text())) << value["code"].where().str();
    });
  }
}

TEST(Codes, StandOnceAndAreExplained) {
  std::map<std::string, std::string> files;
  for (const SourcePtr& source : builtin_sources_under("harness/verdict/codes/data/")) {
    const Value owned = yaml::read_document(source);
    for (const Entry& code : owned.entries()) {
      SCOPED_TRACE(code.key);
      EXPECT_EQ(files.emplace(code.key, source->path).first->second, source->path);
      EXPECT_THAT((Strings{"fault", "blocker", "failure", "gap", "limit", "input"}),
                  Contains(code.value["kind"].or_else("fault").text()));
      EXPECT_TRUE(codes::severity_named(code.value["severity"].text()));
      for (const char* field : {"summary", "why", "fix"}) EXPECT_NE(code.value[field].text(), "") << field;
    }
  }
  EXPECT_EQ(files.size(), codes::table().size());
}

TEST(Codes, OfComparisonsAndMeasurementsCannotBeExcused) {
  for (const char* code :
       {"golden-changed", "golden-missing", "golden-orphaned", "recipe-changed", "parity", "nccl-not-measured",
        "nccl-above-bound", "nccl-too-slow", "nccl-out-of-range", "nccl-wrong-transport", "nccl-wrong-results",
        "gpu-driver-version", "gpu-cuda-version", "gpu-run-failed"}) {
    EXPECT_EQ(codes::kind_of(code), codes::Kind::failure) << code;
  }
}

}  // namespace
}  // namespace aicr::test
