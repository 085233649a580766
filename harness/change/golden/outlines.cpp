#include "harness/change/golden/outlines.h"

#include <set>

#include "harness/support/base/hash.h"
#include "harness/support/base/parallel.h"
#include "harness/support/yaml/json.h"

namespace aicr::golden {
namespace {

// As JSON. That is about a thousand lines of YAML.
constexpr std::size_t largest_whole_manifest = 40'000;

bool is_outlined(const Value& objects) {
  return objects.size() > 0 && objects.entries().front().value["sha256"].exists();
}

Value outline_of(const Value& objects) {
  Entries outlines;
  for (const Entry& object : objects.entries()) {
    Strings versions;
    for (const Value& version : object.value["spec"]["versions"].items()) versions.push_back(version["name"].text());
    const Location& where = object.value.where();
    outlines.push_back({object.key,
                        Value::map({{"apiVersion", object.value["apiVersion"]},
                                    {"sha256", Value(sha256_hex(yaml::to_json(object.value)), where)},
                                    {"versions", Value::strings(versions).or_absent()}},
                                   where),
                        object.where});
  }
  return Value::map(std::move(outlines), objects.where());
}

using IsToOutline = std::function<bool(const std::string& subject, const Entry& file)>;

void outline(diff::Capture& capture, const IsToOutline& is_to_outline) {
  const Strings subjects = diff::subjects_of_either(capture, capture);
  parallel_for(subjects.size(), [&](std::size_t i) {
    const std::string& subject = subjects[i];
    Memo<Value, Value, yaml::DataHash> outlined;
    for (Value& document : capture.subjects.at(subject)) {
      const Value files = document["manifests"];
      if (!files.exists()) continue;
      const Value& shorter = outlined.get(files, [&] {
        Value result = files;
        for (const Entry& file : files.entries()) {
          if (!is_outlined(file.value) && is_to_outline(subject, file))
            result = result.with(file.key, outline_of(file.value));
        }
        return result;
      });
      if (shorter != files) document = document.with("manifests", shorter);
    }
  });
}

}  // namespace

diff::Capture with_outlines(diff::Capture capture) {
  outline(capture, [](const std::string&, const Entry& file) {
    const SourcePtr& source = file.value.where().source;
    return source != nullptr && source->text.size() > largest_whole_manifest / 2 && !contains(source->text, "{{") &&
           yaml::to_json(file.value).size() > largest_whole_manifest;
  });
  return capture;
}

diff::Capture with_outlines_as_in(diff::Capture stored, const diff::Capture& current) {
  std::set<std::pair<std::string, std::string>> outlined;
  for (const auto& [subject, documents] : current.subjects) {
    for (const Value& document : documents) {
      for (const Entry& file : document["manifests"].entries()) {
        if (is_outlined(file.value)) outlined.emplace(subject, file.key);
      }
    }
  }
  outline(stored, [&](const std::string& subject, const Entry& file) {
    return outlined.contains({subject, file.key});
  });
  return stored;
}

}  // namespace aicr::golden
