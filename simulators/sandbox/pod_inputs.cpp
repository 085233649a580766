#include "simulators/sandbox/pod_inputs.h"

#include <fcntl.h>
#include <openssl/evp.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <cmath>

#include "harness/kube/object/object.h"
#include "harness/support/base/finding.h"

namespace aicr::sandbox {
namespace {

using Variables = std::map<std::string, std::string>;

std::string from_base64(const std::string& text) {
  std::string bytes(text.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  return bytes.substr(0, static_cast<std::size_t>(std::max<long>(size - std::ranges::count(text, '='), 0)));
}

// Without following a link, since a container may have made one that leads out of its volume.
Descriptor open_within(const fs::path& folder, const fs::path& relative) {
  Descriptor current(::open(folder.c_str(), O_PATH | O_CLOEXEC));
  for (const fs::path& name : relative) {
    if (name.empty()) continue;
    ::mkdirat(current.get(), name.c_str(), ACCESSPERMS);
    current = Descriptor(::openat(current.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat facts {};
    if (name == ".." || ::fstat(current.get(), &facts) != 0 || S_ISLNK(facts.st_mode)) return Descriptor();
  }
  return current;
}

// The fields of the user's line in the image's /etc/passwd; none if it has no such line.
Strings passwd_entry(const Image& image, const std::string& user) {
  const fs::path file = image.root / "etc/passwd";
  if (!is_file(file)) return {};
  for (const std::string& line : split_lines(read_file(file))) {
    Strings fields = split(line, ':');
    if (fields.size() > 5 && (fields[0] == user || fields[2] == user)) return fields;
  }
  return {};
}

void set_user(ContainerSpec& spec, const Image& image, const Value& own, const Value& pods) {
  const Strings of_image = split(image.config["User"].or_absent().or_else("0").text(), ':');
  const std::string user = own["runAsUser"].or_else(pods["runAsUser"]).or_else(of_image.front()).text();
  const Strings entry = passwd_entry(image, user);
  spec.user = parse_integer(entry.empty() ? user : entry[2]).value_or(0);
  const std::int64_t usual_group = entry.empty() ? 0 : parse_integer(entry[3]).value_or(0);
  const Value group = own["runAsGroup"].or_else(pods["runAsGroup"]).or_else(of_image.size() > 1 ? of_image[1] : "");
  spec.group = parse_integer(group.text()).value_or(usual_group);
  spec.environment.emplace("HOME", entry.empty() ? "/" : entry[5]);
}

bool is_projected(const Value& volume) {
  return std::ranges::any_of(Strings{"configMap", "secret", "projected", "downwardAPI"},
                             [&](const std::string& kind) { return volume[kind].exists(); });
}

}  // namespace

std::string expanded(const std::string& text, const Variables& variables) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t end = text.compare(i, 2, "$(") == 0 ? text.find(')', i) : std::string::npos;
    const auto found = end == std::string::npos ? variables.end() : variables.find(text.substr(i + 2, end - i - 2));
    result += found == variables.end() ? text.substr(i, 1) : found->second;
    if (found != variables.end()) {
      i = end;
    } else if (text.compare(i, 2, "$$") == 0) {
      ++i;
    }
  }
  return result;
}

PodInputs::PodInputs(cluster::Api& api, int api_port, Value pod, fs::path folder)
    : api_(api), api_port_(api_port), pod_(std::move(pod)), folder_(std::move(folder)) {}

// `source` names it, and may pick `items` or one `key`.
PodInputs::Files PodInputs::data_of(const char* kind, const Value& source) {
  const std::string& space = pod_["metadata"]["namespace"].text();
  const Value metadata = Value::map({{"name", source["secretName"].or_else(source["name"])}, {"namespace", space}});
  const Value wanted = Value::map({{"apiVersion", "v1"}, {"kind", kind}, {"metadata", metadata}});
  const bool is_optional = source["optional"].is_true();
  const cluster::Reply reply = api_.send("GET", api_.path_of(wanted));
  if (!reply.ok() && !is_optional) throw MissingInput{kube::id_of(wanted)};
  const Value object = reply.ok() ? reply.json() : Value();

  Files all;
  const bool is_secret = wanted["kind"].text() == "Secret";
  for (const Entry& entry : object["data"].entries())
    all[entry.key] = is_secret ? from_base64(entry.value.text()) : entry.value.text();
  for (const Entry& entry : object["binaryData"].entries()) all[entry.key] = from_base64(entry.value.text());
  const Values picks = source["key"].exists() ? Values{source} : source["items"].items();
  Files picked;
  for (const Value& pick : picks) {
    const std::string& key = pick["key"].text();
    if (all.contains(key)) picked[pick["path"].or_else(key).text()] = all[key];
    if (!all.contains(key) && !is_optional)
      throw MissingInput{fmt::format("the key {} of {}", key, kube::id_of(wanted))};
  }
  return picks.empty() ? all : picked;
}

// Bound to the pod, so that the audit log names it.
std::string PodInputs::token(const Value& projection) {
  std::string& token = tokens_[projection["audience"].text()];
  if (!token.empty()) return token;
  const Value& metadata = pod_["metadata"];
  const std::string& account = pod_["spec"]["serviceAccountName"].text();
  const Value bound = Value::map({{"kind", "Pod"}, {"name", metadata["name"]}, {"uid", metadata["uid"]}});
  const Value spec = Value::map({{"audiences", Value::list({projection["audience"]})},
                                 {"expirationSeconds", Value::integer(86'400)},
                                 {"boundObjectRef", bound}});
  const cluster::Reply reply = api_.send(
      "POST", fmt::format("/api/v1/namespaces/{}/serviceaccounts/{}/token", metadata["namespace"].text(), account),
      Value::map({{"spec", spec}}));
  if (!reply.ok()) throw MissingInput{"a token of the service account " + account};
  return token = reply.json()["status"]["token"].text();
}

// The downward API.
std::string PodInputs::field(const Value& source, const Value& container) const {
  if (const Value& reference = source["resourceFieldRef"]; reference.exists()) {
    const Value named = yaml::find_named(pod_["spec"]["containers"], reference["containerName"].text());
    const Strings path = split(reference["resource"].text(), '.');
    // A limit that is not set is the node's, for which these stand.
    const char* whole_node = path.front() == "requests" ? "0" : path.back() == "cpu" ? "2" : "8Gi";
    const Value quantity = yaml::get_path(named.or_else(container)["resources"], path).or_else(whole_node);
    const double divisor = kube::parse_quantity(reference["divisor"].text()).value_or(0);
    return fmt::format("{:.0f}",
                       std::ceil(kube::parse_quantity(quantity.text()).value_or(0) / (divisor > 0 ? divisor : 1)));
  }
  std::string path = source["fieldRef"]["fieldPath"].text();
  std::string key;
  const bool has_key = RE2::FullMatch(source["fieldRef"]["fieldPath"].text(), R"((.*)\['(.*)'\])", &path, &key);
  const Value& value = yaml::get_path(pod_, yaml::parse_path(without_suffix(path, path.ends_with("IPs") ? "s" : "")));
  if (has_key) return value[key].text();
  Strings lines;
  for (const Entry& entry : value.entries()) lines.push_back(fmt::format("{}={:?}", entry.key, entry.value.text()));
  return value.is_map() ? join(lines, "\n") : value.text();
}

// Of a volume, or of one source of a projected one.
PodInputs::Files PodInputs::files_of(const Value& source) {
  if (source["configMap"].exists()) return data_of("ConfigMap", source["configMap"]);
  if (source["secret"].exists()) return data_of("Secret", source["secret"]);
  Files files;
  for (const Value& part : source["projected"]["sources"].items()) files.merge(files_of(part));
  for (const Value& item : source["downwardAPI"]["items"].items()) files[item["path"].text()] = field(item, {});
  if (const Value& projection = source["serviceAccountToken"]; projection.exists())
    files[projection["path"].text()] = token(projection);
  return files;
}

// Any other kind of volume, a claim or a path of the host too, is an empty folder.
void PodInputs::write_volumes() {
  for (const Value& volume : pod_["spec"]["volumes"].items()) {
    const std::string& name = volume["name"].text();
    const fs::path folder = folder_ / "volumes" / name;
    fs::create_directories(folder);
    for (const auto& [path, content] : files_of(volume)) {
      const auto [known, is_new] = written_[name].try_emplace(path, content);
      if ((is_new || std::exchange(known->second, content) != content) && stays_inside(path))
        write_file(folder / path, content, Access::executable);
    }
  }
}

Variables PodInputs::environment_of(const Value& container) {
  Variables variables{{"KUBERNETES_SERVICE_HOST", "127.0.0.1"}, {"KUBERNETES_SERVICE_PORT", std::to_string(api_port_)}};
  const auto data_in = [&](const Value& config_map, const Value& secret) {
    return config_map.exists() ? data_of("ConfigMap", config_map) : data_of("Secret", secret);
  };
  for (const Value& source : container["envFrom"].items()) {
    for (const auto& [key, value] : data_in(source["configMapRef"], source["secretRef"]))
      variables[source["prefix"].text() + key] = value;
  }
  for (const Value& variable : container["env"].items()) {
    const std::string& name = variable["name"].text();
    const Value& source = variable["valueFrom"];
    if (source["configMapKeyRef"].exists() || source["secretKeyRef"].exists()) {
      for (const auto& found : data_in(source["configMapKeyRef"], source["secretKeyRef"]))
        variables[name] = found.second;
    } else {
      std::string value = source.exists() ? field(source, container) : expanded(variable["value"].text(), variables);
      variables[name] = std::move(value);
    }
  }
  return variables;
}

Mount PodInputs::generated_file(const std::string& target, std::string_view content) const {
  const fs::path name = fs::path(target).filename();
  if (!is_file(folder_ / "files" / name)) write_file(folder_ / "files" / name, content);
  return {open_within(folder_ / "files", name), target};
}

Mount PodInputs::mount_of(const Value& mount) const {
  const std::string& name = mount["name"].text();
  const std::string target = (fs::path("/") / mount["mountPath"].text()).lexically_normal();
  const Value& volume = yaml::find_named(pod_["spec"]["volumes"], name);
  if (volume["hostPath"]["path"].text().ends_with("/os-release"))
    return {generated_file("os-release", "ID=ubuntu\nVERSION_ID=\"24.04\"\n").source, target};
  Descriptor source = open_within(folder_ / "volumes" / name, mount["subPath"].text());
  if (!source.valid())
    throw MissingInput{fmt::format("the subPath {} of the volume {}", mount["subPath"].text(), name)};
  return {std::move(source), target, mount["readOnly"].is_true() || is_projected(volume)};
}

ContainerSpec PodInputs::spec_of(const Value& container, const Image& image) {
  const Value& security = container["securityContext"];
  ContainerSpec spec{
      .root = image.root,
      .environment = environment_of(container),
      .directory = container["workingDir"].or_else(image.config["WorkingDir"]).or_absent().or_else("/").text(),
      .hostname = pod_["metadata"]["name"].text().substr(0, 63),
      .has_read_only_root = security["readOnlyRootFilesystem"].is_true()};
  if (!container["command"].exists()) spec.command = image.config["Entrypoint"].item_texts();
  if (!container["command"].exists() && !container["args"].exists())
    append(spec.command, image.config["Cmd"].item_texts());
  for (const char* part : {"command", "args"}) {
    for (const Value& word : container[part].items()) spec.command.push_back(expanded(word.text(), spec.environment));
  }

  for (const std::string& variable : image.config["Env"].item_texts()) {
    const std::size_t equals = variable.find('=');
    spec.environment.emplace(variable.substr(0, equals), variable.substr(equals + 1));
  }
  spec.environment.emplace("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin");
  spec.directory = (fs::path("/") / spec.directory).lexically_normal();
  spec.environment.emplace("HOSTNAME", spec.hostname);
  set_user(spec, image, security, pod_["spec"]["securityContext"]);

  for (const Value& mount : container["volumeMounts"].items()) spec.mounts.push_back(mount_of(mount));
  spec.mounts.push_back(generated_file("/etc/resolv.conf", "nameserver 127.0.0.1\n"));
  spec.mounts.push_back(generated_file(
      "/etc/hosts", fmt::format("127.0.0.1 localhost\n{} {}\n", pod_["status"]["podIP"].text(), spec.hostname)));
  return spec;
}

}  // namespace aicr::sandbox
