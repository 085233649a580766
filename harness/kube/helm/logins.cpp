#include "harness/kube/helm/logins.h"

#include "harness/support/base/files.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"

namespace aicr::helm {
namespace {

fs::path path_in(const char* variable, const fs::path& otherwise) {
  const std::string path = environment_variable(variable);
  return path.empty() ? otherwise : fs::path(path);
}

fs::path home_folder() { return path_in("HOME", "/"); }

fs::path config_folder() {
  return path_in("HELM_CONFIG_HOME", path_in("XDG_CONFIG_HOME", home_folder() / ".config") / "helm");
}

Value read_repositories(const fs::path& file) {
  if (!is_file(file)) return {};
  try {
    Findings repeats;
    const Values documents = yaml::read_documents(read_source(file), {.repeated_keys = &repeats});
    return documents.empty() ? Value() : documents.front()["repositories"];
  } catch (const Error& error) {
    // Without the text of the line, which may be a password.
    Location where = place_named(file);
    where.line = error.finding().where.line;
    fail(error.finding().code, where, "Helm's list of repositories cannot be read; mend it, or move it away");
  }
}

// Docker's keys may be whole addresses, and its own hub has three names.
std::string registry_host(std::string_view key) {
  const std::string host = lower(split(without_prefix(without_prefix(key, "https://"), "http://"), '/').front());
  return has({"index.docker.io", "registry-1.docker.io"}, host) ? "docker.io" : host;
}

Value read_logins(const fs::path& file) {
  try {
    return is_file(file) ? yaml::read_json(read_source(file)->text)["auths"] : Value();
  } catch (const Error&) {
    return {};  // Helm says what is wrong with it when it pulls.
  }
}

}  // namespace

Value added_repository(const std::string& source) {
  const Value all = read_repositories(path_in("HELM_REPOSITORY_CONFIG", config_folder() / "repositories.yaml"));
  Value found;
  for (const Value& entry : all.items()) {
    if (without_suffix(entry["url"].text(), "/") != without_suffix(source, "/")) continue;
    // Scripts add the same address under names of their own, and without the login.
    if (!found.exists() || (found["username"].spelling().empty() && !entry["username"].spelling().empty()))
      found = entry;
  }
  return found;
}

std::string registry_login(const std::string& host) {
  for (const fs::path& file : {path_in("HELM_REGISTRY_CONFIG", config_folder() / "registry/config.json"),
                               path_in("DOCKER_CONFIG", home_folder() / ".docker") / "config.json"}) {
    const Value logins = read_logins(file);
    for (const Entry& login : logins.entries()) {
      const std::string& encoded = login.value["auth"].text();
      if (!encoded.empty() && !login.key.empty() && registry_host(login.key) == registry_host(host)) return encoded;
    }
  }
  return "";
}

}  // namespace aicr::helm
