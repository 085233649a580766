// A project whose components each install the operator of tests/controller, and a registry that has its image.
#pragma once

#include "tests/helpers/docker_registry.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {

// The operator's program, outside any image.
fs::path controller_binary();

// A registry with the operator's image.
class ControllerRegistry {
 public:
  ControllerRegistry();

  // "127.0.0.1:PORT/widgets".
  const std::string& repository() const { return repository_; }
  std::string image() const { return repository_ + ":1"; }
  fs::path storage() const { return server_.storage(); }
  // An OCI layout that has the image under each of these names.
  void write_layout(const fs::path& folder, const Strings& references) const;

 private:
  TemporaryFolder folder_;
  DockerRegistry server_;
  std::string repository_;
};

// It has the recipes eks and eks-training, and at first no component.
class LiveProject : public Project {
 public:
  LiveProject();

  const ControllerRegistry& registry() const { return registry_; }
  // A component in the namespace of its name, with a model and a Widget called main.
  // `values` begin on line 2 of their file, and the Widget's `spec` on line 5 of its.
  void add_operator(const std::string& name, const std::string& values = "", const std::string& spec = "size: 1") const;

  // `--charts charts` is added. Images are pulled, unless the line says otherwise.
  process::Command command(const std::string& line) const;
  // With its exit status under `status`.
  Value report_of(const std::string& line) const;

 private:
  ControllerRegistry registry_;
};

// "code file.yaml:line component" for each of a report's findings that is no note.
Strings places_in(const Value& report);
// That of the first finding with this code.
std::string message_of(const Value& report, std::string_view code);

}  // namespace aicr::test
